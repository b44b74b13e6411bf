import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { realPath } from "../../system/files.ts";
import { oneLine } from "../../text/markdown.ts";
import { type NoteEntry, readVault, type VaultView } from "./view.ts";

/** Reads from the one note here that has this id or file. It never guesses between two. */
export function readNamedNote<T>(name: string, ctx: Context, read: (entry: NoteEntry, view: VaultView) => T): T {
  const found = readVault(ctx, (view) => {
    const byId = view.withId(name);
    const [entry, ...others] = byId.length > 0 ? byId : view.atPath(realPath(ctx.path(name)));
    if (entry && others.length > 0) {
      throw new Failure(`${others.length + 1} notes have the id ${entry.id}`, {
        hint: `Name one by its file, such as ${entry.path} or ${others[0]?.path}.`,
      });
    }
    return entry && { value: read(entry, view) };
  });
  if (found) return found.value;
  throw new Failure(`no note here has the id ${oneLine(name, 200)}`, { hint: "`perseus vault list` shows the ids." });
}
