import type { Context } from "../../core/context.ts";
import { WAITING } from "../board/board.ts";
import { isValid, milliseconds, outcomeOf, type ValidRecord } from "../board/record.ts";
import { digestItems, resultKey } from "../cards/digest.ts";
import {
  budgetTier,
  interruptKey,
  interruptMessage,
  isOpenInterrupt,
  isQuiet,
  messageText,
  pushesToday,
  pushGate,
} from "../cards/pushes.ts";
import { type Inbox, listRecords, withInbox } from "../cards/store.ts";
import { WAIT_CLASS } from "../cards/vocabulary.ts";
import { KERYX } from "../settings.ts";
import { asOnlySender, failedSends, type Subject, sendOnce, wasAttempted } from "./send-once.ts";
import { LOOP } from "./settings.ts";
import { configuredTarget, type Message, type Target } from "./targets.ts";

const MAX_ATTEMPTS = 10;
const MAX_PUSHES_A_ROUND = 20;
const MAX_FAILURES_A_ROUND = 3;
const MAX_RESULT_LENGTH = 1000;

export interface Pushes {
  sent: string[];
  held: { task_id: string; reason: string }[];
  failed: { task_id: string; error: string }[];
}

export function inboxUrl(ctx: Context): string {
  return ctx.setting(LOOP.inboxUrl).replace(/(?<!\/)\/+$/, "");
}

/** The notification that is due for a card, unless a push or the digest has told the person already. */
function duePush(record: ValidRecord): (Subject & { record: ValidRecord }) | undefined {
  const isInterrupt = isOpenInterrupt(record);
  const outcome = outcomeOf(record);
  if (!isInterrupt && outcome?.result_delivery !== "push") return undefined;
  const [untold] = digestItems([record], isInterrupt ? "daily" : (outcome?.digest_cadence ?? "daily"));
  if (!untold || wasAttempted({ record, key: untold.dedupe_key })) return undefined;
  const subject = { record, key: isInterrupt ? interruptKey(record) : resultKey(record.task.id) };
  return wasAttempted(subject) || failedSends(subject) >= MAX_ATTEMPTS ? undefined : subject;
}

/** The person is often at the keyboard, and answers before a push could help. */
function isFreshWait({ task, card }: ValidRecord, ctx: Context): boolean {
  return card.class === WAIT_CLASS && ctx.now() < milliseconds(task.created_at) + ctx.setting(LOOP.waitDelay) * 1000;
}

function messageFor(record: ValidRecord, ctx: Context): Message {
  const title = `Keryx: ${messageText(record.card.title, 100)}`;
  const link = `${inboxUrl(ctx)}/#/card/${record.task.id}`;
  if (record.card.class === WAIT_CLASS) {
    const text = [title, ...record.card.summary.split("\n").map((line) => messageText(line))].join("\n");
    return { kind: "interrupt", title, link, isUrgent: false, text };
  }
  if (isOpenInterrupt(record)) {
    const isUrgent = record.card.urgency === "urgent";
    return { kind: "interrupt", title, link, isUrgent, text: interruptMessage(record, inboxUrl(ctx), ctx.now()) };
  }
  const result = messageText(outcomeOf(record)?.result_summary ?? "", MAX_RESULT_LENGTH);
  return { kind: "result", title, link, isUrgent: false, text: `${title}\nDone: ${result}\n${link}` };
}

async function pushRound(inbox: Inbox, target: Target, withResults: boolean): Promise<Pushes> {
  const { ctx } = inbox;
  const pushes: Pushes = { sent: [], held: [], failed: [] };
  const records = await listRecords(inbox, { statuses: withResults ? [...WAITING, "done"] : WAITING });
  const rank = (subject: Subject): number =>
    failedSends(subject) * 2 + (subject.record.card?.urgency === "urgent" ? 0 : 1);
  const due = records
    .filter(isValid)
    .filter((record) => !isFreshWait(record, ctx))
    .flatMap((record) => duePush(record) ?? [])
    .sort((a, b) => rank(a) - rank(b));
  const [now, budget, quietHours] = [ctx.now(), ctx.setting(KERYX.budget), ctx.setting(KERYX.quietHours)];
  const needsCount = due.length > 0 && Object.keys(budget).length > 0;
  const sent = pushesToday(needsCount ? await listRecords(inbox) : [], now, ctx.zone);
  const rules = { quietHours, budget, sent, now, zone: ctx.zone };
  for (const subject of due) {
    const { record } = subject;
    const task_id = record.task.id;
    const message = messageFor(record, ctx);
    const resultGate = isQuiet(quietHours, now, ctx.zone) ? "quiet-hours" : "send";
    const gate = message.kind === "interrupt" ? pushGate(record, rules) : resultGate;
    if (gate !== "send" || pushes.sent.length >= MAX_PUSHES_A_ROUND || pushes.failed.length >= MAX_FAILURES_A_ROUND) {
      pushes.held.push({ task_id, reason: gate === "send" ? "next-round" : gate });
      continue;
    }
    const error = await sendOnce(inbox, target, message, [subject]);
    if (error) pushes.failed.push({ task_id, error });
    else pushes.sent.push(task_id);
    if (!error && message.kind === "interrupt") sent[budgetTier(record.card)]++;
  }
  return pushes;
}

/** Sends the interrupts, and results that asked for a push, which the quiet hours and the budget let through. */
export async function pushDue(inbox: Inbox, withResults: boolean = true): Promise<Pushes> {
  const target = configuredTarget(inbox.ctx);
  if (!target) return { sent: [], held: [], failed: [] };
  return asOnlySender(inbox, () => pushRound(inbox, target, withResults));
}

export function pushLines({ sent, held, failed }: Pushes): string[] {
  return [
    ...failed.map(({ task_id, error }) => `${task_id} push failed: ${error}`),
    ...sent.map((id) => `${id} pushed`),
    ...held.map(({ task_id, reason }) => `${task_id} push held: ${reason}`),
  ];
}

export function warnOfFailures({ failed }: Pushes, ctx: Context): void {
  for (const { task_id, error } of failed) ctx.warn(`the push for ${task_id} failed: ${error}`);
}

export async function pushInterrupts(ctx: Context): Promise<void> {
  warnOfFailures(await withInbox(ctx, (inbox) => pushDue(inbox, false)), ctx);
}
