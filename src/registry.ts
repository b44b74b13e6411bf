import { shell } from "./cli/feature.ts";
import type { Feature } from "./core/definitions.ts";
import { agentSync } from "./features/agent-sync/feature.ts";
import { agentTeam } from "./features/agent-team/feature.ts";
import { attention } from "./features/attention/feature.ts";
import { attentionHermes } from "./features/attention-hermes/feature.ts";
import { attentionLoop } from "./features/attention-loop/feature.ts";
import { attentionWeb } from "./features/attention-web/feature.ts";
import { changes } from "./features/changes/feature.ts";
import { checkpoints } from "./features/checkpoints/feature.ts";
import { doctor } from "./features/doctor/feature.ts";
import { documents } from "./features/documents/feature.ts";
import { files } from "./features/files/feature.ts";
import { git } from "./features/git/feature.ts";
import { health } from "./features/health/feature.ts";
import { hooks } from "./features/hooks/feature.ts";
import { inspection } from "./features/inspect/feature.ts";
import { install } from "./features/install/feature.ts";
import { mcp } from "./features/mcp/feature.ts";
import { messages } from "./features/messages/feature.ts";
import { models } from "./features/models/feature.ts";
import { narrative } from "./features/narrative/feature.ts";
import { oracle } from "./features/oracle/feature.ts";
import { prefetch } from "./features/prefetch/feature.ts";
import { probes } from "./features/probes/feature.ts";
import { project } from "./features/project/feature.ts";
import { recommender } from "./features/recommender/feature.ts";
import { remote } from "./features/remote/feature.ts";
import { schedule } from "./features/schedule/feature.ts";
import { schemas } from "./features/schemas/feature.ts";
import { setup } from "./features/setup/feature.ts";
import { skillMining } from "./features/skill-mining/feature.ts";
import { skills } from "./features/skills/feature.ts";
import { synthesis } from "./features/synthesis/feature.ts";
import { tasks } from "./features/tasks/feature.ts";
import { transcripts } from "./features/transcripts/feature.ts";
import { trust } from "./features/trust/feature.ts";
import { vault } from "./features/vault/feature.ts";
import { watch } from "./features/watch/feature.ts";
import { waves } from "./features/waves/feature.ts";
import { webView } from "./features/web-view/feature.ts";
import { workers } from "./features/workers/feature.ts";

export const FEATURES: readonly Feature[] = [
  setup,
  install,
  agentSync,
  documents,
  hooks,
  inspection,
  prefetch,
  files,
  schemas,
  probes,
  git,
  project,
  checkpoints,
  narrative,
  models,
  vault,
  tasks,
  waves,
  messages,
  health,
  changes,
  transcripts,
  oracle,
  synthesis,
  recommender,
  skills,
  skillMining,
  mcp,
  webView,
  remote,
  watch,
  schedule,
  doctor,
  agentTeam,
  attention,
  attentionLoop,
  attentionHermes,
  attentionWeb,
  workers,
  trust,
  shell,
];
