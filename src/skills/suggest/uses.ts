// What was really used after each request in this project's conversations. It is gathered a bounded piece at a time.
import type { Context } from "../../core/context.ts";
import { isMap, isTexts, StoredJson } from "../../core/stored-json.ts";
import type { Effort } from "../../search/vector-store.ts";
import type { Look } from "../../services/transcripts/changes.ts";
import type { Use } from "../../services/transcripts/transcript.ts";
import { fileFacts } from "../../system/files.ts";
import { cachePath } from "./cache-files.ts";

/** How many changed conversations a call reads, and how many bytes from the end of each. */
const READING: Record<Effort, { conversations: number; tail: number }> = {
  hook: { conversations: 2, tail: 1024 * 1024 },
  write: { conversations: 0, tail: 0 },
  call: { conversations: 20, tail: 4 * 1024 * 1024 },
  all: { conversations: Infinity, tail: 256 * 1024 * 1024 },
};
const HOOK_PAUSE_MS = 5 * 60_000;
const MAX_USES = 1000;
/** What is used every day would otherwise come to fit every request. */
const MAX_USES_OF_ONE = 20;
const MAX_HINTS = 500;
const HINTED_START = 200;

export interface RequestUse extends Use {
  conversation: string;
  /** When the request was made. */
  time: number;
  /** Masked and cut. */
  task: string;
  /** Perseus had brought it up, so its use says less. */
  hinted: boolean;
}

interface Gathered {
  look: Look;
  /** Oldest first. */
  uses: RequestUse[];
}

const GATHERED = new StoredJson<Gathered>({ version: 1, shape: { look: isMap, uses: Array.isArray } });
/** Each is the digest of a prompt, a space, and the name of what was brought up for it. */
const HINTS = new StoredJson<{ hints: string[] }>({ version: 1, shape: { hints: isTexts } });

function digestOf(prompt: string): string {
  return Bun.hash(prompt.trim().slice(0, HINTED_START).replace(/\s+/g, "")).toString(36);
}

function hintsGiven(ctx: Context): string[] {
  return HINTS.read(cachePath("hints", ctx))?.hints ?? [];
}

export function noteHint(prompt: string, name: string, ctx: Context): void {
  const [known, hint] = [hintsGiven(ctx), `${digestOf(prompt)} ${name.toLowerCase()}`];
  if (known.includes(hint)) return;
  HINTS.write(cachePath("hints", ctx), { hints: [...known, hint].slice(-MAX_HINTS) });
}

/** A prompt waits for its hook, so hooks look at the conversations only now and then. */
export function isLookDue(ctx: Context): boolean {
  return Math.abs(Date.now() - (fileFacts(cachePath("uses", ctx))?.mtimeMs ?? 0)) >= HOOK_PAUSE_MS;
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

export function knownUses(ctx: Context): RequestUse[] {
  return GATHERED.read(cachePath("uses", ctx))?.uses ?? [];
}

/** Takes in the conversations that changed, and forgets those that were deleted or excluded. */
export function gatherUses(ctx: Context, effort: Effort): RequestUse[] {
  const { conversationChanges, conversationName } =
    require("../../services/transcripts/changes.ts") as typeof import("../../services/transcripts/changes.ts");
  const path = cachePath("uses", ctx);
  // Only a full reading makes up for what earlier calls left out.
  const earlier = effort === "all" ? undefined : GATHERED.read(path);
  const { conversations, tail } = READING[effort];
  const { changed, look } = conversationChanges(ctx, earlier?.look, conversations);
  const uses = Map.groupBy(earlier?.uses ?? [], ({ conversation }) => conversation);
  const hints = Map.groupBy(changed.length > 0 ? hintsGiven(ctx) : [], (hint) => hint.split(" ", 1)[0]);
  const hintedFor = (prompt: string): string[] =>
    (hints.get(digestOf(prompt)) ?? []).map((hint) => hint.slice(hint.indexOf(" ") + 1));
  for (const conversation of changed) {
    const { usesIn } = require("./requests.ts") as typeof import("./requests.ts");
    const name = conversationName(conversation.transcript);
    const { found, since } = usesIn(conversation, tail, hintedFor, ctx);
    const before = (uses.get(name) ?? []).filter(({ time }) => time < since);
    uses.set(name, [...before, ...found.map((use) => ({ ...use, conversation: name }))]);
  }
  const gathered = { look, uses: newestOf([...uses].flatMap(([name, own]) => (name in look.own ? own : []))) };
  // The file's time is that of a hook's last look.
  const isWorthKeeping = effort === "hook" || !Bun.deepEquals(gathered, earlier);
  if (isWorthKeeping && !ctx.leavesNoTrace) GATHERED.write(path, gathered);
  return gathered.uses;
}
