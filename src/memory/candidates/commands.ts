import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { isPerson } from "../../core/person.ts";
import { coloursFor } from "../../core/terminal.ts";
import { Failure } from "../../system/failure.ts";
import { oneLine, plural } from "../../text/markdown.ts";
import { accept, type Outcome, reject } from "./decide.ts";
import type { acceptCommand, rejectCommand, reviewCommand } from "./feature.ts";
import { candidateCard, candidateData, outcomeLine } from "./format.ts";
import { type Candidate, currentCandidates } from "./store.ts";

const MAX_SHOWN = 20;

async function listing(waiting: readonly Candidate[], ctx: Context): Promise<string> {
  if (waiting.length === 0) return "Nothing is waiting for review.";
  const colours = await coloursFor(ctx.host, "stdout");
  const cards = waiting
    .slice(0, MAX_SHOWN)
    .map((candidate, index) => candidateCard(candidate, `${index + 1}/${waiting.length}`, colours, ctx));
  const more = waiting.length > MAX_SHOWN ? `… and ${waiting.length - MAX_SHOWN} more, which \`--json\` lists. ` : "";
  return [...cards, `${more}Answer with \`perseus review accept ID\` or \`perseus review reject ID\`.`].join("\n\n");
}

export async function review(args: ArgsOf<typeof reviewCommand> & { json?: boolean }, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  if (args.propose || args.llm || args.model || args["model-url"])
    await (await import("./propose.ts")).propose(args, ctx);
  const waiting = await currentCandidates(ctx);
  const canAsk = !args.json && ctx.host.isTerminal("stdin") && ctx.host.isTerminal("stdout") && isPerson(ctx.host.env);
  if (!canAsk || waiting.length === 0) {
    const text = await listing(waiting, ctx);
    return { data: { candidates: waiting.map((candidate) => candidateData(candidate, ctx)) }, text: () => text };
  }
  const outcomes = await (await import("./ask.ts")).ask(waiting, ctx);
  await ctx.emit("queue-changed");
  const accepted = outcomes.filter(({ note }) => note).length;
  const left = plural(waiting.length - outcomes.length, "candidate");
  return {
    data: { decided: outcomes },
    text: () => `\n${accepted} accepted, ${outcomes.length - accepted} rejected, ${left} still waiting.`,
  };
}

/** Every id is checked before any candidate is decided. */
async function decideOn(
  ids: readonly string[],
  decide: (candidate: Candidate) => Outcome | Promise<Outcome>,
  ctx: Context,
): Promise<Report> {
  ctx.requireWorkspace();
  const waiting = new Map((await currentCandidates(ctx)).map((candidate) => [candidate.id, candidate]));
  const named = Array.from(new Set(ids.map((id) => id.replace(/^#/, "").toLowerCase())), (id) => {
    const candidate = waiting.get(id);
    if (candidate) return candidate;
    throw new Failure(`no waiting candidate has the id "${oneLine(id, 40)}", so nothing was decided`, {
      hint: "`perseus review --json` lists them.",
    });
  });
  const decided: Outcome[] = [];
  // Oldest first, so that of two which disagree the later one stands.
  for (const candidate of named.sort((a, b) => a.time - b.time)) decided.push(await decide(candidate));
  await ctx.emit("queue-changed");
  return { data: { decided }, text: () => decided.map(outcomeLine).join("\n") };
}

export function acceptCandidates(args: ArgsOf<typeof acceptCommand>, ctx: Context): Promise<Report> {
  const { ids, shared, global, text } = args;
  if (shared && global)
    throw new Failure("a note cannot be both --shared and --global", { hint: "Choose one.", exitCode: 2 });
  if (text !== undefined && ids.length > 1)
    throw new Failure("--text rewords one candidate", { hint: "Give one id.", exitCode: 2 });
  const reach = shared ? "shared" : global ? "global" : "project";
  return decideOn(ids, (candidate) => accept(candidate, { reach, text, keepsBoth: args["keep-both"] }, ctx), ctx);
}

export function rejectCandidates(args: ArgsOf<typeof rejectCommand>, ctx: Context): Promise<Report> {
  return decideOn(args.ids, (candidate) => reject(candidate, args.global, ctx), ctx);
}
