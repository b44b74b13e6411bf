import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Resolved } from "../../core/definitions.ts";
import { exists } from "../../system/files.ts";
import { noteLine, plural } from "../../text/markdown.ts";
import { sha256 } from "../../text/scalars.ts";
import { type Checkpoint, listCheckpoints } from "../checkpoints/store.ts";
import type { captureDirective } from "./feature.ts";
import { folderForWriting } from "./folders.ts";
import { wasForgotten } from "./forgotten.ts";
import { VAULT } from "./settings.ts";
import { createNote } from "./write.ts";

function textOf({ task, status, next, notes, branch }: Checkpoint): string {
  const details = Object.entries({ Status: status, Next: next, Notes: notes, Branch: branch });
  return [task, ...details.flatMap(([name, value]) => (value ? `${name}: ${value}` : []))].join("\n");
}

/** The id comes from the checkpoint, so a second capture finds the note there and leaves any edits alone. */
function captureOne(checkpoint: Checkpoint, ctx: Context): boolean {
  const id = `checkpoint-${sha256(`${checkpoint.id}\n${checkpoint.written}\n${checkpoint.task}`).slice(0, 12)}`;
  if (exists(join(folderForWriting(false, ctx), `${id}.md`))) return true;
  if (wasForgotten(id, ctx)) return false;
  const draft = { text: ctx.redact(textOf(checkpoint)), type: ctx.setting(VAULT.captureCategory) };
  createNote(id, draft, { time: checkpoint.written, source: `checkpoint ${checkpoint.id}` }, ctx);
  return true;
}

/** Gives how many of the latest checkpoints are now in the vault. */
function captureLatest(limit: number, ctx: Context): number {
  return listCheckpoints(ctx)
    .slice(-limit)
    .filter((checkpoint) => captureOne(checkpoint, ctx)).length;
}

export function capture({ limit }: ArgsOf<typeof captureDirective>, ctx: Context): Resolved {
  if (ctx.isLook) return { text: "", status: "fallback" };
  const count = captureLatest(limit ?? ctx.setting(VAULT.captureLimit), ctx);
  return noteLine(count === 0 ? "No checkpoints to capture." : `${plural(count, "checkpoint")} captured in the vault.`);
}

export function captureAutomatically(ctx: Context): void {
  captureLatest(ctx.setting(VAULT.captureLimit), ctx);
}
