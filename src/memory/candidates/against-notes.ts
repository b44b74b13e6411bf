// What the notes already say of a statement.
import type { Context } from "../../core/context.ts";
import { oneLine } from "../../text/markdown.ts";
import { MINUTE_MS } from "../../text/time.ts";
import { readVault, type VaultView } from "../notes/view.ts";
import { claimOf, contradicts, restates } from "./claims.ts";

const NOTES_COMPARED = 8;
/** A longer note says many things, and one statement cannot replace it. */
const MAX_COMPARED_LENGTH = 600;
/** An assistant that is asked to store a rule does so at once, and in its own words. */
const STORED_WITHIN_MS = 15 * MINUTE_MS;
const SHARE_WHEN_REWORDED = 0.35;

export interface NoteText {
  id: string;
  text: string;
}

export interface Bearing {
  /** The id of a note that says the same. */
  restatedBy: string | undefined;
  /** Older notes that say otherwise. */
  contradicts: NoteText[];
  /** A newer note says otherwise. */
  isOutdated: boolean;
}

export type BearingFinder = (text: string, time: number) => Bearing;

function bearingIn(view: VaultView | undefined, text: string, time: number): Bearing {
  const bearing: Bearing = { restatedBy: undefined, contradicts: [], isOutdated: false };
  if (!view) return bearing;
  const claim = claimOf(text);
  for (const note of view.resembling(text, NOTES_COMPARED)) {
    const body = oneLine(view.body(note));
    if (body === "" || body.length > MAX_COMPARED_LENGTH) continue;
    const noted = claimOf(body);
    // A note's time is in whole seconds.
    const delay = note.updated - time + 1000;
    const isPrompted = delay > 0 && delay < STORED_WITHIN_MS;
    if (restates(noted, claim, isPrompted ? SHARE_WHEN_REWORDED : undefined)) bearing.restatedBy ??= note.id;
    else if (!contradicts(claim, noted)) continue;
    else if (note.updated > time) bearing.isOutdated = true;
    else bearing.contradicts.push({ id: note.id, text: body });
  }
  return bearing;
}

/** `work` may run twice, so it only reads. */
export function withNotes<T extends object>(ctx: Context, work: (bearingOf: BearingFinder) => T): T {
  const run = (view?: VaultView): T => work((text, time) => bearingIn(view, text, time));
  return readVault(ctx, run) ?? run();
}
