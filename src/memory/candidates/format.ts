import type { Context } from "../../core/context.ts";
import type { Colours } from "../../core/terminal.ts";
import { exists } from "../../system/files.ts";
import { oneLine, plural } from "../../text/markdown.ts";
import { rounded } from "../../text/scalars.ts";
import { formatDay, formatTimestamp } from "../../text/time.ts";
import type { Outcome } from "./decide.ts";
import type { Candidate } from "./queue.ts";
import type { Mention } from "./records.ts";

export const LISTED_SOURCE = "archive";
const NOTE_LENGTH = 200;

export function candidateData({ id, text, score, time, sources, contradicts }: Candidate, ctx: Context): object {
  return {
    id,
    text,
    score: rounded(score, 2),
    time: formatTimestamp(time, ctx.zone),
    contradicts,
    sources: sources.map(({ assistant, session, path, time, said, before }) => ({
      assistant,
      session,
      time: formatTimestamp(time, ctx.zone),
      path,
      said: said ?? text,
      before: before ?? null,
    })),
  };
}

function sourceOf({ assistant, session, path }: Mention): string {
  if (assistant === LISTED_SOURCE) return path;
  return exists(path) ? `perseus sessions show ${session}` : `the conversation ${session}, which has been deleted`;
}

export function candidateCard(
  candidate: Candidate,
  place: string,
  { bold, dim, yellow }: Colours,
  ctx: Context,
): string {
  const { id, text, time, sources, contradicts, isOvertaken } = candidate;
  const newest = sources[0] as Mention;
  const { assistant, said, before } = newest;
  const repeats = sources.length > 1 && `said in ${plural(sources.length, "conversation")}`;
  const lines = [
    dim([place, id, formatDay(time, ctx.zone), assistant, repeats].filter(Boolean).join("  ")),
    bold(text),
    before && dim(`  After: ${before}`),
    said && dim(`  You said: ${said}`),
    dim(`  Source: ${oneLine(sourceOf(newest))}`),
    ...contradicts.map((note) => yellow(`  Accepting supersedes ${note.id}: ${oneLine(note.text, NOTE_LENGTH)}`)),
    isOvertaken && yellow("  You have since said otherwise."),
  ];
  return lines.filter(Boolean).join("\n");
}

export function outcomeLine({ id, text, note, path, superseded = [] }: Outcome): string {
  if (!note) return `Rejected ${id}: ${text}`;
  return `Accepted ${id} as ${note}: ${path}${superseded.length > 0 ? `\nIt supersedes ${superseded.join(", ")}.` : ""}`;
}
