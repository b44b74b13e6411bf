import type { Context } from "../core/context.ts";
import { CORE } from "../core/core-settings.ts";
import { allDirectives, allSpellings, type Directive } from "../core/definitions.ts";
import { featuresFor } from "../core/lazy-feature.ts";
import type { DirectiveLookup } from "./tree.ts";

function bare(name: unknown): string {
  const lower = String(name).toLowerCase();
  return lower.startsWith("@") ? lower.slice(1) : lower;
}

function builtIn(name: string, ctx: Context): Directive | undefined {
  return allDirectives(featuresFor(`@${name}`, ctx.features)).find((each) => allSpellings(each).includes(name));
}

/** Finds directives by name, built-in alias or an alias from the config. */
export function directiveLookup(ctx: Context): DirectiveLookup {
  const known = new Map<string, Directive | undefined>();
  const find = (name: string): Directive | undefined => {
    if (!known.has(name)) known.set(name, builtIn(name, ctx));
    return known.get(name);
  };
  const configured = new Map(Object.entries(ctx.setting(CORE.aliases)).map(([from, to]) => [bare(from), bare(to)]));
  return (typed) => {
    let name: string | undefined = typed;
    // More hops than there are aliases means a cycle.
    for (let hops = 0; name !== undefined && hops <= configured.size; hops++) {
      const directive = find(name);
      if (directive) return directive;
      name = configured.get(name);
    }
    return undefined;
  };
}
