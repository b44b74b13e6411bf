import { resolve } from "node:path";
import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { notesForPrompt, notesForUse, type Reminder } from "../../memory/notes/reminders.ts";
import { kindOfRemark } from "../../services/transcripts/remarks.ts";
import { realPath } from "../../system/files.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";
import { patchedFiles } from "../../text/patch-files.ts";
import type { HookInput } from "./protocol.ts";

const MAX_PROMPT_LENGTH = 2000;
const MAX_HINT_LENGTH = 900;
const MAX_COMMAND_WORDS = 100;

export interface Hint {
  /** A skill's usage, or a note's path. */
  key: string;
  text: string;
}

async function skillFor(prompt: string, ctx: Context): Promise<Hint[]> {
  const best = (await import("../../skills/suggest/store.ts")).approachToHint(prompt, ctx);
  if (!best) return [];
  const place = best.kind === "skill" ? displayPath(best.path, ctx.workspace) : best.usage;
  return [{ key: best.usage, text: `Matching ${best.kind}: ${best.name} (${codeSpan(place)}): ${best.description}` }];
}

function noteHint({ path, text }: Reminder): Hint {
  return { key: path, text: `Matching note: ${text}` };
}

function shown({ key, text }: Hint, ctx: Context): Hint {
  return { key, text: oneLine(ctx.redact(text), MAX_HINT_LENGTH) };
}

/** The skill and the notes that clearly fit a prompt and are not among those `given`. */
export async function hintsForPrompt(typed: string, given: readonly string[], ctx: Context): Promise<Hint[]> {
  const prompt = typed.trim().slice(0, MAX_PROMPT_LENGTH);
  // A slash command has already chosen what to use.
  const request = prompt.replace(/^\/[\w:-]+(?:\s+|$)/, "");
  if (request === "" || !["question", "request"].includes(kindOfRemark(request))) return [];
  const skills = request === prompt ? await skillFor(prompt, ctx) : [];
  const notes = notesForPrompt(request, given, ctx).map(noteHint);
  return [...skills.filter(({ key }) => !given.includes(key)), ...notes].map((hint) => shown(hint, ctx));
}

/** The notes that cite a file or a command that a tool has just used. */
export function hintsForTool({ command = "", files = [] }: HookInput, given: readonly string[], ctx: Context): Hint[] {
  const patched = patchedFiles(command);
  const words = patched.length > 0 ? [] : (command.match(/[^\s;&|<>()"'`]+/g) ?? []).slice(0, MAX_COMMAND_WORDS);
  const named = [...files, ...patched].map((path) => resolve(ctx.host.cwd, path));
  const paths = [...named, ...named.map((path) => realPath(path)), ...words.map((word) => resolve(ctx.host.cwd, word))];
  return notesForUse({ paths, words }, given, ctx).map((note) => shown(noteHint(note), ctx));
}
