import type { Report } from "../../core/definitions.ts";
import type { FileChange } from "../../services/git/history.ts";
import type { WorkResult } from "../../services/workers/store.ts";
import { capLines, oneLine, plural } from "../../text/markdown.ts";

const MAX_SHOWN = 50;
const MAX_NAMED = 10;
const MAX_OUTPUT_LENGTH = 3500;
const HEADINGS = {
  planned: "Would run",
  completed: "Completed",
  blocked: "Blocked",
  waiting: "Waiting for a person",
  skipped: "Not run",
};

export const UNCHECKED = "unchecked";

export interface TaskOutcome {
  id: string;
  state: keyof typeof HEADINGS;
  reason?: string;
  branch?: string;
  log?: string;
  card?: string;
  /** For a completed task. */
  diff?: string;
  check?: string;
  review?: string;
  /** Set when a completed task's worktree was kept. */
  worktree?: string;
}

export function listed(names: readonly string[]): string {
  return oneLine(capLines(names, MAX_NAMED, "").join(", "));
}

export function section(heading: string, lines: readonly string[]): string[] {
  const indented = lines.map((line) => `  ${line}`);
  return lines.length > 0 ? [`${heading}:`, ...capLines(indented, MAX_SHOWN, "  ")] : [];
}

export function diffSummary(changes: readonly FileChange[]): string {
  if (changes.length === 0) return "no change";
  const total = (side: "added" | "removed"): number => changes.reduce((sum, change) => sum + change[side], 0);
  const files = listed(changes.map(({ path }) => path));
  return `+${total("added")} -${total("removed")} in ${plural(changes.length, "file")}: ${files}`;
}

/** The end of both streams, since test runners differ in which takes the failures. */
export function outputEnd({ output, errors }: WorkResult): string {
  const room = output && errors ? MAX_OUTPUT_LENGTH : 2 * MAX_OUTPUT_LENGTH;
  return `${output.slice(-room)}\n${errors.slice(-room)}`.trim();
}

function outcomeLine({ id, reason, worktree, diff, check, review }: TaskOutcome): string {
  const notes = [
    reason,
    diff?.split(":", 1)[0],
    check && (check === UNCHECKED ? check : `check ${check}`),
    review?.split(":", 1)[0],
    worktree && `${worktree} is kept, as it holds files that no commit does`,
  ].filter(Boolean);
  return oneLine(notes.length > 0 ? `${id}: ${notes.join("; ")}` : id);
}

export function runReport(outcomes: readonly TaskOutcome[], merge: readonly string[]): Report {
  const inState = (name: string): string[] => outcomes.filter(({ state }) => state === name).map(outcomeLine);
  const byHand = merge.map((branch) => `git merge ${branch}`);
  return {
    data: { tasks: outcomes, merge },
    exitCode: outcomes.some(({ state }) => state === "blocked") ? 1 : 0,
    text: () =>
      [
        ...(outcomes.length === 0 ? ["No unfinished tasks."] : []),
        ...Object.entries(HEADINGS).flatMap(([state, heading]) => section(heading, inState(state))),
        ...section("To take the results, run `perseus agora land`, or by hand", byHand),
      ].join("\n"),
  };
}
