import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import {
  type ChecklistState,
  decisionsOfAllProjects,
  takeFromChecklist,
} from "../../memory/candidates/checklist-link.ts";
import { asciiHash, hashAmong, isTransient, tagOf } from "../../memory/candidates/identity.ts";
import { findSecret } from "../../memory/candidates/sensitive.ts";
import { wikilink } from "../../text/obsidian.ts";
import { DAY_MS, formatDay, parseTimestamp, UTC } from "../../text/time.ts";
import { editNote, LIST, lockVault, readVaultFile, type Vault, vaultPath } from "../export/vault.ts";
import { type Checklist, type ChecklistLine, INSTRUCTIONS, parseChecklist } from "./checklist.ts";
import { decide } from "./decide.ts";
import { EXCLUDED, type Exclusion, recordExclusions } from "./excluded.ts";
import {
  type Candidate,
  type Counts,
  compareGroups,
  formatListBody,
  formatListHead,
  formatRunTime,
  MAX_CONFLICTS_SHOWN,
  seenLine,
  withRun,
} from "./format.ts";
import { announcedCopies, LOG, readDecisions, readState, type State, writeState } from "./ledger.ts";
import { type Fact, FactPool } from "./pool.ts";
import { adoptDecisions, stateForQueue } from "./queue-view.ts";
import { gatherSightings, type Sighting } from "./sources.ts";

const STALE_DAYS = 60;
const LOG_OPENING =
  "# Consolidation Log\n\nDecided facts: `[x]` is approved and `[-]` rejected. To change a decision, change its last box; empty it to decide again.";

export interface Consolidation {
  /** In the order of the list. */
  candidates: Candidate[];
  approved: Fact[];
  counts: Counts;
}

interface Plan extends Consolidation {
  body: string;
  logLines: string[];
  exclusions: Exclusion[];
  state: State;
  forQueue: ChecklistState;
}

/** Takes out the lines that hold a secret's value. The person may well write a rule that merely names one. */
function withoutSecrets(list: Checklist, path: string, ctx: Context): Omit<Exclusion, "link">[] {
  const found: Omit<Exclusion, "link">[] = [];
  const mask = (text: string): string => ctx.redact(text);
  list.entries = list.entries.filter((entry) => {
    const secret = findSecret(entry.text, mask);
    entry.notes = entry.notes.map(mask);
    if (!secret?.hasValue) return true;
    ctx.warn(
      `${path}:${entry.index + 1}: the line holds a secret, so it moves to ${EXCLUDED}, masked. Add it again without.`,
    );
    list.listed = list.listed?.filter((tag) => tag !== entry.tag);
    found.push({ group: entry.group, secret });
    return false;
  });
  list.prose = new Map(Array.from(list.prose, ([group, lines]) => [group, lines.map(mask)]));
  return found;
}

/** Without its last line, a list may have been cut short, and then a missing fact is no rejection. */
function warnIfCutShort(list: Checklist, text: string, state: State, path: string, ctx: Context): void {
  if (list.listed || Object.keys(state.listed).length === 0) return;
  const tags = new Set(list.entries.map(({ tag }) => tag));
  const missing = Object.keys(state.listed).filter((tag) => !tags.has(tag));
  if (missing.length === 0) return;
  const problem = text.includes(INSTRUCTIONS[0] as string)
    ? "has lost its closing comment"
    : "is missing or was replaced";
  ctx.warn(
    `${path} ${problem}, so the facts that are gone from it are listed again. To reject them, delete their lines only.`,
  );
}

function flagsOf(fact: Fact, pool: FactPool, state: State, now: number): string[] {
  const texts = [fact.text, ...fact.sightings.slice(0, 1).map(({ text }) => text)];
  const hashes = texts.map((text) => hashAmong(text, pool.byTag));
  const hash = hashes.find((candidate) => tagOf(candidate) === fact.tag) ?? (hashes[0] as string);
  state.first_seen[hash] ??= (fact.entry && state.first_seen[asciiHash(fact.text)]) ?? formatRunTime(now);
  const days = Math.floor((now - (parseTimestamp(state.first_seen[hash], UTC) ?? now)) / DAY_MS);
  return [...(isTransient(fact.text) ? ["transient"] : []), ...(days >= STALE_DAYS ? [`stale ${days}d`] : [])];
}

function recordDecisions(lines: ReadonlyMap<string, ChecklistLine>, state: State, now: number): void {
  for (const [tag, { verdict, line, seen }] of lines) {
    const stored = state.decided_hashes[tag];
    if (verdict === "pending") delete state.decided_hashes[tag];
    else if (line && stored?.line !== line) state.decided_hashes[tag] = { decided_at: formatRunTime(now), line, seen };
  }
}

