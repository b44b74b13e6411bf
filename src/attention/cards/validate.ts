import { checkShape } from "../../core/schema-problems.ts";
import { Failure } from "../../system/failure.ts";
import { capLines, oneLine } from "../../text/markdown.ts";
import { parseTimestamp, UTC } from "../../text/time.ts";
import { type Card, type Doc, SCHEMAS, type SchemaName } from "./schemas.ts";
import { timeoutMoment, timeoutRefusal } from "./timeouts.ts";
import { isOwnClass, stamp } from "./vocabulary.ts";

const MAX_PROBLEMS_SHOWN = 100;

export interface Problem {
  pointer: string;
  message: string;
}

export type Checked<T> = { value: T; problems?: undefined } | { value?: undefined; problems: Problem[] };

function pointerTo(path: readonly PropertyKey[]): string {
  return `/${path.map((part) => String(part).replaceAll("~", "~0").replaceAll("/", "~1")).join("/")}`;
}

/** Accepts a card that failed its schema too, so that all of its errors are reported at once. */
function crossFieldProblems(card: Partial<Card> | null): Problem[] {
  if (!Array.isArray(card?.options)) return [];
  const { options, ui, default_on_timeout: fallback } = card;
  const problems: Problem[] = [];
  const add = (pointer: string, message: string): number => problems.push({ pointer, message });
  const isOption = (id: unknown): boolean => id !== undefined && options.some((option) => option?.id === id);
  if (typeof ui?.primary_option_id === "string" && !isOption(ui.primary_option_id))
    add("/ui/primary_option_id", "must name one of the options");
  for (const [index, option] of options.entries()) {
    const kind = option?.reversibility;
    const at = `/options/${index}`;
    if (kind === "read_only" && option.blast_radius === "external")
      add(`${at}/blast_radius`, "must be self for a read_only option");
    if (kind === "read_only" && option.absolute_floor?.length)
      add(`${at}/absolute_floor`, "must be empty for a read_only option");
    if ((kind === "reversible" || kind === "compensable") && (option.undo_prompt ?? null) === null)
      add(`${at}/undo_prompt`, `is required when the option is ${kind}`);
    if ((kind === "read_only" || kind === "irreversible") && option.undo_prompt)
      add(`${at}/undo_prompt`, `must be left out when the option is ${kind}`);
  }
  if (card.proposed_disposition !== "interrupt") return problems;
  if (!fallback) add("/default_on_timeout", "is required when the card proposes interrupt");
  else if (fallback.action === "execute_option" && !isOption(fallback.option_id))
    add("/default_on_timeout/option_id", "must name one of the options");
  return problems;
}

export function check<Name extends SchemaName>(name: Name, value: unknown): Checked<Doc<Name>> {
  const problems = (checkShape<unknown>(SCHEMAS[name], value).problems ?? []).map(({ path, message }) => ({
    pointer: pointerTo(path),
    message,
  }));
  if (name === "action-item") problems.push(...crossFieldProblems(value as Card));
  return problems.length === 0 ? { value: value as Doc<Name> } : { problems };
}

export function problemLines(problems: readonly Problem[]): string[] {
  return capLines(
    problems.map(({ pointer, message }) => `${oneLine(pointer, 200)} ${message}`),
    MAX_PROBLEMS_SHOWN,
    "",
  );
}

/** Its `evidence` has a `POINTER message` line for each problem. */
export function invalid(what: string, problems: readonly Problem[]): Failure {
  return new Failure(`${what} is not valid`, {
    hint: "Correct these fields:",
    evidence: problemLines(problems).join("\n"),
  });
}

export function requireValid<T>({ value, problems }: Checked<T>, what: string): T {
  if (problems) throw invalid(what, problems);
  return value;
}

/** The rules for new cards only. A stored card that breaks them is still read. */
function newCardProblems(card: Card): Problem[] {
  const ids = card.options.map(({ id }) => id);
  const problems = ids.flatMap((id, index) =>
    ids.indexOf(id) < index
      ? [{ pointer: `/options/${index}/id`, message: "repeats the id of an earlier option" }]
      : [],
  );
  if (isOwnClass(card.class))
    problems.push({ pointer: "/class", message: "is kept for the cards of `undo`, `policy` and `agora run`" });
  if (/^keryx:(?:undo|correct|corrective|policy-(?:scan|proposal|revocation)):/.test(card.idempotency_key))
    problems.push({ pointer: "/idempotency_key", message: "is kept for the cards of `undo` and `policy`" });
  return problems;
}

/** Rewrites times into the standard spelling when they carry a UTC offset, and so are not ambiguous. */
function withStandardTimes(value: unknown, problems: readonly Problem[]): unknown {
  let card = value as Record<string, unknown>;
  for (const field of ["created_at", "deadline"]) {
    const written = problems.some(({ pointer }) => pointer === `/${field}`) ? String(card[field]) : "";
    const time = /:\d\d.*(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)\s*$/i.test(written.slice(0, 64))
      ? parseTimestamp(written, UTC)
      : undefined;
    if (time !== undefined) card = { ...card, [field]: stamp(time) };
  }
  return card;
}

export function checkNewCard(value: unknown): Checked<Card> {
  const first = check("action-item", value);
  const checked = first.problems ? check("action-item", withStandardTimes(value, first.problems)) : first;
  const problems = checked.problems ?? newCardProblems(checked.value);
  return problems.length > 0 ? { problems } : checked;
}

/** What is allowed but will not do what its author meant. */
export function cardWarnings(card: Card): Problem[] {
  const warnings: Problem[] = [];
  const add = (pointer: string, message: string): number => warnings.push({ pointer, message });
  if (card.collector !== `keryx-${card.source}`)
    add("/collector", "is not keryx- followed by the source, so no rule can make the card silent");
  if (card.default_on_timeout && timeoutMoment(card, 0) === undefined)
    add("/default_on_timeout/after", "will never come: write a duration such as PT2H, or a full time");
  const refusal = timeoutRefusal(card);
  if (refusal) add("/default_on_timeout/option_id", `will never run by timeout: ${refusal}`);
  return warnings;
}
