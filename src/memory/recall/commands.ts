import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import type { StoredThread } from "../../core/recall-source.ts";
import { withoutMarks } from "../../search/excerpt.ts";
import { holdingAll } from "../../search/expressions.ts";
import { parseQuery, type Query } from "../../search/query.ts";
import type { Hit } from "../../search/text-index.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { conversationName } from "../../services/transcripts/changes.ts";
import { conversationData, conversationLine, leftOut } from "../../services/transcripts/format.ts";
import { conversationOpener, findTranscripts } from "../../services/transcripts/store.ts";
import { Failure, warnOnFailure } from "../../system/failure.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";
import { formatMinute, formatTimestamp } from "../../text/time.ts";
import type { recallCommand, searchCommand } from "./feature.ts";
import { COMPARED, type RankedPassage, rankPassages } from "./ranking.ts";
import { type RecallIndex, type StoredPassage, withRecallIndex } from "./recall-index.ts";
import { records } from "./records.ts";
import { refreshArchive, refreshConversations, refreshRecords } from "./refresh.ts";

const SNIPPET_LENGTH = 240;

function requireQuery(words: readonly string[], ctx: Context): string {
  ctx.requireWorkspace();
  const text = words.join(" ").trim();
  if (text === "") throw new Failure("the query is empty", { hint: "Give a word to look for.", exitCode: 2 });
  return text;
}

async function readRecalled<T>(
  choice: { everywhere: boolean; fromScratch?: boolean },
  ctx: Context,
  read: (index: RecallIndex) => T,
): Promise<T> {
  const { everywhere } = choice;
  const archived: StoredThread[] = [];
  for (const { recalls } of ctx.features) {
    const source = await recalls?.(ctx);
    for (const thread of warnOnFailure(ctx, () => source?.(everywhere, ctx)) ?? []) archived.push(thread);
  }
  const kept = records(everywhere, ctx);
  return withRecallIndex(choice, ctx, (index) => {
    refreshArchive(index, archived, refreshConversations(index, everywhere, ctx), ctx);
    refreshRecords(index, kept, ctx);
    // One snapshot, or another process could renumber the rows between two queries.
    return index.database.transaction(() => read(index))();
  });
}

/** Undefined when its project's masking rules have changed, and now hide some of it. Its match could confirm a guess at a secret. */
function snippetOf(
  passage: StoredPassage,
  match: Hit["match"],
  query: Query,
  index: RecallIndex,
  ctx: Context,
): string | undefined {
  const body = index.texts.body(passage.document);
  const masked = warnOnFailure(ctx, () => ctx.redactorFor(passage.folder ?? undefined)(body));
  if (masked === undefined) return undefined;
  if (masked === body) return withoutMarks(index.texts.excerpt(query, { id: passage.document, match }));
  const isStillThere = query.terms.every(
    (term) => masked.toLowerCase().includes(term) || !body.toLowerCase().includes(term),
  );
  return isStillThere ? oneLine(masked, SNIPPET_LENGTH) : undefined;
}

function resultLine({ kind, id, assistant, role, place, time }: RankedPassage, snippet: string, ctx: Context): string {
  const where = place === null ? [] : [`message ${place + 1}`, role];
  const head = [
    time > 0 && formatMinute(time, ctx.zone),
    assistant && kind === "conversation" ? assistant : kind,
    codeSpan(id),
  ];
  return `- ${[head.filter(Boolean).join(" "), ...where].join(", ")}\n  > ${snippet}`;
}

export async function recall(
  { query: words, limit, all = false }: ArgsOf<typeof recallCommand>,
  ctx: Context,
): Promise<Report> {
  const query = parseQuery(requireQuery(words, ctx));
  const found = await readRecalled({ everywhere: all }, ctx, (index) =>
    rankPassages(query, limit, index, ctx).flatMap((passage) => {
      const snippet = snippetOf(passage, passage.match, query, index, ctx);
      return snippet === undefined ? [] : { passage, snippet };
    }),
  );
  const results = found.map(({ passage: { kind, id, time, assistant, role, place, folder }, snippet }) => ({
    kind,
    id,
    time: time > 0 ? formatTimestamp(time, ctx.zone) : null,
    snippet,
    ...(place !== null && { assistant, role, message: place + 1, folder }),
  }));
  const lines = found.map(({ passage, snippet }) => resultLine(passage, snippet, ctx));
  return {
    data: { results },
    text: () => lines.join("\n") || `Nothing matches.${all ? "" : " --all searches every project."}`,
  };
}

export function searchSessions(args: ArgsOf<typeof searchCommand>, ctx: Context): Report {
  const text = requireQuery(args.query, ctx);
  const { all: everywhere = false, from, limit } = args;
  const { hits, unsearched } = withRecallIndex({ everywhere }, ctx, (index) => {
    refreshConversations(index, everywhere, ctx);
    // A title stands in only when no message matches.
    const sql = `SELECT name, document, min((role = 'title') * 1e12 + document) FROM texts
      CROSS JOIN passages ON document = texts.rowid CROSS JOIN threads USING (thread)
      WHERE texts MATCH ? AND kind = 'conversation' GROUP BY thread`;
    const firsts = new Map(index.rows<[string, number]>(sql, holdingAll(text)));
    const matching = findTranscripts(ctx, from).filter((transcript) => firsts.has(conversationName(transcript)));
    const open = conversationOpener(ctx);
    const hits = matching.slice(0, limit).flatMap((transcript) => {
      const [passage] = index.passages("document = ?", firsts.get(conversationName(transcript)) ?? 0);
      const conversation = warnOnFailure(ctx, () => open(transcript));
      const snippet = passage && conversation && snippetOf(passage, "terms", parseQuery(text), index, ctx);
      return conversation && snippet ? { conversation, snippet } : [];
    });
    return { hits, unsearched: Math.max(0, matching.length - limit) };
  });
  const lines = hits.map(({ conversation, snippet }) => `${conversationLine(conversation, ctx, true)}\n  > ${snippet}`);
  return {
    data: {
      results: hits.map(({ conversation, snippet }) => ({ ...conversationData(conversation, ctx), snippet })),
      unsearched,
    },
    text: () => [...lines, ...leftOut(unsearched, "older conversation")].join("\n") || "No conversation matches.",
  };
}

export async function reindex(ctx: Context): Promise<void> {
  await readRecalled({ everywhere: false, fromScratch: true }, ctx, (index) =>
    index.texts.catchUp(storedVectors(ctx, "all"), { sql: `documents.id IN (${COMPARED})`, values: [] }),
  );
}
