import { basename, dirname, join } from "node:path";
import { fitOutput } from "../../context/documents/fitting.ts";
import { withIgnoreLines, withoutIgnoreLine } from "../../context/documents/ignore-file.ts";
import { BLOCK_NAME, writeOutput } from "../../context/documents/outputs.ts";
import { checkedOutput, PACK_VERSION } from "../../context/documents/pack.ts";
import { DEFAULT_PACK, readRenderTargets } from "../../context/documents/store.ts";
import { TargetRenders } from "../../context/documents/target-renders.ts";
import { DEFAULT_SOURCE, displayPath, expandPath } from "../../core/workspace.ts";
import { type Assistant, COMMON_FILE, namesLoaded } from "../../services/assistants/store.ts";
import { findRepository } from "../../services/git/repository.ts";
import { trackedTest } from "../../services/git/tracked.ts";
import { exists, listNames, realPath } from "../../system/files.ts";
import { readConfig, removeConfigKey, setConfigKey } from "../../text/config-edit.ts";
import { decodeText } from "../../text/decode.ts";
import { type Json, valueAt } from "../../text/key-path.ts";
import { hasManagedBlock, removeManagedBlock, setManagedBlock } from "../../text/managed-block.ts";
import { listAt } from "./entries.ts";
import type { Plan, PlannedFile } from "./plan.ts";
import { textOf } from "./wiring.ts";

// An assistant with no hook reads the context from a managed block, which a target in the pack keeps fresh.
// A file that git would commit lacks the personal part, so in a repository it also gets a file that git ignores.

const IGNORE_FILE = ".gitignore";

function targetName({ name }: Assistant): string {
  return `install-${name}`;
}

function openPack(plan: Plan): PlannedFile {
  return plan.open(join(plan.ctx.workspace, DEFAULT_PACK));
}

function rendersIn(text: string): Json[] {
  return listAt(readConfig(text, DEFAULT_PACK), ["renders"]);
}

function outputOf(render: Json | undefined, { ctx }: Plan): string {
  return displayPath(expandPath(String(valueAt(render, ["output"])), ctx.workspace, ctx.home), ctx.workspace);
}

/** The names at the root that it loads, counting the pack's outputs as there. */
function loadedAtRoot({ context }: Assistant, outputs: readonly string[], workspace: string): string[] {
  const isThere = (name: string): boolean =>
    name.includes("*")
      ? listNames(join(workspace, dirname(name))).some((entry) => new Bun.Glob(basename(name)).match(entry))
      : outputs.includes(name) || exists(join(workspace, name));
  return namesLoaded(context, isThere);
}

/** Gives the file that now needs a render, if there is one. */
export function addBlock(plan: Plan, assistant: Assistant): string | undefined {
  const { name, title, ownFile } = assistant;
  const { ctx } = plan;
  const pack = openPack(plan);
  const outputs = rendersIn(textOf(pack)).map((render) => outputOf(render, plan));
  const loaded = loadedAtRoot(assistant, outputs, ctx.workspace);
  const repository = findRepository(ctx);
  const enough = repository && ownFile ? [] : loaded;
  const served = outputs.find((output) => enough.includes(output) || output === ownFile?.path);
  if (repository && ownFile) {
    const ignores = plan.open(join(ctx.workspace, IGNORE_FILE));
    const { content, added } = withIgnoreLines(ignores.bytes ?? new Uint8Array(), [`/${ownFile.path}`]);
    if (added.length > 0) plan.set(ignores, `${title} context file`, content);
    if (trackedTest(repository, ctx)(displayPath(join(ctx.workspace, ownFile.path), repository.workTree))) {
      plan.steps.add(`${title}: Run \`git rm --cached ${ownFile.path}\`, so that it can hold personal results.`);
    }
  } else if (repository) {
    plan.steps.add(`${title}: For checkpoints and the state of git, run \`perseus install --user --target ${name}\`.`);
  }
  const refresh = (file: string): void => {
    const where = assistant.hooks?.project.length ? "For its editor extension, keep" : "Keep";
    plan.steps.add(`${title}: ${where} ${file} fresh with \`perseus watch\` or \`perseus cron\`.`);
  };
  if (served) return void refresh(served);
  const output = ownFile?.path ?? (loaded.length === 0 ? COMMON_FILE : loaded.find((each) => !each.includes("*")));
  if (!output) {
    plan.steps.add(`${title}: A new file would hide ${loaded[0]}. Run \`perseus install --user --target ${name}\`.`);
    return undefined;
  }
  const file = plan.open(join(ctx.workspace, output));
  checkedOutput(output, ctx);
  const target = { name: targetName(assistant), source: DEFAULT_SOURCE, output, block: true };
  plan.edit(pack, `${title} target`, (text) => {
    const versioned = pack.bytes ? text : setConfigKey(text, ["version"], PACK_VERSION, DEFAULT_PACK);
    return setConfigKey(versioned, ["renders", outputs.length], target, DEFAULT_PACK);
  });
  refresh(output);
  const before = file.bytes ?? Buffer.from(ownFile?.preamble ?? "");
  if (hasManagedBlock(before, BLOCK_NAME, output)) return undefined;
  plan.set(file, `${title} context block`, setManagedBlock(before, "", BLOCK_NAME, output).bytes);
  return file.path;
}

