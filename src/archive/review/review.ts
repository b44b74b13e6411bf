import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { type Colours, coloursFor } from "../../core/terminal.ts";
import { Failure } from "../../system/failure.ts";
import { inputLines } from "../../system/streams.ts";
import { decodeText } from "../../text/decode.ts";
import { oneLine, plural } from "../../text/markdown.ts";
import { fromInert } from "../../text/obsidian.ts";
import { personTurnsIn } from "../export/store.ts";
import { editNote, LIST, lockVault, openVault, type Vault } from "../export/vault.ts";
import { marked, projectOf } from "./checklist.ts";
import { consolidate } from "./consolidate.ts";
import type { reviewCommand } from "./feature.ts";
import { type Candidate, describeConflicts, seenLine } from "./format.ts";

const MAX_ANSWER_BYTES = 1024 * 1024;
const MAX_LISTED = 1000;
const CONTEXT_LENGTH = 160;
const ANSWER = /^(?:#?([0-9a-f]{8})\s+)?(y|yes|g|global|n|no|s|skip|q|quit|)$/i;
const ANSWER_HINT = "Answer y (approve), g (approve for every project), n (reject), s (skip) or q (stop).";

interface Answer {
  letter: string;
  tag: string | undefined;
}

function parseAnswer(line: string): Answer | undefined {
  const match = ANSWER.exec(line.trim().toLowerCase());
  return match ? { letter: match[2]?.charAt(0) || "s", tag: match[1] } : undefined;
}

/** Every answer is checked before any is applied, since one mistake would shift the rest onto other facts. */
function pipedAnswers(candidates: readonly Candidate[], ctx: Context): Answer[] {
  const text = decodeText(ctx.host.readStdin(MAX_ANSWER_BYTES)).trimEnd();
  const tags = new Set(candidates.map(({ tag }) => tag));
  return (text ? text.split("\n") : []).map((line, index) => {
    const answer = parseAnswer(line);
    if (answer && (!answer.tag || tags.has(answer.tag))) return answer;
    const cause = answer ? `no waiting fact has the tag ${answer.tag}` : `\`${oneLine(line, 40)}\` is not an answer`;
    const hint = answer ? "`perseus archive review --json` lists them." : ANSWER_HINT;
    throw new Failure(`${cause}, so no answer was taken`, {
      place: { file: "stdin", line: index + 1 },
      hint,
      exitCode: 2,
    });
  });
}

/** The words around a statement in the message that it came from. */
function surroundings({ sightings }: Candidate, vault: Vault, ctx: Context): string | undefined {
  const { target, text = "" } = sightings.find((sighting) => sighting.target) ?? {};
  if (!target) return undefined;
  const note = join(vault.root, `${target.slice(0, target.lastIndexOf("#"))}.md`);
  for (const turn of personTurnsIn(note, vault, ctx)) {
    const message = oneLine(turn.text);
    const at = turn.target === target ? message.indexOf(text.slice(1)) : -1;
    const start = Math.max(0, at - CONTEXT_LENGTH);
    if (at >= 0)
      return (start > 0 ? "…" : "") + oneLine(message.slice(start), at - start + text.length + CONTEXT_LENGTH);
  }
  return undefined;
}

function sourcesOf(candidate: Candidate): string {
  const line = seenLine(candidate).replace(/^\s*- /, "");
  return fromInert(line.replace(/\[\[([^[\]|#]+)(?:[|#][^[\]]*)?\]\]/g, "$1.md"));
}

function card(candidate: Candidate, place: string, said: string | undefined, { bold, dim, yellow }: Colours): string {
  const { text, group, tag, flags, conflicts } = candidate;
  const lines = [
    dim([place, oneLine(group), `#${tag}`, ...flags].join("  ")),
    bold(text),
    `  ${oneLine(sourcesOf(candidate))}`,
    said && said !== text && dim(`  You said: ${said}`),
    conflicts && yellow(`  ${fromInert(describeConflicts(conflicts))}`),
  ];
  return `\n${lines.filter(Boolean).join("\n")}\n`;
}

/** Marks the line in the list itself, so that an interrupted review loses no answer. */
function save({ tag }: Candidate, letter: string, vault: Vault, ctx: Context): void {
  const edit = (text: string): string => {
    const edited = marked(text, tag, letter === "n" ? "-" : "x", letter === "g");
    if (edited === undefined) ctx.warn(`#${tag} has left ${LIST} since the review began, so this answer is not taken.`);
    return edited ?? text;
  };
  if (letter !== "s") lockVault(vault, ctx, () => editNote(join(vault.review, LIST), edit));
}

async function ask(candidates: readonly Candidate[], vault: Vault, ctx: Context): Promise<void> {
  const colours = await coloursFor(ctx.host, "stdout");
  const typed = ctx.host.isTerminal("stdin") ? inputLines(MAX_ANSWER_BYTES) : undefined;
  const piped = typed ? [] : pipedAnswers(candidates, ctx);
  const byTag = new Map(piped.flatMap(({ tag, letter }) => (tag ? [[tag, letter]] : [])));
  const inOrder = piped.filter(({ tag }) => !tag);
  for (const [index, candidate] of candidates.entries()) {
    let letter = byTag.get(candidate.tag) ?? inOrder.shift()?.letter;
    if (!typed && letter === undefined) continue;
    const said = surroundings(candidate, vault, ctx);
    ctx.host.stdout(ctx.redact(card(candidate, `${index + 1}/${candidates.length}`, said, colours)));
    const everywhere = projectOf(seenLine(candidate)) ? "g for every project, " : "";
    const prompt = `Remember it? [y, ${everywhere}n, s to skip, q to stop] `;
    if (!typed) ctx.host.stdout(`${prompt}${letter}\n`);
    while (typed && letter === undefined) {
      ctx.host.stdout(prompt);
      const { value = "", done } = await typed.next();
      const answer = parseAnswer(value);
      letter = done ? "q" : answer?.tag ? undefined : answer?.letter;
      if (done || letter === undefined) ctx.host.stdout(done ? "\n" : `${ANSWER_HINT}\n`);
    }
    if (letter === "q") break;
    save(candidate, letter as string, vault, ctx);
  }
  await typed?.return(undefined);
}

function listing(candidates: readonly Candidate[]): object {
  const facts = candidates.slice(0, MAX_LISTED).map((candidate) => ({
    tag: candidate.tag,
    text: candidate.text,
    date: candidate.group,
    flags: candidate.flags,
    seen: candidate.sightings.length,
    sources: sourcesOf(candidate),
    project: projectOf(seenLine(candidate)) ?? null,
    conflicts: candidate.conflicts?.shown.map(({ tag }) => tag) ?? [],
  }));
  return { pending: candidates.length, facts };
}

export async function review(args: ArgsOf<typeof reviewCommand> & { json?: boolean }, ctx: Context): Promise<Report> {
  const vault = openVault(args.vault, ctx);
  const before = consolidate(vault, ctx);
  if (args.json || before.candidates.length === 0)
    return { data: listing(before.candidates), text: () => "No fact is waiting for review." };
  await ask(before.candidates, vault, ctx);
  const { counts, candidates } = consolidate(vault, ctx);
  const summary = `\n${counts.approved} approved, ${counts.rejected} rejected, ${plural(counts.pending, "fact")} still waiting.`;
  const next = counts.approved > 0 ? "\n`perseus archive promote` gives approved facts to your assistants." : "";
  return { data: listing(candidates), text: () => summary + next };
}
