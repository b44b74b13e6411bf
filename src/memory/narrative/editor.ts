import { plural } from "../../text/markdown.ts";
import type { Checkpoint } from "../checkpoints/store.ts";
import {
  cellOf,
  decisionKey,
  decisionLines,
  PATTERN,
  RECENT_FIELD,
  RECENT_HEADING,
  recentEntry,
  shortTask,
  TABLE_HEAD,
  taskOfRow,
  taskRow,
} from "./entries.ts";
import { decisionLength, PLACEHOLDER, recentLength, rowLength, runLength, SectionEntries } from "./listing.ts";
import { ensureSection, formatOutline, HEADINGS, type Outline, type Section, withoutBlankEnds } from "./outline.ts";

const ARC =
  /^(?:Project at .* — )?\d+ checkpoints? recorded\D*?(\d{4}-\d\d-\d\d)\D*?(\d{4}-\d\d-\d\d)?\.(?: Most recently: (.*))?$/;
const ARCHIVE_NOTE = /^\d+ older entr(?:y is|ies are) in the archive/;
const SUMMARY_HEADING = "### Summary by a model";

/** Something in a narrative or its archive, with the heading that it stood under. */
export interface NarrativeEntry {
  section: string;
  text: string;
}

function isAutomatic(entry: string): boolean {
  return RECENT_HEADING.exec(entry)?.[1] !== undefined;
}

export function countLines(text: string): number {
  return text.split("\n").length - (text.endsWith("\n") ? 1 : 0);
}

/** A narrative's body while it is being changed. It is edited in place, never rebuilt, so it needs no old checkpoint. */
export class NarrativeEditor {
  /** What has to go to the archive before the narrative is saved. */
  readonly departed: NarrativeEntry[] = [];
  private readonly outline: Outline;
  private readonly arc: Section;
  private readonly decisions: SectionEntries;
  private readonly tasks: SectionEntries;
  private readonly patterns: SectionEntries;
  private readonly recent: SectionEntries;
  private firstDay: string | undefined;
  private lastDay: string | undefined;
  private latestTask: string | undefined;

  constructor(outline: Outline) {
    this.outline = outline;
    this.arc = ensureSection(outline, HEADINGS.arc);
    this.decisions = new SectionEntries(ensureSection(outline, HEADINGS.decisions), decisionLength);
    this.tasks = new SectionEntries(ensureSection(outline, HEADINGS.history), rowLength);
    this.patterns = new SectionEntries(ensureSection(outline, HEADINGS.patterns), (lines, index) =>
      Number(PATTERN.test(lines[index] as string)),
    );
    this.recent = new SectionEntries(ensureSection(outline, HEADINGS.recent), recentLength);
    const [, first, last, task] = ARC.exec(this.arc.lines.find((line) => ARC.test(line)) ?? "") ?? [];
    [this.firstDay, this.lastDay, this.latestTask] = [first, last ?? first, task];
  }

  /** Takes a checkpoint into the arc, decisions and history. Lines in `archived` are not brought back. */
  record(checkpoint: Checkpoint, day: string, archived?: ReadonlySet<string>): void {
    if (!this.firstDay || day < this.firstDay) this.firstDay = day;
    if (!this.lastDay || day > this.lastDay) this.lastDay = day;
    if (checkpoint.automatic) return;
    this.latestTask = shortTask(checkpoint.task);
    const decided = decisionLines(checkpoint.notes ?? "", day);
    const known = new Set(decided.length > 0 ? this.decisions.entries.map(decisionKey) : []);
    for (const line of decided) {
      const key = decisionKey(line);
      if (!known.has(key) && !archived?.has(key)) this.decisions.entries.push(line);
      known.add(key);
    }
    const cell = cellOf(checkpoint.task);
    const rows = this.tasks.entries;
    const index = rows.findLastIndex((row) => row.includes(cell) && taskOfRow(row) === cell);
    // A task that is touched moves to the end, so the longest untouched is the first to leave.
    if (index >= 0 || !archived?.has(cell))
      rows.push(taskRow(checkpoint, day, index < 0 ? "" : rows.splice(index, 1)[0]));
  }

