import { splitFrontmatter } from "../../text/frontmatter.ts";
import { isYamlMap, parseYamlIfValid } from "../../text/yaml.ts";

// Assistants take front matter that is not YAML: a colon in a description, `[a] [b]` as a hint, or a bare `*.ts`.

const FIELD = /^([\w-]+):[ \t]+(\S.*(?:\n[ \t]+\S.*)*)/gm;
/** In any other field a bracket opens a list, and a broken list of tools must not be guessed at. */
const PROSE = ["name", "description", "argument-hint"];
const GLOBS = ["globs", "applyTo", "paths"];

function quotedIfText(field: string, key: string, value: string): string {
  const isProse = PROSE.includes(key);
  if ((!isProse && !GLOBS.includes(key)) || /^[|>][+-]?\d?\s*(?:\n|$)/.test(value)) return field;
  const parsed = parseYamlIfValid(field);
  if (isYamlMap(parsed) && (!isProse || typeof parsed[key] === "string" || parsed[key] === null)) return field;
  const [, mark, inner] = /^(["'])(.*)\1\s*$/s.exec(value) ?? [];
  const isCutShort = !mark && /^["']/.test(value) && !value.includes(value.charAt(0), 1);
  if (isCutShort || (!isProse && /^["'[]/.test(value))) return field;
  const lines = (inner ?? value).split("\n").map((line) => line.trim());
  // The blank lines keep the numbers of the lines below.
  return `${key}: ${JSON.stringify(lines.join(" "))}${"\n".repeat(lines.length - 1)}`;
}

/** The text itself, or a copy in which such values are quoted. */
export function withValidHead(text: string): string {
  const parts = splitFrontmatter(text);
  if (!parts) return text;
  const whole = parseYamlIfValid(parts.yaml);
  if (isYamlMap(whole) && PROSE.every((key) => typeof (whole[key] ?? "") === "string")) return text;
  return parts.opening + parts.yaml.replace(FIELD, quotedIfText) + parts.closing + parts.body;
}
