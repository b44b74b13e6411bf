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

/** Runs directives as a render with the same base would, so that it finds their entries. */
export class Warmer {
  private readonly ctx: Context;
  private readonly base: string;
  private readonly lookup: DirectiveLookup;
  private readonly renderer: Renderer;

  constructor(base: string, ctx: Context) {
    this.ctx = ctx;
    this.base = base;
    this.lookup = directiveLookup(ctx);
    this.renderer = new Renderer(ctx, { base });
  }

  async warm(line: string): Promise<Warming> {
    let bound: Bound | undefined;
    const result = (status: Warming["status"], reason: string): Warming => ({
      directive: bound ? `@${bound.directive.name}` : null,
      line,
      status,
      reason: oneLine(this.ctx.redact(reason), MAX_REASON_LENGTH),
      cache: bound && { mode: bound.cache.mode, ttl: bound.cache.ttl ?? null },
    });
    try {
      bound = this.bind(line);
      this.passGates(bound);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return result("skipped", describeError(error));
    }
    const { status, problem, text } = await this.renderer.directive(bound.directive, bound.args, bound);
    if (status === "warning") return result("failed", problem ?? /⚠ (.*)/.exec(text)?.[1] ?? "it gave a warning");
    if (status === "fallback") return result("skipped", "it gave its fallback, which is never cached");
    if (status === "cached") return result("skipped", "already cached");
    const isKept = diskLifetime(bound.cache, this.ctx) > 0;
    return result("ran", isKept ? "cached" : "not kept for a later render: use `@cache ttl=N`");
  }

  private bind(line: string): Bound {
    const [node, ...rest] = parse(`@perseus\n${line.trim()}`, this.lookup, "prefetch").nodes;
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
  private passGates({ directive, args }: Bound): void {
    const refuse = directive.effects.includes("shell") ? shellRefusal : gateRefusal;
    const refusal = directive.gate && refuse(directive.gate, this.ctx);
    if (refusal) throw refusal;
    for (const { kind, value } of directive.resources?.(args) ?? []) {
      if (kind === "file" || kind === "directory") confinedPath(value, this.base, this.ctx);
    }
  }
}
