import { isInsideWorker } from "../../core/person.ts";
import { Failure } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";
import { createRedactor, findTokens, isSecretName, redactionMark } from "../../text/redaction.ts";
import { sha256 } from "../../text/scalars.ts";
import type { Task } from "../board/board.ts";
import { verdictOf } from "../board/record.ts";
import type { Decision } from "../policy/disposition.ts";
import type { Card, Doc } from "./schemas.ts";
import { commentsFor, getRecord, type Inbox, judge } from "./store.ts";
import { cardWarnings, checkNewCard, problemLines, requireValid } from "./validate.ts";
import { type Disposition, stamp } from "./vocabulary.ts";

const MAX_TITLE_LENGTH = 200;
const CARD_PROSE = ["title", "summary", "risk", "origin_descriptor", "external_id", "digest_category"];
const OPTION_PROSE = ["label", "execution_prompt", "input_hint", "undo_prompt", "delivery"];

export interface Created extends Task {
  disposition: Disposition;
  reasons: string[];
  /** False when a card already had the key. */
  created: boolean;
}

function maskedRef(ref: Card["source_refs"][number], redact: (text: string) => string) {
  const mask = (name: string, text: string): string => (isSecretName(name) ? redactionMark("secret") : redact(text));
  return Object.fromEntries(
    Object.entries(ref).map(([name, value]) => [name, typeof value === "string" ? mask(name, value) : value]),
  );
}

/** Two keys that differ only in a secret still differ once it is masked. */
export function maskedKey(key: string): string {
  const masked = createRedactor(findTokens)(key);
  return masked === key ? key : `${masked}:${sha256(key).slice(0, 16)}`;
}

/** Masks only the prose fields, so that a workspace's masking patterns cannot rewrite a card's risk or class. */
export function masked(card: Card, redact: (text: string) => string): Card {
  const mask = <T extends Record<string, unknown>>(fields: T, names: string[]): T =>
    Object.fromEntries(
      Object.entries(fields).map(([name, value]) => [
        name,
        names.includes(name) && typeof value === "string" ? redact(value) || "…" : value,
      ]),
    ) as T;
  return {
    ...mask(card, CARD_PROSE),
    idempotency_key: maskedKey(card.idempotency_key),
    source_refs: card.source_refs.map((ref) => ({ ...maskedRef(ref, redact), type: ref.type })),
    options: card.options.map((option) => mask(option, OPTION_PROSE)),
  };
}

function policyDecision(decision: Decision, now: number): Doc<"policy-decision"> {
  const { disposition, rule_id, shadow } = decision;
  const ground = shadow ? `shadow:${rule_id}` : disposition === "silent" ? (rule_id ?? "read-only") : disposition;
  return {
    schema: "keryx.policy_decision.v1",
    selected_option_id: decision.option_id,
    disposition,
    rule_id,
    reasons: decision.reasons,
    approved_by: "keryx-policy",
    approved_via: `policy:${ground}`,
    approved_at: stamp(now),
  };
}

/** Stores a card that is known to be valid. With an `approval` it starts ready. */
export async function storeCard(
  inbox: Inbox,
  card: Card,
  decision: Decision,
  approval?: Doc<"execution-decision">,
): Promise<Created> {
  const body = JSON.stringify(card);
  const documents = [policyDecision(decision, inbox.ctx.now()), ...(approval ? [approval] : [])];
  const { task, created } = await inbox.board.create({
    key: card.idempotency_key,
    title: oneLine(card.title, MAX_TITLE_LENGTH) || "Untitled",
    body,
    source: card.source,
    collector: card.collector,
    class: card.class,
    status: approval || decision.disposition === "silent" ? "ready" : "blocked",
    comments: (id) => commentsFor(inbox, { id, body }, ...documents),
  });
  const verdict = created ? decision : verdictOf(await getRecord(inbox, task.id))?.doc;
  return { ...task, disposition: verdict?.disposition ?? "review", reasons: verdict?.reasons ?? [], created };
}

/** Whether the card left the inbox without its work being done. */
export function wasDropped({ status, completed_at }: Task): boolean {
  return status === "archived" && !completed_at;
}

/** For a card that a person asks for. An earlier one that was dropped does not stand in its way: the key gets a number. */
export async function storeAfresh(...[inbox, card, ...rest]: Parameters<typeof storeCard>): Promise<Created> {
  let stored = await storeCard(inbox, card, ...rest);
  for (let attempt = 2; wasDropped(stored); attempt++)
    stored = await storeCard(inbox, { ...card, idempotency_key: `${card.idempotency_key}:${attempt}` }, ...rest);
  return stored;
}

export interface CreateOptions {
  /** What errors call the card, such as its file. */
  what?: string;
  /** Refuse, storing nothing, unless the card is silent. */
  onlySilent?: boolean;
}

/** Checks, masks, judges and stores a card from outside. */
export async function createCard(
  inbox: Inbox,
  input: unknown,
  { what = "the card", onlySilent }: CreateOptions = {},
): Promise<Created> {
  const refuseIfLarge = (value: unknown): void => {
    const [size, limit] = [Buffer.byteLength(JSON.stringify(value) ?? ""), inbox.board.limits.cardBytes];
    if (size > limit)
      throw new Failure(`${what} has ${size} bytes, over the limit of ${limit}`, {
        hint: "Summarise, and point to the rest in `source_refs`.",
      });
  };
  refuseIfLarge(input);
  const card = masked(requireValid(checkNewCard(input), what), (text) => inbox.ctx.redactForStore(text));
  // A worker's cards always go to a person, or it could queue itself more work, unseen and without end.
  if (isInsideWorker(inbox.ctx.host.env) && card.proposed_disposition !== "interrupt")
    card.proposed_disposition = "review";
  refuseIfLarge(card);
  for (const line of problemLines(cardWarnings(card))) inbox.ctx.warn(`${what}: ${line}.`);
  const { decision } = await judge(inbox, card);
  if (onlySilent && decision.disposition !== "silent")
    throw new Failure(`${what} is not silent but ${decision.disposition}: ${decision.reasons.join("; ")}`, {
      hint: "Use `perseus keryx create-card`.",
    });
  return storeCard(inbox, card, decision);
}
