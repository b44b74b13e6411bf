import { posix } from "node:path";
import { isOwnerTag } from "../../core/identity-files.ts";
import { describeError } from "../../system/failure.ts";
import { parseFrontmatter } from "../../text/frontmatter.ts";
import { oneLine } from "../../text/markdown.ts";
import { parseTimestamp, UTC } from "../../text/time.ts";
import { textOf, textsOf, withLowerCaseKeys, type YamlMap } from "../../text/yaml.ts";
import { narrativeOwner } from "./owners.ts";

export const NOTE_SCHEMA = 2;
export const MAX_NOTE_BYTES = 4 * 1024 * 1024;
export const MAX_LABEL_LENGTH = 200;
const DERIVED_TITLE_LENGTH = 80;
const MAX_SALVAGED_LINES = 100;

export interface Note {
  id: string;
  title: string;
  type: string;
  scope: string;
  summary: string;
  tags: string[];
  supersedes: string[];
  /** The files that it rests on, from the top of the work tree. Undefined when it does not say. */
  cites: string[] | undefined;
  /** Empty for a note that is found everywhere. */
  owner: string;
  /** Epoch milliseconds, or 0 when the note does not say. */
  updated: number;
  body: string;
  /** What is wrong with the file, as a whole message. */
  problem?: string;
}

/** The first line, less the marks of a heading or a list. */
export function titleOf(body: string): string {
  const line = /\S.*/.exec(body)?.[0] ?? "";
  return oneLine(line.replace(/^(?:#{1,6}|[-*>]) +/, ""), DERIVED_TITLE_LENGTH);
}

/** The plain `key: value` lines of broken frontmatter. Without its tag, a note would show in other projects. */
function salvage(text: string): YamlMap {
  const fields: YamlMap = {};
  for (const line of text.trimStart().split("\n", MAX_SALVAGED_LINES).slice(1)) {
    if (line.startsWith("---")) break;
    const [, key, value = ""] = /^\s*(\w+):(.*)/.exec(line) ?? [];
    if (key) fields[key] ??= value.trim().replace(/^["'[]|["'\]]$/g, "");
  }
  return fields;
}

function split(text: string, path: string): { fields: YamlMap; body: string; problem?: string } {
  const outcome = "The note is still searched, as plain text.";
  try {
    const parsed = parseFrontmatter(text, path);
    if (parsed.body !== text || !/^\s*---[ \t]*\n\w+:/.test(text)) return parsed;
    const problem = `${path}:1: the frontmatter never ends. Add a \`---\` line after it. ${outcome}`;
    return { fields: salvage(text), body: text, problem };
  } catch (error) {
    return { fields: salvage(text), body: text, problem: `${describeError(error)} ${outcome}` };
  }
}

/** Any text is a note, and comes back masked. `name` is its path within its folder, which stands in for a missing id. */
export function parseNote(text: string, name: string, path: string, redact: (text: string) => string): Note {
  const { fields: written, body: writtenBody, problem } = split(text, path);
  // Field by field, since masking could break the YAML; but most notes hold no secret, and one pass tells.
  const mask = redact(text) === text ? (field: string): string => field : redact;
  const body = mask(writtenBody).trim();
  const fields = withLowerCaseKeys(written);
  const label = (key: string): string => oneLine(mask(textOf(fields[key]) ?? ""), MAX_LABEL_LENGTH);
  const stem = name.slice(name.startsWith("vault/") ? "vault/".length : 0, name.lastIndexOf("."));
  const id = label("id") || stem;
  const tag = label("repository").toLowerCase();
  const narrativeOf = label("workspace_hash");
  return {
    id,
    title: label("title") || (problem ? "" : titleOf(body)) || posix.basename(stem),
    type: label("type").toLowerCase(),
    scope: label("scope"),
    summary: label("summary"),
    tags: [...textsOf(fields.tags), ...textsOf(fields.topic_path)].map((item) => mask(item)),
    supersedes: textsOf(fields.supersedes).filter((other) => other !== id),
    cites: fields.cites === undefined ? undefined : textsOf(fields.cites).map((path) => mask(path)),
    owner: isOwnerTag(tag) ? tag : narrativeOf && narrativeOwner(narrativeOf),
    updated: parseTimestamp(label("updated") || label("created"), UTC) ?? 0,
    body,
    problem,
  };
}
