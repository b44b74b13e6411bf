import { parseYamlMap, type YamlMap } from "./yaml.ts";
import { setYamlFields } from "./yaml-edit.ts";
import { formatYaml, type WritableMap } from "./yaml-write.ts";

export interface FrontmatterParts {
  /** The opening `---` line, with any blank lines before it. */
  opening: string;
  yaml: string;
  closing: string;
  body: string;
}

const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*(?:\n|$)/m;

/** The parts add up to the text exactly. Undefined when there is no closed frontmatter. */
export function splitFrontmatter(text: string): FrontmatterParts | undefined {
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return undefined;
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) return undefined;
  return {
    opening,
    yaml: rest.slice(0, closing.index),
    closing: closing[0],
    body: rest.slice(closing.index + closing[0].length),
  };
}

function firstYamlLine(parts: FrontmatterParts): number {
  return parts.opening.split("\n").length;
}

/** No frontmatter gives no fields; broken frontmatter throws, naming its line in `file`. */
export function parseFrontmatter(text: string, file: string): { fields: YamlMap; body: string } {
  const parts = splitFrontmatter(text);
  if (!parts) return { fields: {}, body: text };
  return { fields: parseYamlMap(parts.yaml, { file, firstLine: firstYamlLine(parts) }), body: parts.body };
}

export function formatFrontmatter(fields: WritableMap, body: string): string {
  return `---\n${formatYaml(fields)}---\n${body}`;
}

/** Changes only the named fields, adding frontmatter when there is none. */
export function setFrontmatterFields(text: string, fields: WritableMap, file: string): string {
  const parts = splitFrontmatter(text);
  if (!parts) return formatFrontmatter(fields, text);
  const yaml = setYamlFields(parts.yaml, fields, { file, firstLine: firstYamlLine(parts) });
  return parts.opening + yaml + parts.closing + parts.body;
}
