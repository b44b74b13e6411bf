// What earlier runs recorded. Each decision is in both the state file and the log, so either can be lost.

import { basename, join } from "node:path";
import * as z from "zod/mini";
import type { Context } from "../../core/context.ts";
import { parseRecord } from "../../core/json-lines.ts";
import { StoredJson } from "../../core/stored-json.ts";
import { exists } from "../../system/files.ts";
import { conflictCopies, editNote, MAX_NOTE_BYTES, readVaultFile, type Vault } from "../export/vault.ts";
import { type ChecklistLine, parseChecklist, parseEntry } from "./checklist.ts";

export const LOG = "Consolidation-Log.md";
const STATE = ".consolidate_state.json";

export interface State {
  decided_hashes: Record<string, { decided_at?: string; line?: string; seen?: string }>;
  /** By full hash. */
  first_seen: Record<string, string>;
  /** The text of each listed fact, by tag. */
  listed: Record<string, string>;
  /** When each fact went where, by `TAG TARGET`. */
  promoted: Record<string, string>;
}

/** The copies of a file that a sync service left, each announced. */
export function announcedCopies(vault: Vault, name: string, ctx: Context): string[] {
  const copies = conflictCopies(vault.review, name);
  for (const copy of copies)
    ctx.warn(`${copy} is a sync-conflict copy of ${name}. Its decisions count too: delete it once they are in ${LOG}.`);
  return copies;
}

const texts = z.record(z.string(), z.string());
const decision = z.object({ line: z.nullish(z.string()), seen: z.nullish(z.string()) });
const STORED = new StoredJson<object>({
  version: 1,
  mayLackVersion: true,
  shape: z.partial(
    z.object({ decided_hashes: z.record(z.string(), decision), first_seen: texts, listed: texts, promoted: texts }),
  ),
  remedy: `Decisions are recovered from ${LOG} and from what is left of it.`,
  maxBytes: MAX_NOTE_BYTES,
  indent: 2,
});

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
  const whole = exists(path) ? STORED.read(path, ctx) : {};
  if (whole) return { decided_hashes: {}, first_seen: {}, listed: {}, promoted: {}, ...whole };
  const copy = !ctx.leavesNoTrace && STORED.keepIfBad(path);
  if (copy) ctx.warn(`${path} is kept as ${basename(copy)}.`);
  return salvagedState(readVaultFile(path));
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
  editNote(join(vault.review, STATE), () => STORED.text(state));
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
    for (const entry of parseChecklist(readVaultFile(path)).entries) if (entry.tag) decisions.set(entry.tag, entry);
  return decisions;
}
