// Which mentions wait for a person, and in what order.
import type { Context } from "../../core/context.ts";
import { isInside } from "../../system/files.ts";
import { type NoteText, withNotes } from "./against-notes.ts";
import { type Claim, claimOf, contradicts, restates } from "./claims.ts";
import { exclusionTest } from "./exclusion.ts";
import {
  changeDecisions,
  type Decisions,
  EVERYWHERE,
  type Gathered,
  type Mention,
  ownerForWriting,
  readDecisions,
  readGathered,
} from "./records.ts";
import { LASTING } from "./statements.ts";

/** For each doubling of the conversations in which it was said. It is small, since routine requests are repeated too. */
const REPEAT = 0.5;
/** How many claims that share a word a claim is compared with. It keeps the cost linear. */
const MAX_COMPARED = 16;
const SHARE_OF_REPEAT = 0.6;

export interface Candidate {
  id: string;
  /** In the person's words, masked. */
  text: string;
  score: number;
  /** When it was last said. */
  time: number;
  /** Newest first, and one for each conversation. */
  sources: Mention[];
  /** The notes that accepting it supersedes. */
  contradicts: NoteText[];
  /** A later candidate says otherwise. */
  isOvertaken: boolean;
}

export interface MentionFilter {
  /** Only these mentions are weighed. */
  where?(mention: Mention): boolean;
  /** Only this many of the newest. */
  newest?: number;
}

/** What only the Obsidian checklist has, where it is for this project or for all. */
function listedMentions(ctx: Context): Mention[] {
  const listed = Object.values(readGathered(EVERYWHERE, ctx).mentions).flat();
  return listed.filter(({ folder }) => !folder || isInside(folder, ctx.workspace));
}

/** Newest first. A repeat in other words raises both wordings, but merges neither: they may differ in what matters. */
function weighed(mentions: readonly Mention[]): Candidate[] {
  const byWord = new Map<string, { claim: Claim; candidate: Candidate; sessions: Set<string> }[]>();
  const entries = Array.from(
    Map.groupBy(mentions, ({ id }) => id),
    ([id, all]) => {
      const sources = Array.from(Map.groupBy(all, ({ session }) => session).values(), ([newest]) => newest as Mention);
      const { text, time } = all[0] as Mention;
      const score = Math.max(...all.map((mention) => mention.score));
      const candidate: Candidate = { id, text, score, time, sources, contradicts: [], isOvertaken: false };
      const entry = { claim: claimOf(text), candidate, sessions: new Set(sources.map(({ session }) => session)) };
      const { claim } = entry;
      for (const later of new Set([...claim.words].flatMap((word) => byWord.get(word) ?? []))) {
        if (restates(later.claim, claim, SHARE_OF_REPEAT) && restates(claim, later.claim, SHARE_OF_REPEAT)) {
          for (const { session } of sources) later.sessions.add(session);
          for (const { session } of later.candidate.sources) entry.sessions.add(session);
        } else if (later.candidate.score >= LASTING && later.candidate.time > time)
          candidate.isOvertaken ||= contradicts(later.claim, claim);
      }
      for (const word of claim.words) byWord.set(word, [...(byWord.get(word) ?? []).slice(1 - MAX_COMPARED), entry]);
      return entry;
    },
  );
  return entries.map(({ candidate, sessions }) => ({
    ...candidate,
    score: candidate.score + REPEAT * Math.min(2, Math.log2(sessions.size)),
  }));
}

function bestFirst(a: Candidate, b: Candidate): number {
  const isUrgent = ({ contradicts }: Candidate): number => Number(contradicts.length > 0);
  const order = isUrgent(b) - isUrgent(a) || Number(a.isOvertaken) - Number(b.isOvertaken) || b.score - a.score;
  return order || b.time - a.time || (a.id < b.id ? -1 : 1);
}

/** Best first. One that a note has come to say is settled here, so that it stays away if the note is forgotten. */
export function queueOf(gathered: Gathered, ctx: Context, { where, newest }: MentionFilter = {}): Candidate[] {
  const isExcluded = exclusionTest(ctx);
  const isWanted = (mention: Mention): boolean => where?.(mention) ?? true;
  const said = Object.values(gathered.mentions)
    .flat()
    .filter((mention) => isWanted(mention) && !isExcluded(mention));
  const mentions = [...said, ...listedMentions(ctx).filter(isWanted)].sort((a, b) => b.time - a.time);
  if (mentions.length === 0) return [];
  const decisions = readDecisions([EVERYWHERE, ...ctx.identity.family().tags], ctx);
  // Said again since it became a note, it may now contradict a note that has replaced that one.
  const open = mentions.filter(({ id, time }) => {
    const decision = decisions.get(id);
    return !decision || (decision.verdict !== "rejected" && time > decision.time);
  });
  const candidates = weighed(open.slice(0, newest));
  const { waiting, settled } = withNotes(ctx, (bearingOf) => {
    const settled: Decisions = {};
    const waiting = candidates.flatMap((candidate) => {
      const { id, text, time, score, isOvertaken } = candidate;
      const { restatedBy, contradicts, isOutdated } = bearingOf(text, time);
      if (contradicts.length > 0 && !isOvertaken && !isOutdated) return { ...candidate, contradicts };
      if (score < LASTING || decisions.has(id)) return [];
      if (restatedBy) settled[id] = { verdict: "noted", text, time: ctx.now(), note: restatedBy };
      return restatedBy || isOutdated ? [] : candidate;
    });
    return { waiting, settled };
  });
  if (Object.keys(settled).length > 0 && !ctx.leavesNoTrace) changeDecisions(ownerForWriting(ctx), settled, ctx);
  return waiting.sort(bestFirst);
}
