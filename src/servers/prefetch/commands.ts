import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { sourcePath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { baseOfSource, DEFAULT_SOURCE, displayPath } from "../../core/workspace.ts";
import { buildGraph, type Graph } from "../../language/graph.ts";
import { directiveLookup } from "../../language/lookup.ts";
import { parse } from "../../language/parse.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { capLines, codeSpan, oneLine, plural } from "../../text/markdown.ts";
import { textOf } from "../../text/yaml.ts";
import { linesIn, type Scoring, scoreCandidates } from "./adaptive.ts";
import type { prefetchCommand } from "./feature.ts";
import { PREFETCH } from "./settings.ts";
import { readTrigger, triggers } from "./triggers.ts";
import { type Warm, type Warming, warmerFor } from "./warmer.ts";

const MAX_JOBS = 1000;
const MAX_LISTED = 100;

interface Job {
  rule: string;
  trigger: string | null;
  trigger_directive: string | null;
  line: string;
  /** Why it is not run. */
  reason?: string;
  adaptive?: { id: string; score: number; backend: string; reason: string };
}

/** A rule fires once, for the first node that it fits. */
function ruleJobs({ nodes }: Graph, ctx: Context): { jobs: Job[]; matches: number } {
  const lookup = directiveLookup(ctx);
  let matches = 0;
  const jobs = ctx.setting(PREFETCH.rules).flatMap((fields, index): Job[] => {
    const rule = textOf(fields.name) ?? `rule-${index + 1}`;
    try {
      const trigger = readTrigger(fields.trigger, lookup);
      const lines = linesIn(fields.prefetch);
      if (lines.length === 0)
        throw new Failure("it names nothing to warm", { hint: "List directives under `prefetch`." });
      const fitting = nodes.filter((node) => triggers(trigger, node));
      matches += fitting.length;
      const [first] = fitting;
      return first ? lines.map((line) => ({ rule, trigger: first.id, trigger_directive: first.directive, line })) : [];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return [{ rule, trigger: null, trigger_directive: null, line: "", reason: describeError(error) }];
    }
  });
  return { jobs, matches };
}

function adaptiveJobs({ candidates, backend }: Scoring, ctx: Context): Job[] {
  const threshold = ctx.setting(PREFETCH.threshold);
  const limit = ctx.setting(PREFETCH.maxCandidates);
  return candidates.map(({ id, line, score, reason }, rank) => {
    const tooLow =
      score < threshold ? `its score ${score.toFixed(2)} is under the threshold of ${threshold}` : undefined;
    return {
      rule: `adaptive:${id}`,
      trigger: "adaptive",
      trigger_directive: "adaptive",
      line,
      reason: tooLow ?? (rank < limit ? undefined : `it is past \`${PREFETCH.maxCandidates.key}\``),
      adaptive: { id, score, backend, reason },
    };
  });
}

async function runJobs(jobs: readonly Job[], warm: Warm, ctx: Context): Promise<(Job & Warming)[]> {
  if (jobs.length > MAX_JOBS) {
    throw new Failure(`${jobs.length} directives to prefetch are over the limit of ${MAX_JOBS}`, {
      hint: "Shorten `prefetch` in the config.",
    });
  }
  const results: Promise<Job & Warming>[] = [];
  for (const { reason, ...job } of jobs) {
    const warming = reason ? Promise.resolve({ directive: null, status: "skipped", reason } as const) : warm(job.line);
    results.push(warming.then((result) => ({ ...job, ...result })));
    if (!ctx.setting(CORE.parallel)) await warming;
  }
  return Promise.all(results);
}

export async function prefetch(args: ArgsOf<typeof prefetchCommand>, outer: Context): Promise<Report> {
  const source = args.source === undefined ? join(outer.workspace, DEFAULT_SOURCE) : outer.path(args.source);
  const ctx = outer.forSource(source);
  const file = displayPath(source, ctx.host.cwd);
  const graph = buildGraph(parse(readText(sourcePath(source, outer)), directiveLookup(ctx), file));
  const { jobs, matches } = ruleJobs(graph, ctx);
  const enabled = ctx.setting(PREFETCH.adaptive);
  const scoring = enabled ? await scoreCandidates(ctx) : { backend: "disabled", fallbackReason: "", candidates: [] };
  const chosen = adaptiveJobs(scoring, ctx);
  const warm = warmerFor(outer.namedWorkspace ?? baseOfSource(source), ctx);
  const results = await runJobs([...jobs, ...chosen], warm, ctx);

  const count = (wanted: Warming["status"]): number => results.filter(({ status }) => status === wanted).length;
  const [ran, skipped, failed] = [count("ran"), count("skipped"), count("failed")];
  const rules = ctx.setting(PREFETCH.rules).length;
  const adaptive = {
    enabled,
    configured_backend: ctx.setting(PREFETCH.backend),
    backend: scoring.backend,
    fallback_reason: scoring.fallbackReason,
    candidates: chosen.length,
    selected: chosen.filter(({ reason }) => !reason).length,
    results: results.slice(jobs.length),
  };
  const summary = { rules_configured: rules, matches, ran, skipped, failed };
  const lines = results.map(
    ({ status, rule, line, reason }) => `- ${status} [${oneLine(rule)}]${line && ` ${codeSpan(line)}`}: ${reason}`,
  );
  const tally = `${plural(rules, "rule")}, ${plural(matches, "match", "matches")}; ${ran} ran, ${skipped} skipped, ${failed} failed`;
  return {
    data: { source, workspace: ctx.workspace, graph_summary: graph.summary, adaptive, results, summary },
    text: () => [`${file}: ${tally}`, ...capLines(lines, MAX_LISTED)].join("\n"),
    exitCode: failed > 0 ? 1 : 0,
  };
}
