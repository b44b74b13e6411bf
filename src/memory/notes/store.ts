import { sep } from "node:path";
import type { Context } from "../../core/context.ts";
import { type Effort, storedVectors } from "../../search/vector-store.ts";
import { memoryBanks } from "./folders.ts";
import { type FoundNote, type NoteEntry, type NoteFilter, readVault, type VaultView } from "./view.ts";
import type { Added, NoteDraft } from "./write.ts";

export { type FactList, formatFacts, readFacts } from "./facts.ts";
export { memoryBanks } from "./folders.ts";

/** Best first, among the notes that are found from this workspace. */
export function searchNotes(
  query: string,
  options: NoteFilter & { limit: number; phraseFirst?: boolean; effort?: Effort },
  ctx: Context,
): FoundNote[] {
  const vectors = storedVectors(ctx, options.effort ?? "call");
  return readVault(ctx, (view) => view.search(query, { ...options, vectors })) ?? [];
}

/** The facts and the pages of the memory bank, with their masked bodies. */
export function lastingNotes(ctx: Context): (NoteEntry & { body: string; inBank: boolean })[] {
  const { present } = memoryBanks(ctx);
  const read = (view: VaultView) =>
    view.list(present.length > 0 ? {} : { type: "fact" }).flatMap((entry) => {
      const inBank = present.some((bank) => entry.path.startsWith(bank + sep));
      return inBank || entry.type === "fact" ? [{ ...entry, body: view.body(entry), inBank }] : [];
    });
  return readVault(ctx, read) ?? [];
}

/** Sorted. */
export function noteIds(filter: NoteFilter, ctx: Context): string[] {
  return readVault(ctx, (view) => view.ids(filter)) ?? [];
}

/** Masks and stores a note, unless it repeats one. */
export async function addNote(draft: NoteDraft, ctx: Context): Promise<Added> {
  return (await import("./write.ts")).add(draft, ctx);
}
