import { resolve } from "node:path";
import type { Context } from "../../core/context.ts";
import { displayPath, PERSEUS_FOLDER } from "../../core/workspace.ts";
import { ruleTest } from "../../services/assistants/permission-matching.ts";
import { asReadDenial } from "../../services/assistants/permission-paths.ts";
import { readSettings, SETTINGS_FILES } from "../../services/assistants/settings-sources.ts";
import { describeError, type Failure } from "../../system/failure.ts";
import { isInside, realPath } from "../../system/files.ts";
import type { HookInput } from "./protocol.ts";

// Holds Copilot CLI to the project's denials. It names its tools to this hook as Claude Code does.

/** A file counts under the name that it was given, and under the one that its links lead to. */
function projectFiles({ files = [], folder = "." }: HookInput, ctx: Context): string[] {
  const start = realPath(ctx.path(folder));
  return files
    .flatMap((file) => [resolve(start, file), realPath(resolve(start, file))])
    .filter((path) => isInside(ctx.workspace, path))
    .map((path) => displayPath(path, ctx.workspace));
}

function decided(permissionDecision: string, permissionDecisionReason: string): object {
  return { permissionDecision, permissionDecisionReason };
}

/** It never grants: an empty reply leaves the call to the assistant's own rules. */
export function permissionReply(input: HookInput, ctx: Context): object {
  const problems: Failure[] = [];
  const { permissions, ignored } = readSettings(`${PERSEUS_FOLDER}/`, problems, ctx);
  const unreadable = ignored.filter(({ pattern }) => !pattern.startsWith("!")).map(asReadDenial);
  const { tool = "", command = "" } = input;
  const rules = [...permissions, ...unreadable].filter(ruleTest({ tool, command, files: projectFiles(input, ctx) }));
  const rule = rules.find(({ decision }) => decision === "deny") ?? rules[0];
  if (rule) return decided(rule.decision, `${rule.file} has the rule ${rule.written}.`);
  // A slip in a file of rules must not lift them.
  const broken = problems.find(
    ({ details }) => !SETTINGS_FILES.hooks.some((name) => details.place?.file?.endsWith(name)),
  );
  return broken ? decided("ask", describeError(broken)) : {};
}
