import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { withoutMarks } from "../../search/excerpt.ts";
import type { MatchKind } from "../../search/expressions.ts";
import type { Vector } from "../../search/meaning.ts";
import { parseQuery } from "../../search/query.ts";
import type { Condition, SearchOptions } from "../../search/text-index.ts";
import type { SqlValue } from "../../system/database.ts";
import { exists } from "../../system/files.ts";
import { capLines } from "../../text/markdown.ts";
import { type NoteFolder, noteFolders, projectRoot } from "./folders.ts";
import type { Note } from "./note.ts";
import { type NoteIndex, withNoteIndex } from "./note-index.ts";
import { visibleOwners } from "./owners.ts";
import { type Citations, followed, type Standing, standingReader } from "./standing.ts";
import { superprojectOf } from "./superproject.ts";

const MAX_PROBLEMS_SHOWN = 10;
const MAX_NAMING = 200;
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
  /** The top of the work tree from which it cites files. Undefined for another project's. */
  root: string | undefined;
}

export interface FoundNote extends NoteEntry {
  score: number;
  match: MatchKind;
  /** With the query, for a match by terms or meaning when both have a vector. */
  cosine?: number;
  /** With matches marked, for `withoutMarks` or `withBoldMatches`. */
  excerpt: string;
}

export interface NearNote {
  entry: NoteEntry;
  /** Only when the text that it is near has one too. */
  vector: Vector | undefined;
  excerpt(): string;
}

export interface NoteFilter {
  type?: string;
  scope?: string;
  /** Include superseded notes. */
  superseded?: boolean;
  /** Leave out narratives, which a search otherwise finds. */
  notesOnly?: boolean;
}

type Row = Omit<NoteEntry, "tags" | "reach" | "path" | "root" | keyof Standing> & {
  citations: string | null;
  tags: string;
  owner: string;
  folder: number;
  name: string;
};

/** What one repository brings to a view. A submodule has its superproject's as well as its own. */
interface ProjectNotes {
  root: string;
  folders: NoteFolder[];
  owners: string[];
  standingOf(citations: Citations): Standing;
}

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
  private readonly projects: readonly ProjectNotes[];

  constructor(index: NoteIndex, projects: readonly ProjectNotes[], everywhere: boolean) {
    this.index = index;
    this.projects = projects;
    const owners = [...new Set(projects.flatMap(({ owners }) => owners))];
    const folders = new Map(projects.flatMap(({ folders }) => folders).map((folder) => [folder.path, folder]));
    this.folders = new Map(folders.values().map((folder) => [index.refresh(folder, owners), folder]));
    // Owners are tags of our own making, with no quote in them.
    const isOwned = everywhere ? "1" : `owner IN ('${owners.join("','")}')`;
    this.isVisible = `folder IN (${[...this.folders.keys()].join()}) AND ${isOwned}`;
  }

  /** Those whose cited paths or commands, as JSON, hold one of these texts. Newest first. */
  naming(names: readonly string[]): (NoteEntry & { cited: string[]; commands: string[] })[] {
    const { sql } = this.condition({});
    const holds =
      "EXISTS (SELECT 1 FROM json_each(?) WHERE instr(ifnull(citations, '') || ifnull(commands, ''), value))";
    const from =
      "SELECT document, citations, commands FROM notes INDEXED BY citing WHERE (citations IS NOT NULL OR commands IS NOT NULL)";
    const rows = this.index.database
      .query(`${from} AND ${sql} AND ${IS_NOT_NARRATIVE} AND ${holds} ORDER BY updated DESC, id LIMIT ${MAX_NAMING}`)
      .values(JSON.stringify(names)) as [number, string | null, string | null][];
    return rows.flatMap(([document, citations, commands]) =>
      this.select("document = ?", [document]).map((entry) => ({
        ...entry,
        cited: JSON.parse(citations ?? "{}").paths ?? [],
        commands: JSON.parse(commands ?? "[]"),
      })),
    );
  }

  /** For a text that was not written as a query, so that its quotes and code tokens demand nothing. */
  nearest(text: string, options: NoteFilter & Omit<SearchOptions, "where">): NearNote[] {
    const query = { ...parseQuery(text), isCode: false, phrase: "", required: [], exact: [], symbols: [] };
    return this.index.texts.search(query, { ...options, where: this.documentsOf(options) }).flatMap((hit) =>
      this.select("document = ?", [hit.id]).map((entry) => ({
        entry,
        vector: hit.cosine === undefined ? undefined : this.index.texts.vector(hit.id),
        excerpt: () => followedExcerpt(this.index.texts.excerpt(query, hit), entry),
      })),
    );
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

  /** The notes that may say what a statement says. Its quotation marks demand no phrase. */
  resembling(statement: string, limit: number): FoundNote[] {
    return this.search(statement.replace(/["“”„]/g, " "), { limit, notesOnly: true });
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

  /** Of the notes that `list` gives. */
  count(filter: NoteFilter = {}): number {
    const { sql, values } = this.condition({ ...filter, notesOnly: true });
    return Number(this.column(`SELECT count(*) FROM notes WHERE ${sql}`, values)[0]);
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
    const from = "SELECT problem FROM notes INDEXED BY problems WHERE problem IS NOT NULL";
    return this.column(`${from} AND ${this.isVisible} ORDER BY name`, []);
  }

  private documentsOf(filter: NoteFilter): Condition {
    const { sql, values } = this.condition(filter);
    return {
      sql: `EXISTS (SELECT 1 FROM notes WHERE document = documents.id AND ${sql})`,
      listed: `documents.id IN (SELECT document FROM notes WHERE ${sql})`,
      values,
    };
  }

  private condition({ type, scope, superseded, notesOnly }: NoteFilter): Condition {
    const parts = [this.isVisible];
    if (notesOnly) parts.push(IS_NOT_NARRATIVE);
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
      const isItsOwn = (project: ProjectNotes): boolean =>
        shared ? project.folders.some((own) => own.path === path) : project.owners.includes(owner);
      const project = this.projects.find(isItsOwn);
      const cited: Citations = citations === null || !project ? { paths: [] } : JSON.parse(citations);
      const standing = (project ?? (this.projects[0] as ProjectNotes)).standingOf(cited);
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
        root: project?.root,
        ...standing,
      };
    });
  }
}

interface ReadOptions {
  /** Looks only at the repository's own folders. */
  sharedOnly?: boolean;
  /** Also the private notes of every other project. */
  everywhere?: boolean;
  /** Throws the old index away first. */
  fromScratch?: boolean;
}

/** Undefined, with nothing created, when there is no folder of notes. `read` may run twice, so it only reads. */
export function readVault<T>(ctx: Context, read: (view: VaultView) => T, options: ReadOptions = {}): T | undefined {
  const { sharedOnly, everywhere = false, fromScratch = false } = options;
  // What is shared goes into committed files, which a clone of the submodule alone must render alike.
  const above = sharedOnly ? undefined : superprojectOf(ctx);
  const projects = [ctx, ...(above ? [ctx.inWorkspace(above)] : [])].map((member) => ({
    root: projectRoot(member),
    folders: noteFolders(member).filter((folder) => folder.shared || !sharedOnly),
    owners: visibleOwners(member),
    standingOf: standingReader(member),
  }));
  if (!projects.some(({ folders }) => folders.some(({ path }) => exists(path)))) return undefined;
  return withNoteIndex(ctx, fromScratch, (index) => {
    const view = new VaultView(index, projects, everywhere);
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
