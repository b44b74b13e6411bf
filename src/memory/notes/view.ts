import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { withoutMarks } from "../../search/excerpt.ts";
import { parseQuery } from "../../search/query.ts";
import type { Condition, MatchKind, SearchOptions } from "../../search/text-index.ts";
import type { SqlValue } from "../../system/database.ts";
import { exists } from "../../system/files.ts";
import { capLines } from "../../text/markdown.ts";
import { type NoteFolder, noteFolders } from "./folders.ts";
import type { Note } from "./note.ts";
import { type NoteIndex, withNoteIndex } from "./note-index.ts";
import { visibleOwners } from "./owners.ts";
import { type Citations, followed, type Standing, standingReader } from "./standing.ts";

const MAX_PROBLEMS_SHOWN = 10;
const IS_NOT_NARRATIVE = "owner NOT LIKE 'narrative-%'";

/** Where a note is found: through the repository's own files, in this project, or everywhere. */
export type Reach = "shared" | "project" | "global" | "narrative";

export interface NoteEntry
  extends Pick<Note, "id" | "title" | "type" | "scope" | "summary" | "tags" | "updated">,
    Standing {
  reach: Reach;
  path: string;
  /** Its row in the index, good for this view only. */
  document: number;
}

export interface FoundNote extends NoteEntry {
  score: number;
  match: MatchKind;
  /** With the query, for a match by terms or meaning when both have a vector. */
  cosine?: number;
  /** With matches marked, for `withoutMarks` or `withBoldMatches`. */
  excerpt: string;
}

export interface NoteFilter {
  type?: string;
  scope?: string;
  /** Include superseded notes. */
  superseded?: boolean;
}

type Row = Omit<NoteEntry, "tags" | "reach" | "path" | keyof Standing> & {
  citations: string | null;
  tags: string;
  owner: string;
  folder: number;
  name: string;
};

/** The marks of a match could split a path. */
function followedExcerpt(excerpt: string, { moves }: Standing): string {
  return moves.length === 0 ? excerpt : followed(withoutMarks(excerpt), moves);
}

/** The notes that are found from one workspace, fresh from their files. */
export class VaultView {
  private readonly index: NoteIndex;
  private readonly folders: Map<number, NoteFolder>;
  /** True of the `notes` rows that belong here. */
  private readonly isVisible: string;
  private readonly standingOf: (citations: Citations) => Standing;

  constructor(index: NoteIndex, folders: readonly NoteFolder[], owners: readonly string[], ctx: Context) {
    this.standingOf = standingReader(ctx);
    this.index = index;
    this.folders = new Map(folders.map((folder) => [index.refresh(folder), folder]));
    // Owners are tags of our own making, with no quote in them.
    this.isVisible = `folder IN (${[...this.folders.keys()].join()}) AND owner IN ('${owners.join("','")}')`;
  }

  search(text: string, options: NoteFilter & Omit<SearchOptions, "where">): FoundNote[] {
    const query = parseQuery(text);
    const where = this.documentsOf(options);
    return this.index.texts.search(query, { ...options, where }).flatMap((hit) =>
      this.select("document = ?", [hit.id]).map((entry) => ({
        ...entry,
        cosine: hit.cosine,
        score: hit.score,
        match: hit.match,
        excerpt: followedExcerpt(this.index.texts.excerpt(query, hit), entry),
      })),
    );
  }

  /** Gives the number of notes that still wait for their vectors. */
  catchUp(vectors: NonNullable<SearchOptions["vectors"]>): number {
    return this.index.texts.catchUp(vectors, this.documentsOf({}));
  }

  /** Newest first. Narratives are searched but not listed. */
  list(filter: NoteFilter, limit: number = -1): NoteEntry[] {
    const { sql, values } = this.condition(filter);
    return this.select(`${sql} AND ${IS_NOT_NARRATIVE} ORDER BY updated DESC, id, name LIMIT ?`, [...values, limit]);
  }

  /** Of the notes that `list` gives, sorted. */
  ids(filter: NoteFilter): string[] {
    const { sql, values } = this.condition(filter);
    return this.column(`SELECT id FROM notes WHERE ${sql} AND ${IS_NOT_NARRATIVE} ORDER BY id`, values);
  }

