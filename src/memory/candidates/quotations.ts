// What a hook may say of the queue. A candidate is no fact, so it comes back only as a dated quotation.
import type { Context } from "../../core/context.ts";
import { salience } from "../../search/encoder/pieces.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { stemsOf } from "../../search/words.ts";
import { type Conversation, isExcluded } from "../../services/transcripts/store.ts";
import { codeSpan } from "../../text/markdown.ts";
import { DAY_MS, formatDay } from "../../text/time.ts";
import { withNotes } from "./against-notes.ts";
import { LISTED_SOURCE } from "./format.ts";
import { gatherRecent } from "./gather.ts";
import { factHash, tagOf } from "./identity.ts";
import { type Candidate, queueOf } from "./queue.ts";
import type { Mention } from "./records.ts";
import { findSecret } from "./sensitive.ts";
import { HOPEFUL, LASTING, POSSIBLE, statementsIn, withMeaningIfDoubtful } from "./statements.ts";
import { pendingCandidates } from "./store.ts";

const MAX_AT_START = 5;
/** Counted back from the last thing that was said, so that a project which has rested loses nothing. */
const QUOTED_AT_START_MS = 30 * DAY_MS;
const MAX_WEIGHED = 30;
/** Words such as "please" and "make" fall below this. */
const TELLING = 0.6;
const MIN_SHARED_WORDS = 2;
const MIN_SHARE = 0.4;

export interface Quotation {
  id: string;
  text: string;
  /** With its date, masked. */
  line: string;
  /** It contradicts a note. */
  isCorrection: boolean;
}

function quotations(candidates: readonly Candidate[], ctx: Context): IteratorObject<Quotation> {
  return candidates
    .values()
    .filter(({ isOvertaken }) => !isOvertaken)
    .map(({ id, text, time, contradicts }) => {
      const older = contradicts.map((note) => codeSpan(note.id)).join(", ");
      const line = `${formatDay(time, ctx.zone)}: “${text}”${older && ` This is newer than the note ${older}, and contradicts it.`}`;
      return { id, text, line: ctx.redact(line), isCorrection: older !== "" };
    });
}

/** The best of what was lately said, after reading the `recent` conversations. */
export function quotationsAtStart(recent: readonly Conversation[], ctx: Context): Quotation[] {
  const gathered = gatherRecent(recent, ctx);
  const times = Object.values(gathered.mentions).flatMap((mentions) => mentions.map(({ time }) => time));
  const since = Math.max(...times) - QUOTED_AT_START_MS;
  const where = ({ assistant, time }: Mention): boolean => assistant !== LISTED_SOURCE && time >= since;
  return times.length === 0
    ? []
    : quotations(queueOf(gathered, ctx, { where, newest: MAX_WEIGHED }), ctx)
        .take(MAX_AT_START)
        .toArray();
}

/** For a prompt that states something lasting which no note says yet: its id, and the notes that it contradicts. */
export function noteToStore(prompt: string, ctx: Context): { id: string; supersedes: string[] } | undefined {
  const likely = statementsIn(prompt).filter(
    ({ text, score }) => score >= POSSIBLE && !findSecret(text, (part) => ctx.redact(part))?.hasValue,
  );
  if (likely.length === 0 || isExcluded(ctx)) return undefined;
  const statements = withMeaningIfDoubtful(likely, storedVectors(ctx, "hook"), HOPEFUL);
  const [first] = withNotes(ctx, (bearingOf) =>
    statements.flatMap(({ text, score }) => {
      const { restatedBy, contradicts } = bearingOf(text, ctx.now());
      const isNew = contradicts.length > 0 || (score >= LASTING && !restatedBy);
      return isNew ? { id: tagOf(factHash(text)), supersedes: contradicts.map(({ id }) => id) } : [];
    }),
  );
  return first;
}

/** Those that concern a prompt, however old, and were said in another conversation than `session`. */
export function quotationsFor(prompt: string, session: string | undefined, ctx: Context): Quotation[] {
  const tellingWords = (text: string): Set<string> => stemsOf(text.toLowerCase(), (word) => salience(word) >= TELLING);
  let asked: { words: Set<string>; starts: string[] } | undefined;
  const where = ({ assistant, text, score, session: saidIn }: Mention): boolean => {
    if (assistant === LISTED_SOURCE || score < LASTING || saidIn === session) return false;
    if (!asked) {
      const words = tellingWords(prompt);
      asked = { words, starts: Array.from(words, (word) => word.slice(0, 4)) };
    }
    // Stemming every mention would cost more than the rest of the hook.
    const lower = text.toLowerCase();
    if (asked.starts.filter((start) => lower.includes(start)).length < MIN_SHARED_WORDS) return false;
    const said = tellingWords(text);
    return said.intersection(asked.words).size >= Math.max(MIN_SHARED_WORDS, MIN_SHARE * said.size);
  };
  return quotations(pendingCandidates(ctx, { where, newest: MAX_WEIGHED }), ctx).toArray();
}
