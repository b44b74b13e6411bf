// Which of the person's branches are red, from the checks of a pull request or the runs of a branch.
import type { OwnPull, WorkflowRun } from "./gh.ts";

const FAILED = /^(?:failure|error|timed_out|startup_failure)$/i;
const UNFINISHED = /^(?:pending|expected|)$/i;

export interface BranchState {
  branch: string;
  commit: string;
  pull?: Pick<OwnPull, "number" | "title" | "url">;
  /** By name. */
  failed: { name: string; url: string }[];
  /** More results are to come, so having no failure does not make it green yet. */
  isRunning: boolean;
}

function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}

/** A check that was run again is listed again, and only its last start counts. */
export function pullState({ headRefName, headRefOid, statusCheckRollup, number, title, url }: OwnPull): BranchState {
  const checks = (statusCheckRollup ?? []).map((check) => ({
    name: [check.workflowName, check.name ?? check.context].filter(Boolean).join(" / "),
    result: check.conclusion || check.state || "",
    url: check.detailsUrl ?? "",
    // A check in the queue has the year 1 for its start.
    start: Date.parse(check.startedAt ?? "") > 0 ? Date.parse(check.startedAt ?? "") : Number.MAX_SAFE_INTEGER,
  }));
  const latest = [...new Map(checks.sort((a, b) => a.start - b.start).map((check) => [check.name, check])).values()];
  return {
    branch: headRefName,
    commit: headRefOid,
    pull: { number, title, url },
    failed: latest.filter(({ result }) => FAILED.test(result)).sort(byName),
    isRunning: latest.some(({ result }) => UNFINISHED.test(result)),
  };
}

/** `runs` are newest first. Each workflow is as its last run that passed or failed left it. */
export function runsState(branch: string, runs: readonly WorkflowRun[]): BranchState {
  const decided = runs.filter(({ conclusion }) => conclusion === "success" || FAILED.test(conclusion));
  const failed = [...Map.groupBy(decided, ({ workflowName }) => workflowName).values()].flatMap(([last]) =>
    last && FAILED.test(last.conclusion) ? [last] : [],
  );
  return {
    branch,
    commit: failed[0]?.headSha ?? "",
    failed: failed.map(({ workflowName, url }) => ({ name: workflowName, url })).sort(byName),
    isRunning: false,
  };
}
