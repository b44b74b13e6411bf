// What earlier runs recorded. Each decision is in both the state file and the log, so either can be lost.

import { basename, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { parseRecord } from "../../core/json-lines.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { createFile } from "../../system/writes.ts";
import { sha256 } from "../../text/scalars.ts";
import { isDataMap } from "../../text/written-number.ts";
import { conflictCopies, editNote, MAX_NOTE_BYTES, type Vault } from "../export/store.ts";
import { type ChecklistLine, parseChecklist, parseEntry } from "./checklist.ts";

export const LIST = "Promotion-Candidates.md";
export const LOG = "Consolidation-Log.md";
const STATE = ".consolidate_state.json";
const STATE_VERSION = 1;

export interface State {
  decided_hashes: Record<string, { decided_at?: string; line?: string; seen?: string }>;
  /** By full hash. */
  first_seen: Record<string, string>;
  /** The text of each listed fact, by tag. */
  listed: Record<string, string>;
  /** When each fact went where, by `TAG TARGET`. */
  promoted: Record<string, string>;
}

export function readReviewFile(path: string): string {
  return readTextIfPresent(path, MAX_NOTE_BYTES) ?? "";
}

/** The copies of a file that a sync service left, each announced. */
export function announcedCopies(vault: Vault, name: string, ctx: Context): string[] {
  const copies = conflictCopies(vault.review, name);
  for (const copy of copies)
    ctx.warn(`${copy} is a sync-conflict copy of ${name}. Its decisions count too: delete it once they are in ${LOG}.`);
  return copies;
}

function wholeState(text: string, path: string): State | undefined {
  const record = parseRecord(text);
  if (Number(record?.version) > STATE_VERSION)
    throw new Failure(`it is in format ${record?.version}`, { place: { file: path }, hint: "Upgrade Perseus." });
  const state = { decided_hashes: {}, first_seen: {}, listed: {}, promoted: {}, ...record };
  const holds = (map: unknown, test: (value: unknown) => boolean): boolean =>
    isDataMap(map) && Object.values(map).every(test);
  const isText = (value: unknown): boolean => typeof value === "string";
  const isSound =
    holds(
      state.decided_hashes,
      (decision) => isDataMap(decision) && isText(decision.line ?? "") && isText(decision.seen ?? ""),
    ) && [state.first_seen, state.listed, state.promoted].every((map) => holds(map, isText));
  return record && isSound ? state : undefined;
}

/** Every whole item in a file that is no longer JSON. */
function salvagedState(text: string): State {
  const pairs = (pattern: RegExp): [string, string][] =>
    Array.from(text.matchAll(pattern), ([, key = "", value = ""]) => [key, value]);
  const decisions = pairs(/"([0-9a-f]{8})":\s*(\{(?:[^"{}]|"(?:[^"\\\n]|\\.)*")*\})/g).flatMap(([tag, json]) => {
    const decision = parseRecord(json);
    return typeof decision?.line === "string" ? [[tag, decision]] : [];
  });
  return {
    decided_hashes: Object.fromEntries(decisions),
    first_seen: Object.fromEntries(pairs(/"([0-9a-f]{40})":\s*"([^"\n]+)"/g)),
    listed: {},
    promoted: Object.fromEntries(pairs(/"([0-9a-f]{8} [a-z-]+)":\s*"([^"\n]+)"/g)),
  };
}

function stateAt(path: string, ctx: Context): State {
  const text = readTextIfPresent(path, MAX_NOTE_BYTES) ?? "{}";
  const whole = wholeState(text, path);
  if (whole) return whole;
  const copy = `${path}.damaged-${sha256(text).slice(0, 8)}`;
  if (!ctx.leavesNoTrace) createFile(copy, text);
  const kept = ctx.leavesNoTrace ? "" : `, and it is kept as ${basename(copy)}`;
  ctx.warn(`${path} is damaged. Decisions are recovered from ${LOG} and from what is left of it${kept}.`);
  return salvagedState(text);
}

export function readState(vault: Vault, ctx: Context): State {
  const state = stateAt(join(vault.review, STATE), ctx);
  for (const copy of announcedCopies(vault, STATE, ctx)) {
    const other = stateAt(copy, ctx);
    state.decided_hashes = { ...other.decided_hashes, ...state.decided_hashes };
    state.first_seen = { ...other.first_seen, ...state.first_seen };
    state.promoted = { ...other.promoted, ...state.promoted };
  }
  return state;
}

export function writeState(vault: Vault, state: State): void {
  editNote(join(vault.review, STATE), () => `${JSON.stringify({ version: STATE_VERSION, ...state }, null, 2)}\n`);
}

/** By tag. The log's last line for a tag wins, so a person can change a decision there. */
export function readDecisions(vault: Vault, state: State, ctx: Context): Map<string, ChecklistLine> {
  const decisions = new Map<string, ChecklistLine>();
  for (const [tag, { line = "", seen }] of Object.entries(state.decided_hashes)) {
    const blank: ChecklistLine = { verdict: "approved", text: "", tag, group: "", line, index: 0, notes: [] };
    const entry = parseEntry(line) ?? blank;
    decisions.set(entry.tag ?? tag, { ...entry, seen });
  }
  for (const path of [...announcedCopies(vault, LOG, ctx), join(vault.review, LOG)])
    for (const entry of parseChecklist(readReviewFile(path)).entries) if (entry.tag) decisions.set(entry.tag, entry);
  return decisions;
}
