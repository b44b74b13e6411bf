import { join } from "node:path";
import { type Check, error, firstFew, ok, unused, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { sourcePath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { DEFAULT_SOURCE } from "../../core/workspace.ts";
import { formatPlace } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import { findProblems } from "./check-command.ts";
import { readRenderTargets } from "./store.ts";

function sourcesOf(ctx: Context): string[] {
  const listed = readRenderTargets(ctx)?.map(({ source }) => source);
  return listed ? [...new Set(listed)] : [join(ctx.workspace, DEFAULT_SOURCE)].filter(exists);
}

function contextFile(ctx: Context): Verdict {
  ctx.requireWorkspace();
  const sources = sourcesOf(ctx);
  for (const source of sources) readText(sourcePath(source, ctx));
  return sources.length > 0
    ? ok(firstFew(sources))
    : warn(`there is no ${DEFAULT_SOURCE}`, "Run `perseus quickstart`.");
}

async function sourceLint(ctx: Context): Promise<Verdict> {
  const sources = sourcesOf(ctx);
  if (sources.length === 0) return unused("no source to check");
  const problems = await findProblems(sources, ctx);
  const worst = problems.find(({ severity }) => severity === "error") ?? problems[0];
  if (!worst) return ok("no problems");
  const place = formatPlace({ file: worst.file, line: worst.span.line });
  const value = `${plural(problems.length, "problem")}: ${place}: ${worst.message}`;
  return (worst.severity === "error" ? error : warn)(value, "Run `perseus check` for each one and its remedy.");
}

export const CHECKS: readonly Check[] = [
  { id: "workspace_context_file", label: "source", run: contextFile },
  { id: "source_lint", label: "source lint", run: sourceLint },
];
