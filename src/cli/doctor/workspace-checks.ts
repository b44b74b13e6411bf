import { join } from "node:path";
import { check } from "../../context/documents/check-command.ts";
import { readRenderTargets } from "../../context/documents/store.ts";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { allSettings } from "../../core/definitions.ts";
import { environmentRefusal, sourcePath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { trustState } from "../../core/trust.ts";
import { DEFAULT_SOURCE } from "../../core/workspace.ts";
import { findToken } from "../../servers/web/token.ts";
import { formatPlace } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import { type Check, error, firstFew, ok, type Verdict, warn } from "./verdict.ts";

export const CONFIG_CHECK = "config_parses";

interface LintProblem {
  file: string;
  line: number;
  severity: string;
  message: string;
}

function configParses(ctx: Context, warnings: readonly string[]): Verdict {
  for (const setting of allSettings(ctx.features)) ctx.setting(setting);
  findToken(ctx);
  // Compiles the configured patterns.
  ctx.redact("");
  if (warnings.length > 0) return warn(firstFew(warnings, " "), "Correct those keys; until then they do not count.");
  const files = [ctx.config.global, ctx.config.local].filter(({ text }) => text !== "").map(({ path }) => path);
  return ok(files.join(", ") || "no config file, so the defaults apply");
}

function sourcesOf(ctx: Context): string[] {
  const listed = readRenderTargets(ctx)?.map(({ source }) => source);
  return listed ? [...new Set(listed)] : [join(ctx.workspace, DEFAULT_SOURCE)].filter(exists);
}

function contextFile(ctx: Context): Verdict {
  ctx.requireWorkspace();
  const sources = sourcesOf(ctx);
  for (const source of sources) readText(sourcePath(source, ctx));
  return sources.length > 0 ? ok(firstFew(sources)) : warn(`there is no ${DEFAULT_SOURCE}`, "Run `perseus init`.");
}

async function sourceLint(ctx: Context): Promise<Verdict> {
  if (sourcesOf(ctx).length === 0) return ok("no source to check");
  const { problems } = (await check({ source: undefined, strict: false }, ctx)).data as { problems: LintProblem[] };
  const worst = problems.find(({ severity }) => severity === "error") ?? problems[0];
  if (!worst) return ok("no problems");
  const place = formatPlace({ file: worst.file, line: worst.line });
  const value = `${plural(problems.length, "problem")}: ${place}: ${worst.message}`;
  return (worst.severity === "error" ? error : warn)(value, "Run `perseus check` for each one and its remedy.");
}

function trust(ctx: Context): Verdict {
  const request = ctx.config.trustRequest();
  const keys = Object.keys(request);
  if (keys.length === 0) return ok("the workspace asks for nothing");
  const state = trustState(request, ctx);
  if (state === "approved") return ok(`approved: ${firstFew(keys)}`);
  return warn(
    `${state === "lapsed" ? "changed since your approval" : "not approved"}, so ignored: ${firstFew(keys)}`,
    "Review with `perseus trust`, then run `perseus trust allow`.",
  );
}

function shellGate(ctx: Context): Verdict {
  if (!ctx.setting(CORE.allowQueryShell)) return ok("allow_query_shell=false");
  if (!environmentRefusal(ctx)) return ok("allow_query_shell=true");
  return warn(
    "allow_query_shell=true, but the environment keeps commands off",
    "Set PERSEUS_ALLOW_DANGEROUS=1 to run them, or turn the setting off.",
  );
}

function outsideGate(ctx: Context): Verdict {
  if (!ctx.setting(CORE.allowOutside)) return ok("allow_outside_workspace=false");
  return warn(
    "allow_outside_workspace=true, so a source can read any file of yours",
    "Set `render.allow_outside_workspace: false` unless you need it.",
  );
}

export const WORKSPACE_CHECKS: readonly Check[] = [
  { id: CONFIG_CHECK, label: "config", run: configParses },
  { id: "workspace_context_file", label: "source", run: contextFile },
  { id: "source_lint", label: "source lint", run: sourceLint },
  { id: "workspace_trust", label: "trust", run: trust },
  { id: "render_shell", label: "shell commands", run: shellGate },
  { id: "render_outside_workspace", label: "outside reads", run: outsideGate },
];
