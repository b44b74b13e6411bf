// What a start leaves out because the model has it already.

import { PRIORITIES, type Section, splitSections } from "../../text/budget.ts";
import { splitFrontmatter } from "../../text/frontmatter.ts";
import { sha256 } from "../../text/scalars.ts";

const FENCE = /^(`{3,}|~{3,})/;

function withoutLines(lines: string[], run: readonly string[]): string[] {
  const text = `\n${lines.map((line) => line.trimEnd()).join("\n")}\n`;
  const offset = text.indexOf(`\n${run.map((line) => line.trimEnd()).join("\n")}\n`);
  if (offset < 0) return lines;
  const start = text.slice(0, offset).split("\n").length - 1;
  const fence = FENCE.exec(lines[start - 1] ?? "")?.[1];
  const margin = fence && lines[start + run.length]?.trim() === fence ? 1 : 0;
  return lines.toSpliced(start - margin, run.length + 2 * margin);
}

/** The sections of a render, less each of the `loaded` texts that it holds whole, as `@include` and `@read` give them. */
export function sectionsLess(rendered: string, loaded: readonly string[], command: string): Section[] {
  const bodies = loaded.flatMap((text) => [text.trim(), splitFrontmatter(text)?.body.trim() ?? ""]).filter(Boolean);
  const all = rendered.split("\n");
  const lines = [...new Set(bodies)]
    .filter((body) => rendered.includes(body.split("\n", 1)[0]?.trimEnd() ?? ""))
    .reduce((rest, body) => withoutLines(rest, body.split("\n")), all);
  const sections = splitSections(lines.join("\n"), command);
  if (lines === all) return sections;
  const isEmptied = ({ text, level }: Section, index: number): boolean =>
    level > 0 && !text.trim().includes("\n") && (sections[index + 1]?.level ?? 0) <= level;
  return sections.filter((section, index) => !isEmptied(section, index));
}

/** Says how to read the sections after it, so a budget drops it last. */
export function leadingNote(text: string, command: string): Section {
  return { title: "a note", level: 0, priority: PRIORITIES.high + 1, text, command };
}

export function sectionDigest({ text }: Section): string {
  return sha256(text.trim()).slice(0, 12);
}

/** For a resumed conversation, which still holds the sections that it was `given`. */
export function sectionsSince(sections: readonly Section[], given: readonly string[]): Section[] {
  const known = new Set(given);
  const changed = sections.filter((section) => !known.has(sectionDigest(section)));
  if (changed.length === 0 || known.size === 0) return changed;
  const text = "> The sections below supersede those of the same name earlier in this conversation.";
  return [leadingNote(text, "perseus render"), ...changed];
}
