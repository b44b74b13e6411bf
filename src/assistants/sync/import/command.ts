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
import { type Adapter, BUILT_IN_ADAPTERS } from "../adapters.ts";
import type { importCommand } from "../feature.ts";
import { Handover } from "../handover.ts";
import { localTest } from "../local-files.ts";
import { createInside } from "../new-sources.ts";
import { ImportPlan } from "./plan.ts";

const IMPORTABLE = ASSISTANTS.filter(({ importable }) => importable).map(({ name }) => name);
const MAX_LISTED = 100;

function chosenAdapters(typed: readonly string[]): Adapter[] {
  const names = typed.flatMap((list) => list.split(",")).map(assistantName);
  return (names.length > 0 ? names : IMPORTABLE).flatMap((name) => {
    if (IMPORTABLE.includes(name)) return BUILT_IN_ADAPTERS.filter((adapter) => adapter.name === name);
    throw new Failure(`cannot import from ${name}`, { hint: `Name one of ${IMPORTABLE.join(", ")}.`, exitCode: 2 });
  });
}

function carryOut({ files, servers, serverFile }: ImportPlan, ctx: Context): void {
  for (const { file, content, mode } of files) createInside(file, content, ctx, mode);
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
  const adapters = chosenAdapters(from);
  const isLocal = await localTest(ctx);
  const run = (): [ImportPlan, Handover] => {
    const handover = new Handover(ctx);
    const planned = new ImportPlan(adapters, handover, isLocal, ctx);
    if (!dryRun) {
      carryOut(planned, ctx);
      // Last, so that no original is given up before its source is safe.
      handover.save();
    }
    return [planned, handover];
  };
  const [plan, handover] = dryRun ? run() : withOwnedFiles(ctx, run);
  const { imported, problems } = plan;
  const notes = [...plan.notes, ...handover.notes];
  const variables = [...plan.variables].sort();
  for (const warning of capLines([...problems, ...notes], MAX_LISTED, "")) ctx.warn(warning);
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
  return { data: { imported, variables, notes, problems, dry_run: dryRun }, text, exitCode: problems[0] ? 1 : 0 };
}
