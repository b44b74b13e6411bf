import { capLines, codeSpan, oneLine, plural, tableCell } from "../../text/markdown.ts";
import { type Checkpoint, stemOf } from "../checkpoints/store.ts";
import type { Suggestion } from "../suggestion-log/store.ts";

// How each kind of entry is written, and recognised again. Users' text is folded onto one line behind a marker of
// ours, so it cannot open a heading, a fence or a table row.

const MAX_TASK_LENGTH = 200;
const MAX_TEXT_LENGTH = 600;
const MAX_PATTERNS = 10;

const DECISION_WORD = /\b(?:renamed|rejected|switched|decided|constraints?|must not|never|always|chosen?|replaced)\b/i;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|cf)\.)\s+|\n\s*\n|\n(?![ \t]*[a-z])/;
const TOOL_NAME = /^(?:skill:|web_|terminal|delegate|cron)/;

const NO_STATUS = "_in progress_";
export const TABLE_HEAD = ["| Date | Task | Outcome |", "|---|---|---|"];
export const DECISION = /^- \*\*\d{4}-\d\d-\d\d\*\* — /;
export const TASK_ROW = /^\| *(\d{4}-\d\d-\d\d) *\|((?:\\.|[^\\|])*)\|(.*)\|\s*$/;
export const RECENT_HEADING = /^### \d{4}-\d\d-\d\dT\d{4}(?:_\d+)? (\(automatic\) )?— /;
export const RECENT_FIELD = /^- \*\*(?:Status|Next|Notes):\*\* /;
export const PATTERN = /^- [*`].* — (?:used|accepted|rejected) \d+ times?|^- … and \d+ more$/;

export function shortTask(task: string): string {
  return oneLine(task, MAX_TASK_LENGTH);
}

export function decisionLine(text: string, day: string): string {
  return `- **${day}** — ${oneLine(text.replace(/^\s*(?:[-*•]|#{1,6})\s+/, ""), MAX_TEXT_LENGTH)}`;
}

export function decisionLines(notes: string, day: string): string[] {
  return notes
    .split(SENTENCE_END)
    .filter((sentence) => DECISION_WORD.test(sentence))
    .map((sentence) => decisionLine(sentence, day));
}

/** The same for one sentence on any day. */
export function decisionKey(line: string): string {
  return line.replace(DECISION, "").trim();
}

export function cellOf(text: string): string {
  return tableCell(shortTask(text));
}

export function taskOfRow(line: string): string | undefined {
  return TASK_ROW.exec(line)?.[2]?.trim();
}

/** The row keeps its first date, and its outcome until a checkpoint gives another. */
export function taskRow({ task, status }: Checkpoint, day: string, earlier: string = ""): string {
  const [, firstDay = day, , outcome = NO_STATUS] = TASK_ROW.exec(earlier) ?? [];
  return `| ${firstDay} | ${cellOf(task)} | ${status ? cellOf(status) : outcome.trim()} |`;
}

export function recentEntry({ id, task, status, next, notes, automatic }: Checkpoint): string[] {
  const fields = Object.entries({ Status: status, Next: next, Notes: notes });
  return [
    `### ${stemOf(id)} ${automatic ? "(automatic) " : ""}— ${shortTask(task)}`,
    ...fields.flatMap(([label, text]) => (text ? [`- **${label}:** ${oneLine(text, MAX_TEXT_LENGTH)}`] : [])),
  ];
}

/** How often each tool led a suggestion that was accepted or rejected, the most accepted first. */
export function patternLines(suggestions: readonly Suggestion[]): string[] {
  const counts = new Map<string, { accepted: number; rejected: number }>();
  for (const { response, choice, accepted } of suggestions) {
    const tool = /^[\s*`]*([\w:./-]{0,99}\w)/.exec(choice ?? response ?? "")?.[1] ?? "";
    if (accepted === undefined || !TOOL_NAME.test(tool)) continue;
    const count = counts.get(tool) ?? { accepted: 0, rejected: 0 };
    count[accepted ? "accepted" : "rejected"]++;
    counts.set(tool, count);
  }
  const lines = [...counts]
    .sort(([, a], [, b]) => b.accepted - a.accepted || b.rejected - a.rejected)
    .map(([tool, count]) => {
      const verdicts = Object.entries(count).flatMap(([verb, times]) =>
        times ? `${verb} ${plural(times, "time")}` : [],
      );
      return `- ${codeSpan(tool)} — ${verdicts.join(", ")}`;
    });
  return capLines(lines, MAX_PATTERNS);
}
