import type { Context } from "../../core/context.ts";
import type { Report } from "../../core/definitions.ts";
import { type Colours, coloursFor } from "../../core/terminal.ts";
import { plural } from "../../text/markdown.ts";
import { redactDeep } from "../../text/redaction.ts";
import { type Diagnosis, diagnose } from "./store.ts";

function format({ workspace, checks, summary }: Diagnosis, colours: Colours): string {
  const marks = { ok: colours.green("✓"), warn: colours.yellow("⚠"), error: colours.red("✗") };
  const width = Math.max(...checks.map(({ label }) => label.length));
  const lines = checks.flatMap((check) => [
    `${marks[check.status]} ${check.label.padEnd(width)}  ${check.value}`,
    ...(check.status === "ok" ? [] : [`${" ".repeat(width + 4)}${check.remediation}`]),
  ]);
  const totals = `${summary.ok} ok, ${plural(summary.warn, "warning")}, ${plural(summary.error, "error")}.`;
  return [`Workspace: ${workspace}`, ...lines, totals].join("\n");
}

export async function doctor(_args: unknown, ctx: Context): Promise<Report> {
  const diagnosis = await diagnose(ctx);
  const colours = await coloursFor(ctx.host, "stdout");
  // This report must come out even when the masking rules are what is broken.
  const masked = redactDeep(diagnosis, (text) => ctx.redactError(text));
  return { data: masked, text: () => `${format(masked, colours)}\n`, exitCode: diagnosis.exit, verbatim: true };
}
