import type { Report } from "../../core/definitions.ts";
import { capLines, oneLine } from "../../text/markdown.ts";

const MAX_SHOWN = 50;
const HEADINGS = {
  planned: "Would run",
  completed: "Completed",
  blocked: "Blocked",
  waiting: "Waiting for a person",
  skipped: "Not run",
};

export interface TaskOutcome {
  id: string;
  state: keyof typeof HEADINGS;
  reason?: string;
  branch?: string;
  log?: string;
  card?: string;
  /** Set when a completed task's worktree was kept. */
  worktree?: string;
}

function outcomeLine({ id, reason, worktree }: TaskOutcome): string {
  const note = worktree ? `${worktree} is kept, as it holds files that no commit does` : reason;
  return `  ${oneLine(note ? `${id}: ${note}` : id)}`;
}

export function runReport(outcomes: readonly TaskOutcome[], merge: readonly string[]): Report {
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${heading}:`, ...capLines(lines, MAX_SHOWN, "  ")] : [];
  const inState = (name: string): string[] => outcomes.filter(({ state }) => state === name).map(outcomeLine);
  return {
    data: { tasks: outcomes, merge },
    exitCode: outcomes.some(({ state }) => state === "blocked") ? 1 : 0,
    text: () =>
      [
        ...(outcomes.length === 0 ? ["No unfinished tasks."] : []),
        ...Object.entries(HEADINGS).flatMap(([state, heading]) => section(heading, inState(state))),
        ...section(
          "To take the results",
          merge.map((branch) => `  git merge ${branch}`),
        ),
      ].join("\n"),
  };
}
