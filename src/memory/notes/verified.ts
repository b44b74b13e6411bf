import type { Context } from "../../core/context.ts";
import { readText } from "../../core/text-files.ts";
import { catchFailure } from "../../system/failure.ts";
import { MAX_NOTE_BYTES } from "./note.ts";
import { VAULT } from "./settings.ts";
import { readVault } from "./view.ts";

/** The files of this project's own notes. A captured checkpoint tells of its own day, and cannot go out of date. */
export function notesToVerify(ctx: Context): { path: string; text: string }[] {
  const captured = ctx.setting(VAULT.captureCategory);
  return (readVault(ctx, (view) => view.list({})) ?? [])
    .filter(({ reach, type }) => reach !== "global" && type !== captured)
    .flatMap(({ path }) => catchFailure(() => ({ path, text: readText(path, MAX_NOTE_BYTES) })) ?? []);
}
