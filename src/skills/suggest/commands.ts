import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { isPerson } from "../../core/person.ts";
import { displayPath } from "../../core/workspace.ts";
import { appendEntry } from "../../memory/suggestion-log/store.ts";
import type { ModelChoice, Prompt } from "../../services/models/store.ts";
import { describeError, Failure, warnOnFailure } from "../../system/failure.ts";
import { isInside } from "../../system/files.ts";
import { capLines } from "../../text/markdown.ts";
import { rounded } from "../../text/scalars.ts";
import { formatTimestamp } from "../../text/time.ts";
import { staleTest } from "../catalogue/store.ts";
import type { suggestCommand } from "./feature.ts";
import { type Answer, acceptLine, FALLBACK, formatModelAnswer, formatRanking, type ModelAnswer } from "./format.ts";
import { abTest, hintSettings } from "./hints.ts";
import { labelOf, MAX_TASK_LENGTH } from "./lessons.ts";
import { promptFor } from "./prompt.ts";
import { workspaceServices } from "./services.ts";
import { type Approach, type Ranking, rankApproaches } from "./store.ts";

type Args = ArgsOf<typeof suggestCommand>;

const MAX_CATEGORIES_NAMED = 20;
const LOGGED_FLAGS = ["quick", "category", "no-services", "prompt"] as const;

function taskOf(args: Args, ctx: Context): string {
  const task = args.task.join(" ").trim();
  if (task === "") throw new Failure("the task is empty", { hint: "Say what you want to do.", exitCode: 2 });
  if (task.length <= MAX_TASK_LENGTH) return ctx.redactForStore(task);
  throw new Failure(`the task is over the limit of ${MAX_TASK_LENGTH} characters`, {
    hint: "Describe it in a few sentences.",
    exitCode: 2,
  });
}

async function modelOf(args: Args, ctx: Context): Promise<ModelChoice | undefined> {
  if (args.llm !== undefined) return (await import("../../services/models/store.ts")).chooseModel(args, ctx);
  if (args.model === undefined && args["model-url"] === undefined) return undefined;
  throw new Failure("a model is named, but no provider", { hint: "Add `--llm ollama`, or another.", exitCode: 2 });
}

function warnOfEmptyCategory(category: string, { entries }: Ranking, ctx: Context): void {
  const known = [...new Set(entries.all().map((entry) => entry.category))].filter(Boolean).sort();
  const remedy =
    known.length > 0 ? `Use one of ${capLines(known, MAX_CATEGORIES_NAMED, "").join(", ")}.` : "Leave out --category.";
  ctx.warn(`nothing is in the category "${category}". ${remedy}`);
}

/** Undefined, after one message, when the model fails. */
async function consult(choice: ModelChoice, prompt: Prompt, ctx: Context): Promise<ModelAnswer | undefined> {
  const { askModel } = await import("../../services/models/store.ts");
  try {
    return { provider: choice.provider, model: choice.model, answer: ctx.redact(await askModel(choice, prompt, ctx)) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    ctx.warn(describeError(error));
    return undefined;
  }
}

/** The state of things, as the log's `env_snapshot` holds it. */
function snapshotOf({ ranking, services, exploration }: Answer, ctx: Context): object {
  const skills = ranking.entries.mtimesOf("skill");
  const written = ranking.checkpoints.at(-1)?.written;
  return {
    skills_count: skills.length,
    stale_skills_count: skills.filter(staleTest(ctx)).length,
    services: services.map(({ name, state }) => ({ name, status: state })),
    checkpoint_age_s: written === undefined ? null : Math.round((ctx.now() - written) / 1000),
    outcome_weights: ranking.hints,
    ab_test: exploration,
  };
}

function withRoundNumbers(approach: Approach): object {
  const factors = Object.entries(approach.factors).map(([name, value]) => [name, rounded(value, 4)]);
  return { ...approach, score: rounded(approach.score, 4), factors: Object.fromEntries(factors) };
}

function shortPath(path: string, ctx: Context): string {
  if (isInside(ctx.host.cwd, path)) return displayPath(path, ctx.host.cwd);
  return isInside(ctx.home, path) ? `~/${displayPath(path, ctx.home)}` : path;
}

export async function suggest(args: Args, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  const { quick, category } = args;
  const task = taskOf(args, ctx);
  const choice = await modelOf(args, ctx);
  const services = quick || args["no-services"] ? [] : await workspaceServices(ctx);
  const forPerson = !args["for-model"] && !args.prompt && !choice && isPerson(ctx.host.env);
  const ranking = rankApproaches(task, ctx, { limit: quick ? 1 : args.limit, category, services, forPerson });
  const combination = ranking.combination();
  if (category && ranking.nearest().length === 0) warnOfEmptyCategory(category, ranking, ctx);
  const exploration = abTest(task, ranking.hints, hintSettings(ctx));
  // The offset stands for the zone, whose name takes 3 ms to look up.
  const time = formatTimestamp(ctx.now(), ctx.zone).replace(/T(\d\d:\d\d):[\d.]+/, " $1 ");
  const answer: Answer = { task, time, ranking, combination, services, exploration, quick };
  const ranked = formatRanking(answer, (path) => shortPath(path, ctx));

  const approaches = ranking.shown.map(labelOf);
  const prompt = choice || args.prompt ? promptFor(answer, ranked) : undefined;
  const promptText = prompt && `${prompt.system}\n\n${prompt.user}`;
  const model = choice && prompt && (await consult(choice, prompt, ctx));
  const response = model?.answer ?? approaches[0];
  const flags = LOGGED_FLAGS.filter((flag) => args[flag]).map((flag) => `--${flag}`);
  const logged = { task, approaches, response, prompt: promptText, provider: model?.provider, model: model?.model };
  const log = (): string => appendEntry({ ...logged, flags, env_snapshot: snapshotOf(answer, ctx) }, ctx);
  const id = args["no-log"] ? undefined : warnOnFailure(ctx, log, "this suggestion is not logged: ");

  const canAccept = id !== undefined && !args.prompt && (response !== undefined || ranking.entries.length > 0);
  const parts = [
    args.prompt ? promptText : ranked,
    model && formatModelAnswer(model),
    canAccept && acceptLine(id, response !== undefined),
  ];
  return {
    data: {
      task,
      id: id ?? null,
      approaches: ranking.shown.map(withRoundNumbers),
      combination: combination.length > 0 ? combination.map(withRoundNumbers) : null,
      dropped: ranking.dropped.map(withRoundNumbers),
      omitted: ranking.omitted,
      confident: ranking.confident,
      fallback: combination.length === 0 && ranking.shown.every(({ stars }) => stars === 1) ? FALLBACK : null,
      services: services.map(({ name, state, detail }) => ({ name, state, detail })),
      hints: ranking.hints,
      ab_test: exploration,
      prompt: args.prompt ? promptText : undefined,
      model,
    },
    text: () => parts.filter(Boolean).join("\n\n"),
    exitCode: choice && !model ? 2 : 0,
  };
}
