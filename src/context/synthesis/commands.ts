import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { gateRemedy } from "../../core/gates.ts";
import { askModel, chooseModel, type ModelChoice, type Prompt } from "../../services/models/store.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { redactDeep } from "../../text/redaction.ts";
import { type Checked, nothingChecked } from "./citations.ts";
import { checkReply, promptFor } from "./draft.ts";
import type { synthesizeCommand } from "./feature.ts";
import { formatChecked } from "./format.ts";
import { GENERATION } from "./settings.ts";
import { type MaskCounts, readSources, type Source, sourcePaths } from "./sources.ts";

const FORMAT_VERSION = "phase15b-cited-synthesis-v2";
const GUARDRAILS = {
  citation_required: true,
  exact_quote_required: true,
  uncited_claims_dropped: true,
  model_failure_leaves_render_unchanged: true,
};

export async function synthesize(args: ArgsOf<typeof synthesizeCommand>, ctx: Context): Promise<Report> {
  const counts: MaskCounts = {};
  // Filled in step by step, so that `--json` shows how far a failed run got.
  let sources: Source[] = [];
  let prompt: Prompt | undefined;
  let choice: ModelChoice | undefined;
  let reply: string | undefined;
  let checked: Checked | undefined;
  let failure: Failure | undefined;
  try {
    sources = readSources(sourcePaths(args.source, ctx.namedWorkspace ?? ctx.host.cwd, ctx), ctx, counts);
    prompt = promptFor(args.question, sources, args["consistency-mode"], ctx);
    if (args.llm !== undefined) {
      if (!args["enable-generation"] && !ctx.setting(GENERATION.enabled)) {
        const hint = `${gateRemedy(GENERATION.enabled, ctx)} For one call, pass --enable-generation.`;
        throw new Failure("generation is disabled", { hint, exitCode: 2 });
      }
      choice = chooseModel(args, ctx, ctx.setting(GENERATION.model));
      reply = await askModel(choice, prompt, ctx);
      checked = checkReply(reply, sources, ctx);
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    failure = error;
  }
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
    model: { provider: choice?.provider ?? null, model: choice?.model ?? null },
    prompt: prompt ? `${prompt.system}\n\n${prompt.user}` : "",
    raw_response: reply,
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
