import type { Context } from "../core/context.ts";
import { CORE } from "../core/core-settings.ts";
import { allDirectives, type Directive } from "../core/definitions.ts";
import type { DirectiveLookup } from "./tree.ts";

function bare(name: unknown): string {
  const lower = String(name).toLowerCase();
  return lower.startsWith("@") ? lower.slice(1) : lower;
}

/** Finds directives by name, built-in alias or an alias from the config. */
export function directiveLookup(ctx: Context): DirectiveLookup {
  const builtIn = new Map<string, Directive>();
  for (const directive of allDirectives(ctx.features)) {
    for (const name of [directive.name, ...(directive.aliases ?? [])]) builtIn.set(name, directive);
  }
  const configured = new Map(Object.entries(ctx.setting(CORE.aliases)).map(([from, to]) => [bare(from), bare(to)]));
  return (typed) => {
    let name: string | undefined = typed;
    // More hops than there are aliases means a cycle.
    for (let hops = 0; name !== undefined && hops <= configured.size; hops++) {
      if (builtIn.has(name)) return builtIn.get(name);
      name = configured.get(name);
    }
    return undefined;
  };
}
