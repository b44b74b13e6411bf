import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { gateRemedy } from "../../core/gates.ts";
import { askModel, chooseModel } from "../../services/models/store.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { redactDeep } from "../../text/redaction.ts";
import { type Checked, nothingChecked } from "./citations.ts";
import { checkReply, promptFor } from "./draft.ts";
import type { synthesizeCommand } from "./feature.ts";
import { formatChecked } from "./format.ts";
import { GENERATION } from "./settings.ts";
import { type MaskCounts, readSources, type Source, sourcePaths } from "./sources.ts";

type Args = ArgsOf<typeof synthesizeCommand>;

const FORMAT_VERSION = "phase15b-cited-synthesis-v2";
const GUARDRAILS = {
  citation_required: true,
  exact_quote_required: true,
  uncited_claims_dropped: true,
  model_failure_leaves_render_unchanged: true,
};

/** Filled in step by step, so that `--json` shows how far a failed run got. */
interface Attempt {
  sources: Source[];
  prompt: string;
  model: { provider: string | null; model: string | null };
  reply?: string;
  checked?: Checked;
}

async function carryOut(attempt: Attempt, args: Args, counts: MaskCounts, ctx: Context): Promise<void> {
  attempt.sources = readSources(sourcePaths(args.source, ctx.namedWorkspace ?? ctx.host.cwd, ctx), ctx, counts);
  const prompt = promptFor(args.question, attempt.sources, args["consistency-mode"], ctx);
  attempt.prompt = `${prompt.system}\n\n${prompt.user}`;
  if (args.llm === undefined) return;
  if (!args["enable-generation"] && !ctx.setting(GENERATION.enabled)) {
    const hint = `${gateRemedy(GENERATION.enabled, ctx)} For one call, pass --enable-generation.`;
    throw new Failure("generation is disabled", { hint, exitCode: 2 });
  }
  const choice = chooseModel(args, ctx, ctx.setting(GENERATION.model));
  attempt.model = { provider: choice.provider, model: choice.model };
  attempt.reply = await askModel(choice, prompt, ctx);
  attempt.checked = checkReply(attempt.reply, attempt.sources, ctx);
}

export async function synthesize(args: Args, ctx: Context): Promise<Report> {
  const attempt: Attempt = { sources: [], prompt: "", model: { provider: null, model: null } };
  const counts: MaskCounts = {};
  let failure: Failure | undefined;
  try {
    await carryOut(attempt, args, counts, ctx);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    failure = error;
  }
  const { sources, checked } = attempt;
  const error = failure && describeError(failure);
  const unmasked = {
    version: FORMAT_VERSION,
    question: args.question,
    consistency_mode: args["consistency-mode"],
    generated: checked !== undefined,
    ...(checked ?? nothingChecked()),
    source_errors: error && sources.length === 0 ? [error] : [],
    sources: sources.map(({ lines, ...source }) => ({ ...source, line_count: lines.length })),
    guardrails: GUARDRAILS,
    model: attempt.model,
    prompt: attempt.prompt,
    raw_response: attempt.reply,
    error,
  };
  const result = redactDeep(unmasked, (text) => ctx.redact(text, counts));
  if (result.error) ctx.warn(result.error);
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return {
    data: { ...result, redaction: { enabled: ctx.setting(CORE.redactionEnabled), total, counts } },
    text: () => (failure ? "" : checked ? formatChecked(result, sources) : result.prompt),
    exitCode: failure ? (failure.details.exitCode ?? 1) : 0,
  };
}
