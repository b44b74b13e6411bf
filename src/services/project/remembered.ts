// Results are remembered with all that they were made from, and used again only while every part of that is the same.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isMap, isText, isTexts, optional, StoredJson } from "../../core/stored-json.ts";
import { VERSION } from "../../core/version.ts";
import { displayPath, workspaceHash } from "../../core/workspace.ts";
import { catchFailure } from "../../system/failure.ts";
import { changeStamp, fileFacts } from "../../system/files.ts";
import { findRepository } from "../git/repository.ts";
import { indexFile } from "../git/tracked.ts";
import { type Answer, type Asker, ProjectFiles } from "./project-files.ts";
import type { Survey } from "./survey.ts";
import type { Walk } from "./untracked.ts";

const MAX_KEPT = 6;
// A project below both is read as fast as its record would be. The first is an index of about 50 files.
const MIN_INDEX_BYTES = 4096;
const MIN_FILES_READ = 6;

export interface Description {
  lines: string[];
  problems: string[];
}

export type View = "commands" | "layout";

interface Kept extends Description {
  view: View;
  answers: Answer[];
}

interface Remembered {
  /** The stamp of the git index that was surveyed. Empty when the folders were walked instead. */
  index: string;
  survey: Survey;
  kept: Kept[];
  /** The last walk that can be checked without walking again. */
  walk?: Walk;
}

const isKept = (value: unknown): boolean =>
  isMap(value) && [value.lines, value.problems, value.answers].every(Array.isArray);

const STORED = new StoredJson<Remembered>({
  version: { schema: `2 ${VERSION}` },
  shape: {
    index: isText,
    survey: isMap,
    kept: (value) => Array.isArray(value) && value.every(isKept),
    walk: optional((walk) => isMap(walk) && isMap(walk.survey) && isTexts(walk.opened)),
  },
});

/** The code that reads a project is loaded only when nothing remembered will do. */
function describing(): typeof import("./describe.ts") {
  return require("./describe.ts");
}

function untracked(): typeof import("./untracked.ts") {
  return require("./untracked.ts");
}

export function describeProject(view: View, folder: string, ctx: Context, asker: Asker = {}): Description {
  const describe = (survey: Survey): Kept => {
    const files = new ProjectFiles(ctx, asker);
    const lines = describing().describe(view, folder, survey, files);
    return { view, lines, problems: [...files.problems], answers: files.answers };
  };
  const repository = findRepository(ctx, folder);
  if (repository) asker.dependOn?.("file", indexFile(repository));
  const facts = repository && fileFacts(indexFile(repository));
  const index = changeStamp(facts);
  const name = `${workspaceHash(`${ctx.workspace}\n${displayPath(folder, ctx.workspace)}`)}.json`;
  const path = join(ctx.stateDir, "cache", "project", name);
  const before = STORED.read(path);
  const isSurveyed = before?.index === index && index !== "";
  const tracked = isSurveyed
    ? before.survey
    : facts && repository && describing().surveyTracked(folder, repository, ctx);
  const walked = tracked ? undefined : untracked().walkUntracked(folder, ctx, asker, before?.walk);
  const survey = tracked ?? (walked as Walk).survey;
  const hasNewStamp = walked?.stamp !== undefined && walked.stamp !== before?.walk?.stamp;
  const kept = before && Bun.deepEquals(before.survey, survey) ? before.kept : [];
  const found = kept.find((one) => one.view === view && new ProjectFiles(ctx, asker).stillGive(one.answers));
  const result = found ?? describe(survey);
  const filesRead = result.answers.filter(([question]) => question === "text").length;
  const isWorthKeeping = (facts?.size ?? 0) >= MIN_INDEX_BYTES || filesRead >= MIN_FILES_READ || !!walked?.stamp;
  const hasNews = hasNewStamp || (isWorthKeeping && (!found || (tracked && !isSurveyed)));
  if (hasNews && !ctx.leavesNoTrace) {
    const walk = hasNewStamp ? walked : walked && before?.walk;
    const next = found ? kept : [result, ...kept].slice(0, MAX_KEPT);
    // A state folder that cannot be written costs only time.
    catchFailure(() =>
      STORED.write(path, { index: tracked ? index : "", survey, kept: next, walk }, { mayBeMissed: true }),
    );
  }
  return result;
}
