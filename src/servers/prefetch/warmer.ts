import type { Context } from "../../core/context.ts";
import type { Directive } from "../../core/definitions.ts";
import { confinedPath, gateRefusal, shellRefusal } from "../../core/gates.ts";
import type { AnyArgs } from "../../core/params.ts";
import { bindArguments, bindCache, type CacheSpec } from "../../language/bind.ts";
import { diskLifetime } from "../../language/cache.ts";
import { directiveLookup } from "../../language/lookup.ts";
import { parse } from "../../language/parse.ts";
import { Renderer } from "../../language/render.ts";
import type { DirectiveLookup } from "../../language/tree.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";

const MAX_REASON_LENGTH = 300;

export interface Warming {
  directive: string | null;
  line: string;
  status: "ran" | "skipped" | "failed";
  reason: string;
  cache?: { mode: string; ttl: number | null };
}

interface Bound {
  directive: Directive;
  args: AnyArgs;
  cache: CacheSpec;
}

function bind(line: string, lookup: DirectiveLookup): Bound {
  const [node, ...rest] = parse(`@perseus\n${line.trim()}`, lookup, "prefetch").nodes;
  if (node?.kind !== "call" || node.position !== "line" || rest.length > 0) {
    throw new Failure("it is not one known directive", { hint: "Write it as on a line of a source." });
  }
  const { directive } = node;
  if (!directive.cacheable || (directive.form ?? "line") !== "line") {
    throw new Failure(`\`@${directive.name}\` cannot be prefetched`);
  }
  const args = bindArguments(node);
  const cache = bindCache(node, args);
  if (cache && cache.mode !== "mock") return { directive, args, cache };
  throw new Failure("it asks for no cache", { hint: "End it with `@cache ttl=N` or `@cache persist`." });
}

/** The renderer refuses these too. Asking first tells a refusal from a failure. */
function passGates({ directive, args }: Bound, base: string, ctx: Context): void {
  const refuse = directive.effects.includes("shell") ? shellRefusal : gateRefusal;
  const refusal = directive.gate && refuse(directive.gate, ctx);
  if (refusal) throw refusal;
  for (const { kind, value } of directive.resources?.(args) ?? []) {
    if (kind === "file" || kind === "directory") confinedPath(value, base, ctx);
  }
}

export type Warm = (line: string) => Promise<Warming>;

/** Runs directives as a render with the same base would, so that it finds their entries. */
export function warmerFor(base: string, ctx: Context): Warm {
  const lookup = directiveLookup(ctx);
  const renderer = new Renderer(ctx, { base });
  return async (line) => {
    let bound: Bound | undefined;
    const result = (status: Warming["status"], reason: string): Warming => ({
      directive: bound ? `@${bound.directive.name}` : null,
      line,
      status,
      reason: oneLine(ctx.redact(reason), MAX_REASON_LENGTH),
      cache: bound && { mode: bound.cache.mode, ttl: bound.cache.ttl ?? null },
    });
    try {
      bound = bind(line, lookup);
      passGates(bound, base, ctx);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return result("skipped", describeError(error));
    }
    const { status, problem, text } = await renderer.directive(bound.directive, bound.args, bound);
    if (status === "warning") return result("failed", problem ?? /⚠ (.*)/.exec(text)?.[1] ?? "it gave a warning");
    if (status === "fallback") return result("skipped", "it gave its fallback, which is never cached");
    if (status === "cached") return result("skipped", "already cached");
    const isKept = diskLifetime(bound.cache, ctx) > 0;
    return result("ran", isKept ? "cached" : "not kept for a later render: use `@cache ttl=N`");
  };
}
