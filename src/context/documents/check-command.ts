import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { sourcePath } from "../../core/gates.ts";
import { type Colours, coloursFor, underlinedExcerpt } from "../../core/terminal.ts";
import { readText } from "../../core/text-files.ts";
import { baseOfSource, displayPath } from "../../core/workspace.ts";
import { lint } from "../../language/lint.ts";
import type { Finding } from "../../language/lint-prose.ts";
import { isSource } from "../../language/parse.ts";
import { fileFacts, realPath } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import type { checkCommand } from "./feature.ts";
import { defaultTargets } from "./targets.ts";

const MAX_SHOWN = 200;
const MAX_NESTED_BYTES = 1024 * 1024;

interface Located extends Finding {
  file: string;
  lineText: string;
}

function underlined({ file, span, severity, message, hint, lineText }: Located, colours: Colours): string {
  const paint = severity === "error" ? colours.red : colours.yellow;
  return [
    `${file}:${span.line}:${span.column}: ${paint(severity)}: ${message}`,
    underlinedExcerpt(lineText, span, paint),
    ...(hint ? [`  ${hint}`] : []),
  ].join("\n");
}

/** What is wrong in these sources and in those that they include. `seen` gains each one that was checked. */
export async function findProblems(sources: string[], ctx: Context, seen: Set<string> = new Set()): Promise<Located[]> {
  const located: Located[] = [];
  for (const source of sources) {
    const own = ctx.forSource(source);
    const base = ctx.namedWorkspace ?? baseOfSource(source);
    const queue = new Set([realPath(sourcePath(source, ctx))]);
    for (const path of queue) {
      const text = readText(path);
      if (seen.has(path) || (queue.size > 1 && !isSource(text))) continue;
      seen.add(path);
      const file = displayPath(path, ctx.host.cwd);
      const { findings, nested } = await lint(text, file, base, own);
      const lines = text.split("\n");
      for (const finding of findings)
        located.push({ ...finding, file, lineText: own.redact(lines[finding.span.line - 1] ?? "") });
      for (const other of nested) {
        const facts = fileFacts(other);
        if (facts?.isFile() && facts.size <= MAX_NESTED_BYTES) queue.add(other);
      }
    }
  }
  return located;
}

export async function check(args: ArgsOf<typeof checkCommand>, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  const sources =
    args.source === undefined ? (await defaultTargets(ctx)).map(({ source }) => source) : [ctx.path(args.source)];
  const seen = new Set<string>();
  const found = await findProblems(sources, ctx, seen);
  const errors = found.filter(({ severity }) => severity === "error").length;
  const warnings = found.length - errors;
  const ok = errors === 0 && !(args.strict && warnings > 0);
  const colours = await coloursFor(ctx.host, "stdout");
  const problems = found.map(({ file, span, severity, message, hint }) => ({
    file,
    ...span,
    severity,
    message,
    hint: hint ?? null,
  }));
  const totals = found.length === 0 ? "No problems" : `${plural(errors, "error")} and ${plural(warnings, "warning")}`;
  const closing = `${totals} in ${plural(seen.size, "source")}${found.length > MAX_SHOWN ? `; the first ${MAX_SHOWN} are shown` : ""}.`;
  return {
    data: { ok, errors, warnings, problems },
    text: () => [...found.slice(0, MAX_SHOWN).map((finding) => underlined(finding, colours)), closing].join("\n\n"),
    exitCode: ok ? 0 : 1,
  };
}
