import type { Section } from "./budget.ts";
import { markFencedLines } from "./fences.ts";
import { neutraliseImports } from "./host-imports.ts";

/** What stands under the heading, split at the blank lines outside code. */
function paragraphs({ text, level }: Section): string[] {
  const lines = text.split("\n").slice(level === 0 ? 0 : 1);
  const fenced = markFencedLines(lines);
  const found: string[][] = [[]];
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "" && !fenced[index]) found.push([]);
    else found.at(-1)?.push(line);
  }
  return found.filter((paragraph) => paragraph.length > 0).map((paragraph) => paragraph.join("\n"));
}

/** What `sections` say that a reader of `known` has not read: the new paragraphs, each under its heading. */
export function sectionsBeyond(sections: readonly Section[], known: readonly Section[]): Section[] {
  const read = new Map<string, Set<string>>();
  for (const [title, alike] of Map.groupBy(known, (section) => section.title)) {
    read.set(title, new Set(alike.flatMap(paragraphs).map((paragraph) => neutraliseImports(paragraph))));
  }
  return sections.flatMap((section) => {
    const old = read.get(section.title);
    if (!old) return section;
    const added = paragraphs(section).filter((paragraph) => !old.has(neutraliseImports(paragraph)));
    const heading = section.level === 0 ? "" : `${section.text.split("\n", 1)[0]}\n`;
    return added.length === 0 ? [] : { ...section, text: `${heading}${added.join("\n\n")}\n\n` };
  });
}