/** Reads, and writes nothing but the copy of a damaged state file. */
function plan(text: string, vault: Vault, found: readonly Sighting[], ctx: Context): Plan {
  const [path, now] = [join(vault.review, LIST), ctx.now()];
  const state = readState(vault, ctx);
  const list = parseChecklist(text);
  warnIfCutShort(list, text, state, path, ctx);
  const copies = announcedCopies(vault, LIST, ctx).map((copy) => [copy, parseChecklist(readVaultFile(copy))] as const);
  const exclusions = [
    ...found.flatMap(({ group, secret, link }) => (secret ? [{ group, secret, link }] : [])),
    ...[[path, list] as const, ...copies].flatMap(([file, parsed]) =>
      withoutSecrets(parsed, file, ctx).map((hit) => ({ ...hit, link: wikilink(vaultPath(vault, file)) })),
    ),
  ];
  const sightings = found.filter(({ secret }) => !secret);
  const decisions = readDecisions(vault, state, ctx);
  const evidence = { list, copies: copies.map(([, copy]) => copy), decisions, listedTexts: state.listed, sightings };
  const { lines, logged } = decide(evidence);

  const pool = new FactPool();
  for (const [tag, entry] of lines) pool.add(tag, entry, entry);
  const deduplicated = pool.absorb(sightings);
  const facts = [...pool.byTag.values()];
  const queued = decisionsOfAllProjects(ctx);
  const adopted = adoptDecisions(facts, queued, state, now);
  for (const { tag, entry } of adopted) {
    lines.set(tag, entry as ChecklistLine);
    logged.add(tag);
  }
  const forQueue = stateForQueue(facts, queued, state, path, now);
  const conflicts = pool.conflicts(MAX_CONFLICTS_SHOWN);
  const candidates = facts
    .filter(({ verdict }) => verdict === "pending")
    .map((fact) => ({
      ...fact,
      group: fact.group || fact.sightings[0]?.group || formatDay(now, UTC),
      flags: flagsOf(fact, pool, state, now),
      conflicts: conflicts.get(fact),
    }))
    .sort((a, b) => compareGroups(a.group, b.group));

  const decided = facts.filter(({ tag }) => logged.has(tag));
  const logLines = decided.flatMap((fact) => {
    const entry = fact.entry as ChecklistLine;
    entry.seen ??= fact.sightings.length > 0 ? seenLine(fact) : undefined;
    return [entry.line.trimStart(), ...(entry.seen ? [entry.seen] : []), ...entry.notes];
  });
  recordDecisions(lines, state, now);
  state.listed = Object.fromEntries(candidates.map(({ tag, text }) => [tag, text]));
  const counts: Counts = {
    approved: decided.filter(({ verdict }) => verdict === "approved").length,
    rejected: decided.filter(({ verdict }) => verdict === "rejected").length,
    new: candidates.filter(({ entry }) => !entry?.tag).length,
    deduplicated,
    excluded: exclusions.length,
    pending: candidates.length,
    conflicting: candidates.filter(({ conflicts }) => conflicts).length,
  };
  const approved = facts.filter(({ verdict, text }) => verdict === "approved" && text !== "");
  return {
    candidates,
    approved,
    counts,
    body: formatListBody(candidates, list.prose),
    logLines,
    exclusions,
    state,
    forQueue,
  };
}

/** Records the person's decisions and lists what waits for one. In a dry run it only reports. */
export function consolidate(vault: Vault, ctx: Context): Consolidation {
  const sightings = gatherSightings(vault, ctx);
  const path = join(vault.review, LIST);
  if (ctx.isDryRun) return plan(readVaultFile(path), vault, sightings, ctx);
  return lockVault(vault, ctx, () => {
    const plans: Plan[] = [];
    // Decisions are stored before their lines leave the list, so a run that is killed or repeated loses none.
    editNote(path, (text) => {
      const earlier = plans.at(-1)?.counts;
      if (earlier) ctx.warn(`${path} was edited during the run. It was read again, so the edit counts.`);
      const next = plan(text, vault, sightings, ctx);
      plans.push(next);
      next.counts.approved += earlier?.approved ?? 0;
      next.counts.rejected += earlier?.rejected ?? 0;
      if (next.logLines.length > 0)
        editNote(join(vault.review, LOG), (log) => withRun(log, LOG_OPENING, ctx.now(), next.logLines));
      recordExclusions(vault, next.exclusions, ctx);
      takeFromChecklist(next.forQueue, ctx);
      writeState(vault, next.state);
      const isSame = text.slice(text.indexOf(INSTRUCTIONS[0] as string)) === next.body;
      const head = text.slice(0, -next.body.length);
      return isSame && parseChecklist(head).prose.size === 0
        ? text
        : formatListHead(next.counts, ctx.now()) + next.body;
    });
    return plans.at(-1) as Plan;
  });
}
