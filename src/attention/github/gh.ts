// What the person's own `gh` says of the workspace's repository. Every call only reads.
import * as z from "zod/mini";
import type { Context } from "../../core/context.ts";
import { checkShape, describeProblem } from "../../core/schema-problems.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { outputOf } from "../loop/programs.ts";
import { LOOP } from "../loop/settings.ts";

const TIMEOUT_SECONDS = 60;
/** Of pull requests or runs in one reply. */
const MAX_LISTED = 100;
const NOT_ON_GITHUB = /no git remotes|none of the git remotes|not a git repository/i;
/** A person's own settings could otherwise colour the JSON, or have `gh` ask a question. */
const PLAIN = { GH_PROMPT_DISABLED: "1", GH_FORCE_TTY: "", CLICOLOR_FORCE: "0", NO_COLOR: "1" };

const text = z.string();
const maybe = z.nullish(text);
const PULL = { number: z.int(), title: text, url: text };
/** A check run has a `name` and a `conclusion`, and a commit status has a `context` and a `state`. */
const CHECK = z.object({
  name: maybe,
  workflowName: maybe,
  conclusion: maybe,
  detailsUrl: maybe,
  context: maybe,
  state: maybe,
  startedAt: maybe,
});
const OWN_PULL = z.object({
  ...PULL,
  headRefName: text,
  headRefOid: text,
  statusCheckRollup: z.nullable(z.array(CHECK)),
});
const REQUEST = z.object({
  ...PULL,
  author: z.nullable(z.object({ login: text })),
  additions: z.int(),
  deletions: z.int(),
});
const RUN = z.object({
  workflowName: text,
  headBranch: text,
  headSha: text,
  conclusion: text,
  createdAt: text,
  url: text,
});

export type OwnPull = z.infer<typeof OWN_PULL>;
export type ReviewRequest = z.infer<typeof REQUEST>;
export type WorkflowRun = z.infer<typeof RUN>;

function gh(words: string[], ctx: Context): Promise<string> {
  return outputOf({ key: LOOP.github.key, argv: ["gh", ...words], timeoutSeconds: TIMEOUT_SECONDS, env: PLAIN }, ctx);
}

async function ask<T extends z.ZodMiniType>(words: string[], shape: T, ctx: Context): Promise<z.infer<T>> {
  const output = await gh(words, ctx);
  const refusal = (cause: string): Failure =>
    new Failure(`the reply of \`gh ${words.slice(0, 2).join(" ")}\` ${cause}`, { hint: "Upgrade `gh`." });
  let reply: unknown;
  try {
    reply = JSON.parse(output);
  } catch {
    throw refusal("is not JSON");
  }
  const { value, problems } = checkShape(shape, reply);
  if (problems) throw refusal(`is not as expected: ${problems.slice(0, 1).map(describeProblem)}`);
  return value as z.infer<T>;
}

function list<T extends z.ZodMiniObject>(words: string[], item: T, ctx: Context): Promise<z.infer<T>[]> {
  return ask([...words, "--limit", String(MAX_LISTED), "--json", Object.keys(item.shape).join()], z.array(item), ctx);
}

/** Undefined for a project that is not on GitHub, since one setting serves all projects. */
export async function repositoryUrl(ctx: Context): Promise<URL | undefined> {
  try {
    return new URL((await ask(["repo", "view", "--json", "url"], z.object({ url: text }), ctx)).url);
  } catch (error) {
    if (NOT_ON_GITHUB.test(describeError(error))) return undefined;
    throw error;
  }
}

export function ownPulls(ctx: Context): Promise<OwnPull[]> {
  return list(["pr", "list", "--author", "@me"], OWN_PULL, ctx);
}

export function reviewRequests(ctx: Context): Promise<ReviewRequest[]> {
  return list(["pr", "list", "--search", "review-requested:@me draft:false"], REQUEST, ctx);
}

/** The runs that the person's pushes started, newest first. `--user` does not take `@me`. */
export async function ownRuns({ host }: URL, ctx: Context): Promise<WorkflowRun[]> {
  const { login } = await ask(["api", "user", "--hostname", host], z.object({ login: text }), ctx);
  return list(["run", "list", "--event", "push", `--user=${login}`], RUN, ctx);
}

/** Whoever pushed, newest first. Empty once the branch is deleted, though GitHub keeps its runs. */
export async function branchRuns(branch: string, { host, pathname }: URL, ctx: Context): Promise<WorkflowRun[]> {
  const path = `repos${pathname}/git/matching-refs/heads/${branch.split("/").map(encodeURIComponent).join("/")}`;
  const refs = await ask(["api", path, "--hostname", host], z.array(z.object({ ref: text })), ctx);
  if (!refs.some(({ ref }) => ref === `refs/heads/${branch}`)) return [];
  return list(["run", "list", "--event", "push", `--branch=${branch}`], RUN, ctx);
}

/** What the failed steps printed, for a check's or a run's address. Empty where GitHub Actions has no log of it. */
export async function failedLog(url: string, ctx: Context): Promise<string> {
  const run = /\/actions\/runs\/(\d+)/.exec(url)?.[1];
  // Logs expire, and a run that is still going has none. The card is worth having without one.
  return run ? gh(["run", "view", run, "--log-failed"], ctx).catch(() => "") : "";
}
