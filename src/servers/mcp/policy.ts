import { writtenValue } from "../../core/config-file.ts";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { allDirectives, type Directive, type Effect } from "../../core/definitions.ts";
import { alteredFeature } from "../../core/lazy-feature.ts";
import { Failure } from "../../system/failure.ts";
import { MCP, toolName } from "./settings.ts";

interface Subject {
  name: string;
  effects: readonly Effect[];
}

/** Each list in force. A workspace's own list narrows the global one, and replaces it only once approved. */
export function allowlists(ctx: Context): string[][] {
  const written = writtenValue(ctx.config.global, MCP.allowlist);
  const isApproved = MCP.allowlist.key in ctx.config.trustRequest() && ctx.config.isTrusted();
  const global = written && !isApproved ? MCP.allowlist.read(written.value) : undefined;
  return [ctx.setting(MCP.allowlist), global ?? []].filter((list) => list.length > 0).map((list) => list.map(toolName));
}

/** Why a tool is not allowed, if it is not. Both listing and calling a tool ask this. */
export function refusal({ name, effects }: Subject, ctx: Context): Failure | undefined {
  if (ctx.setting(MCP.blocklist).map(toolName).includes(name)) {
    return new Failure(`${name} is blocked by \`${MCP.blocklist.key}\``, { hint: "The user can remove it there." });
  }
  const lists = allowlists(ctx);
  const isAllowed = lists.length > 0 ? lists.every((list) => list.includes(name)) : !effects.includes("shell");
  if (isAllowed) return undefined;
  const hint = ctx.config.awaitsTrust(MCP.allowlist)
    ? "This workspace's own list counts once the user runs `perseus trust allow`."
    : "The user can add it there.";
  return new Failure(`${name} is not in \`${MCP.allowlist.key}\``, { hint });
}

/** For rendering a file that the caller chose, which must not reach a directive that the caller may not call. */
export function confinedToPolicy(ctx: Context): Context {
  const refused = ({ name, effects, tool }: Directive): Failure | undefined =>
    refusal({ name: toolName(tool?.name ?? name), effects }, ctx);
  const withheld = (directive: Directive): Directive => {
    const failure = refused(directive);
    return failure ? { ...directive, load: () => Promise.reject(failure) } : directive;
  };
  const features = ctx.features.map((feature) =>
    alteredFeature(feature, ({ directives }) => ({ directives: directives?.map(withheld) })),
  );
  const confined = ctx.derive({ features, workspace: ctx.workspace });
  // `@if query(…)` runs a command without being a directive.
  if (allDirectives(ctx.features).some((directive) => directive.gate === CORE.allowQueryShell && refused(directive))) {
    confined.config.override(CORE.allowQueryShell, false);
  }
  return confined;
}
