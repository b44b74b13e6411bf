import { sep } from "node:path";
import type { Context } from "../core/context.ts";
import type { Call, Directive, Resolved } from "../core/definitions.ts";
import { environmentRefusal, gateRefusal } from "../core/gates.ts";
import type { AnyArgs } from "../core/params.ts";
import { describeError, Failure } from "../system/failure.ts";
import { fenced, warningLine } from "../text/markdown.ts";
import type { CacheSpec } from "./bind.ts";
import type { Dependency } from "./cache.ts";
import type { Scheduler } from "./schedule.ts";

/** `personal`: it did not run, since its result would have gone into a file that git would commit. */
export type Status = "ok" | "cached" | "mock" | "fallback" | "warning" | "personal";

/** Secrets in it are already masked. */
export interface Outcome {
  text: string;
  status: Status;
  /** Cause and remedy on one line, when the directive itself failed. */
  problem?: string;
}

/** What the invocations of one render share. */
export interface Run {
  ctx: Context;
  /** False for `--no-cache`: the disk cache is neither read nor written. */
  useCache: boolean;
  /** The render leaves out personal results, so it must not share a cached one with a render that has them. */
  isForCommit: boolean;
  scheduler: Scheduler;
  /** Settles once the slow directives are under way, so that the quick ones do their work while those run. */
  headStart?: Promise<void>;
  /** Results by cache key, finished or not, so that identical directives running side by side run only once. */
  shared: Map<string, { running: Promise<Outcome>; reads: Parameters<Call["dependOn"]>[] }>;
}

export interface Invocation {
  directive: Directive;
  args: AnyArgs;
  cache?: CacheSpec;
  /** The body as written, which is part of the cache key. */
  body: string;
  base: string;
  inline: boolean;
  /** Passes dependencies up to a cached directive around this one. */
  outer: Call["dependOn"];
  /** Put off until the cache has missed, since a container's body renders here. */
  prepare(dependOn: Call["dependOn"]): Call | Promise<Call>;
  /** Asked after the run: whether its body left rows for the end of the document, which a stored result would lack. */
  leftRows(): boolean;
}

export function ignoreDependency(): void {}

export function isSlow({ effects, slow }: Directive): boolean {
  return slow || effects.includes("shell") || effects.includes("network") || effects.includes("model");
}

/** The warning that stands in for a directive. Paths in it are relative, so it reads the same on every machine. */
export function failed(name: string, error: unknown, ctx: Context): Outcome {
  const problem = ctx.redact(describeError(error).replaceAll(ctx.workspace + sep, ""));
  const evidence = error instanceof Failure ? error.details.evidence : undefined;
  const text = warningLine(`\`@${name}\` failed: ${problem}`) + (evidence ? `\n\n${fenced(ctx.redact(evidence))}` : "");
  return { text, status: "warning", problem };
}

/** Throws when a gate is shut, or gives the fallback that the author wrote for that. */
function passGates({ directive, args }: Invocation, ctx: Context): Outcome | undefined {
  if (!directive.gate) return undefined;
  const shut = gateRefusal(directive.gate, ctx);
  if (shut) throw shut;
  const withheld = directive.effects.includes("shell") ? environmentRefusal(ctx) : undefined;
  if (!withheld) return undefined;
  if (typeof args.fallback !== "string") throw withheld;
  ctx.warn(`\`@${directive.name}\` used its fallback: ${describeError(withheld)}`);
  return { text: args.fallback, status: "fallback" };
}

async function execute(invocation: Invocation, run: Run, dependOn: Call["dependOn"]): Promise<Outcome> {
  const { directive, args } = invocation;
  try {
    const handler = await directive.load();
    if (run.headStart && !isSlow(directive)) await run.headStart;
    const call = await invocation.prepare(dependOn);
    const work = async (): Promise<Outcome> => {
      // A container whose body has rendered is exempt from the deadline, or the results inside it would be lost.
      if (!call.bodyStatus) run.ctx.host.checkDeadline?.();
      const resolved: Resolved = await handler(args, run.ctx, call);
      if (typeof resolved === "string") return { text: run.ctx.redact(resolved), status: call.bodyStatus ?? "ok" };
      return { text: run.ctx.redact(resolved.text), status: resolved.status };
    };
    return await (isSlow(directive) ? run.scheduler.bounded(work) : run.scheduler.turns.take(work));
  } catch (error) {
    return failed(directive.name, error, run.ctx);
  }
}

async function executeCached(invocation: Invocation, spec: CacheSpec, run: Run): Promise<Outcome> {
  const { cacheKey, diskLifetime, fingerprint, readEntry, writeEntry } = await import("./cache.ts");
  const { ctx } = run;
  const { directive, args, body, base, inline, outer } = invocation;
  const key = cacheKey([directive.name, args, body, base, inline, run.isForCommit], ctx);
  // A source that includes itself would wait here for its own result, so only directives that nest nothing share one.
  const mayShare = !directive.nests;
  const twin = mayShare ? run.shared.get(key) : undefined;
  if (twin) {
    const outcome = await twin.running;
    for (const [kind, value] of twin.reads) outer(kind, value);
    return outcome.status === "ok" ? { ...outcome, status: "cached" } : outcome;
  }

  const onDisk = run.useCache && diskLifetime(spec, ctx) > 0;
  const hit = onDisk ? readEntry(key, spec, ctx) : undefined;
  if (hit) {
    for (const { kind, value } of hit.depends) outer(kind, value);
    return { text: ctx.redact(hit.value), status: "cached" };
  }
  const depends: Dependency[] = [];
  const reads: Parameters<Call["dependOn"]>[] = [];
  const running = execute(invocation, run, (kind, value) => {
    reads.push([kind, value]);
    if (onDisk) depends.push(fingerprint(kind, value, ctx));
    outer(kind, value);
  });
  if (mayShare) run.shared.set(key, { running, reads });
  const outcome = await running;
  if (outcome.status !== "ok") run.shared.delete(key);
  else if (onDisk && !invocation.leftRows()) writeEntry(key, { value: outcome.text, depends }, spec, ctx);
  return outcome;
}

/** The one path by which a directive runs, for every caller: gate, cache, run, mask, store. It never rejects. */
export async function invoke(invocation: Invocation, run: Run): Promise<Outcome> {
  const { directive, cache } = invocation;
  try {
    if (cache?.mode === "mock") return { text: cache.mock ?? `(mock of \`@${directive.name}\`)`, status: "mock" };
    const gated = passGates(invocation, run.ctx);
    if (gated) return gated;
    return await (cache ? executeCached(invocation, cache, run) : execute(invocation, run, invocation.outer));
  } catch (error) {
    return failed(directive.name, error, run.ctx);
  }
}
