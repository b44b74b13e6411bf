import { join } from "node:path";
import { assistantName } from "../../../core/assistant-files.ts";
import type { Context } from "../../../core/context.ts";
import type { ArgsOf, Report } from "../../../core/definitions.ts";
import { ASSISTANTS } from "../../../services/assistants/store.ts";
import { withOwnedFiles } from "../../../services/owned-files/apply.ts";
import { editFile } from "../../../services/owned-files/edit.ts";
import { guardedPath } from "../../../services/owned-files/guard.ts";
import { Failure } from "../../../system/failure.ts";
import { setConfigKey } from "../../../text/config-edit.ts";
import { capLines } from "../../../text/markdown.ts";
import { requireProject } from "../../install/store.ts";
import type { importCommand } from "../feature.ts";
import { localTest } from "../local-files.ts";
import { createInside } from "../new-sources.ts";
import { assistantLayout, placesOf, settingsOf } from "./assistant-layout.ts";
import { Handover } from "./handover.ts";
import { type Attempt, builtInAdapter, type Layout } from "./layout.ts";
import { ImportPlan } from "./plan.ts";
import { pluginLayouts } from "./plugin-layouts.ts";
import { TOOL_LAYOUTS } from "./tool-layouts.ts";

const IMPORTABLE = ASSISTANTS.filter(({ importable }) => importable);
const PLUGINS = "plugins";
const ORIGINS = [...Object.keys(TOOL_LAYOUTS), ...IMPORTABLE.map(({ name }) => name), PLUGINS];
/** Set-up that no assistant's data file names. */
const IGNORE_FILES = [".aiignore", ".aiexclude", ".cursorindexingignore"];
const MAX_LISTED = 100;

function chosenOrigins(typed: readonly string[]): string[] {
  const names = typed.flatMap((list) => list.split(",")).map(assistantName);
  const unknown = names.find((name) => !ORIGINS.includes(name));
  if (unknown === undefined) return names;
  throw new Failure(`cannot import from ${unknown}`, { hint: `Name one of ${ORIGINS.join(", ")}.`, exitCode: 2 });
}

/** Of two things with one name the first is imported, so a tool's sources come before the files that it wrote. */
function layoutsOf(named: readonly string[], attempt: Attempt, ctx: Context): Layout[] {
  const layouts = (named.length > 0 ? named : ORIGINS).flatMap((origin) => {
    const assistant = IMPORTABLE.find(({ name }) => name === origin);
    if (assistant) return [assistantLayout(assistant, ctx)];
    return origin === PLUGINS ? pluginLayouts(ctx, attempt) : (TOOL_LAYOUTS[origin]?.(ctx) ?? []);
  });
  if (named.length > 0) return layouts;
  const others = ASSISTANTS.filter(({ importable }) => !importable);
  const places = [...others.flatMap(placesOf), ...IGNORE_FILES];
  const settings = others.flatMap(({ name }) => settingsOf(builtInAdapter(name)));
  return [...layouts, { role: "assistant", originals: () => [], servers: () => [], settings, places }];
}

function carryOut({ files, settings, servers, serverFile }: ImportPlan, ctx: Context): void {
  for (const { file, content, mode } of files) createInside(file, content, ctx, mode);
  for (const [file, edit] of settings.edits())
    editFile(guardedPath(join(ctx.workspace, file), "perseus", ctx), edit, ctx);
  if (Object.keys(servers).length === 0) return;
  const addServers = (text: string): string =>
    Object.entries(servers).reduce(
      (edited, [name, settings]) => setConfigKey(edited, ["mcpServers", name], settings, serverFile),
      text,
    );
  editFile(guardedPath(join(ctx.workspace, serverFile), "perseus", ctx), addServers, ctx);
}

export async function importSources(args: ArgsOf<typeof importCommand>, ctx: Context): Promise<Report> {
  const { from, "dry-run": dryRun } = args;
  requireProject(ctx);
  const origins = chosenOrigins(from);
  const isLocal = await localTest(ctx);
  const run = (): [ImportPlan, Handover] => {
    const handover = new Handover(ctx);
    const planned = new ImportPlan((attempt) => layoutsOf(origins, attempt, ctx), handover, isLocal, ctx);
    if (!dryRun) {
      carryOut(planned, ctx);
      // Last, so that no original is given up before its source is safe.
      handover.save();
    }
    return [planned, handover];
  };
  const [plan, handover] = dryRun ? run() : withOwnedFiles(ctx, run);
  const { imported, problems, left } = plan;
  const notes = [...plan.notes, ...handover.notes];
  const variables = [...plan.variables].sort();
  for (const warning of capLines([...problems, ...notes], MAX_LISTED, "")) ctx.warn(warning);
  if (left.length > 0) ctx.warn(`Not imported: ${capLines(left, MAX_LISTED, "").join(", ")}`);
  const text = (): string => {
    if (imported.length === 0) return "Nothing new to import.";
    const lines = imported.map(({ from, to, server }) => `${server ? `${server} in ` : ""}${from} → ${to}`);
    return [
      ...capLines(lines, MAX_LISTED, ""),
      ...(variables.length > 0
        ? [`Secrets became variables. Set them before you start an assistant: ${variables.join(", ")}.`]
        : []),
      dryRun ? "Nothing was written." : "Next: `perseus agents sync --dry-run`.",
    ].join("\n");
  };
  return { data: { imported, variables, notes, left, problems, dry_run: dryRun }, text, exitCode: problems[0] ? 1 : 0 };
}
