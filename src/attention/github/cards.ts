// The built-in GitHub collector: one card for each red branch, and one for each request for a review.
import type { Context } from "../../core/context.ts";
import { shortId } from "../../services/git/store.ts";
import { capLines, oneLine } from "../../text/markdown.ts";
import { sha256 } from "../../text/scalars.ts";
import { DAY_MS } from "../../text/time.ts";
import type { Card, Option } from "../cards/schemas.ts";
import type { Inbox } from "../cards/store.ts";
import { FAILED_CHECKS_CLASS, stamp } from "../cards/vocabulary.ts";
import { CardKeys, isOpenToNews } from "../cards/withdrawal.ts";
import { workspaceRef } from "../loop/scope.ts";
import { type Batch, GITHUB_SOURCE } from "../loop/store.ts";
import { type BranchState, pullState, runsState } from "./checks.ts";
import { branchRuns, failedLog, ownPulls, ownRuns, type ReviewRequest, repositoryUrl, reviewRequests } from "./gh.ts";

/** An older failure on a branch with no pull request is one that the person has left behind. */
const MAX_AGE_MS = 14 * DAY_MS;
const MAX_BRANCHES = 20;
const MAX_CHECKS_SHOWN = 10;
const LOG_LINES = 30;

const UNASKED = { requires_input: false, blast_radius: "self" } as const;
const IN_WORKTREE = {
  ...UNASKED,
  reversibility: "reversible",
  undo_prompt: "Revert what was committed for it.",
} as const;

const CHECK_OPTIONS: Option[] = [
  {
    id: "diagnose",
    label: "Find the cause",
    execution_prompt:
      "From the card's log and the code, say why the checks failed and how to mend that. The checkout may be on another branch than the card's.",
    reversibility: "read_only",
    ...UNASKED,
  },
  {
    id: "fix",
    label: "Fix it on a new branch",
    execution_prompt: "Mend what made the checks fail. Do not push.",
    ...IN_WORKTREE,
  },
];

/** Not read-only, since a read-only worker may run no command, and so could not fetch the change. */
const REVIEW_OPTION: Option = {
  id: "draft-review",
  label: "Draft a review for me",
  execution_prompt:
    "Read the pull request with `gh pr view` and `gh pr diff`, and reply with a review. Do not run its code, change a file or post anything.",
  ...IN_WORKTREE,
};

type Particulars = Pick<Card, "class" | "external_id" | "title" | "summary" | "source_refs" | "options">;

function cardOf(key: string, repository: URL, particulars: Particulars, ctx: Context): Card {
  return {
    schema: "keryx.action_item.v2",
    source: GITHUB_SOURCE,
    collector: `keryx-${GITHUB_SOURCE}`,
    idempotency_key: key,
    origin_descriptor: repository.pathname.slice(1),
    urgency: "normal",
    // A read-only option would otherwise spend a model run that nobody asked for.
    proposed_disposition: "review",
    ...particulars,
    source_refs: [...particulars.source_refs, workspaceRef(ctx)],
    created_at: stamp(ctx.now()),
  };
}

/** Different for each new failure of a branch. */
function failureId({ branch, commit, failed }: BranchState): string {
  return `${branch}@${shortId(commit)}:${sha256(failed.map(({ name }) => name).join()).slice(0, 6)}`;
}

/** Each line starts with its job, step and time. What follows the last error is the runner's tidying. */
function endOfLog(log: string, ctx: Context): string[] {
  const lines = log.trimEnd().split(/\r?\n/);
  const end = lines.findLastIndex((line) => line.includes("##[error]")) + 1 || lines.length;
  const said = lines
    .slice(Math.max(0, end - LOG_LINES), end)
    .map((line) => line.replace(/^.*?\t.*?\t(?:\uFEFF?\d{4}-\S+Z ?)?/, ""));
  return ctx
    .redact(Bun.stripANSI(said.join("\n")))
    .split("\n")
    .map((line) => oneLine(line, 200))
    .filter(Boolean);
}

async function failure(state: BranchState, ctx: Context): Promise<Particulars> {
  const { branch, commit, pull, failed } = state;
  const actions = failed.find(({ url }) => url.includes("/actions/runs/"))?.url ?? "";
  const log = endOfLog(await failedLog(actions, ctx), ctx);
  const names = capLines(
    failed.map(({ name }) => `- ${oneLine(name, 120)}`),
    MAX_CHECKS_SHOWN,
  );
  return {
    class: FAILED_CHECKS_CLASS,
    external_id: failureId(state),
    title: `Checks fail on ${branch}${pull ? ` (#${pull.number} ${pull.title})` : ""}`,
    summary: [`At ${shortId(commit)}:`, ...names, ...(log.length > 0 ? ["", "The log ends:", ...log] : [])].join("\n"),
    source_refs: [{ type: "commit", id: commit, branch, url: pull?.url ?? actions }],
    options: CHECK_OPTIONS,
  };
}

function request({ number, title, url, author, additions, deletions }: ReviewRequest): Particulars {
  return {
    class: "github:review-request",
    external_id: `#${number}`,
    title: `Review #${number}: ${title}`,
    summary: `${author?.login || "Someone"} asks for your review of +${additions} −${deletions} lines.`,
    source_refs: [{ type: "pull-request", id: number, url }],
    options: [REVIEW_OPTION],
  };
}

/** A branch with a pull request goes by that, which also has the checks of other services. */
async function branchStates(repository: URL, ctx: Context): Promise<BranchState[]> {
  const [pulls, runs] = await Promise.all([ownPulls(ctx), ownRuns(repository, ctx)]);
  const states = pulls.map(pullState);
  const recent = runs.filter(({ createdAt }) => ctx.now() - Date.parse(createdAt) < MAX_AGE_MS);
  const suspects = [...Map.groupBy(recent, ({ headBranch }) => headBranch)]
    .filter(
      ([branch, own]) => !states.some((state) => state.branch === branch) && runsState(branch, own).failed.length > 0,
    )
    .slice(0, MAX_BRANCHES);
  // Someone else's push may have mended it since.
  for (const [branch] of suspects) states.push(runsState(branch, await branchRuns(branch, repository, ctx)));
  return states;
}

/** Any failure of `gh` fails the whole run, so that no card leaves for want of an answer. */
export async function githubCards(inbox: Inbox): Promise<Batch> {
  const { ctx } = inbox;
  const repository = await repositoryUrl(ctx);
  if (!repository) return { cards: [] };
  const [states, requests] = await Promise.all([branchStates(repository, ctx), reviewRequests(ctx)]);
  const keys = await CardKeys.of(inbox, GITHUB_SOURCE);
  const prefix = `keryx:${GITHUB_SOURCE}:${repository.hostname}${repository.pathname}:`;
  const [cards, standing]: [Card[], Set<string>] = [[], new Set()];
  for (const state of states) {
    const key = `${prefix}checks:${sha256(state.branch).slice(0, 16)}`;
    const held = await keys.holder(key);
    const isSame = held?.card?.external_id === ctx.redact(failureId(state));
    const isNews = state.failed.length > 0 && !isSame && (!held || isOpenToNews(held.task));
    if (isNews) cards.push(cardOf(key, repository, await failure(state, ctx), ctx));
    else if (state.failed.length > 0 || state.isRunning) standing.add(key);
  }
  for (const each of requests) {
    const key = `${prefix}review:${each.number}`;
    if (await keys.holder(key)) standing.add(key);
    else cards.push(cardOf(key, repository, request(each), ctx));
  }
  return { cards, withdraw: keys.startingWith(prefix).filter((key) => !standing.has(key)) };
}
