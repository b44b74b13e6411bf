// What was really used after each request in this project's conversations. Assistants delete old transcripts, so this
// is no cache: it cannot be gathered again.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isMap, isNumber, isText, StoredJson } from "../../core/stored-json.ts";
import type { Use } from "../../services/transcripts/transcript.ts";

const MAX_USES = 1000;
/** What is used every day would otherwise come to fit every request. */
const MAX_USES_OF_ONE = 20;

export interface RequestUse extends Use {
  conversation: string;
  /** When the request was made. */
  time: number;
  /** Masked and cut. */
  task: string;
  /** Perseus had brought it up, so its use says less. */
  hinted: boolean;
}

function isUse(use: unknown): boolean {
  return isMap(use) && [use.kind, use.name, use.conversation, use.task].every(isText) && isNumber(use.time);
}

const USES = new StoredJson<{ uses: RequestUse[] }>({
  version: 1,
  shape: { uses: (uses) => Array.isArray(uses) && uses.every(isUse) },
  remedy: "Mend it, or delete it to learn again from the conversations that remain.",
});

/** Worktrees come and go, so they all use the main one's file. */
function usesPath({ identity, workspace, stateDir }: Context): string {
  const key = identity.repository?.workTree === workspace ? identity.family().keys[0] : identity.key;
  return join(stateDir, "skill-uses", `${key}.json`);
}

function newestOf(uses: readonly RequestUse[]): RequestUse[] {
  const counts = new Map<string, number>();
  const newestFirst = uses.toSorted((a, b) => a.time - b.time).reverse();
  const kept = newestFirst.filter(({ kind, name }) => {
    const count = counts.get(`${kind}:${name}`) ?? 0;
    counts.set(`${kind}:${name}`, count + 1);
    return count < MAX_USES_OF_ONE;
  });
  return kept.slice(0, MAX_USES).reverse();
}

/** Oldest first. */
export function knownUses(ctx: Context): RequestUse[] {
  return USES.read(usesPath(ctx), ctx)?.uses ?? [];
}

/** Gives the uses as `revise` leaves them. It may run twice, since the file is locked only when something changes. */
export function reviseUses(
  ctx: Context,
  known: RequestUse[],
  revise: (uses: RequestUse[]) => RequestUse[],
): RequestUse[] {
  const revised = newestOf(revise(known));
  if (ctx.leavesNoTrace || Bun.deepEquals(revised, known)) return revised;
  ctx.identity.settle();
  const path = usesPath(ctx);
  return ctx.locked(path, () => {
    const uses = newestOf(revise(knownUses(ctx)));
    USES.write(path, { uses });
    return uses;
  });
}
