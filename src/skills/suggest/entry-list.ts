import type { CatalogueEntry, Kind } from "../catalogue/store.ts";

/** What a suggestion needs to know of every entry. */
export interface Outline {
  kinds: Kind[];
  mtimes: number[];
}

/** The catalogue's entries as lines of JSON. A suggestion shows a few of them, and parses only those. */
export class EntryList {
  private readonly parsed = new Map<number, CatalogueEntry>();

  constructor(
    readonly outline: Outline,
    readonly lines: readonly string[],
  ) {}

  static of(entries: readonly CatalogueEntry[]): EntryList {
    const outline = { kinds: entries.map(({ kind }) => kind), mtimes: entries.map(({ mtime }) => mtime) };
    const lines = entries.map((entry) => JSON.stringify(entry));
    return new EntryList(outline, lines);
  }

  get length(): number {
    return this.outline.kinds.length;
  }

  at(index: number): CatalogueEntry {
    return this.parsed.getOrInsertComputed(index, () => JSON.parse(this.lines[index] as string));
  }

  all(): CatalogueEntry[] {
    return this.outline.kinds.map((_, index) => this.at(index));
  }

  /** When each entry of a kind was last changed. */
  mtimesOf(kind: Kind): number[] {
    return this.outline.mtimes.filter((_, index) => this.outline.kinds[index] === kind);
  }
}
