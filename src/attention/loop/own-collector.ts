import type { Context } from "../../core/context.ts";
import type { Signal, SignalSource } from "../../core/inbox-signals.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";
import { sha256 } from "../../text/scalars.ts";
import { WAITING } from "../board/board.ts";
import { optionOf, type ValidRecord } from "../board/record.ts";
import type { Card } from "../cards/schemas.ts";
import type { Inbox } from "../cards/store.ts";
import { stamp } from "../cards/vocabulary.ts";
import { CardKeys, firstKey, withdrawCard } from "../cards/withdrawal.ts";
import { workspaceOf, workspaceRef, workspaceTag } from "./scope.ts";
import { type Batch, OWN_SOURCE } from "./store.ts";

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
    options: source.options.map(({ perform: _, ...option }) => option),
    ui: { display_group: source.group },
    created_at: stamp(ctx.now()),
  };
}

async function signalSources(ctx: Context): Promise<SignalSource[]> {
  return (await Promise.all(ctx.features.map(({ signals }) => signals?.() ?? []))).flat();
}

function signalsByKey(source: SignalSource, ctx: Context): Map<string, Signal> {
  const prefix = keyPrefix(source, ctx);
  const keyOf = ({ id, occasion = "" }: Signal): string => prefix + sha256(id + occasion).slice(0, 16);
  return new Map(source.find(ctx).map((signal) => [keyOf(signal), signal]));
}

/** The summary is left out: it can hold a count that changes while the question stays the same. */
function asksTheSame(a: Card | undefined, b: Card): boolean {
  return a?.title === b.title && Bun.deepEquals(a.options, b.options);
}

/** The cards that are new or reworded, and the keys of those whose cause is gone. One kind's failure does not stop the others. */
export async function ownCards(inbox: Inbox): Promise<Batch> {
  const { ctx } = inbox;
  const keys = await CardKeys.of(inbox, OWN_SOURCE);
  const [cards, withdraw, errors]: [Card[], string[], string[]] = [[], [], []];
  await ctx.emit("queue-opened");
  for (const source of await signalSources(ctx)) {
    try {
      const found = signalsByKey(source, ctx);
      withdraw.push(...keys.startingWith(keyPrefix(source, ctx), WAITING).filter((key) => !found.has(key)));
      const room = cards.length + MAX_NEW_OF_A_KIND;
      for (const [key, signal] of found) {
        if (cards.length === room) break;
        const [card, held] = [cardFor(source, signal, key, ctx), await keys.holder(key)];
        if (held && (!WAITING.includes(held.task.status) || asksTheSame(held.card, card))) continue;
        cards.push(card);
        if (held) withdraw.push(key);
      }
    } catch (error) {
      errors.push(`${source.kind}: ${describeError(error)}`);
    }
  }
  return { cards, withdraw, errors };
}

/** What a feature declares that approving this option does, if it needs no worker. The function gives the result. */
export async function deedFor(
  inbox: Inbox,
  { task, card }: ValidRecord,
  optionId: string,
): Promise<((feedback: string | null) => Promise<string>) | undefined> {
  const workspace = workspaceOf(card);
  if (card.source !== OWN_SOURCE || !workspace) return undefined;
  const source = (await signalSources(inbox.ctx)).find(({ kind }) => card.class === `${OWN_SOURCE}:${kind}`);
  const { perform, ...declared } = source?.options.find(({ id }) => id === optionId) ?? {};
  if (!source || !perform || !Bun.deepEquals(declared, optionOf(card, optionId))) return undefined;
  return async (feedback) => {
    const ctx = inbox.ctx.inWorkspace(workspace);
    ctx.requireWorkspace();
    const key = firstKey(card.idempotency_key);
    const signal = signalsByKey(source, ctx).get(key);
    // Anyone can make a card of this class, so what the person read must be what the record says now.
    if (signal && asksTheSame(card, cardFor(source, signal, key, ctx))) return perform(signal, ctx, feedback);
    await withdrawCard(inbox, task, "its cause has changed or is gone");
    throw new Failure(`the card ${task.id} is withdrawn: its cause has changed or is gone`, {
      hint: "`perseus keryx collect` makes the cards that hold today.",
    });
  };
}
