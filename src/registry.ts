import type { Feature } from "./core/definitions.ts";
import { lazyFeature } from "./core/lazy-feature.ts";

/** The build defines it: `namesOf` each feature, a line each, so that a call loads only the features that it names. */
declare const BUILT_FEATURE_NAMES: string | undefined;

// In the order of help and the manual.
const LOADERS: readonly (() => Feature)[] = [
  () => require("./cli/quickstart/feature.ts").quickstart,
  () => require("./cli/doctor/feature.ts").doctor,
  () => require("./context/documents/feature.ts").documents,
  () => require("./context/verify/feature.ts").verification,
  () => require("./context/files/feature.ts").files,
  () => require("./memory/checkpoints/feature.ts").checkpoints,
  () => require("./services/git/feature.ts").git,
  () => require("./services/project/feature.ts").project,
  () => require("./context/probes/feature.ts").probes,
  () => require("./assistants/hooks/feature.ts").hooks,
  () => require("./skills/suggest/feature.ts").suggestions,
  () => require("./memory/narrative/feature.ts").narrative,
  () => require("./memory/notes/feature.ts").vault,
  () => require("./memory/candidates/feature.ts").candidates,
  () => require("./team/tasks/feature.ts").tasks,
  () => require("./team/messages/feature.ts").messages,
  () => require("./team/changes/feature.ts").changes,
  () => require("./team/health/feature.ts").health,
  () => require("./skills/catalogue/feature.ts").skills,
  () => require("./assistants/install/feature.ts").install,
  () => require("./assistants/sync/feature.ts").agents,
  () => require("./assistants/inspect/feature.ts").inspection,
  () => require("./servers/prefetch/feature.ts").prefetch,
  () => require("./context/schemas/feature.ts").schemas,
  () => require("./services/models/feature.ts").models,
  () => require("./team/waves/feature.ts").waves,
  () => require("./services/transcripts/feature.ts").transcripts,
  () => require("./memory/recall/feature.ts").recall,
  () => require("./context/synthesis/feature.ts").synthesis,
  () => require("./skills/mining/feature.ts").skillMining,
  () => require("./servers/mcp/feature.ts").mcp,
  () => require("./servers/web/feature.ts").webView,
  () => require("./context/remote/feature.ts").remote,
  () => require("./servers/watch/feature.ts").watch,
  () => require("./context/schedule/feature.ts").schedule,
  () => require("./attention/feature.ts").attention,
  () => require("./services/workers/feature.ts").workers,
  () => require("./archive/export/feature.ts").archive,
  () => require("./archive/review/feature.ts").archiveReview,
  () => require("./cli/trust/feature.ts").trust,
  () => require("./cli/feature.ts").shell,
];

const NAMES = typeof BUILT_FEATURE_NAMES === "string" ? BUILT_FEATURE_NAMES.split("\n") : [];

export const FEATURES: readonly Feature[] = LOADERS.map((load, index) => lazyFeature(load, NAMES[index]));
