import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { withoutMarks } from "../../search/excerpt.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { plural } from "../../text/markdown.ts";
import { formatTimestamp } from "../../text/time.ts";
import type { listCommand, searchCommand, showCommand } from "./feature.ts";
import { entryLine, foundLine } from "./format.ts";
import { readNamedNote } from "./lookup.ts";
import { searchNotes } from "./store.ts";
import { type NoteEntry, readVault, type VaultView } from "./view.ts";

const LISTED_AS_TEXT = 50;
const LISTED_AS_JSON = 1000;

function fieldsOf(
  { id, title, type, scope, summary, tags, reach, updated, path, cites, stale }: NoteEntry,
  ctx: Context,
): object {
  const time = updated === 0 ? null : formatTimestamp(updated, ctx.zone);
  return {
    id,
    title,
    type,
    scope,
    summary,
    tags,
    reach,
    updated: time,
    path,
    cites: cites.length > 0 ? cites : undefined,
    stale: stale || undefined,
  };
}

export function search({ query, ...options }: ArgsOf<typeof searchCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const found = searchNotes(query.join(" "), options, ctx);
  const results = found.map(({ id, title, score, excerpt, type, scope, path, stale }) => ({
    id,
    title,
    score: Number(score.toPrecision(4)),
    snippet: withoutMarks(excerpt),
    type,
    scope,
    path,
    stale: stale || undefined,
  }));
  return {
    data: { results },
    text: () => found.map((note) => foundLine(note, withoutMarks)).join("\n") || "No notes match.",
  };
}

export function show(args: ArgsOf<typeof showCommand>, ctx: Context): Report {
  return readNamedNote(args.id, ctx, (entry, view) => {
    const body = view.body(entry);
    const supersededBy = view.supersededBy(entry);
    const fields = { ...fieldsOf(entry, ctx), supersedes: view.supersedes(entry) };
    const facts = Object.entries({ ...fields, "superseded by": supersededBy }).flatMap(([key, value]) => {
      const text = [value].flat().join(", ");
      return text === "" ? [] : `${key}: ${text}`;
    });
    return { data: { ...fields, superseded_by: supersededBy, body }, text: () => `${facts.join("\n")}\n\n${body}` };
  });
}

export function list(args: ArgsOf<typeof listCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const { entries = [], total = 0 } =
    readVault(ctx, (view) => ({
      entries: view.list(args, args.limit ?? LISTED_AS_JSON),
      total: view.count(args),
    })) ?? {};
  const lines = entries.slice(0, args.limit ?? LISTED_AS_TEXT).map(entryLine);
  if (total > lines.length) lines.push(`- … and ${total - lines.length} more`);
  return {
    data: { notes: entries.map((entry) => fieldsOf(entry, ctx)), total },
    text: () => lines.join("\n") || "No notes here. `perseus vault add` writes one.",
  };
}

export async function reindex(_args: unknown, ctx: Context): Promise<Report> {
  const read = (view: VaultView) => {
    view.catchUp(storedVectors(ctx, "all"));
    return { notes: view.count({ superseded: true }), problems: view.problems() };
  };
  const { notes = 0, problems = [] } = readVault(ctx, read, { fromScratch: true }) ?? {};
  await ctx.emit("reindexed");
  const trouble = problems.length > 0 ? `, ${problems.length} with a problem` : "";
  return { data: { notes, problems }, text: () => `Indexed ${plural(notes, "note")}${trouble}.` };
}
