// What the index takes from one note's file.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { readText } from "../../core/text-files.ts";
import { describeError } from "../../system/failure.ts";
import { looksBinary } from "../../text/decode.ts";
import { NARRATIVE_NAME } from "../old-formats.ts";
import { MAX_NOTE_BYTES, type Note, parseNote } from "./note.ts";
import { narrativeOwner } from "./owners.ts";
import { type Citations, citationRules } from "./standing.ts";

const MAX_COMMANDS = 20;

/** A file that cannot be read gives an empty note with a problem. */
export function readNote(folder: string, name: string, ctx: Context): Note {
  const path = join(folder, name);
  let text = "";
  let problem: string | undefined;
  try {
    text = readText(path, MAX_NOTE_BYTES);
    if (looksBinary(text)) [text, problem] = ["", `${path}: it is not text. Move it out of the vault.`];
  } catch (error) {
    problem = describeError(error);
  }
  const note = parseNote(text, name, path, (field) => ctx.redact(field));
  // A narrative is known by its name, even when its frontmatter is lost.
  const narrativeOf = NARRATIVE_NAME.exec(name)?.[1];
  if (narrativeOf && (note.type === "" || note.type === "narrative")) note.owner = narrativeOwner(narrativeOf);
  note.problem ??= problem;
  return note;
}

/** As JSON, or null for none. A fact that was written by hand rests on the paths in its text. */
export function citationsOf({ cites, type, body }: Note): string | null {
  const paths = cites ?? (type === "fact" && body.includes("/") ? citationRules().mentionedPaths(body) : []);
  return paths.length === 0 ? null : JSON.stringify({ paths, isMentioned: !cites } satisfies Citations);
}

/** The command lines that a note puts in code spans, as JSON, or null for none. One word could be any name. */
export function commandsOf({ body }: Note): string | null {
  const spans = body.matchAll(/`(?:\$ )?([a-z.][\w./-]* [^`\n]{1,200})`/g).take(MAX_COMMANDS);
  const commands = Array.from(spans, ([, command]) => command);
  return commands.length === 0 ? null : JSON.stringify(commands);
}
