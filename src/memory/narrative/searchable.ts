import type { Context } from "../../core/context.ts";
import { COMPARED_LENGTH } from "../../search/text-index.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { readArchive } from "./archive.ts";
import type { NarrativeEntry } from "./editor.ts";
import { TABLE_HEAD } from "./entries.ts";
import { PLACEHOLDER } from "./listing.ts";
import { type Outline, parseOutline } from "./outline.ts";
import { narrativePath, readNarrative } from "./store.ts";

export interface FoundEntry extends NarrativeEntry {
  archived: boolean;
}

/** Each bullet, row and paragraph; a `###` heading takes the lines right below it. */
function entriesOf({ preamble, sections }: Outline): NarrativeEntry[] {
  const entries: NarrativeEntry[] = [];
  const intro = { heading: "Introduction", lines: preamble.filter((line) => !line.startsWith("# ")) };
  for (const { heading, lines } of [intro, ...sections]) {
    let open: NarrativeEntry | undefined;
    for (const line of lines) {
      if (line.trim() === "" || TABLE_HEAD.includes(line) || PLACEHOLDER.test(line)) open = undefined;
      else if (open && (open.text.startsWith("#") || !/^(?:[-*] |\|)/.test(line))) open.text += `\n${line}`;
      else {
        open = { section: heading, text: line };
        entries.push(open);
      }
    }
  }
  return entries;
}

export function searchedText({ section, text }: NarrativeEntry): string {
  return `${text}\n${section}`;
}

/** Each once: the narrative's own, then `more`, then those of its archive, newest first. */
export function narrativeEntries(path: string, ctx: Context, more: readonly NarrativeEntry[] = []): FoundEntry[] {
  const current = [...entriesOf(parseOutline(readNarrative(ctx, path)?.body ?? "")), ...more];
  const entries = [
    ...current.map((entry) => ({ ...entry, archived: false })),
    ...readArchive(path, ctx)
      .map((entry) => ({ ...entry, archived: true }))
      .reverse(),
  ];
  return Array.from(Map.groupBy(entries, searchedText).values(), ([first]) => first as FoundEntry);
}

export function encodeEntries(ctx: Context): void {
  const texts = narrativeEntries(narrativePath(ctx), ctx).map((entry) => searchedText(entry).slice(0, COMPARED_LENGTH));
  storedVectors(ctx, "all")(texts);
}
