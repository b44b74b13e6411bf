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
