import type { Context } from "../../core/context.ts";
import { shownLine } from "../../core/records.ts";
import { table } from "../../text/markdown.ts";
import { formatDay } from "../../text/time.ts";
import type { CatalogueEntry } from "./store.ts";

const SHOWN_DESCRIPTION_LENGTH = 60;

export function qualifiedName({ category, name }: CatalogueEntry): string {
  return category ? `${category}/${name}` : name;
}

/** Those under any of the comma-separated categories, the project's first and then by name. */
export function selectEntries(entries: readonly CatalogueEntry[], categories: string = ""): CatalogueEntry[] {
  const wanted = categories.split(",").flatMap((name) => (name.trim() ? [`${name.trim().toLowerCase()}/`] : []));
  return entries
    .map((entry) => ({ entry, key: qualifiedName(entry).toLowerCase() }))
    .filter(({ key }) => wanted.length === 0 || wanted.some((prefix) => `${key}/`.startsWith(prefix)))
    .sort((a, b) => ((a.entry.scope === b.entry.scope ? a.key < b.key : a.entry.scope === "project") ? -1 : 1))
    .map(({ entry }) => entry);
}

export function skillTable(
  entries: readonly CatalogueEntry[],
  isStale: (mtime: number) => boolean,
  ctx: Context,
): string {
  const rows = entries.map((entry) => [
    entry.kind === "skill" ? qualifiedName(entry) : entry.usage,
    shownLine(entry.description, SHOWN_DESCRIPTION_LENGTH, ctx),
    formatDay(entry.mtime, ctx.zone) + (isStale(entry.mtime) ? " (stale)" : ""),
  ]);
  return table(["Skill", "Description", "Last updated"], rows);
}
