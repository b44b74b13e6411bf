import { type CheckResult, runChecks, type Verdict } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import type { Report } from "../../core/definitions.ts";
import { type Colours, coloursFor } from "../../core/terminal.ts";
import { VERSION } from "../../core/version.ts";
import { plural } from "../../text/markdown.ts";
import { redactDeep } from "../../text/redaction.ts";
import { CHECKS } from "./checks.ts";

function tally(checks: readonly CheckResult[]): Record<Verdict["status"], number> {
  const counts = { ok: 0, warn: 0, error: 0 };
  for (const { status } of checks) counts[status]++;
  return counts;
}

function format(workspace: string, checks: readonly CheckResult[], colours: Colours): string {
  const marks = { ok: colours.green("✓"), warn: colours.yellow("⚠"), error: colours.red("✗") };
  const width = Math.max(...checks.map(({ label }) => label.length));
  const lines = checks.flatMap(({ status, label, value, remediation }) => [
    `${marks[status]} ${label.padEnd(width)}  ${value}`,
    ...(remediation ? [`${" ".repeat(width + 4)}${remediation}`] : []),
  ]);
  const { ok, warn, error } = tally(checks);
  const totals = `${ok} ok, ${plural(warn, "warning")}, ${plural(error, "error")}.\n`;
  return [`Workspace: ${workspace}`, ...lines, totals].join("\n");
}

export async function doctor(_args: unknown, ctx: Context): Promise<Report> {
  const declared = await Promise.all(ctx.features.map((feature) => feature.checks?.() ?? []));
  const checks = await runChecks([...CHECKS, ...declared.flat()], ctx);
  const summary = tally(checks);
  const exit = summary.error > 0 ? 1 : 0;
  // This report must come out even when the masking rules are what is broken.
  const data = redactDeep({ perseus_version: VERSION, workspace: ctx.workspace, checks, summary, exit }, (text) =>
    ctx.redactError(text),
  );
  const inUse = data.checks.filter(({ unused }) => !unused);
  const colours = await coloursFor(ctx.host, "stdout");
  return { data, text: () => format(data.workspace, inUse, colours), exitCode: exit, verbatim: true };
}
