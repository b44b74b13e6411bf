import { splitFrontmatter } from "../../text/frontmatter.ts";

/**
 * The plain fields of a daily note. Exporters write JSON literals, and Obsidian rewrites them as YAML; a note whose
 * other fields are broken still has to be recognised, or it would be exported twice.
 */
export function headFields(note: string): Record<string, string> {
  const fields: Record<string, string> = {};
  for (const [, key = "", written = ""] of (splitFrontmatter(note)?.yaml ?? "").matchAll(/^(\w+):[ \t]*(.*)$/gm)) {
    const value = written.trim();
    const isJson = /^"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"$/u.test(value);
    fields[key.toLowerCase()] = isJson ? JSON.parse(value) : value.replace(/^(['"])(.*)\1$/, "$2");
  }
  return fields;
}

/** Sets fields as JSON literals, which Hermes's archiver needs. Every other line stays. */
export function withHeadFields(note: string, fields: Readonly<Record<string, unknown>>): string {
  const parts = splitFrontmatter(note) ?? { opening: "---\n", yaml: "", closing: "---\n", body: note };
  let { yaml } = parts;
  for (const [key, value] of Object.entries(fields)) {
    const line = `${key}: ${JSON.stringify(value)}\n`;
    const old = yaml.match(/^\w+:.*\n(?:[ \t].*\n)*/gm)?.find((field) => field.startsWith(`${key}:`));
    yaml = old ? `\n${yaml}`.replace(`\n${old}`, () => `\n${line}`).slice(1) : yaml + line;
  }
  return parts.opening + yaml + parts.closing + parts.body;
}

export function isOurs(fields: Record<string, string>): boolean {
  return fields.exporter?.startsWith("perseus") ?? false;
}
