import { Context } from "../core/context.ts";
import { allCommands, type Command, type Feature, type Report } from "../core/definitions.ts";
import { VERSION } from "../core/version.ts";
import { describeError, Failure } from "../system/failure.ts";
import type { Host } from "../system/host.ts";
import { redactBuiltIn, redactDeep } from "../text/redaction.ts";
import { parseArguments } from "./arguments.ts";
import { route, unknownCommand } from "./route.ts";

const HELP_FLAGS = ["--help", "-h"];

function masked(text: string, ctx: Context): string {
  try {
    return ctx.redact(text);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(`${error.message}, so the command ran but its report is not shown`, error.details);
  }
}

function print(report: Report, asJson: boolean, ctx: Context): void {
  const mask = (text: string): string => masked(text, ctx);
  if (asJson) {
    ctx.host.stdout(`${JSON.stringify(report.verbatim ? report.data : redactDeep(report.data, mask), null, 2)}\n`);
    return;
  }
  const text = report.verbatim ? report.text() : mask(report.text());
  if (text !== "") ctx.host.stdout(report.verbatim || text.endsWith("\n") ? text : `${text}\n`);
}

async function runCommand(
  command: Command,
  words: readonly string[],
  host: Host,
  features: readonly Feature[],
): Promise<number> {
  const args = parseArguments(command, words);
  if (!args) {
    const relatives = allCommands(features).filter(({ name }) => name.startsWith(`${command.name} `));
    (await import("./help.ts")).printCommandHelp(command, relatives);
    return 0;
  }
  const ctx = new Context(host, features, args.workspace as string | undefined);
  const report = await (await command.load())(args, ctx);
  if (report) print(report, args.json === true, ctx);
  return report?.exitCode ?? 0;
}

function reportFailure(error: unknown, host: Host): number {
  if (error instanceof Failure) {
    const { evidence, exitCode = 1 } = error.details;
    host.stderr(redactBuiltIn(`perseus: ${describeError(error)}\n${evidence ? `${evidence.trimEnd()}\n` : ""}`));
    return exitCode;
  }
  const trace =
    host.env.PERSEUS_DEBUG && error instanceof Error ? `\n${error.stack}` : " Set PERSEUS_DEBUG=1 for a trace.";
  host.stderr(redactBuiltIn(`perseus: unexpected error: ${describeError(error)}.${trace}\n`));
  return 1;
}

async function dispatch(argv: readonly string[], host: Host, features: readonly Feature[]): Promise<number> {
  const words = argv[0] === "help" ? [...argv.slice(1), "--help"] : argv;
  const [first] = words;
  const show = (page: string): number => {
    host.stdout(page);
    return 0;
  };
  if (first === "--version" || first === "-V") return show(`perseus ${VERSION}\n`);
  if (first === undefined || HELP_FLAGS.includes(first)) return show((await import("./help.ts")).overview(features));
  if (argv[0] === "help" && first === "all") return show((await import("./help.ts")).allCommandsHelp(features));

  const found = route(features, words);
  if ("command" in found) {
    const running = runCommand(found.command, found.rest, host, features);
    return found.command.neverFails ? running.catch((error) => reportFailure(error, host)).then(() => 0) : running;
  }
  const [next] = found.rest;
  if (next !== undefined && !next.startsWith("-")) throw unknownCommand(found.group, next, allCommands(features));
  const page = (await import("./help.ts")).groupHelp(found.group, found.members);
  if (HELP_FLAGS.includes(next ?? "")) return show(page);
  host.stderr(page);
  return 2;
}

/** Runs one command line and gives its exit code. Every failure ends as one line on stderr. */
export function run(argv: readonly string[], host: Host, features: readonly Feature[]): Promise<number> {
  return dispatch(argv, host, features).catch((error) => reportFailure(error, host));
}
