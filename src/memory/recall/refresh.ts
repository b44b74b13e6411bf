// Keeps the index in step with what it was made from.
import type { Context } from "../../core/context.ts";
import type { Passage, StoredThread } from "../../core/recall-source.ts";
import { withProgress } from "../../core/terminal.ts";
import { conversationChanges, conversationName, type Look } from "../../services/transcripts/changes.ts";
import { targetOf } from "../../services/transcripts/format.ts";
import { Project } from "../../services/transcripts/project.ts";
import { type Conversation, readEvents } from "../../services/transcripts/store.ts";
import { inTransaction } from "../../system/database.ts";
import { warnOnFailure } from "../../system/failure.ts";
import type { Kind, RecallIndex } from "./recall-index.ts";

/** So that a long run keeps its work when it is stopped, and its memory stays flat. */
const THREADS_AT_ONCE = 40;

function* passagesOf(conversation: Conversation, ctx: Context): Generator<Passage> {
  let place = -1;
  let time = conversation.started;
  const commands = new Set<string>();
  yield { role: "title", time, text: conversation.title };
  for (const event of readEvents(conversation.transcript, ctx)) {
    if (event.kind === "gap" || event.kind === "result") continue;
    time = event.time ?? time;
    if (event.kind !== "call") yield { role: event.kind, place: ++place, time, text: event.text };
    else {
      const text = targetOf(event);
      if (text !== "" && !commands.has(text)) yield { role: "command", place: Math.max(place, 0), time, text };
      commands.add(text);
    }
  }
}

function store(index: RecallIndex, kind: Kind, threads: readonly StoredThread[], ctx: Context): void {
  const batches = [...Map.groupBy(threads, (_, at) => Math.floor(at / THREADS_AT_ONCE)).values()];
  for (const batch of withProgress(batches, "Indexing conversations", ctx.host)) {
    inTransaction(index.database, () => {
      for (const { name, signature, open } of batch) warnOnFailure(ctx, () => index.put(name, kind, signature, open()));
    });
    if (batches.length > 1) Bun.gc(true);
  }
}

function drop(index: RecallIndex, names: readonly string[]): void {
  if (names.length === 0) return;
  inTransaction(index.database, () => {
    for (const name of names) index.drop(name);
  });
}

/** Another project's own config may have come to exclude it, which changes none of its transcripts. */
function newlyExcluded(index: RecallIndex, ctx: Context): string[] {
  const project = new Project(ctx);
  return index
    .rows<[string, string]>("SELECT name, folder FROM threads WHERE folder IS NOT NULL")
    .flatMap(([name, folder]) => (project.excludes(project.place(folder, ctx.now()), ctx.now()) ? name : []));
}

/** Opens only the transcripts that have changed. */
export function refreshConversations(index: RecallIndex, everywhere: boolean, ctx: Context): Look {
  const [[written] = []] = index.rows<[string]>("SELECT json FROM looks");
  const earlier: Look | undefined = written === undefined ? undefined : JSON.parse(written);
  const excluded = everywhere ? newlyExcluded(index, ctx) : [];
  drop(index, excluded);
  for (const name of excluded) delete earlier?.own[name];
  const { changed, look } = conversationChanges(ctx, earlier, Infinity, everywhere);
  const json = JSON.stringify(look);
  if (json === written) return look;
  const known = index.signatures("conversation");
  const gone = [...known.keys()].filter((name) => !(name in look.own));
  drop(index, gone);
  // The words of deleted text stay in the file until its parts are merged, and an exclusion must leave none.
  if (excluded.length > 0 || (gone.length > 0 && earlier?.scope !== look.scope)) index.texts.compact();
  const threads = changed.toReversed().map((conversation): StoredThread => {
    const { transcript, id, folder } = conversation;
    return {
      name: conversationName(transcript),
      signature: transcript.signature,
      open: () => ({ id, assistant: transcript.assistant, folder, passages: () => passagesOf(conversation, ctx) }),
    };
  });
  store(
    index,
    "conversation",
    threads.filter(({ name, signature }) => known.get(name) !== signature),
    ctx,
  );
  inTransaction(index.database, () => {
    index.database.run("DELETE FROM looks");
    index.database.run("INSERT INTO looks VALUES (?)", [json]);
  });
  return look;
}

/** An archived conversation is searched only once its assistant no longer has it. */
export function refreshArchive(index: RecallIndex, archived: readonly StoredThread[], look: Look, ctx: Context): void {
  const known = index.signatures("archive");
  const originals = new Map(index.rows<[string, string]>("SELECT name, original FROM threads WHERE kind = 'archive'"));
  const isLive = (original: string | undefined): boolean => original !== undefined && original in look.own;
  const marked = ({ signature }: StoredThread, original: string | undefined): string =>
    `${signature} ${look.scope} ${isLive(original)}`;
  const names = new Set(archived.map(({ name }) => name));
  drop(
    index,
    [...known.keys()].filter((name) => !names.has(name)),
  );
  const changed = archived.flatMap((stored): StoredThread | [] => {
    if (known.get(stored.name) === marked(stored, originals.get(stored.name))) return [];
    const thread = warnOnFailure(ctx, stored.open);
    const wanted = thread && isLive(thread.original) ? { ...thread, passages: () => [] } : thread;
    return { name: stored.name, signature: marked(stored, thread?.original), open: () => wanted };
  });
  store(index, "archive", changed, ctx);
}

export function refreshRecords(index: RecallIndex, records: Partial<Record<Kind, Passage[]>>, ctx: Context): void {
  for (const [kind, passages] of Object.entries(records) as [Kind, Passage[]][]) {
    const signature = String(Bun.hash(JSON.stringify(passages)));
    if (index.signatures(kind).get(kind) === signature) continue;
    store(index, kind, [{ name: kind, signature, open: () => ({ id: kind, passages: () => passages }) }], ctx);
  }
}
