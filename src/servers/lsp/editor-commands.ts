import { pathToFileURL } from "node:url";
import { defaultSource } from "../../context/documents/targets.ts";
import type { Context } from "../../core/context.ts";
import { allCommands } from "../../core/definitions.ts";
import { confinedPath } from "../../core/gates.ts";
import { bindParams } from "../../core/params.ts";
import { readText } from "../../core/text-files.ts";
import { Renderer } from "../../language/render.ts";
import { latestCheckpoint } from "../../memory/checkpoints/store.ts";
import { Failure } from "../../system/failure.ts";
import { realPath } from "../../system/files.ts";
import { pathOfUri, readSource } from "./source.ts";

interface EditorCommand {
  mutates?: true;
  run(argument: unknown, buffers: ReadonlyMap<string, string>, ctx: Context): Promise<object>;
}

const render: EditorCommand = {
  async run(argument, buffers, outer) {
    const uri = typeof argument === "string" ? argument : pathToFileURL(defaultSource(outer)).href;
    const buffer = buffers.get(uri) ?? readText(confinedPath(pathOfUri(uri) ?? uri, outer.workspace, outer));
    const { text, path, base, document, ctx } = readSource(uri, buffer, outer);
    if (!document.active) throw new Failure("there is no `@perseus` header", { hint: "Add it as the first line." });
    return { rendered: (await new Renderer(ctx, { base }).source(text, realPath(path))).text };
  },
};

const openCheckpoint: EditorCommand = {
  async run(_argument, _buffers, ctx) {
    const path = latestCheckpoint(ctx)?.path;
    return { uri: path ? pathToFileURL(path).href : null };
  },
};

const compactMemory: EditorCommand = {
  mutates: true,
  async run(_argument, _buffers, ctx) {
    const command = allCommands(ctx.features).find(({ name }) => name === "memory compact");
    const report = command && (await (await command.load())(bindParams(command.params, {}, String), ctx));
    return { message: ctx.redact(report?.text() ?? "") };
  },
};

export const EDITOR_COMMANDS = new Map([
  ["perseus.render", render],
  ["perseus.openCheckpoint", openCheckpoint],
  ["perseus.compactMemory", compactMemory],
]);
