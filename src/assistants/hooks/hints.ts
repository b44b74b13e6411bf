import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { foundLine } from "../../memory/notes/format.ts";
import { searchNotes } from "../../memory/notes/store.ts";
import { salience } from "../../search/encoder/pieces.ts";
import { withoutMarks } from "../../search/excerpt.ts";
import { stemsOf } from "../../search/words.ts";
import { approachToHint } from "../../skills/suggest/store.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";

const MAX_PROMPT_LENGTH = 2000;
const MAX_HINT_LENGTH = 600;
/** Words such as "please" and "make" fall below this. */
const TELLING = 0.6;
const MIN_SHARED_WORDS = 2;
/** Of the prompt's telling words, or of the title's. */
const MIN_SHARE = 0.6;

export interface Hint {
  /** A skill's usage, or a note's path. */
  key: string;
  text: string;
}

function tellingWords(text: string): Set<string> {
  return stemsOf(text.toLowerCase(), (word) => salience(word) >= TELLING);
}

function shares(words: ReadonlySet<string>, others: ReadonlySet<string>): boolean {
  const shared = [...words].filter((word) => others.has(word)).length;
  return shared >= MIN_SHARED_WORDS && shared >= MIN_SHARE * words.size;
}

function skillFor(prompt: string, ctx: Context): Hint | undefined {
  const best = approachToHint(prompt, ctx);
  if (!best) return undefined;
  const place = best.kind === "skill" ? displayPath(best.path, ctx.workspace) : best.usage;
  return {
    key: best.usage,
    text: `Matching ${best.kind}: ${best.name} (${codeSpan(place)}): ${best.description}`,
  };
}

/** Search always has a best hit, so it must also cover most of the prompt, or the prompt most of its title. */
function noteFor(prompt: string, ctx: Context): Hint | undefined {
  const notes = searchNotes(prompt.replaceAll('"', " "), { limit: 3, effort: "hook" }, ctx).filter(
    ({ reach }) => reach !== "narrative",
  );
  if (notes.length === 0) return undefined;
  const asked = tellingWords(prompt);
  const note = notes.find(({ title, summary, tags, excerpt }) => {
    const said = tellingWords([title, summary, ...tags, withoutMarks(excerpt)].join(" "));
    return shares(asked, said) || shares(tellingWords(title), asked);
  });
  return note && { key: note.path, text: `Matching note: ${foundLine(note, withoutMarks).slice(2)}` };
}

/** The one skill or note that clearly fits a prompt and is not among those `given`. */
export function hintFor(typed: string, given: readonly string[], ctx: Context): Hint | undefined {
  const prompt = typed.trim().slice(0, MAX_PROMPT_LENGTH);
  // A slash command has already chosen what to use.
  if (prompt === "" || /^\/[\w:-]+(?:\s|$)/.test(prompt)) return undefined;
  for (const find of [skillFor, noteFor]) {
    const hint = find(prompt, ctx);
    if (hint && !given.includes(hint.key)) return { ...hint, text: oneLine(ctx.redact(hint.text), MAX_HINT_LENGTH) };
  }
  return undefined;
}
