// What the queue stores, in a folder for each repository. `EVERYWHERE` is the folder of what belongs to none.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isMap, isNumber, isText, isTexts, optional, StoredJson } from "../../core/stored-json.ts";
import { exists, listNames } from "../../system/files.ts";

export const EVERYWHERE = "everywhere";
const MAX_BYTES = 64 * 1024 * 1024;

/** One time that something was stated. Every text is masked. */
export interface Mention {
  /** The same for all that state one thing, and its tag in the Obsidian checklist. */
  id: string;
  text: string;
  score: number;
  time: number;
  /** `archive` for a fact that only the checklist knows of. */
  assistant: string;
  session: string;
  /** The file that it was read from. */
  path: string;
  /** Where it was said. */
  folder?: string;
  /** The words around it in its message, and the end of the reply before that. */
  said?: string;
  before?: string;
  isProposed?: true;
}

export interface Gathered {
  /** By conversation. */
  mentions: Record<string, Mention[]>;
  /** Ties it to the look that saw these conversations. */
  stamp?: string;
  /** The recent conversations that a hook has read, each as a digest of its name and state. */
  read?: string[];
}

export interface Decision {
  /** `noted` means that a note said the same, so nobody had to decide. */
  verdict: "accepted" | "rejected" | "noted";
  text: string;
  time: number;
  /** The note that says it. A fact that is only ticked in the checklist has none. */
  note?: string;
}

export type Decisions = Record<string, Decision>;

const isMention = (value: unknown): boolean =>
  isMap(value) &&
  [value.id, value.text, value.assistant, value.session, value.path].every(isText) &&
  [value.score, value.time].every(isNumber);
const isDecision = (value: unknown): boolean =>
  isMap(value) && isText(value.verdict) && isText(value.text) && isNumber(value.time);
const mapOf = (test: (item: unknown) => boolean) => (value: unknown) =>
  isMap(value) && Object.values(value).every(test);

const GATHERED = new StoredJson<Gathered>({
  version: 1,
  shape: {
    mentions: mapOf((list) => Array.isArray(list) && list.every(isMention)),
    stamp: optional(isText),
    read: optional(isTexts),
  },
  maxBytes: MAX_BYTES,
});
const DECIDED = new StoredJson<{ decisions: Decisions }>({
  version: 1,
  shape: { decisions: mapOf(isDecision) },
  remedy: "Mend or delete it. Without it, rejected candidates are offered again.",
  maxBytes: MAX_BYTES,
  indent: 2,
});

export function recordPath(owner: string, name: "gathered" | "decided" | "look" | "proposed", ctx: Context): string {
  return join(ctx.stateDir, "review", owner, `${name}.json`);
}

export function allOwners(ctx: Context): string[] {
  return listNames(join(ctx.stateDir, "review")).filter((name) => !name.includes("."));
}

/** The folder that holds this repository's mentions. Writes nothing. */
export function currentOwner(ctx: Context): string | undefined {
  return ctx.identity.family().tags.find((tag) => exists(recordPath(tag, "gathered", ctx)));
}

export function ownerForWriting(ctx: Context): string {
  return ctx.identity.settle();
}

export function readGathered(owner: string | undefined, ctx: Context): Gathered {
  return (owner && GATHERED.read(recordPath(owner, "gathered", ctx))) || { mentions: {} };
}

export function writeGathered(owner: string, gathered: Gathered, ctx: Context): void {
  GATHERED.write(recordPath(owner, "gathered", ctx), gathered);
}

/** Where several owners decided on one id, the latest decision holds. */
export function readDecisions(owners: readonly string[], ctx: Context): Map<string, Decision> {
  const all = owners.flatMap((owner) =>
    Object.entries(DECIDED.read(recordPath(owner, "decided", ctx), ctx)?.decisions ?? {}),
  );
  return new Map(all.sort(([, a], [, b]) => a.time - b.time));
}

/** An undefined decision takes the earlier one back. */
export function changeDecisions(owner: string, changes: Partial<Decisions>, ctx: Context): void {
  if (Object.keys(changes).length === 0 || ctx.leavesNoTrace) return;
  const path = recordPath(owner, "decided", ctx);
  ctx.locked(path, () => {
    const decisions = { ...DECIDED.read(path, ctx)?.decisions, ...changes } as Decisions;
    DECIDED.write(path, { decisions });
  });
}

export function hasDecisionsForAll(ctx: Context): boolean {
  return exists(recordPath(EVERYWHERE, "decided", ctx));
}

/** Makes the file even for no decision, and never replaces one. */
export function startDecisionsForAll(decisions: Decisions, ctx: Context): void {
  if (ctx.leavesNoTrace) return;
  const path = recordPath(EVERYWHERE, "decided", ctx);
  ctx.locked(path, () => exists(path) || DECIDED.write(path, { decisions }));
}
