import { isMap } from "../../core/stored-json.ts";
import type { Source } from "./sources.ts";

const MAX_CITATIONS = 10;

export interface Citation {
  source_id: string;
  path: string;
  label: string;
  line_start: number;
  line_end: number;
  quote: string;
}

export interface Checked {
  claims: { text: string; citations: Citation[] }[];
  dropped_claims: { text: string; reason: string; citations: unknown[] }[];
  conflicts: { description: string; sources: Citation[] }[];
  dropped_conflicts: { description: string; reason: string; sources: unknown[] }[];
}

export function nothingChecked(): Checked {
  return { claims: [], dropped_claims: [], conflicts: [], dropped_conflicts: [] };
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return isMap(value) ? value : {};
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function trimmed(value: unknown): string {
  return typeof value === "string" ? value.trim() : "";
}

function lineNumber(value: unknown): number {
  return typeof value === "number" || typeof value === "string" ? Number(value) : Number.NaN;
}

/** The citation, or why it does not hold. */
function verify(drafted: unknown, sources: readonly Source[]): Citation | string {
  const fields = fieldsOf(drafted);
  const source = sources.find(({ id }) => id === fields.source_id);
  if (!source) return "it cites an unknown source";
  const [start, end] = [lineNumber(fields.line_start), lineNumber(fields.line_end ?? fields.line_start)];
  const isRange = Number.isInteger(start) && Number.isInteger(end) && start >= 1 && start <= end;
  if (!isRange || end > source.lines.length) return "it cites lines that the source does not have";
  const quote = trimmed(fields.quote);
  if (!/[\p{L}\p{N}]/u.test(quote)) return "it quotes no words";
  const cited = source.lines.slice(start - 1, end).join("\n");
  if (!cited.includes(quote)) return "its quote is not in the cited lines";
  return { source_id: source.id, path: source.path, label: source.label, line_start: start, line_end: end, quote };
}

/** Keeps the claims that have a valid citation, and the conflicts that have two different ones. */
export function checkDraft(
  draft: { claims?: unknown; conflicts?: unknown },
  sources: readonly Source[],
  limit: number,
): Checked {
  const checked = nothingChecked();
  const judge = (text: string, drafted: unknown[], needed: number): { held: Citation[]; reason?: string } => {
    const verdicts = drafted.slice(0, MAX_CITATIONS).map((citation) => verify(citation, sources));
    const valid = verdicts.filter((verdict) => typeof verdict !== "string");
    const held = [...new Map(valid.map((citation) => [JSON.stringify(citation), citation])).values()];
    if (text === "") return { held, reason: "it has no text" };
    if (held.length < needed) {
      const lack = drafted.length === 0 ? "it has no citation" : "it cites only one side";
      return { held, reason: verdicts.find((verdict) => typeof verdict === "string") ?? lack };
    }
    const isFull = checked.claims.length + checked.conflicts.length >= limit;
    return { held, reason: isFull ? "it is past `generation.max_claims`" : undefined };
  };
  for (const fields of listOf(draft.conflicts).map(fieldsOf)) {
    const [description, drafted] = [trimmed(fields.description), listOf(fields.sources)];
    const { held, reason } = judge(description, drafted, 2);
    if (reason) checked.dropped_conflicts.push({ description, reason, sources: drafted });
    else checked.conflicts.push({ description, sources: held });
  }
  for (const claim of listOf(draft.claims)) {
    const [text, drafted] = [trimmed(fieldsOf(claim).text ?? claim), listOf(fieldsOf(claim).citations)];
    const { held, reason } = judge(text, drafted, 1);
    if (reason) checked.dropped_claims.push({ text, reason, citations: drafted });
    else checked.claims.push({ text, citations: held });
  }
  return checked;
}
