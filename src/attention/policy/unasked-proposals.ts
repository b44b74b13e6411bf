// The proposals that a tick makes by itself. Unlike a scan that a person asks for, it must take no for an answer.
import { join } from "node:path";
import * as z from "zod/mini";
import { StoredJson } from "../../core/stored-json.ts";
import { sha256 } from "../../text/scalars.ts";
import { archivedAt, fateOf } from "../board/fate.ts";
import { keryxFolder } from "../board/places.ts";
import type { CardRecord } from "../board/record.ts";
import type { Created } from "../cards/create.ts";
import { type Inbox, listRecords, thresholdsOf } from "../cards/store.ts";
import { sourceOf } from "../cards/vocabulary.ts";
import type { TrackRecord } from "./confidence.ts";
import { collectorsAmong, scanPolicy } from "./policy.ts";
import { readPolicy } from "./policy-file.ts";
import type { Proposal } from "./promotion.ts";
import { PROPOSALS } from "./void-proposals.ts";

/** By collector, a digest of all that its last scan rested on. Losing it only costs a scan. */
const SCANNED = new StoredJson({ version: 1, shape: z.object({ grounds: z.record(z.string(), z.string()) }) });

/** Whether the person turned such a step down, or asked for the rule to go, since the class last started from cold. */
function rulesOut(record: CardRecord, { kind }: Proposal, track: TrackRecord | undefined): boolean {
  const { card } = record;
  const resetAt = Date.parse(track?.latest_reset?.at ?? "");
  if (!card || resetAt > archivedAt(record)) return false;
  const fate = fateOf(record);
  if (fate === "dismissed" || fate === "irrelevant") return kind === "promote" || card.class !== "policy:rule-proposal";
  // A revocation that a scan proposed follows a reset, and says nothing of the trust earned since.
  const isScanned = card.source_refs.some(({ type }) => type === "policy-scan-intent");
  return kind === "promote" && card.class === "policy:rule-revocation" && !isScanned;
}

async function proposeFor(inbox: Inbox, collector: string): Promise<Created[]> {
  const ofSource = await listRecords(inbox, { ...PROPOSALS, source: sourceOf(collector) });
  const earlier = ofSource.filter(({ task }) => task.created_by === collector);
  const isWanted = (proposal: Proposal, track?: TrackRecord): boolean => {
    const own = earlier.filter(({ card }) => card?.source_refs.some((ref) => ref.class === proposal.class));
    // A person who has approved a rule since has changed their mind.
    const approved = own.findLastIndex((each) => each.card?.class === "policy:rule-proposal" && each.task.completed_at);
    return !own.slice(approved + 1).some((record) => rulesOut(record, proposal, track));
  };
  const { created = [] } = await scanPolicy(inbox, collector, false, isWanted);
  return created.filter((card) => card.created);
}

/** The new cards. A scan reads a collector's whole history, so it is skipped while its grounds are as they were. */
export async function proposeUnasked(inbox: Inbox): Promise<Created[]> {
  const { ctx, board } = inbox;
  const path = join(keryxFolder(ctx), "scanned.json");
  const scanned = SCANNED.read(path)?.grounds ?? {};
  // Hermes cannot tell, and there only a collector with a policy file is offered anything.
  const decisions = await board.lastDecisions?.();
  const made: Created[] = [];
  for (const collector of collectorsAmong(decisions?.keys() ?? [], inbox)) {
    const { policy, problem } = readPolicy(ctx, collector);
    const grounds = sha256(JSON.stringify([decisions?.get(collector), policy.rules, problem, thresholdsOf(ctx)]));
    if (decisions && scanned[collector] === grounds) continue;
    made.push(...(await proposeFor(inbox, collector)));
    scanned[collector] = grounds;
    if (decisions) SCANNED.write(path, { grounds: scanned });
  }
  return made;
}
