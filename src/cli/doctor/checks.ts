import { type Check, error, firstFew, ok, unused, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { allDirectives, allSettings, allSpellings, type Directive } from "../../core/definitions.ts";
import { environmentRefusal } from "../../core/gates.ts";
import { trustState } from "../../core/trust.ts";
import { findToken } from "../../servers/web/token.ts";
import { plural } from "../../text/markdown.ts";

function configParses(ctx: Context, warnings: readonly string[]): Verdict {
  ctx.config.silenceTrustWarnings();
  for (const setting of allSettings(ctx.features)) ctx.setting(setting);
  findToken(ctx);
  // Compiles the configured patterns.
  ctx.redact("");
  if (warnings.length > 0) return warn(firstFew(warnings, " "), "Correct each one, or do as it says.");
  const files = [ctx.config.global, ctx.config.local].filter(({ text }) => text !== "").map(({ path }) => path);
  return ok(files.join(", ") || "no config file, so the defaults apply");
}

function trust(ctx: Context): Verdict {
  const request = ctx.config.trustRequest();
  const keys = Object.keys(request);
  if (keys.length === 0) return unused("the workspace asks for nothing");
  const state = trustState(request, ctx);
  if (state === "approved") return ok(`approved: ${firstFew(keys)}`);
  return warn(
    `${state === "lapsed" ? "changed since your approval" : "not approved"}, so ignored: ${firstFew(keys)}`,
    "Review with `perseus trust`, then run `perseus trust allow`.",
  );
}

function shellGate(ctx: Context): Verdict {
  if (!ctx.setting(CORE.allowQueryShell)) return unused("allow_query_shell=false");
  if (!environmentRefusal(ctx)) return ok("allow_query_shell=true");
  return warn(
    "allow_query_shell=true, but the environment keeps commands off",
    "Set PERSEUS_ALLOW_DANGEROUS=1 to run them, or turn the setting off.",
  );
}

function outsideGate(ctx: Context): Verdict {
  if (!ctx.setting(CORE.allowOutside)) return unused("allow_outside_workspace=false");
  return warn(
    "allow_outside_workspace=true, so a source can read any file of yours",
    "Set `render.allow_outside_workspace: false` unless you need it.",
  );
}

async function faultsOf(directive: Directive, all: readonly Directive[]): Promise<string[]> {
  const shared = all.some((other) => other !== directive && allSpellings(other).includes(directive.name));
  return [
    shared && "shares its name",
    !directive.example.includes("@") && "has no example",
    typeof (await directive.load()) !== "function" && "has no handler",
  ].flatMap((fault) => (fault ? `@${directive.name} ${fault}` : []));
}

async function registry(ctx: Context): Promise<Verdict> {
  const all = allDirectives(ctx.features);
  const faults = (await Promise.all(all.map((directive) => faultsOf(directive, all)))).flat();
  return faults.length > 0 ? error(firstFew(faults), "Install Perseus again.") : ok(plural(all.length, "directive"));
}

/** What belongs to no one feature. */
export const CHECKS: readonly Check[] = [
  { id: "config_parses", label: "config", judgesConfig: true, run: configParses },
  { id: "workspace_trust", label: "trust", run: trust },
  { id: "render_shell", label: "shell commands", run: shellGate },
  { id: "render_outside_workspace", label: "outside reads", run: outsideGate },
  { id: "directive_registry", label: "directives", run: registry },
];
