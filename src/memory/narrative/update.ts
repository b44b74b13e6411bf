import type { Context } from "../../core/context.ts";
import { editText } from "../../core/text-files.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { realPath } from "../../system/files.ts";
import { CHECKPOINTS } from "../checkpoints/settings.ts";
import { addToArchive } from "./archive.ts";
import { type Revision, type RevisionRequest, revise } from "./revise.ts";
import { NARRATIVE } from "./settings.ts";
import { narrativePath } from "./store.ts";

export function saveNarrative(change: RevisionRequest, ctx: Context): Revision & { path: string } {
  // The checkpoint folder's own lock: a listing made during a write could show a later id and miss an earlier one.
  return ctx.locked(realPath(ctx.setting(CHECKPOINTS.store)), () => {
    const path = narrativePath(ctx);
    let revision!: Revision;
    const edit = (text: string): string => {
      revision = revise(text, path, change, ctx);
      if (revision.text !== "") ctx.identity.settle();
      // The archive comes first, so a kill between the two writes repeats an entry and loses none.
      addToArchive(path, revision.departed, ctx);
      return revision.text;
    };
    editText(path, edit, { private: true });
    return { ...revision, path };
  });
}

/** The checkpoint is in the narrative before any model is asked, and no lock is held while it answers. */
export async function followCheckpoint(ctx: Context): Promise<void> {
  const revision = saveNarrative({}, ctx);
  if (!ctx.setting(NARRATIVE.provider) || revision.added.every(({ automatic }) => automatic)) return;
  const { narrativeModel, summarise } = await import("./model-mode.ts");
  try {
    const choice = narrativeModel({}, ctx);
    if (choice) saveNarrative({ summary: await summarise(revision, choice, ctx) }, ctx);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    ctx.warn(`the narrative has the checkpoint and keeps its old summary: ${describeError(error)}`);
  }
}
