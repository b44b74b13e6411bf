import { DECISION, RECENT_HEADING, TASK_ROW } from "./entries.ts";
import { EMPTY_SECTION, type Section, withoutBlankEnds } from "./outline.ts";

export const PLACEHOLDER = /^_No(?:ne| [^_]*)(?: yet| recorded| found| activity)[^_]*\._$/;

/** The entries of one section, apart from the text that people put around them. */
export class SectionEntries {
  entries: string[] = [];
  private readonly section: Section;
  private readonly above: string[] = [];
  private readonly below: string[] = [];

  /** `lengthAt` gives the number of lines in the entry that starts there: 0 for other text, -1 for a line to drop. */
  constructor(section: Section, lengthAt: (lines: readonly string[], index: number) => number) {
    this.section = section;
    const { lines } = section;
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index] as string;
      const length = lengthAt(lines, index);
      if (length > 0) {
        this.entries.push(length === 1 ? line : lines.slice(index, index + length).join("\n"));
        index += length - 1;
        while (lines[index + 1] === "") index++;
      } else if (length === 0 && !PLACEHOLDER.test(line))
        (this.entries.length > 0 ? this.below : this.above).push(line);
    }
  }

  writeBack(separator: string = "\n", head: readonly string[] = []): void {
    const listed = this.entries.length > 0 ? [...head, ...this.entries].join(separator) : "";
    const blocks = [withoutBlankEnds(this.above).join("\n"), listed, withoutBlankEnds(this.below).join("\n")];
    this.section.lines = (blocks.filter(Boolean).join("\n\n") || EMPTY_SECTION).split("\n");
  }
}

export function runLength(lines: readonly string[], start: number, continues: (line: string) => boolean): number {
  let end = start + 1;
  while (end < lines.length && continues(lines[end] as string)) end++;
  return end - start;
}

export function decisionLength(lines: readonly string[], index: number): number {
  return DECISION.test(lines[index] as string) ? runLength(lines, index, (line) => /^\s+\S/.test(line)) : 0;
}

export function rowLength(lines: readonly string[], index: number): number {
  const isHead = (line: string = ""): boolean => /^\| *Date *\| *Task *\| *Outcome *\|/i.test(line);
  const line = lines[index] as string;
  if (TASK_ROW.test(line)) return 1;
  if (isHead(line) || (isHead(lines[index - 1]) && /^[|:\s-]+$/.test(line))) return -1;
  // A row typed by hand stays in the table, whatever its date looks like.
  return line.startsWith("|") && lines[index - 1]?.startsWith("|") && isHead(lines[runStart(lines, index)]) ? 1 : 0;
}

function runStart(lines: readonly string[], index: number): number {
  let start = index;
  while (lines[start - 1]?.startsWith("|")) start--;
  return start;
}

export function recentLength(lines: readonly string[], index: number): number {
  const continues = (line: string): boolean => line.trim() !== "" && !line.startsWith("#");
  return RECENT_HEADING.test(lines[index] as string) ? runLength(lines, index, continues) : 0;
}
