// What the prompt hook brought up for which prompt, so that a use which it caused can count less. No prompt is kept.
import type { Context } from "../../core/context.ts";
import { isTexts, StoredJson } from "../../core/stored-json.ts";
import { cachePath } from "./cache-files.ts";

const MAX_HINTS = 500;
const DIGESTED_LENGTH = 200;

/** Each is the digest of a prompt, a space, and the name of what was brought up for it. */
const HINTS = new StoredJson<{ hints: string[] }>({ version: 1, shape: { hints: isTexts } });

function digestOf(prompt: string): string {
  return Bun.hash(prompt.trim().slice(0, DIGESTED_LENGTH).replace(/\s+/g, "")).toString(36);
}

function readHints(ctx: Context): string[] {
  return HINTS.read(cachePath("hints", ctx))?.hints ?? [];
}

export function noteHint(prompt: string, name: string, ctx: Context): void {
  const [known, hint] = [readHints(ctx), `${digestOf(prompt)} ${name.toLowerCase()}`];
  if (known.includes(hint)) return;
  HINTS.write(cachePath("hints", ctx), { hints: [...known, hint].slice(-MAX_HINTS) });
}

/** Gives the look-up of the names that were brought up for a prompt. */
export function hintsGiven(ctx: Context): (prompt: string) => string[] {
  const hints = Map.groupBy(readHints(ctx), (hint) => hint.split(" ", 1)[0]);
  return (prompt) => (hints.get(digestOf(prompt)) ?? []).map((hint) => hint.slice(hint.indexOf(" ") + 1));
}
