import type { Context } from "../../core/context.ts";
import { describeError } from "../../system/failure.ts";

// A note's owner is a tag: `git-…` for a repository, `dir-…` for a folder outside git, and none for everywhere.

export function narrativeOwner(hash: string): string {
  return `narrative-${hash}`;
}

/** Every owner whose notes are found here. Writes nothing. */
export function visibleOwners({ identity }: Context): string[] {
  const { tags, keys } = identity.family();
  return ["", ...tags, ...Array.from(new Set([...identity.storedNames, ...keys]), narrativeOwner)];
}

/** The tag for a new note. */
export function ownerForWriting(ctx: Context): string {
  return ctx.identity.settle((failure) =>
    ctx.warn(`the note may be tied to this folder's path, not to the repository: ${describeError(failure)}`),
  );
}
