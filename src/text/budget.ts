import { markFencedLines } from "./fences.ts";
import { codeSpan, oneLine, plural } from "./markdown.ts";

/** A heading with the lines up to the next heading of any level. The text before the first has level 0. */
export interface Section {
  title: string;
  level: number;
  priority: number;
  /** With its line ends, and without priority marks. */
  text: string;
  /** The command that prints it, for the line that says it was left out. */
  command: string;
}

export interface Fitted {
  text: string;
  /** In document order. One that was cut short counts too. */
  leftOut: Section[];
}

export const PRIORITIES = { low: -1, normal: 0, high: 1 } as const;
/** Places a section between two of those. */
export const HALF_A_PRIORITY = 0.5;

const HEADING = /^ {0,3}(#{1,6})(?:[ \t]+(.*))?$/;
const MARK = /<!--[ \t]*priority[ \t]*:[ \t]*(high|normal|low)[ \t]*-->/i;
const MAX_NAMED = 12;
const MAX_TITLE_LENGTH = 40;

function bytesOf(text: string): number {
  return Buffer.byteLength(text);
}

/** A section without a mark has the priority of the one that it lies under. */
export function splitSections(markdown: string, command: string, { keepMarks = false } = {}): Section[] {
  const lines = markdown.split(/(?<=\n)/);
  const bare = lines.map((line) => line.trimEnd());
  const fenced = markFencedLines(bare);
  let current: Section = { title: "the opening text", level: 0, priority: PRIORITIES.normal, text: "", command };
  const sections = [current];
  let above: Section[] = [];
  for (const [index, line] of lines.entries()) {
    const prose = fenced[index] ? "" : (bare[index] as string);
    const heading = HEADING.exec(prose);
    const mark = prose.includes("<!--") ? MARK.exec(prose) : null;
    const isMark = mark !== null && prose.endsWith(mark[0]) && (heading !== null || prose.trim() === mark[0]);
    if (heading) {
      const level = (heading[1] as string).length;
      above = above.filter((section) => section.level < level);
      const title = (heading[2] ?? "").replace(MARK, "").trim();
      current = { title, level, priority: above.at(-1)?.priority ?? PRIORITIES.normal, text: "", command };
      above.push(current);
      sections.push(current);
    }
    if (isMark) current.priority = PRIORITIES[(mark[1] as string).toLowerCase() as keyof typeof PRIORITIES];
    if (!isMark || keepMarks) current.text += line;
    else if (heading) current.text += prose.slice(0, mark.index).trimEnd() + line.slice(prose.length);
  }
  return sections.filter(({ text }) => text !== "");
}

export function joinSections(sections: readonly Section[]): string {
  return sections.map(({ text }) => text).join("");
}

export function withoutPriorityMarks(markdown: string): string {
  return markdown.includes("<!--") && MARK.test(markdown) ? joinSections(splitSections(markdown, "")) : markdown;
}

/** Most worth keeping first. A heading ranks with the best section under it, which would otherwise lose its place. */
function byImportance(sections: readonly Section[]): Section[] {
  const ranks = new Map<Section, number>();
  let above: Section[] = [];
  for (const section of sections) {
    above = [...above.filter(({ level }) => level > 0 && level < section.level), section];
    for (const one of above) ranks.set(one, Math.max(ranks.get(one) ?? one.priority, section.priority));
  }
  return sections.toSorted((a, b) => (ranks.get(b) as number) - (ranks.get(a) as number));
}

function notice(left: readonly Section[], named: number, verb: string = "Left out"): string {
  const titles = left.slice(0, named).map(({ title }) => oneLine(title, MAX_TITLE_LENGTH).replaceAll("`", ""));
  const rest = left.length - titles.length;
  const names = titles.map((title) => (title.includes("@") ? codeSpan(title) : title)).join("; ");
  const what = named === 0 ? plural(rest, "section") : names + (rest > 0 ? ` and ${rest} more` : "");
  const commands = [...new Set(left.map(({ command }) => command))].map(codeSpan).join(", ");
  return `> ${verb} for size: ${what}. See ${commands}.\n`;
}

function withNotice(kept: string, line: string): string {
  return kept.trim() === "" ? line : `${kept.trimEnd()}\n\n${line}`;
}

/** As many whole lines as fit, ending outside any fence. */
function startOf(text: string, room: number): string {
  const lines = text.split("\n");
  const fenced = markFencedLines(lines);
  let end = 0;
  for (let index = 0, used = 0; index < lines.length; index++) {
    used += bytesOf(lines[index] as string) + 1;
    if (used > room) break;
    if (!fenced[index] || fenced[index + 1] === false) end = index + 1;
  }
  return lines.slice(0, end).join("\n");
}

function hasBody({ text, level }: Section): boolean {
  return (level === 0 ? text : text.replace(/^.*/, "")).trim() !== "";
}

/** For when no whole section fits: the start of the best one is of more use than nothing. */
function cutShort(sections: readonly Section[], best: Section | undefined, budget: number): Fitted {
  const line = [MAX_NAMED, 3, 0]
    .map((named) => notice(sections, named, "Cut short or left out"))
    .find((candidate) => bytesOf(candidate) <= budget);
  const text = line ? withNotice(startOf(best?.text ?? "", budget - bytesOf(line) - 1), line) : "";
  return { text, leftOut: [...sections] };
}

/** Leaves out whole sections until the text, with the line that names them, is within `budget` bytes. */
export function fitSections(sections: readonly Section[], budget: number): Fitted {
  const whole = joinSections(sections);
  if (bytesOf(whole) <= budget) return { text: whole, leftOut: [] };
  const ranked = byImportance(sections);
  // One that cannot fit even alone must not take the lesser ones with it.
  const candidates = ranked.filter((one) => bytesOf(withNotice(one.text, notice([one], 1))) <= budget);
  let most = 0;
  for (let used = 0; most < candidates.length; most++) {
    used += bytesOf((candidates[most] as Section).text);
    if (used > budget) break;
  }
  for (let count = most; count > 0; count--) {
    const kept = new Set(candidates.slice(0, count));
    const shown = sections.filter((section) => kept.has(section));
    if (!shown.some(hasBody)) break;
    const left = sections.filter((section) => !kept.has(section));
    for (const named of [MAX_NAMED, 3]) {
      const text = withNotice(joinSections(shown), notice(left, named));
      if (bytesOf(text) <= budget) return { text, leftOut: left };
    }
  }
  return cutShort(sections, ranked.find(hasBody), budget);
}
