import type { Context } from "../core/context.ts";
import { CORE } from "../core/core-settings.ts";
import type { Call, Resource } from "../core/definitions.ts";
import { confinedPath, shellRefusal } from "../core/gates.ts";
import { describeError, Failure } from "../system/failure.ts";
import { exists } from "../system/files.ts";
import { isQuote, readQuoted, readTokens, skipSpaces } from "./tokens.ts";

export type Condition = { negated: boolean } & (
  | { kind: "file"; path: string }
  | { kind: "env"; name: string; equals?: string }
  | { kind: "query"; command: string; pattern: RegExp }
);

export const CONDITION_FORMS = ["file.exists", "file.missing", "env.set", "env.unset", "env.eq", "env.neq"];
const NEGATED_FORMS = ["file.missing", "env.unset", "env.neq"];

function invalid(text: string): Failure {
  return new Failure(`invalid condition \`${text}\``, {
    hint: 'Use file.exists PATH, file.missing PATH, env.set NAME, env.unset NAME, env.eq NAME "x", env.neq NAME "x" or query("command") matches /pattern/.',
  });
}

function parseQuery(text: string): Condition {
  const start = skipSpaces(text, "query(".length);
  const { end, unclosed } = readQuoted(text, start);
  const test = /^\s*\)\s+(not\s+)?matches\s+\/(.*)\/(i?)$/.exec(text.slice(end));
  if (!isQuote(text[start]) || unclosed || !test) throw invalid(text);
  const { compileUserPattern } = require("../text/user-pattern.ts") as typeof import("../text/user-pattern.ts");
  const pattern = compileUserPattern(test[2] ?? "", test[3]);
  return { kind: "query", command: text.slice(start + 1, end - 1), pattern, negated: test[1] !== undefined };
}

export function parseCondition(text: string): Condition {
  if (text.toLowerCase().startsWith("query(")) return parseQuery(text);
  const tokens = readTokens(text, 0);
  const [typed = "", subject, value] = tokens.map((token) => (token.key ? `${token.key}=${token.value}` : token.value));
  const form = typed.toLowerCase();
  const wanted = form.endsWith("eq") ? 3 : 2;
  if (!CONDITION_FORMS.includes(form) || !subject || tokens.length !== wanted || tokens.at(-1)?.unclosed)
    throw invalid(text);
  const negated = NEGATED_FORMS.includes(form);
  return form.startsWith("file")
    ? { kind: "file", path: subject, negated }
    : { kind: "env", name: subject, equals: value, negated };
}

export function conditionResource(condition: Condition): Resource {
  if (condition.kind === "query") return { kind: "shell", value: condition.command };
  return condition.kind === "file" ? { kind: "file", value: condition.path } : { kind: "env", value: condition.name };
}

async function queryHolds(condition: Condition & { kind: "query" }, ctx: Context): Promise<boolean> {
  const refusal = shellRefusal(CORE.allowQueryShell, ctx);
  if (refusal) {
    // False even with `not`: nothing is known about a command that did not run.
    ctx.warn(`\`@if query(…)\` counts as false: ${describeError(refusal)}`);
    return false;
  }
  const { runShell } = await import("../core/shell.ts");
  const timeoutSeconds = ctx.setting(CORE.queryTimeout);
  const result = await runShell(
    condition.command,
    { cwd: ctx.workspace, timeoutSeconds, maxBytes: ctx.setting(CORE.maxQueryBytes) },
    ctx,
  );
  if (result.ending === "timeout") {
    throw new Failure(`the command timed out after ${timeoutSeconds} s`, { hint: "Raise `render.query_timeout_s`." });
  }
  return condition.pattern.test(result.stdout.trimEnd()) !== condition.negated;
}

export function holds(
  condition: Condition,
  ctx: Context,
  call: Pick<Call, "base" | "dependOn">,
): boolean | Promise<boolean> {
  if (condition.kind === "query") return queryHolds(condition, ctx);
  if (condition.kind === "file") {
    const path = confinedPath(condition.path, call.base, ctx);
    call.dependOn("file", path);
    return exists(path) !== condition.negated;
  }
  call.dependOn("env", condition.name);
  const value = ctx.host.env[condition.name] ?? "";
  return (condition.equals === undefined ? value !== "" : value === condition.equals) !== condition.negated;
}
