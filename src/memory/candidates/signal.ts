import type { Context } from "../../core/context.ts";
import { deed, type Signal, type SignalSource } from "../../core/inbox-signals.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { accept, reject } from "./decide.ts";
import { outcomeLine } from "./format.ts";
import { gatherAll } from "./gather.ts";
import { type Candidate, queueOf } from "./queue.ts";

/** A first look can find hundreds, which would bury the other cards. */
const MAX_AT_ONCE = 10;

function waiting(ctx: Context): Candidate[] {
  return queueOf(gatherAll(ctx), ctx);
}

function signalOf({ id, text, sources, contradicts }: Candidate): Signal {
  const replaced = contradicts.map((note) => `\n\nIt supersedes the note ${note.id}: ${note.text}`).join("");
  return {
    id,
    title: `Remember this? ${text}`,
    summary: text + replaced,
    path: sources.findLast(({ path }) => exists(path))?.path,
  };
}

function candidateOf(signal: Signal, ctx: Context): Candidate {
  const candidate = waiting(ctx).find(({ id }) => id === signal.id);
  if (!candidate) throw new Failure("this candidate is no longer waiting", { hint: "Dismiss the card." });
  return candidate;
}

export const SIGNAL: SignalSource = {
  kind: "memory-review",
  group: "Memory review",
  urgency: "low",
  options: [
    deed({
      id: "accept",
      label: "Remember it",
      effect: "Makes it a fact of this project.",
      undo: "Forget the note that was added, with `perseus vault forget`.",
      async perform(signal, ctx) {
        const outcome = await accept(candidateOf(signal, ctx), { reach: "project" }, ctx);
        await ctx.emit("queue-changed");
        return outcomeLine(outcome);
      },
    }),
    deed({
      id: "reject",
      label: "Reject it",
      effect: "Rejects it, so that it is not offered again.",
      undo: "Add the statement as a fact, with `perseus vault add --type fact`.",
      async perform(signal, ctx) {
        reject(candidateOf(signal, ctx), false, ctx);
        await ctx.emit("queue-changed");
        return "Rejected.";
      },
    }),
  ],
  find: (ctx) => waiting(ctx).slice(0, MAX_AT_ONCE).map(signalOf),
};
