import type { Context } from "../../core/context.ts";
import { readNarrative } from "../../memory/narrative/store.ts";
import { isOwn, isPositive, readRecentLabelled } from "../../memory/suggestion-log/store.ts";
import { wordFinder } from "../../search/words.ts";
import { askModel, chooseModel } from "../../services/models/store.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { jsonInReply } from "../../text/reply-json.ts";
import { isYamlMap, textOf, textsOf, type YamlValue } from "../../text/yaml.ts";
import { PREFETCH } from "./settings.ts";

const RECENT_ENTRIES = 50;
const MAX_EVIDENCE_SENT = 4000;
const INSTRUCTIONS =
  "Score each candidate from 0 to 1 by how likely the work described in the evidence is to need it next. " +
  'Reply with JSON only: [{"id": "a candidate id", "score": 0.5}]';

export interface Candidate {
  id: string;
  line: string;
  patterns: string[];
  score: number;
  reason: string;
}

export interface Scoring {
  backend: string;
  fallbackReason: string;
  /** The best first. */
  candidates: Candidate[];
}

/** An item is a directive, or a map that holds one. */
export function linesIn(value: YamlValue | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(linesIn);
  return isYamlMap(value) ? linesIn(value.prefetch ?? value.directive ?? value.line) : textsOf(value);
}

function recentEvidence(ctx: Context): string {
  const entries = readRecentLabelled(RECENT_ENTRIES, ctx).filter((entry) => isPositive(entry) && isOwn(entry, ctx));
  const said = entries.flatMap(({ task, prompt, response, choice }) => [prompt, task, choice ?? response]);
  return [readNarrative(ctx)?.body, ...said].filter(Boolean).join("\n");
}

function scoredByPatterns(value: YamlValue, index: number, lowerEvidence: string): Candidate[] {
  const fields = isYamlMap(value) ? value : {};
  const id = textOf(fields.id ?? fields.name) ?? `candidate-${index + 1}`;
  const patterns = textsOf(fields.patterns).filter((pattern) => pattern.trim() !== "");
  const found = patterns.filter((pattern) => wordFinder(pattern.toLowerCase())(lowerEvidence) >= 0);
  const reason = found.length > 0 ? `matched ${found.join(", ")}` : "no pattern matched";
  const lines = linesIn(value);
  const score = found.length / (patterns.length || 1);
  return (lines.length > 0 ? lines : [""]).map((line) => ({ id, line, patterns, score, reason }));
}

/** Only numbers are taken from the reply, so the model can add neither a directive nor prose. */
async function scoredByModel(candidates: readonly Candidate[], evidence: string, ctx: Context): Promise<Candidate[]> {
  const listed = candidates.map(({ id, line, patterns }) => JSON.stringify({ id, directive: line, patterns }));
  const user = `Candidates:\n${listed.join("\n")}\n\nEvidence:\n${ctx.redact(evidence).slice(-MAX_EVIDENCE_SENT)}`;
  const reply = jsonInReply(await askModel(chooseModel({ llm: "daedalus" }, ctx), { system: INSTRUCTIONS, user }, ctx));
  const rows = Array.isArray(reply) ? reply : (Object.values(reply ?? {}).find(Array.isArray) ?? []);
  const scores = new Map<string, number>(
    rows.filter((row) => Number.isFinite(row?.score)).map((row) => [String(row.id), row.score]),
  );
  if (!candidates.some(({ id }) => scores.has(id))) throw new Failure("the model's reply scores no candidate");
  return candidates.map((candidate) => ({
    ...candidate,
    score: Math.min(1, Math.max(0, scores.get(candidate.id) ?? 0)),
    reason: scores.has(candidate.id) ? "scored by the model" : "not scored by the model",
  }));
}

export async function scoreCandidates(ctx: Context): Promise<Scoring> {
  const evidence = recentEvidence(ctx);
  const lower = evidence.toLowerCase();
  const candidates = ctx.setting(PREFETCH.candidates).flatMap((value, index) => scoredByPatterns(value, index, lower));
  const scoring = { backend: "deterministic", fallbackReason: "", candidates };
  if (ctx.setting(PREFETCH.backend) === "daedalus" && candidates.length > 0) {
    try {
      scoring.candidates = await scoredByModel(candidates, evidence, ctx);
      scoring.backend = "daedalus";
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      scoring.fallbackReason = describeError(error);
      ctx.warn(`scoring by patterns instead: ${scoring.fallbackReason}`);
    }
  }
  scoring.candidates.sort((a, b) => b.score - a.score);
  return scoring;
}
