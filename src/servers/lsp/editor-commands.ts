import { pathToFileURL } from "node:url";
import { defaultSource } from "../../context/documents/targets.ts";
import type { Context } from "../../core/context.ts";
import { confinedPath } from "../../core/gates.ts";
import { runNamed } from "../../core/run-command.ts";
import { readText } from "../../core/text-files.ts";
import { Renderer } from "../../language/render.ts";
import { latestCheckpoint } from "../../memory/checkpoints/store.ts";
import { Failure } from "../../system/failure.ts";
import { realPath } from "../../system/files.ts";
import { pathOfUri } from "../file-uri.ts";
import { readSource } from "./source.ts";

type Buffers = ReadonlyMap<string, string>;

interface EditorCommand {
  mutates?: true;
  run(ctx: Context, argument: unknown, buffers: Buffers): Promise<object>;
}

async function render(outer: Context, argument: unknown, buffers: Buffers): Promise<object> {
  const uri = typeof argument === "string" ? argument : pathToFileURL(defaultSource(outer)).href;
  const buffer = buffers.get(uri) ?? readText(confinedPath(pathOfUri(uri) ?? uri, outer.workspace, outer));
  const { text, path, base, document, ctx } = readSource(uri, buffer, outer);
  if (!document.active) throw new Failure("there is no `@perseus` header", { hint: "Add it as the first line." });
  return { rendered: (await new Renderer(ctx, { base }).source(text, realPath(path))).text };
}

async function openCheckpoint(ctx: Context): Promise<object> {
  const path = latestCheckpoint(ctx)?.path;
  return { uri: path ? pathToFileURL(path).href : null };
}

async function compactMemory(ctx: Context): Promise<object> {
  return { message: ctx.redact((await runNamed("memory compact", {}, ctx)).text()) };
}

export const EDITOR_COMMANDS = new Map<string, EditorCommand>([
  ["perseus.render", { run: render }],
  ["perseus.openCheckpoint", { run: openCheckpoint }],
  ["perseus.compactMemory", { run: compactMemory, mutates: true }],
]);
