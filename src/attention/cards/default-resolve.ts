import type { Context } from "../../core/context.ts";
import { WAITING } from "../board/board.ts";
import { type CardRecord, eventsOf, isChoice, isValid, milliseconds, verdictOf } from "../board/record.ts";
import { hasNotifyTarget } from "../loop/settings.ts";
import { dismissalDecision, executionDecision } from "./decisions.ts";
import { loggedOutcome } from "./runs.ts";
import { commentsFor, type Inbox, judge, legacyBefore, listRecords } from "./store.ts";
import { planTimeout, type TimeoutPlan } from "./timeouts.ts";
import { stamp, TIMEOUT_ACTOR } from "./vocabulary.ts";

export type Resolution = TimeoutPlan & { task_id: string; status: "planned" | "ready" | "archived" };

/**
 * When the person could first know of an interrupt: when it was pushed or named in a digest, or else, with nowhere to
 * push, when it was stored. Undefined while its push is held, and once the card has been decided.
 */
export function waitStart(record: CardRecord, ctx: Context): number | undefined {
  if (record.events.some(isChoice)) return undefined;
  const [told] = eventsOf(record, "notification");
  return told?.at ?? (hasNotifyTarget(ctx) ? undefined : milliseconds(record.task.created_at));
}

/** Applies the default option of each interrupt card that nobody answered in time. */
export async function resolveDefaults(
  inbox: Inbox,
  preview: boolean,
): Promise<{ ok: true; preview: boolean; resolved: Resolution[] }> {
  const now = inbox.ctx.now();
  const resolved: Resolution[] = [];
  const withDefault = await listRecords(inbox, { statuses: WAITING, containing: '"default_on_timeout"' });
  for (const record of withDefault.filter(isValid)) {
    const { task, card } = record;
    const start = waitStart(record, inbox.ctx);
    const plan = start === undefined ? undefined : planTimeout(card, start, now);
    if (!plan) continue;
    // Keryx did not record what it derived for an interrupt, so a card from before Perseus is judged now.
    const isLegacy = milliseconds(task.created_at) < legacyBefore(inbox);
    const verdict = isLegacy ? (await judge(inbox, card)).decision : verdictOf(record)?.doc;
    if (verdict?.disposition !== "interrupt") continue;

    const runs = plan.action === "execute_option";
    const [to, at] = [runs ? "ready" : "archived", stamp(now)] as const;
    const chosen = runs ? plan.option_id : "dismiss";
    const summary = `Nobody answered in time, so the card's default applied: ${chosen}`;
    const outcome = loggedOutcome(chosen, summary, TIMEOUT_ACTOR, at);
    const decision = runs
      ? executionDecision(plan.option_id, null, TIMEOUT_ACTOR, TIMEOUT_ACTOR, at)
      : dismissalDecision(card, summary, TIMEOUT_ACTOR, TIMEOUT_ACTOR, at);
    if (
      preview ||
      (await inbox.board.move(task.id, { from: WAITING, to, comments: commentsFor(inbox, task, outcome, decision) }))
    )
      resolved.push({ task_id: task.id, ...plan, status: preview ? "planned" : to });
  }
  return { ok: true, preview, resolved };
}
