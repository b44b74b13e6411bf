import { isTexts } from "../../core/stored-json.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { unlessLocked } from "../../system/locks.ts";
import { oneLine } from "../../text/markdown.ts";
import { WAITING } from "../board/board.ts";
import { withLongIdsAsText } from "../board/long-ids.ts";
import { eventsOf } from "../board/record.ts";
import { createCard } from "../cards/create.ts";
import type { Card } from "../cards/schemas.ts";
import { type Inbox, judge, listRecords } from "../cards/store.ts";
import { checkNewCard, requireValid } from "../cards/validate.ts";
import { type Disposition, stamp } from "../cards/vocabulary.ts";
import { CardKeys, isOutdated, releaseKey, withdrawCard } from "../cards/withdrawal.ts";
import { githubCards } from "../github/cards.ts";
import { ownCards } from "./own-collector.ts";
import { outputOf } from "./programs.ts";
import { LOOP } from "./settings.ts";
import {
  type Batch,
  type Collector,
  type CollectorState,
  listCollectors,
  nextRun,
  readState,
  writeState,
} from "./store.ts";

const MAX_CARDS = 500;
const MAX_CURSOR_LENGTH = 65_536;
const MAX_DISMISSED_IDS = 1000;
/** A scheduler may start a little early, which must not make a collector miss its run. */
const DUE_SLACK_MS = 20_000;

const BUILT_IN = { signals: ownCards, github: githubCards };

export interface Collected {
  source: string;
  status: "ok" | "failed" | "busy";
  /** The new ones. A dry run has no ids. */
  cards: { id: string | null; title: string; disposition: Disposition }[];
  /** The ids of the cards that left the inbox, replaced ones included. */
  withdrawn: string[];
  errors: string[];
}

function readBatch(output: string): Batch {
  if (output.trim() === "") return { cards: [] };
  const refusal = (cause: string): Failure =>
    new Failure(`its output ${cause}`, { hint: 'Print one object, {"cards": […], "cursor": …}, and log to stderr.' });
  let batch: Record<string, unknown>;
  try {
    batch = { ...JSON.parse(output) };
  } catch {
    throw refusal("is not JSON");
  }
  const { cursor, withdraw = [], cards = "withdraw" in batch ? [] : undefined, ...rest } = batch;
  if (!Array.isArray(cards)) throw refusal("has no list of `cards`");
  if (!isTexts(withdraw)) throw refusal("has a `withdraw` that is not a list of idempotency keys");
  if (Object.keys(rest).length > 0)
    throw refusal(`has the unknown field \`${oneLine(Object.keys(rest)[0] ?? "", 40)}\``);
  if (cards.length > MAX_CARDS)
    throw new Failure(`it gave ${cards.length} cards, over the limit of ${MAX_CARDS}`, {
      hint: "Give the oldest, with a cursor for the rest.",
    });
  if (typeof cursor === "number" && Math.abs(cursor) > Number.MAX_SAFE_INTEGER)
    throw refusal("has a `cursor` too large to keep exactly, unless it is written as text");
  const exactCards = (): unknown[] => JSON.parse(withLongIdsAsText(output)).cards ?? [];
  const isText = typeof cursor === "string" && cursor.length <= MAX_CURSOR_LENGTH;
  if (isText || typeof cursor === "number" || cursor === null || cursor === undefined)
    return { cards: exactCards(), withdraw: withdraw as string[], cursor };
  throw refusal(`has a \`cursor\` that is not a number, null or text of up to ${MAX_CURSOR_LENGTH} characters`);
}

async function runCommand(inbox: Inbox, collector: Collector, state: CollectorState): Promise<Batch> {
  const archived = await listRecords(inbox, {
    source: collector.source,
    statuses: ["archived"],
    limit: MAX_DISMISSED_IDS,
  });
  const dismissed = archived.flatMap((record) => eventsOf(record, "dismissal-decision"));
  const ids = new Set([
    ...state.exact_dismissed_external_ids,
    ...dismissed.map(({ doc }) => doc.dismissed_external_id),
  ]);
  const stdin = `${JSON.stringify({ ...state, exact_dismissed_external_ids: [...ids] })}\n`;
  const { command: argv, timeoutSeconds } = collector;
  return readBatch(await outputOf({ key: LOOP.collectors.key, argv, timeoutSeconds, stdin }, inbox.ctx));
}

/** Rules and track records belong to a collector, so one may not make cards under another's name. */
function requireOwnCard(input: unknown, source: string, what: string): Card {
  const card = requireValid(checkNewCard(input), what);
  if (card.source === source && card.collector === `keryx-${source}`) return card;
  throw new Failure(`${what} is not this collector's`, {
    hint: `Set its source to ${source} and its collector to keryx-${source}.`,
  });
}

