// The review on a terminal: one candidate at a time, and one key for each answer.
import type { Context } from "../../core/context.ts";
import { coloursFor } from "../../core/terminal.ts";
import { pressedKeys } from "../../system/streams.ts";
import { type Acceptance, accept, type Outcome, reject } from "./decide.ts";
import { candidateCard, outcomeLine } from "./format.ts";
import type { Candidate } from "./queue.ts";

const ACCEPTING: Record<string, Acceptance> = {
  y: { reach: "project" },
  t: { reach: "shared" },
  g: { reach: "global" },
  b: { reach: "project", keepsBoth: true },
};

async function nextAnswer(keys: AsyncIterator<string>, offered: string): Promise<string> {
  for (;;) {
    const { value, done } = await keys.next();
    if (done) return "q";
    if (offered.includes(value.toLowerCase())) return value.toLowerCase();
  }
}

export async function ask(waiting: readonly Candidate[], ctx: Context): Promise<Outcome[]> {
  const colours = await coloursFor(ctx.host, "stdout");
  const keys = pressedKeys();
  const outcomes: Outcome[] = [];
  try {
    for (const [index, candidate] of waiting.entries()) {
      const supersedes = candidate.contradicts.length > 0;
      const card = candidateCard(candidate, `${index + 1}/${waiting.length}`, colours, ctx);
      const choices = `y yes, t for the team, g in every project, ${supersedes ? "b keep both, " : ""}n no, s skip, q stop`;
      ctx.host.stdout(`\n${ctx.redact(card)}\nRemember it? [${choices}] `);
      const key = await nextAnswer(keys, supersedes ? "ytgbnsq" : "ytgnsq");
      ctx.host.stdout(`${key}\n`);
      if (key === "q") break;
      if (key === "s") continue;
      const acceptance = ACCEPTING[key];
      const outcome = acceptance ? await accept(candidate, acceptance, ctx) : reject(candidate, false, ctx);
      outcomes.push(outcome);
      if (acceptance) ctx.host.stdout(`${ctx.redact(outcomeLine(outcome))}\n`);
    }
  } finally {
    await keys.return(undefined);
  }
  return outcomes;
}
