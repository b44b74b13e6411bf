import type { Context } from "../../core/context.ts";
import { type FoundNote, type NoteEntry, type NoteFilter, readVault } from "./view.ts";
import type { Added, Draft } from "./write.ts";

export type { FoundNote, NoteEntry, NoteFilter } from "./view.ts";
export type { Added, Draft } from "./write.ts";

/** Best first, among the notes that are found from this workspace. */
export function searchNotes(
  query: string,
  options: NoteFilter & { limit: number; phraseFirst?: boolean },
  ctx: Context,
): FoundNote[] {
  return readVault(ctx, (view) => view.search(query, options)) ?? [];
}

/** The newest `limit` notes with their masked bodies, and how many there are in all. No file is read twice. */
export function listNotes(
  filter: NoteFilter,
  limit: number,
  ctx: Context,
): { notes: (NoteEntry & { body: string })[]; total: number } {
  return (
    readVault(ctx, (view) => ({
      notes: view.list(filter, limit).map((entry) => ({ ...entry, body: view.body(entry) })),
      total: view.ids(filter).length,
    })) ?? { notes: [], total: 0 }
  );
}

/** Sorted. */
export function noteIds(filter: NoteFilter, ctx: Context): string[] {
  return readVault(ctx, (view) => view.ids(filter)) ?? [];
}

/** Masks and stores a note, unless it repeats one. */
export async function addNote(draft: Draft, ctx: Context): Promise<Added> {
  return (await import("./write.ts")).add(draft, ctx);
}
