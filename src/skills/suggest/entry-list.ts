import type { CatalogueEntry, Kind } from "../catalogue/store.ts";

/** Masked, and with what its body says about when to use it. */
export interface IndexedEntry extends CatalogueEntry {
  occasions?: string;
}

/** What a suggestion needs to know of every entry. */
export interface Outline {
  kinds: Kind[];
  mtimes: number[];
  /** The indexes of those that only a person may start. */
  manual: number[];
}

/** The catalogue's entries as lines of JSON. A suggestion shows a few of them, and parses only those. */
export class EntryList {
  private readonly parsed = new Map<number, IndexedEntry>();

  constructor(
    readonly outline: Outline,
    readonly lines: readonly string[],
  ) {}

  static of(entries: readonly IndexedEntry[]): EntryList {
    const outline = {
      kinds: entries.map(({ kind }) => kind),
      mtimes: entries.map(({ mtime }) => mtime),
      manual: entries.flatMap(({ manual }, index) => (manual ? [index] : [])),
    };
    const lines = entries.map((entry) => JSON.stringify(entry));
    return new EntryList(outline, lines);
  }

  get length(): number {
    return this.outline.kinds.length;
  }

  at(index: number): IndexedEntry {
    return this.parsed.getOrInsertComputed(index, () => JSON.parse(this.lines[index] as string));
  }

  all(): IndexedEntry[] {
    return this.outline.kinds.map((_, index) => this.at(index));
  }

  /** When each entry of a kind was last changed. */
  mtimesOf(kind: Kind): number[] {
    return this.outline.mtimes.filter((_, index) => this.outline.kinds[index] === kind);
  }
}
