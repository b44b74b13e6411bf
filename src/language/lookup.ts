import type { Context } from "../core/context.ts";
import { CORE } from "../core/core-settings.ts";
import type { Directive } from "../core/definitions.ts";
import type { DirectiveLookup } from "./tree.ts";

function bare(name: unknown): string {
  const lower = String(name).toLowerCase();
  return lower.startsWith("@") ? lower.slice(1) : lower;
}

/** Finds directives by name, built-in alias or an alias from the config. */
export function directiveLookup(ctx: Context): DirectiveLookup {
  const builtIn = new Map<string, Directive>();
  let searched = 0;
  const find = (name: string): Directive | undefined => {
    while (!builtIn.has(name) && searched < ctx.features.length) {
      for (const directive of ctx.features[searched++]?.directives ?? []) {
        builtIn.set(directive.name, directive);
        for (const alias of directive.aliases ?? []) builtIn.set(alias, directive);
      }
    }
    return builtIn.get(name);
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
