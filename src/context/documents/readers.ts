// What an output must allow for in the assistants that read it.
import { basename, dirname, join, resolve } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Directive } from "../../core/definitions.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { baseOfSource, displayPath } from "../../core/workspace.ts";
import { directiveLookup } from "../../language/lookup.ts";
import { parse } from "../../language/parse.ts";
import { walk } from "../../language/tree.ts";
import { ASSISTANTS, type Assistant, type ContextFiles } from "../../services/assistants/store.ts";
import { fileFacts, isInside, realPath } from "../../system/files.ts";
import { findImports, neutraliseImports } from "../../text/host-imports.ts";
import { bytesAround, type Output } from "./outputs.ts";

const MAX_INCLUDED_BYTES = 1024 * 1024;
const MIN_ROOM = 200;

function namesOf({ kinds }: ContextFiles): string[] {
  return kinds.flatMap(({ files }) => files.map((file) => basename(file)));
}

export function isReadForImports(output: string): boolean {
  const inFolder = (pattern: string): boolean => dirname(output).replaceAll("\\", "/").endsWith(dirname(pattern));
  return ASSISTANTS.some(
    ({ context }) => context.imports && (namesOf(context).includes(basename(output)) || context.rules?.some(inFolder)),
  );
}

/** Whether one phrase would make an assistant discard this file. */
export function isScanned(output: string): boolean {
  return ASSISTANTS.some(({ context }) => context.scansForThreats && namesOf(context).includes(basename(output)));
}

/** The assistant with no hook whose own file this is. */
export function ownerOf(output: string, workspace: string): Assistant | undefined {
  return ASSISTANTS.find(({ ownFile }) => ownFile && join(workspace, ownFile.path) === output);
}

/** For the own file of an assistant with no hook: the other files at the root that the assistant loads. */
export function loadedBeside(output: string, workspace: string): string[] {
  const owner = ownerOf(output, workspace);
  const paths = owner?.context.kinds.flatMap(({ files }) => files.map((file) => join(workspace, file))) ?? [];
  return paths.filter((path) => realPath(path) !== output);
}

/** The source, and the files that it reaches through the directives that `follows` picks, each with its prose. */
function reachedFiles(source: string, follows: (directive: Directive) => boolean, ctx: Context): Map<string, string> {
  const base = baseOfSource(source);
  const found = new Map([[source, ""]]);
  for (const path of found.keys()) {
    const text = readTextIfPresent(path) ?? "";
    const { active, nodes, proseLines } = parse(text, directiveLookup(ctx), path);
    found.set(path, active ? proseLines.map((line) => line.text).join("\n") : text);
    for (const node of walk(nodes)) {
      const named = node.kind === "call" && follows(node.directive) ? node.tokens.find(({ key }) => !key) : undefined;
      const included = named && realPath(resolve(base, named.value));
      const facts = included && isInside(ctx.workspace, included) ? fileFacts(included) : undefined;
      if (included && facts?.isFile() && facts.size <= MAX_INCLUDED_BYTES && !found.has(included))
        found.set(included, "");
    }
  }
  return found;
}

/** The source, and the files that it includes or reads. */
export function quotedFiles(source: string, ctx: Context): string[] {
  return [...reachedFiles(source, ({ nests, name }) => nests === true || name === "read", ctx).keys()];
}

/** Every `@word` in the source's own prose and, in the files that it includes, those that name a file. */
function deliberateImports(source: string, ctx: Context): Set<string> {
  const base = baseOfSource(source);
  const words = [...reachedFiles(source, ({ nests }) => nests === true, ctx)].flatMap(([path, prose]) =>
    findImports(prose).filter(({ word }) => path === source || fileFacts(resolve(base, word))?.isFile()),
  );
  return new Set(words.map(({ word }) => word));
}

export function withoutAccidentalImports(rendered: string, source: string, ctx: Context): string {
  return findImports(rendered).length === 0 ? rendered : neutraliseImports(rendered, deliberateImports(source, ctx));
}

/** The bytes of the files that are loaded ahead of `path`, one from each folder above it in the workspace. */
function bytesAhead(path: string, names: readonly string[], ctx: Context): number {
  let total = 0;
  for (let folder = dirname(path); folder !== ctx.workspace && isInside(ctx.workspace, folder); ) {
    folder = dirname(folder);
    total += names.map((name) => fileFacts(join(folder, name))).find(Boolean)?.size ?? 0;
  }
  return total;
}

/** The bytes left for a render where an assistant caps all of a project's files together. */
export function roomIn(output: Output, ctx: Context): number {
  let room = Number.POSITIVE_INFINITY;
  for (const { title, context } of ASSISTANTS) {
    const { limit } = context;
    if (limit?.per !== "project" || !namesOf(context).includes(basename(output.path))) continue;
    const left = limit.size - bytesAround(output, ctx) - bytesAhead(output.path, namesOf(context), ctx);
    // With no room at all, an empty render would help nobody, and would starve the file's other readers.
    if (left >= MIN_ROOM) room = Math.min(room, left);
    else {
      const file = displayPath(output.path, ctx.workspace);
      ctx.warn(
        `${title} reads ${limit.size} bytes, which other text fills before the render in ${file}. Shorten that text.`,
      );
    }
  }
  return room;
}