export async function fillBlocks(outputs: string[], { ctx }: Plan): Promise<void> {
  const targets = (readRenderTargets(ctx) ?? []).map((target) => ({ ...target, output: realPath(target.output) }));
  const renders = new TargetRenders(targets, ctx);
  const wanted = outputs.map((path) => realPath(path));
  for (const target of targets.filter(({ output }) => wanted.includes(output))) {
    const fitted = await fitOutput((await renders.of(target)).text, target, ctx);
    writeOutput({ path: target.output, block: true }, fitted.text, ctx);
  }
  renders.reportWithheld();
}

/** Removes the `.gitignore` line for an assistant's own file, unless that file is still there. */
function stopIgnoring(plan: Plan, { title, ownFile }: Assistant): void {
  const paths = ownFile ? [ownFile.path, IGNORE_FILE].map((name) => join(plan.ctx.workspace, name)) : [];
  const [own, ignores] = paths.every((path) => plan.mayWrite(path)) ? paths.map((path) => plan.open(path)) : [];
  if (own?.bytes || !ignores?.bytes) return;
  const rest = withoutIgnoreLine(ignores.bytes, `/${ownFile?.path}`);
  if (rest.length < ignores.bytes.length)
    plan.set(ignores, `${title} context file`, rest.length > 0 ? rest : undefined);
}

function removeBlockFrom(plan: Plan, output: string, { title, ownFile }: Assistant): void {
  const path = join(plan.ctx.workspace, output);
  const file = plan.mayWrite(path) ? plan.open(path) : undefined;
  if (!file?.bytes) return;
  if (setManagedBlock(file.bytes, "", BLOCK_NAME, output).replacedHandEdit) {
    plan.notes.add(`Kept the block in ${output}, which was edited by hand.`);
    return;
  }
  const rest = removeManagedBlock(file.bytes, BLOCK_NAME, output);
  const isBare = decodeText(rest).trim() === (ownFile?.preamble ?? "").trim();
  plan.set(file, `${title} context block`, file.untouched ? file.original?.bytes : isBare ? undefined : rest);
}

export function removeBlocks(plan: Plan, assistants: readonly Assistant[]): void {
  if (!plan.mayWrite(join(plan.ctx.workspace, DEFAULT_PACK))) return;
  const pack = openPack(plan);
  for (const assistant of assistants.filter((each) => textOf(pack).includes(targetName(each)))) {
    const renders = rendersIn(textOf(pack));
    const index = renders.findIndex((render) => valueAt(render, ["name"]) === targetName(assistant));
    if (index < 0) continue;
    removeBlockFrom(plan, outputOf(renders[index], plan), assistant);
    stopIgnoring(plan, assistant);
    const part = `${assistant.title} target`;
    plan.edit(pack, part, (text) => removeConfigKey(text, ["renders", index], DEFAULT_PACK));
    if (textOf(pack).trim() === `version: ${PACK_VERSION}`) plan.set(pack, part, undefined);
  }
}
