import { markFencedLines, missingCloser } from "../../text/fences.ts";

export const EMPTY_SECTION = "_None yet._";

/** The sections that Perseus keeps up, in their order in a new file. */
export const HEADINGS = {
  arc: "Project Arc",
  decisions: "Key Decisions",
  history: "Task History",
  patterns: "Patterns & Anti-patterns",
  recent: "Recent Activity",
} as const;

export interface Section {
  heading: string;
  /** Without blank lines at either end. */
  lines: string[];
}

/** A narrative's body, cut at its `##` headings. */
export interface Outline {
  preamble: string[];
  sections: Section[];
}

export function withoutBlankEnds(lines: readonly string[]): string[] {
  const isText = (line: string): boolean => line.trim() !== "";
  return lines.slice(Math.max(0, lines.findIndex(isText)), lines.findLastIndex(isText) + 1);
}

/** A fence that is never closed counts as text, or it would hide every section below it. */
export function codeLines(lines: readonly string[]): boolean[] {
  return missingCloser(lines) === undefined ? markFencedLines(lines) : [];
}

export function parseOutline(body: string): Outline {
  const lines = body.split("\n");
  const isCode = body.includes("```") || body.includes("~~~") ? codeLines(lines) : [];
  const outline: Outline = { preamble: [], sections: [] };
  let current = outline.preamble;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    if (line.startsWith("## ") && !isCode[index]) {
      current = [];
      outline.sections.push({ heading: line.slice(3).trim(), lines: current });
    } else current.push(line);
  }
  outline.preamble = withoutBlankEnds(outline.preamble);
  for (const section of outline.sections) section.lines = withoutBlankEnds(section.lines);
  return outline;
}

export function formatSection({ heading, lines }: Section): string {
  return lines.length === 0 ? `## ${heading}` : `## ${heading}\n\n${lines.join("\n")}`;
}

export function formatOutline({ preamble, sections }: Outline): string {
  return [preamble.join("\n"), ...sections.map(formatSection)].filter(Boolean).join("\n\n");
}

export function findSection({ sections }: Outline, heading: string): Section | undefined {
  const wanted = heading.toLowerCase();
  return sections.find((section) => section.heading.toLowerCase() === wanted);
}

/** Adds the section at the end when it is missing. */
export function ensureSection(outline: Outline, heading: string): Section {
  const found = findSection(outline, heading);
  if (found) return found;
  const section = { heading, lines: [] };
  outline.sections.push(section);
  return section;
}
