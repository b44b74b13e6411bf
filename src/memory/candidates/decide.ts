import type { Context } from "../../core/context.ts";
import { addNote } from "../notes/store.ts";
import { withNotes } from "./against-notes.ts";
import type { Candidate } from "./queue.ts";
import { changeDecisions, type Decision, EVERYWHERE, ownerForWriting } from "./records.ts";

export interface Acceptance {
  reach: "project" | "shared" | "global";
  /** The note's wording, where it is not the candidate's. */
  text?: string;
  /** Leaves the notes that it seems to contradict. */
  keepsBoth?: boolean;
}

export interface Outcome {
  id: string;
  verdict: Decision["verdict"];
  text: string;
  note?: string;
  path?: string;
  superseded?: string[];
}

/** Stores a fact that was stated at `time`, in place of the older notes that say otherwise. */
export async function addFact(
  text: string,
  time: number,
  { reach, text: wording = text, keepsBoth }: Acceptance,
  ctx: Context,
): Promise<{ note: string; path: string; duplicate: boolean; superseded: string[] }> {
  const superseded = keepsBoth
    ? []
    : withNotes(ctx, (bearingOf) => bearingOf(text, time)).contradicts.map(({ id }) => id);
  const { id, path, duplicate } = await addNote({ text: wording, type: "fact", reach, supersedes: superseded }, ctx);
  return { note: id, path, duplicate, superseded };
}

/** The note is written first, so a run that is killed between the two loses nothing. */
export async function accept({ id, text, time }: Candidate, acceptance: Acceptance, ctx: Context): Promise<Outcome> {
  const { note, path, superseded } = await addFact(text, time, acceptance, ctx);
  const worded = ctx.redact(acceptance.text ?? text);
  const owner = acceptance.reach === "global" ? EVERYWHERE : ownerForWriting(ctx);
  changeDecisions(owner, { [id]: { verdict: "accepted", text: worded, time: Math.max(time, ctx.now()), note } }, ctx);
  return { id, verdict: "accepted", text: worded, note, path, superseded };
}

export function reject({ id, text }: Candidate, isEverywhere: boolean, ctx: Context): Outcome {
  const owner = isEverywhere ? EVERYWHERE : ownerForWriting(ctx);
  changeDecisions(owner, { [id]: { verdict: "rejected", text, time: ctx.now() } }, ctx);
  return { id, verdict: "rejected", text };
}
