// How the Obsidian checklist, which shows every project at once, stays a view of the queue.
import type { Context } from "../../core/context.ts";
import { isExcluded } from "../../services/transcripts/store.ts";
import { LISTED_SOURCE } from "./format.ts";
import {
  allOwners,
  changeDecisions,
  type Decision,
  type Decisions,
  EVERYWHERE,
  type Mention,
  readDecisions,
  readGathered,
  writeGathered,
} from "./records.ts";
import { LASTING } from "./statements.ts";

export { addFact } from "./decide.ts";
export { type Decision, hasDecisionsForAll, type Mention, startDecisionsForAll } from "./records.ts";

export function decisionsOfAllProjects(ctx: Context): Map<string, Decision> {
  return readDecisions(allOwners(ctx), ctx);
}

/** Those that are candidates by themselves, oldest first. */
export function mentionsOfAllProjects(ctx: Context): Mention[] {
  const mentions = allOwners(ctx)
    .filter((owner) => owner !== EVERYWHERE)
    .flatMap((owner) => Object.values(readGathered(owner, ctx).mentions).flat())
    .filter(({ score }) => score >= LASTING);
  return [...Map.groupBy(mentions, ({ folder }) => folder)]
    .flatMap(([folder, said]) => (folder && !isExcluded(ctx.inWorkspace(folder)) ? said : []))
    .sort((a, b) => a.time - b.time);
}

export interface ChecklistState {
  path: string;
  /** The waiting facts that no conversation gave. */
  listed: Pick<Mention, "id" | "text" | "time" | "folder">[];
  /** What was decided there, and the queue does not know yet. */
  decided: Decisions;
  /** The ids of those whose decision was taken back there. */
  reopened: string[];
}

export function takeFromChecklist({ path, listed, decided, reopened }: ChecklistState, ctx: Context): void {
  const takenBack = Object.fromEntries(reopened.map((id) => [id, undefined]));
  for (const owner of allOwners(ctx)) changeDecisions(owner, takenBack, ctx);
  changeDecisions(EVERYWHERE, decided, ctx);
  const source = { score: LASTING, assistant: LISTED_SOURCE, session: "", path };
  const stored = readGathered(EVERYWHERE, ctx).mentions;
  const mentions = listed.map((fact) => ({ ...fact, ...source }));
  if (JSON.stringify(mentions) !== JSON.stringify(stored[path] ?? []))
    writeGathered(EVERYWHERE, { mentions: { ...stored, [path]: mentions } }, ctx);
}
