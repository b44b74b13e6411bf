import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { displayPath } from "../../core/workspace.ts";
import { formatPlace } from "../../system/failure.ts";
import { capLines, oneLine, plural } from "../../text/markdown.ts";
import type { lintCommand } from "./feature.ts";
import { type Finding, lintSkills } from "./lint.ts";
import { findFiles } from "./store.ts";

export function lint(args: ArgsOf<typeof lintCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const show = (path: string): string => displayPath(path, ctx.workspace);
  const files = findFiles("skill", ctx).filter(({ root }) => !args.project || root.scope === "project");
  const findings = lintSkills(files, show, ctx);
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const warnings = findings.length - errors;
  const line = ({ path, line, severity, message, hint }: Finding): string =>
    oneLine(`${path ? `${formatPlace({ file: show(path), line })}: ` : ""}${severity}: ${message}. ${hint}`);
  const shown = findings.slice(0, args.limit);
  const checked = files.filter(({ root }) => !root.plugin).length;
  const summary = `${plural(checked, "skill file")}: ${plural(errors, "error")}, ${plural(warnings, "warning")}.`;
  return {
    data: { checked, errors, warnings, findings: shown, omitted: findings.length - shown.length },
    text: () => [...capLines(findings.map(line), args.limit, ""), summary].join("\n"),
    exitCode: errors > 0 || (args.strict && warnings > 0) ? 1 : 0,
  };
}
