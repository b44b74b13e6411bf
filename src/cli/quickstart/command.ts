import { join } from "node:path";
import type { Inspection } from "../../assistants/inspect/format.ts";
import { assistantsInUse, requireProject } from "../../assistants/install/store.ts";
import type { Scaffolded } from "../../context/documents/scaffold.ts";
import { DEFAULT_PACK } from "../../context/documents/store.ts";
import { isIgnoredByGit } from "../../context/files/committed.ts";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { runNamed } from "../../core/run-command.ts";
import { DEFAULT_SOURCE, displayPath } from "../../core/workspace.ts";
import { findAssistant } from "../../services/assistants/store.ts";
import { findRepository } from "../../services/git/repository.ts";
import { exists } from "../../system/files.ts";
import { oneLine, plural } from "../../text/markdown.ts";
import { shellWord } from "../../text/shell-word.ts";
import type { quickstartCommand } from "./feature.ts";

type QuickstartArgs = ArgsOf<typeof quickstartCommand>;

interface Installation {
  changes: { path: string }[];
  notes: string[];
  steps: string[];
}

const NO_ASSISTANT = "No assistant was found. Name yours with `perseus quickstart --target NAME`.";

function chooseAssistants({ target, profile }: QuickstartArgs, ctx: Context): readonly string[] {
  if (target.length > 0) return target;
  if (profile !== undefined && findAssistant(profile)) return [profile];
  return assistantsInUse("project", ctx).map(({ name }) => name);
}

async function writeSource(args: QuickstartArgs, ctx: Context): Promise<Scaffolded> {
  const keeps = (name: string): boolean => !args.force && exists(join(ctx.workspace, name));
  if (keeps(DEFAULT_SOURCE)) return { written: [], ignored: [], outputs: [] };
  const given = { ...args, dir: undefined, "no-pack": args["no-pack"] || keeps(DEFAULT_PACK) };
  return (await runNamed("init", given, ctx)).data as Scaffolded;
}

/** Gives the files that changed. */
async function renderOutputs({ outputs, written }: Scaffolded, ctx: Context): Promise<string[]> {
  const source = join(ctx.workspace, DEFAULT_SOURCE);
  const unpacked = written.some(({ path }) => path === DEFAULT_PACK) ? [] : outputs;
  const renders = [
    ...unpacked.map(({ path, block }) => ({ source, output: join(ctx.workspace, path), block })),
    ...(exists(join(ctx.workspace, DEFAULT_PACK)) ? [{}] : []),
  ];
  const changed: string[] = [];
  for (const given of renders) {
    const { data } = await runNamed("render", { ...given, quiet: true }, ctx);
    const { targets } = data as { targets: { output: string; status: string }[] };
    for (const { output, status } of targets)
      if (status === "written") changed.push(displayPath(output, ctx.workspace));
  }
  return changed;
}

async function toCommit(paths: readonly string[], ctx: Context): Promise<string[]> {
  if (!findRepository(ctx)) return [];
  const ignored = await Promise.all(paths.map((path) => isIgnoredByGit(join(ctx.workspace, path), ctx)));
  return paths.filter((_, index) => !ignored[index]);
}

function told({ title, files, hook, problems }: Inspection): string {
  const parts = files
    .filter(({ tokens }) => tokens > 0)
    .map(({ path, tokens }) => `${oneLine(path)} (${plural(tokens, "token")})`);
  if (hook?.installed.length) parts.push(`the live state, by hook (${plural(hook.tokens, "token")} now)`);
  const trouble = problems.length > 0 ? `; \`perseus inspect\` shows ${plural(problems.length, "problem")}` : "";
  return `${title}: ${parts.join(", ") || "nothing"}${trouble}`;
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [[heading, ...lines.map((line) => `  ${line}`)].join("\n")] : [];
}

export async function quickstart(args: QuickstartArgs, outer: Context): Promise<Report> {
  if (args["list-templates"] || args["list-profiles"]) return runNamed("init", args, outer);
  const ctx = outer.inWorkspace(args.dir ?? outer.namedWorkspace ?? ".");
  const { workspace } = ctx;
  const target = chooseAssistants(args, ctx);
  if (exists(workspace)) {
    requireProject(ctx);
    // A wrong name or a damaged settings file is refused before anything is written.
    if (target.length > 0) await runNamed("install", { target, "dry-run": true }, ctx);
  }
  const scaffolded = await writeSource(args, ctx);
  const { changes, notes, steps }: Installation =
    target.length > 0
      ? ((await runNamed("install", { target }, ctx)).data as Installation)
      : { changes: [], notes: [], steps: [NO_ASSISTANT] };
  const paths = [...scaffolded.written, ...changes].map(({ path }) => path);
  const rendered = await renderOutputs(scaffolded, ctx);
  const changed = [...new Set([...paths, ...rendered, ...(scaffolded.ignored.length > 0 ? [".gitignore"] : [])])];
  const inspected = target.length > 0 ? await runNamed("inspect", { target: target.join(",") }, ctx) : undefined;
  const assistants = (inspected?.data as { assistants: Inspection[] } | undefined)?.assistants ?? [];
  const commit = await toCommit(changed, ctx);
  const next = `perseus doctor${workspace === outer.workspace ? "" : ` --workspace ${shellWord(workspace)}`}`;
  const uncommitted = changed.filter((path) => !commit.includes(path));
  const saved = scaffolded.written.filter(({ backup }) => backup);
  const opening = [
    changed.length > 0 ? `Set up ${workspace}.` : `${workspace} is set up already, and nothing changed.`,
    ...(scaffolded.written.length > 0 ? [] : [`Kept your ${DEFAULT_SOURCE}; --force starts again from a starter.`]),
    ...saved.map(({ path }) => `\`perseus restore ${path}\` brings the old one back.`),
    ...notes,
  ];
  const paragraphs = [
    opening.join("\n"),
    ...section("At the start of a conversation, each assistant gets:", assistants.map(told)),
    ...section("Commit these, so that every clone is set up alike:", commit),
    ...section(commit.length > 0 ? "Written too, and ignored by git:" : "Written:", uncommitted),
    ...section("Left for you to do:", steps),
    `Edit ${DEFAULT_SOURCE} to change what they are told. \`${next}\` checks the set-up.`,
  ];
  const data = { workspace, ...scaffolded, changed, commit, assistants, steps, next };
  return { data, text: () => paragraphs.join("\n\n") };
}
