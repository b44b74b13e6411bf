// The checklist shows the queue of `perseus review`, so a decision that is taken in either holds in both.
import type { ChecklistState, Decision } from "../../memory/candidates/checklist-link.ts";
import { factHash, tagOf } from "../../memory/candidates/identity.ts";
import { inertLine } from "../../text/obsidian.ts";
import { parseTimestamp, UTC } from "../../text/time.ts";
import { type ChecklistLine, parseEntry, projectOf } from "./checklist.ts";
import { formatRunTime, seenLine } from "./format.ts";
import type { State } from "./ledger.ts";
import type { Fact } from "./pool.ts";

type Queued = ReadonlyMap<string, Decision>;

/** The queue may have met another wording first, and named the fact after that. */
function idsOf({ tag, text, sightings }: Fact): string[] {
  const others = sightings.filter((sighting) => factHash(sighting.text) !== factHash(text));
  return [...new Set([tag, ...others.map((sighting) => tagOf(factHash(sighting.text)))])];
}

/** Ticks or strikes the waiting facts that were decided in the queue, and gives them. */
export function adoptDecisions(facts: readonly Fact[], queued: Queued, state: State, now: number): Fact[] {
  if (queued.size === 0) return [];
  return facts.filter((fact) => {
    // A waiting fact that the last run had as decided was reopened in the log just now.
    if (fact.verdict !== "pending" || fact.tag in state.decided_hashes) return false;
    const decision = idsOf(fact).flatMap((id) => queued.get(id) ?? [])[0];
    if (!decision) return false;
    const line = `- [${decision.verdict === "rejected" ? "-" : "x"}] ${inertLine(decision.text)} \`#${fact.tag}\``;
    const entry = { ...(parseEntry(line) as ChecklistLine), seen: fact.entry?.seen, notes: fact.entry?.notes ?? [] };
    Object.assign(fact, { entry, text: entry.text, verdict: entry.verdict });
    if (decision.note) state.promoted[`${fact.tag} vault`] ??= formatRunTime(now);
    return true;
  });
}

/** Call it while `state` is still that of the last run. */
export function stateForQueue(
  facts: readonly Fact[],
  queued: Queued,
  state: State,
  path: string,
  now: number,
): ChecklistState {
  const waiting = facts.filter(({ verdict }) => verdict === "pending");
  const decided = facts.flatMap((fact) => {
    if (fact.verdict === "pending") return [];
    const ids = idsOf(fact);
    const verdict = fact.verdict === "approved" ? "accepted" : "rejected";
    // One that was decided for a single project stays so.
    return ids.some((id) => queued.has(id)) ? [] : ids.map((id) => [id, { verdict, text: fact.text, time: now }]);
  });
  const listed = waiting
    .filter(({ sightings }) => !sightings.some(({ session }) => session))
    .map((fact) => ({
      id: fact.tag,
      text: fact.text,
      time: parseTimestamp(fact.group, UTC) ?? parseTimestamp(state.first_seen[factHash(fact.text)] ?? "", UTC) ?? now,
      folder: projectOf(seenLine(fact)),
    }));
  const reopened = waiting.filter(({ tag }) => tag in state.decided_hashes).flatMap(idsOf);
  return { path, listed, decided: Object.fromEntries(decided), reopened };
}