function fullMessage(error: unknown): string {
  const evidence = error instanceof Failure ? error.details.evidence : undefined;
  return [describeError(error), evidence?.replaceAll("\n", "; ")].filter(Boolean).join(" ");
}

/** A key that is withdrawn and given again in one batch replaces its card. */
async function storeBatch(inbox: Inbox, source: string, batch: Batch, dryRun: boolean): Promise<Collected> {
  const result: Collected = { source, status: "ok", cards: [], withdrawn: [], errors: batch.errors ?? [] };
  const leaving = new Set(batch.withdraw);
  if (batch.cards.length + leaving.size === 0) return result;
  const keys = await CardKeys.of(inbox, source);
  for (const [index, input] of batch.cards.entries()) {
    // Taken out first, so that a faulty replacement leaves the old card in place.
    const replaces = leaving.delete(String((input as Partial<Card> | null)?.idempotency_key));
    try {
      const what = `card ${index + 1}`;
      const card = requireOwnCard(input, source, what);
      const held = await keys.holder(card.idempotency_key);
      if (held && !(replaces && isOutdated(held, card, inbox.ctx))) continue;
      const numbered = { ...card, idempotency_key: keys.next(card.idempotency_key) };
      const stored = dryRun ? undefined : await createCard(inbox, numbered, { what });
      const { disposition } = stored ?? (await judge(inbox, card)).decision;
      if (stored?.created !== false)
        result.cards.push({ id: stored?.id ?? null, title: oneLine(inbox.ctx.redact(card.title), 200), disposition });
      if (held && stored && (await withdrawCard(inbox, held.task, `${stored.id} replaces it`)))
        result.withdrawn.push(held.task.id);
    } catch (error) {
      result.errors.push(fullMessage(error));
    }
  }
  for (const key of leaving) {
    const held = await keys.holder(key);
    if (held && (dryRun ? WAITING.includes(held.task.status) : await releaseKey(inbox, held.task)))
      result.withdrawn.push(held.task.id);
  }
  return result;
}

async function gather(inbox: Inbox, collector: Collector, dryRun: boolean): Promise<Collected> {
  const state = readState(collector);
  const startedAt = stamp(inbox.ctx.now());
  const fetching = collector.builtIn ? BUILT_IN[collector.builtIn](inbox) : runCommand(inbox, collector, state);
  const batch: Batch = await fetching.catch((error) => ({ cards: [], errors: [fullMessage(error)] }));
  const result = await storeBatch(inbox, collector.source, batch, dryRun);
  const { errors } = result;
  const isOk = errors.length === 0;
  const committed_cursor = batch.cursor === undefined ? state.committed_cursor : batch.cursor;
  const last_status = isOk ? "ok" : oneLine(inbox.ctx.redact(errors[0] ?? ""), 500);
  if (!dryRun) {
    writeState(collector, {
      ...state,
      ...(isOk ? { committed_cursor, last_success_at: startedAt } : {}),
      diagnostic_metadata: { ...state.diagnostic_metadata, last_run_at: startedAt, last_status },
    });
  }
  return { ...result, status: isOk ? "ok" : "failed" };
}

export interface CollectOptions {
  /** Runs this one, even when it is turned off. */
  name?: string;
  /** Leaves out those whose `every_minutes` have not passed. */
  onlyDue?: boolean;
  dryRun?: boolean;
}

/** A cursor moves only once every card before it is stored. One collector's failure does not stop the others. */
export async function collect(inbox: Inbox, { name, onlyDue, dryRun = false }: CollectOptions): Promise<Collected[]> {
  const all = listCollectors(inbox.ctx);
  const chosen = all.filter(({ source, enabled }) =>
    name ? [source, `keryx-${source}`].includes(name.toLowerCase()) : enabled,
  );
  if (name && chosen.length === 0)
    throw new Failure(`there is no collector ${name}`, {
      hint: `Choose from: ${all.map(({ source }) => source).join(", ")}.`,
    });
  const results: Collected[] = [];
  for (const collector of chosen) {
    const { source, problem, statePath } = collector;
    try {
      if (problem) throw new Failure(problem);
      if (onlyDue && (nextRun(collector, readState(collector)) ?? 0) > inbox.ctx.now() + DUE_SLACK_MS) continue;
      const result = await unlessLocked(`${statePath}.lock`, () => gather(inbox, collector, dryRun));
      results.push(result ?? { source, status: "busy", cards: [], withdrawn: [], errors: [] });
    } catch (error) {
      results.push({ source, status: "failed", cards: [], withdrawn: [], errors: [fullMessage(error)] });
    }
  }
  return results;
}
