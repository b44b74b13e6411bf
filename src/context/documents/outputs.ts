import { dirname } from "node:path";
import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { actualBytes, applyPlan, type FilePlan } from "../../services/owned-files/apply.ts";
import { isForeignFile } from "../../services/owned-files/foreign.ts";
import { guardedPath } from "../../services/owned-files/guard.ts";
import { recordWritten, wasWrittenByPerseus } from "../../services/owned-files/store.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { fileFacts, isInside, realPath } from "../../system/files.ts";
import { isStream, writeToStream } from "../../system/replace.ts";
import { sweepTemporaries } from "../../system/writes.ts";
import { decodeText } from "../../text/decode.ts";
import { hasManagedBlock, setManagedBlock } from "../../text/managed-block.ts";
import { shellWord } from "../../text/shell-word.ts";
import { fitOutput } from "./fitting.ts";
import type { Target } from "./targets.ts";

export const BLOCK_NAME = "perseus";

export interface Output {
  /** With links resolved. */
  path: string;
  block: boolean;
}

export interface Written {
  changed: boolean;
  /** Where the text that a person wrote there was saved. */
  copy?: string;
}

/** What a write would do. `old` is set when there is a file now. */
interface Plan {
  old?: Uint8Array;
  bytes: Uint8Array;
  changed: boolean;
  inBlock: boolean;
  replacesHandEdit: boolean;
}

function isSameFile(a: string, b: string): boolean {
  const [first, second] = [fileFacts(a), fileFacts(b)];
  if (a === b || !first || !second || first.ino === 0) return a === b;
  // A Windows file id is too long for a number, so two neighbours can round to the same one.
  return (["ino", "dev", "size", "mtimeMs"] as const).every((fact) => first[fact] === second[fact]);
}

/** The real path to write. Pass `target` when it may come from a pack, which must keep off a person's own files. */
export function resolveOutput(path: string, source: string, ctx: Context, target?: Target): string {
  if (isStream(path) && (!isInside(ctx.workspace, path) || realPath(path) === path)) return path;
  const shown = displayPath(path, ctx.workspace);
  if (isSameFile(realPath(path), realPath(source))) {
    throw new Failure(`${shown} is the source, which its own output would replace`, { hint: "Name another output." });
  }
  const real = guardedPath(path, "person", ctx);
  if (target?.name !== undefined && isForeignFile(real, { keepsText: target.block }, ctx)) {
    const [from, to] = [source, real].map((each) => shellWord(displayPath(each, ctx.host.cwd)));
    throw new Failure(
      `the pack's output ${shown} is not a context file, a tracked document or a file that Perseus made`,
      {
        hint: `It was left alone. To make it an output, run \`perseus render ${from} -o ${to}${target.block ? " --block" : ""}\` once.`,
      },
    );
  }
  return real;
}

/** Whether a file has a managed block. It is then rendered into even without `--block`, which keeps the text around it. */
function hasOwnBlock(path: string, content: Uint8Array, file: string, ctx: Context): boolean {
  try {
    return hasManagedBlock(content, BLOCK_NAME, file) && !wasWrittenByPerseus(path, content, ctx);
  } catch (error) {
    // A lone marker in a file that we wrote is text that the last render quoted, and no broken block.
    if (wasWrittenByPerseus(path, content, ctx)) return false;
    throw error;
  }
}

/** Git ignores an assistant's own file, so in a clone it is a render that makes it, and must start it as `install` does. */
function preambleOf(path: string, ctx: Context): Uint8Array {
  const { ownerOf } = require("./readers.ts") as typeof import("./readers.ts");
  return Buffer.from(ownerOf(path, ctx.workspace)?.ownFile?.preamble ?? "");
}

function plan({ path, block }: Output, text: string, ctx: Context): Plan {
  const old = isStream(path) ? undefined : actualBytes(path);
  const file = displayPath(path, ctx.workspace);
  if (block || (old && hasOwnBlock(path, old, file, ctx))) {
    const { bytes, replacedHandEdit } = setManagedBlock(old ?? preambleOf(path, ctx), text, BLOCK_NAME, file);
    const changed = !old || Buffer.compare(old, bytes) !== 0;
    return { old, bytes, changed, inBlock: true, replacesHandEdit: replacedHandEdit };
  }
  // Compared as text, since git may have checked the same content out with other line ends.
  const changed = !old || decodeText(old) !== text;
  const replacesHandEdit = changed && old !== undefined && old.length > 0 && !wasWrittenByPerseus(path, old, ctx);
  return { old, bytes: Buffer.from(text), changed, inBlock: false, replacesHandEdit };
}

/** What the file would hold beside a render: the markers, and a person's text around them. */
export function bytesAround(output: Output, ctx: Context): number {
  const { bytes, inBlock } = plan(output, "", ctx);
  return inBlock ? bytes.length : 0;
}

export function isCurrent(output: Output, text: string, ctx: Context): boolean {
  return !plan(output, text, ctx).changed;
}

function remember(path: string, contents: Uint8Array[], ctx: Context): void {
  try {
    recordWritten(path, contents, ctx);
  } catch (error) {
    ctx.warn(`the next render will take ${displayPath(path, ctx.workspace)} for hand-written: ${describeError(error)}`);
  }
}

function asFilePlan(path: string, { old, bytes, changed, inBlock, replacesHandEdit }: Plan, ctx: Context): FilePlan {
  if (!changed) return { changes: [] };
  return {
    changes: [{ path, before: old, after: bytes, savesCopy: replacesHandEdit }],
    beforeWriting: inBlock ? undefined : () => remember(path, old && !replacesHandEdit ? [old, bytes] : [bytes], ctx),
  };
}

/** Writes a render unless the file already holds it. What a person wrote there is saved first, with a warning. */
export function writeOutput(output: Output, text: string, ctx: Context): Written {
  const { path } = output;
  if (isStream(path)) {
    writeToStream(path, text);
    return { changed: true };
  }
  sweepTemporaries(dirname(path));
  // Most renders change nothing, and those need no lock.
  if (isCurrent(output, text, ctx)) return { changed: false };
  const { changes, copies } = applyPlan(() => asFilePlan(path, plan(output, text, ctx), ctx), ctx);
  const copy = copies.get(path);
  if (copy) {
    const shown = displayPath(path, ctx.host.cwd);
    const remedy = `\`perseus restore ${shellWord(shown)}\` brings it back`;
    ctx.warn(`${shown} held text that Perseus did not write. A copy is in ${copy}; ${remedy}.`);
  }
  return { changed: changes.length > 0, copy };
}

/** Fits a render to its target and writes it. */
export async function writeFitted(
  rendered: string,
  target: Target & { output: string },
  ctx: Context,
): Promise<Written> {
  const { text } = await fitOutput(rendered, target, ctx);
  return writeOutput({ path: target.output, block: target.block }, text, ctx);
}
