import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { displayPath } from "../../core/workspace.ts";
import type { DirectiveRecord } from "../../language/render.ts";
import { Failure } from "../../system/failure.ts";
import { plural } from "../../text/markdown.ts";
import type { renderCommand } from "./feature.ts";
import { fitOutput } from "./fitting.ts";
import { TargetRenders } from "./target-renders.ts";
import { defaultSource, defaultTargets, type Target } from "./targets.ts";
import { ownWarnings, reportWarnings } from "./warnings.ts";

type RenderArgs = ArgsOf<typeof renderCommand>;

/** `withheld`: `--strict` found warnings, so the file was left alone. `ignored`: `--check` passed over it. */
type OutputStatus = "printed" | "written" | "unchanged" | "outdated" | "withheld" | "ignored";

interface Result {
  source: string;
  output: string | null;
  status: OutputStatus;
  copy?: string;
  bytes: number;
  warnings: number;
  left_out: string[];
  /** The directives that were kept out because git would commit the file. */
  personal: string[];
  resolved: string;
  directives: DirectiveRecord[];
}

const FORMAT_OUTPUTS: Readonly<Record<string, string>> = {
  "agents-md": "AGENTS.md",
  "claude-md": "CLAUDE.md",
  cursorrules: ".cursorrules",
  "copilot-instructions": ".github/copilot-instructions.md",
};
const STDOUT_NAMES = ["-", "/dev/stdout"];

async function chooseTargets({ source, output, format, block }: RenderArgs, ctx: Context): Promise<Target[]> {
  const implied = FORMAT_OUTPUTS[format];
  if (source === undefined && output === undefined && !implied && format === "md") {
    return (await defaultTargets(ctx)).map((target) => ({ ...target, block: block || target.block }));
  }
  const path = source === undefined ? defaultSource(ctx) : ctx.path(source);
  if (output !== undefined)
    return [{ source: path, output: STDOUT_NAMES.includes(output) ? undefined : ctx.path(output), block }];
  return [{ source: path, output: implied && join(ctx.forSource(path).workspace, implied), block }];
}

async function withRealOutputs(targets: Target[], args: RenderArgs, ctx: Context): Promise<Target[]> {
  if (targets.every((target) => target.output === undefined)) {
    const flag = args.check ? "--check" : args.block ? "--block" : undefined;
    if (flag) throw new Failure(`${flag} needs an output file`, { hint: "Add `-o FILE`.", exitCode: 2 });
    return targets;
  }
  const { resolveOutput } = await import("./outputs.ts");
  return targets.map((target) => ({
    ...target,
    output: target.output && resolveOutput(target.output, target.source, ctx.forSource(target.source), target),
  }));
}

async function deliver(
  target: Target,
  text: string,
  isWithheld: boolean,
  args: RenderArgs,
  ctx: Context,
): Promise<Pick<Result, "status" | "copy">> {
  if (target.output === undefined) return { status: "printed" };
  const { isCurrent, writeOutput } = await import("./outputs.ts");
  const output = { path: target.output, block: target.block };
  if (args.check) return { status: isCurrent(output, text, ctx) ? "unchanged" : "outdated" };
  if (isWithheld) return { status: "withheld" };
  const { changed, copy } = writeOutput(output, text, ctx);
  return { status: changed ? "written" : "unchanged", copy };
}

/** A pack's output that git ignores is missing from a fresh clone, and is outdated by every commit. */
async function isSkippedByCheck({ name, output }: Target, args: RenderArgs, ctx: Context): Promise<boolean> {
  if (!args.check || name === undefined || output === undefined) return false;
  return (await import("../files/committed.ts")).isIgnoredByGit(output, ctx);
}

function summaryLine({ output, status, bytes, warnings, left_out }: Result, ctx: Context): string {
  const file = displayPath(output ?? "", ctx.host.cwd);
  if (status === "outdated") return `${file} is out of date. Run \`perseus render\` without --check.\n`;
  if (status === "withheld") return `${file} was not written: --strict found ${plural(warnings, "warning")}.\n`;
  if (status === "ignored") return `${file} is not checked, since git ignores it.\n`;
  if (status === "unchanged") return `${file} is up to date.\n`;
  const facts = [
    plural(bytes, "byte"),
    warnings > 0 && plural(warnings, "warning"),
    left_out.length > 0 && `${plural(left_out.length, "section")} left out for size`,
  ];
  return `Wrote ${file} (${facts.filter(Boolean).join(", ")}).\n`;
}

function asHtml(markdown: string): string {
  const body = Bun.markdown.html(markdown, { noHtmlBlocks: true, noHtmlSpans: true });
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'">`;
  return `<!doctype html>\n<meta charset="utf-8">\n${policy}\n<title>Context</title>\n${body}`;
}

/** Without the timings, which would make every render a change. */
function asJson(source: string, resolved: string, directives: readonly DirectiveRecord[], ctx: Context): string {
  const untimed = directives.map(({ ms: _, ...rest }) => rest);
  return `${JSON.stringify({ source: displayPath(source, ctx.workspace), resolved, directives: untimed }, null, 2)}\n`;
}

export async function render(args: RenderArgs, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  const targets = await withRealOutputs(await chooseTargets(args, ctx), args, ctx);
  const renders = new TargetRenders(targets, ctx, { noCache: args["no-cache"], serial: args.serial });
  const results: Result[] = [];
  for (const target of targets) {
    if (await isSkippedByCheck(target, args, ctx)) {
      const nothing = { bytes: 0, warnings: 0, left_out: [], personal: [], resolved: "", directives: [] };
      results.push({ source: target.source, output: target.output ?? null, status: "ignored", ...nothing });
      continue;
    }
    const rendering = await renders.of(target);
    const { directives } = rendering;
    const fitted = await fitOutput(rendering.text, { ...target, budget: args.budget ?? target.budget }, ctx);
    const resolved = args.format === "html" ? asHtml(fitted.text) : fitted.text;
    const warnings = ownWarnings(directives).length;
    const content = args.format === "json" ? asJson(target.source, resolved, directives, ctx) : resolved;
    const delivery = await deliver(target, content, args.strict && warnings > 0, args, ctx);
    results.push({
      source: target.source,
      output: target.output ?? null,
      ...delivery,
      bytes: Buffer.byteLength(resolved),
      warnings,
      left_out: fitted.leftOut.map(({ title }) => title),
      personal: rendering.withheld ?? [],
      resolved,
      directives,
    });
    // On stdout the warnings are there to see; in a file they would go unnoticed.
    if (args.strict || (target.output !== undefined && !args.quiet)) reportWarnings(directives, ctx);
  }
  if (!args.quiet && !args.check) renders.reportWithheld();
  const isFailure = ({ status, warnings }: Result): boolean => status === "outdated" || (args.strict && warnings > 0);
  const data = { ...results[0], targets: results.map(({ resolved: _, ...rest }) => rest) };
  const line = (result: Result): string =>
    result.status === "printed" ? result.resolved : args.quiet && !isFailure(result) ? "" : summaryLine(result, ctx);
  const text = (): string =>
    args.format === "json" || args.explain ? `${JSON.stringify(data, null, 2)}\n` : results.map(line).join("");
  return { data, text, exitCode: results.some(isFailure) ? 1 : 0, verbatim: true };
}
