import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { compareTexts, exactKey } from "../../search/twins.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { Failure } from "../../system/failure.ts";
import { createFile, sweepTemporaries } from "../../system/writes.ts";
import { looksBinary } from "../../text/decode.ts";
import { formatFrontmatter } from "../../text/frontmatter.ts";
import { oneLine } from "../../text/markdown.ts";
import { randomHex } from "../../text/scalars.ts";
import { formatTimestamp } from "../../text/time.ts";
import { folderForWriting } from "./folders.ts";
import { readNamedNote } from "./lookup.ts";
import { MAX_LABEL_LENGTH, NOTE_SCHEMA, titleOf } from "./note.ts";
import { ownerForWriting } from "./owners.ts";
import { citationRules } from "./standing.ts";
import { type NoteEntry, readVault, type VaultView } from "./view.ts";

export const MAX_ADDED_BYTES = 1024 * 1024;
const MAX_TAGS = 64;
const TWIN_CANDIDATES = 20;
const LOCK_COUNT = 32;
const SLUG_WORDS = 4;
const SLUG_LENGTH = 32;

export interface NoteDraft {
  text: string;
  title?: string;
  type?: string;
  scope?: string;
  tags?: readonly string[];
  /** Ids of notes that are found here. */
  supersedes?: readonly string[];
  /** Paths that it rests on, besides those that its text names. */
  cites?: readonly string[];
  /** By default `project`. */
  reach?: "project" | "shared" | "global";
}

export interface Added {
  id: string;
  path: string;
  /** Nothing was written: the id and path are those of the note that already says this. */
  duplicate: boolean;
  /** The id of a note that says nearly the same, and that this one perhaps should supersede. */
  similar?: string;
}

function refuse(cause: string, hint: string): never {
  throw new Failure(cause, { hint, exitCode: 2 });
}

function checkedAndMasked(draft: NoteDraft, ctx: Context): NoteDraft {
  const text = draft.text.trim();
  if (text === "") refuse("the note is empty", "Say what to remember.");
  if (looksBinary(text)) refuse("the note is not text", "Keep the file elsewhere and name it in a note.");
  if (Buffer.byteLength(text) > MAX_ADDED_BYTES) refuse(`the note is over ${MAX_ADDED_BYTES} bytes`, "Split it.");
  if ((draft.tags?.length ?? 0) > MAX_TAGS) refuse(`the note has over ${MAX_TAGS} tags`, "Use fewer.");
  const label = (name: string, value: string = ""): string | undefined => {
    if (value.length > MAX_LABEL_LENGTH) refuse(`the ${name} is over ${MAX_LABEL_LENGTH} characters`, "Shorten it.");
    return oneLine(ctx.redactForStore(value)) || undefined;
  };
  return {
    ...draft,
    text: ctx.redactForStore(text),
    title: label("title", draft.title),
    type: label("type", draft.type)?.toLowerCase(),
    scope: label("scope", draft.scope),
    tags: [...new Set(draft.tags?.flatMap((tags) => tags.split(",")).flatMap((tag) => label("tag", tag) ?? []))],
  };
}

/** Whether an existing note already has all that the draft asks for besides its text. */
function covers(
  entry: NoteEntry,
  { title, type, scope, tags = [], supersedes = [], cites = [], reach = "project" }: NoteDraft,
): boolean {
  return (
    (reach === "project" || reach === entry.reach) &&
    (title === undefined || exactKey(title) === exactKey(entry.title)) &&
    (type === undefined || type === entry.type) &&
    (scope === undefined || scope === entry.scope) &&
    tags.every((tag) => entry.tags.includes(tag)) &&
    cites.every((path) => entry.cites.includes(path)) &&
    !supersedes.includes(entry.id)
  );
}

/** The note that already says this, or else one that says nearly the same. */
function findRepeat(draft: NoteDraft, view: VaultView): { twin?: NoteEntry; similar?: NoteEntry } {
  const { text, supersedes = [] } = draft;
  let similar: NoteEntry | undefined;
  for (const entry of view.resembling(text, TWIN_CANDIDATES)) {
    const body = view.body(entry);
    const isSame = exactKey(body) === exactKey(text) && covers(entry, draft);
    if (isSame && supersedes.every((id) => view.supersedes(entry).includes(id))) return { twin: entry };
    if (compareTexts(text, body) !== "different" && !supersedes.includes(entry.id)) similar ??= entry;
  }
  return { similar };
}

/** Readable in a file listing, and random enough that two clones never choose the same. */
function newId(title: string): string {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? ["note"];
  return `${words.slice(0, SLUG_WORDS).join("-").slice(0, SLUG_LENGTH).replace(/-$/, "")}-${randomHex(5)}`;
}

/** Writes a draft that is already masked. Undefined when the id is taken. */
export function createNote(
  id: string,
  draft: NoteDraft,
  origin: { time: number; source?: string },
  ctx: Context,
): string | undefined {
  const { text, title = titleOf(text), type = "note", scope, tags, supersedes, cites, reach = "project" } = draft;
  const fields = {
    schema: NOTE_SCHEMA,
    id,
    title,
    type,
    scope,
    tags: tags?.length ? tags : undefined,
    supersedes: supersedes?.length ? supersedes : undefined,
    cites: cites?.length ? cites : undefined,
    repository: reach === "project" ? ownerForWriting(ctx) : undefined,
    source: origin.source,
    updated: formatTimestamp(origin.time, ctx.zone),
  };
  const path = join(folderForWriting(reach === "shared", ctx), `${id}.md`);
  return createFile(path, formatFrontmatter(fields, `${text}\n`), { private: reach !== "shared" }) ? path : undefined;
}

function addOnce(given: NoteDraft, ctx: Context): Added {
  const draft = checkedAndMasked(given, ctx);
  const folder = folderForWriting(draft.reach === "shared", ctx);
  draft.supersedes = given.supersedes?.map((name) => readNamedNote(name, ctx, ({ id }) => id));
  if (draft.reach === "global" && given.cites?.length)
    refuse("a global note cannot cite a file", "Leave out --global.");
  const cited = (text: string): string[] =>
    draft.reach === "global" ? [] : citationRules().citationsFor(text, given.cites ?? [], ctx);
  // Only what was asked for can set a note apart from one with the same text.
  draft.cites = cited("");
  const cites = cited(draft.text);
  // Equal texts take the same lock, so two agents that add one fact at once leave one note. Other texts rarely wait.
  return ctx.locked(`vault ${Bun.hash.crc32(exactKey(draft.text)) % LOCK_COUNT}`, () => {
    const { twin, similar } = readVault(ctx, (view) => findRepeat(draft, view)) ?? {};
    if (twin) return { id: twin.id, path: twin.path, duplicate: true };
    sweepTemporaries(folder);
    for (;;) {
      const id = newId(draft.title ?? titleOf(draft.text));
      const path = createNote(id, { ...draft, cites }, { time: ctx.now() }, ctx);
      if (path) return { id, path, duplicate: false, similar: similar?.id };
    }
  });
}

export function add(given: NoteDraft, ctx: Context): Added {
  const added = addOnce(given, ctx);
  // The new note is the newest, so it is the one that is encoded.
  if (!added.duplicate) readVault(ctx, (view) => view.catchUp(storedVectors(ctx, "write")));
  return added;
}
