import type { Table } from "../../services/project/facts.ts";
import { withFile } from "../../system/files.ts";
import { decodeText, looksBinary } from "../../text/decode.ts";
import { splitFrontmatter } from "../../text/frontmatter.ts";
import { isYamlMap, parseYamlIfValid, withLowerCaseKeys } from "../../text/yaml.ts";

/** The start of a skill, agent or command file. */
export interface Head {
  /** By lower-case key. */
  fields: Table;
  body: string;
}

export const MAX_HEAD_BYTES = 64 * 1024;
/** Most frontmatter is short, and with many skills the cost is in the bytes read. */
const FIRST_READ_BYTES = 768;
const READ_BYTES = [FIRST_READ_BYTES, 4096, MAX_HEAD_BYTES];

/** Enough of the file to hold its frontmatter. */
export function readHeadText(path: string, size: number): string {
  return withFile(path, (file) => {
    let text = "";
    for (const length of READ_BYTES) {
      text = decodeText(file.read(0, Math.min(size, length)));
      // Without a description, the opening of the body stands in for it.
      const parts = size > length ? splitFrontmatter(text) : undefined;
      if (size <= length || (parts?.body && (length > FIRST_READ_BYTES || parts.yaml.includes("description:")))) break;
    }
    return text;
  });
}

function parseFields(yaml: string): Table | undefined {
  const value = parseYamlIfValid(yaml);
  return isYamlMap(value) ? value : undefined;
}

function tomlFields(text: string): Table {
  try {
    return Bun.TOML.parse(text) as Table;
  } catch {
    return lenientFields(text);
  }
}

/** Field by field, so that one broken value spoils no other. That one is taken as the text after its key. */
function lenientFields(text: string): Table {
  const fields: Table = {};
  for (const part of text.split(/\n(?=[\w-]+[ \t]*[:=])/)) {
    const [, key, rest = ""] = /^\s*([\w-]+)[ \t]*[:=](.*(?:\n[ \t\u00a0].*)*)/.exec(part) ?? [];
    if (key === undefined) continue;
    const parsed = parseFields(part)?.[key];
    const isUsable = typeof parsed === "string" || (typeof parsed === "object" && !/^(?:name|description)$/i.test(key));
    fields[key] ??= isUsable ? parsed : rest.trim().replace(/^[>|][+-]?\s|^["']|["']$/g, "");
  }
  return fields;
}

function withUsualKeys(fields: Table): Table {
  return "description" in fields && "name" in fields ? fields : withLowerCaseKeys(fields);
}

/** Never fails: whatever can be made out of a broken file counts, and `skills lint` reports the rest. */
export function parseHead(text: string, format: "markdown" | "toml"): Head {
  if (format === "toml") {
    const fields = tomlFields(text);
    return { fields, body: typeof fields.prompt === "string" ? fields.prompt : "" };
  }
  const parts = splitFrontmatter(text);
  if (!parts) {
    const unclosed = /^\s*---[ \t]*\n(.*?)(?:\n\n|$)/s.exec(text);
    if (!unclosed) return { fields: {}, body: looksBinary(text) ? "" : text };
    return { fields: withUsualKeys(lenientFields(unclosed[1] ?? "")), body: text.slice(unclosed[0].length) };
  }
  const parsed = parseFields(parts.yaml);
  const isWhole = parsed && typeof (parsed.name ?? "") === "string" && typeof (parsed.description ?? "") === "string";
  return { fields: withUsualKeys(isWhole ? parsed : lenientFields(parts.yaml)), body: parts.body };
}