  /** Superseded or not. Files that were copied by hand can share an id. */
  withId(id: string): NoteEntry[] {
    return this.select(`${this.isVisible} AND id = ? ORDER BY folder, name`, [id]);
  }

  atPath(path: string): NoteEntry[] {
    return this.list({ superseded: true }).filter((entry) => entry.path === path);
  }

  /** Masked, and with the new paths of files that have moved. */
  body({ document, moves }: NoteEntry): string {
    return followed(this.index.texts.body(document), moves);
  }

  supersededBy({ id }: NoteEntry): string[] {
    const sql = `SELECT id FROM replacements CROSS JOIN notes USING (document) WHERE replaced = ? AND ${this.isVisible}`;
    return this.column(`${sql} ORDER BY id`, [id]);
  }

  supersedes({ document }: NoteEntry): string[] {
    return this.column("SELECT replaced FROM replacements WHERE document = ?", [document]);
  }

  problems(): string[] {
    return this.column(`SELECT problem FROM notes WHERE problem IS NOT NULL AND ${this.isVisible} ORDER BY name`, []);
  }

  private documentsOf(filter: NoteFilter): Condition {
    const { sql, values } = this.condition(filter);
    return { sql: `EXISTS (SELECT 1 FROM notes WHERE document = documents.id AND ${sql})`, values };
  }

  private condition({ type, scope, superseded }: NoteFilter): Condition {
    const parts = [this.isVisible];
    if (type) parts.push("type = ?");
    if (scope) parts.push("scope = ?");
    if (!superseded) {
      parts.push(`id NOT IN (SELECT replaced FROM replacements CROSS JOIN notes USING (document) WHERE ${parts[0]})`);
    }
    return { sql: parts.join(" AND "), values: [type, scope].flatMap((value) => value || []) };
  }

  private column(sql: string, values: readonly SqlValue[]): string[] {
    return this.index.database
      .query(sql)
      .values(...values)
      .map(([value]) => value as string);
  }

  private select(condition: string, values: readonly SqlValue[]): NoteEntry[] {
    const rows = this.index.database.query<Row, SqlValue[]>(`SELECT * FROM notes WHERE ${condition}`).all(...values);
    return rows.map(({ id, title, type, scope, summary, tags, updated, document, owner, folder, name, citations }) => {
      const { path, shared } = this.folders.get(folder) as NoteFolder;
      const owned = owner.startsWith("narrative-") ? "narrative" : "project";
      const reach = shared ? "shared" : owner === "" ? "global" : owned;
      const tagList = tags === "" ? [] : tags.split(", ");
      const standing = this.standingOf(citations === null ? { paths: [] } : JSON.parse(citations));
      const texts = { title: followed(title, standing.moves), summary: followed(summary, standing.moves) };
      return {
        id,
        ...texts,
        type,
        scope,
        tags: tagList,
        reach,
        updated,
        path: join(path, name),
        document,
        ...standing,
      };
    });
  }
}

interface ReadOptions {
  /** Looks only at the repository's own folders. */
  sharedOnly?: boolean;
  /** Throws the old index away first. */
  fromScratch?: boolean;
}

/** Undefined, with nothing created, when there is no folder of notes. `read` may run twice, so it only reads. */
export function readVault<T>(ctx: Context, read: (view: VaultView) => T, options: ReadOptions = {}): T | undefined {
  const { sharedOnly, fromScratch = false } = options;
  const folders = noteFolders(ctx).filter((folder) => folder.shared || !sharedOnly);
  if (!folders.some(({ path }) => exists(path))) return undefined;
  const owners = visibleOwners(ctx);
  return withNoteIndex(ctx, fromScratch, (index) => {
    const view = new VaultView(index, folders, owners, ctx);
    // One snapshot, or another process could renumber the rows between two queries.
    index.database.run("BEGIN");
    try {
      for (const problem of capLines(view.problems(), MAX_PROBLEMS_SHOWN, "notes with a problem: ")) ctx.warn(problem);
      return read(view);
    } finally {
      if (index.database.inTransaction) index.database.run("ROLLBACK");
      index.texts.saveMeanings();
    }
  });
}