  /**
   * Adds checkpoints to Recent Activity. An automatic one is listed only while it is the newest, and pushes no written
   * one out. Those in `shown` are listed already, so their entries move and keep any hand edits.
   */
  addRecent(checkpoints: readonly Checkpoint[], keep: number, shown: readonly Checkpoint[] = []): void {
    const rest = [...this.recent.entries];
    const added = checkpoints.toReversed().flatMap((checkpoint) => {
      const lines = recentEntry(checkpoint);
      if (!shown.includes(checkpoint)) return lines.join("\n");
      const index = rest.findIndex((entry) => entry.split("\n", 1)[0] === lines[0]);
      return index < 0 ? [] : rest.splice(index, 1);
    });
    let room = keep;
    this.keepRecent([...added, ...rest], (entry, index) => (isAutomatic(entry) ? index === 0 && keep > 0 : room-- > 0));
  }

  /** For a compaction. Recent Activity is left alone when the stored checkpoints could not fill it again. */
  refillRecent(stored: readonly Checkpoint[]): boolean {
    const shown = this.recent.entries.filter((entry) => !isAutomatic(entry));
    if (stored.filter(({ automatic }) => !automatic).length < shown.length) return false;
    this.keepRecent(this.recent.entries, () => false);
    return true;
  }

  dropRepeats(): void {
    const repeats = Map.groupBy(this.decisions.entries, decisionKey).values();
    this.decisions.entries = Array.from(repeats, ([first]) => first as string);
    this.tasks.entries = [...new Set(this.tasks.entries)];
  }

  setPatterns(lines: string[]): void {
    this.patterns.entries = lines;
  }

  /** Replaces the last summary, which is a block quote. */
  setSummary(summary: readonly string[]): void {
    const { lines } = this.arc;
    const start = lines.indexOf(SUMMARY_HEADING);
    if (start < 0) lines.push("", SUMMARY_HEADING, "", ...summary);
    else {
      const length = runLength(lines, start, (line) => line === "" || line.startsWith(">"));
      lines.splice(start, length, SUMMARY_HEADING, "", ...summary, "");
    }
  }

  /** Sends the oldest entries to the archive until `lines` are freed. The newest of each kind stays. */
  shed(lines: number): void {
    const [decisions, tasks, recent] = [this.decisions.entries, this.tasks.entries, this.recent.entries];
    for (let freed = 0; freed < lines; ) {
      const longest = Math.max(decisions.length, tasks.length);
      let entry: NarrativeEntry;
      if (recent.length > Math.max(1, longest / 2)) entry = { section: HEADINGS.recent, text: `${recent.pop()}` };
      else if (longest <= 1) return;
      else if (tasks.length === longest) entry = { section: HEADINGS.history, text: `${tasks.shift()}` };
      else entry = { section: HEADINGS.decisions, text: `${decisions.shift()}` };
      this.departed.push(entry);
      freed += countLines(entry.text);
    }
  }

  format(checkpointCount: number, archivedCount: number): string {
    const span = this.firstDay === this.lastDay ? `on ${this.firstDay}` : `from ${this.firstDay} to ${this.lastDay}`;
    const latest = this.latestTask ? ` Most recently: ${this.latestTask}` : "";
    const own = [
      this.firstDay && `${plural(checkpointCount, "checkpoint")} recorded ${span}.${latest}`,
      archivedCount > 0 &&
        `${plural(archivedCount, "older entry is", "older entries are")} in the archive, which \`perseus memory query\` searches.`,
    ].filter((line) => typeof line === "string");
    const others = withoutBlankEnds(
      this.arc.lines.filter((line) => !ARC.test(line) && !ARCHIVE_NOTE.test(line) && !PLACEHOLDER.test(line)),
    );
    this.arc.lines = withoutBlankEnds([...own, "", ...others]);
    this.decisions.writeBack();
    this.tasks.writeBack("\n", TABLE_HEAD);
    this.patterns.writeBack();
    this.recent.writeBack("\n\n");
    return `\n${formatOutline(this.outline)}\n`;
  }

  /** An entry that someone wrote in goes to the archive. The others live on in the decisions and the history. */
  private keepRecent(entries: readonly string[], keeps: (entry: string, index: number) => boolean): void {
    this.recent.entries = entries.filter((text, index) => {
      if (keeps(text, index)) return true;
      const isOurs = text.split("\n").every((line, number) => number === 0 || RECENT_FIELD.test(line));
      if (!isOurs) this.departed.push({ section: HEADINGS.recent, text });
      return false;
    });
  }
}
