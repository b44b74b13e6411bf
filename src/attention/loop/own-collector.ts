import type { Context } from "../../core/context.ts";
import type { Signal, SignalSource } from "../../core/inbox-signals.ts";
import { describeError } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";
import { sha256 } from "../../text/scalars.ts";
import { WAITING } from "../board/board.ts";
import type { CardRecord } from "../board/record.ts";
import type { Card } from "../cards/schemas.ts";
import { commentsFor, type Inbox, listRecords } from "../cards/store.ts";
import { stamp, WITHDRAWN_MARKER } from "../cards/vocabulary.ts";
import { workspaceRef, workspaceTag } from "./scope.ts";
import { OWN_SOURCE } from "./store.ts";

const MAX_NEW_OF_A_KIND = 50;
const MAX_SUMMARY_LENGTH = 1200;

function keyPrefix({ kind }: SignalSource, ctx: Context): string {
  return `keryx:${OWN_SOURCE}:${workspaceTag(ctx)}:${kind}:`;
}

function cardFor(source: SignalSource, { id, title, summary, path }: Signal, key: string, ctx: Context): Card {
  // Masked before it is cut, or half a secret would get through.
  const text = ctx.redact(summary).trim();
  return {
    schema: "keryx.action_item.v2",
    source: OWN_SOURCE,
    collector: `keryx-${OWN_SOURCE}`,
    class: `${OWN_SOURCE}:${source.kind}`,
    external_id: oneLine(id, 200) || source.kind,
    idempotency_key: key,
    origin_descriptor: `Perseus in ${ctx.workspace}`,
    title: oneLine(ctx.redact(title), 200),
    summary: text.length > MAX_SUMMARY_LENGTH ? `${text.slice(0, MAX_SUMMARY_LENGTH).toWellFormed()}…` : text,
    urgency: source.urgency,
    // A read-only option would otherwise spend a model run that nobody asked for.
    proposed_disposition: "review",
    source_refs: [{ type: source.kind, id: oneLine(id, 200), ...(path ? { path } : {}) }, workspaceRef(ctx)],
    options: source.options,
    ui: { display_group: source.group },
    created_at: stamp(ctx.now()),
  };
}

/** Withdraws a card when its cause is gone, and restores it if the cause returns. Neither counts as the person's decision. */
async function follow(inbox: Inbox, { task, events }: CardRecord, isPresent: boolean): Promise<void> {
  const mark = (marker: string): ReturnType<typeof commentsFor> =>
    commentsFor(inbox, task, { marker, at: stamp(inbox.ctx.now()) });
  const last = events.at(-1);
  const isWithdrawn = task.status === "archived" && last?.kind === "marker" && last.doc.marker === WITHDRAWN_MARKER;
  if (!isPresent && WAITING.includes(task.status))
    await inbox.board.move(task.id, { from: WAITING, to: "archived", comments: mark(WITHDRAWN_MARKER) });
  else if (isPresent && isWithdrawn && inbox.board.kind === "embedded")
    await inbox.board.move(task.id, { from: ["archived"], to: "blocked", comments: mark("keryx:returned") });
}

/** The cards that are not on the board yet. One kind's failure does not stop the others. */
export async function ownCards(inbox: Inbox, dryRun: boolean): Promise<{ cards: Card[]; errors: string[] }> {
  const { ctx } = inbox;
  const known = new Map(
    (await listRecords(inbox, { source: OWN_SOURCE })).map((record) => [record.card?.idempotency_key, record]),
  );
  const [cards, errors]: [Card[], string[]] = [[], []];
  const sources = await Promise.all(ctx.features.map(({ signals }) => signals?.() ?? []));
  for (const source of sources.flat()) {
    try {
      const prefix = keyPrefix(source, ctx);
      const found = new Map(source.find(ctx).map((signal) => [prefix + sha256(signal.id).slice(0, 16), signal]));
      const fresh = [...found].filter(([key]) => !known.has(key)).slice(0, MAX_NEW_OF_A_KIND);
      cards.push(...fresh.map(([key, signal]) => cardFor(source, signal, key, ctx)));
      for (const [key, record] of known)
        if (!dryRun && key?.startsWith(prefix)) await follow(inbox, record, found.has(key));
    } catch (error) {
      errors.push(`${source.kind}: ${describeError(error)}`);
    }
  }
  return { cards, errors };
}
