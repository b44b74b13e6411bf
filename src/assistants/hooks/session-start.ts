import { join } from "node:path";
import { outdatedInstructions } from "../../context/verify/store.ts";
import type { Context } from "../../core/context.ts";
import { Renderer } from "../../language/render.ts";
import { FACTS_BUDGET } from "../../memory/notes/settings.ts";
import { type FactList, formatFacts, readFacts } from "../../memory/notes/store.ts";
import type { Assistant } from "../../services/assistants/store.ts";
import { findHandoff, type Handoff } from "../../services/transcripts/handoff.ts";
import { formatHandoff } from "../../services/transcripts/handoff-text.ts";
import { describeError } from "../../system/failure.ts";
import { type Fitted, fitSections, HALF_A_PRIORITY, PRIORITIES, type Section } from "../../text/budget.ts";
import { neutraliseImports } from "../../text/host-imports.ts";
import { type HostFiles, hostFiles } from "./host-files.ts";
import type { Marks } from "./marks.ts";
import { type ProjectContext, projectContext, unimportedRules } from "./project-context.ts";
import { escapedFor, type HookInput, renderWarning } from "./protocol.ts";
import { sectionDigest, sectionsSince } from "./repeats.ts";
import { saidBefore } from "./said-before.ts";
import { shortPathWarning } from "./short-path.ts";

/** A section that the hook itself adds. It is small and given only once, so a budget cuts unmarked sections first. */
function addition(title: string, text: string | undefined, command: string): Section[] {
  if (!text?.trim()) return [];
  // At level 1 it is no subsection of the context's last heading, which would otherwise take on its priority.
  return [{ title, level: 1, priority: PRIORITIES.normal + HALF_A_PRIORITY, text: neutraliseImports(text), command }];
}

async function changes(ctx: Context): Promise<Section[]> {
  const { text } = await new Renderer(ctx).source("@perseus\n@context-diff quiet=true\n", join(ctx.workspace, "hook"));
  return addition("Since last session", text, "git log");
}

/** A person's own facts come this way, so that no committed file has to hold them. */
function facts(all: FactList | undefined, known: string[]): Section[] {
  const list = all && formatFacts(all, FACTS_BUDGET, known.join("\n"));
  return addition("Facts", list && `## Facts\n${list}`, "perseus vault list --type fact");
}

async function outdated({ name }: Assistant, { files }: HostFiles, ctx: Context): Promise<Section[]> {
  const paths = files.filter(({ state }) => state !== "hidden").map(({ path }) => path);
  const list = (await outdatedInstructions(paths, name, ctx)).join("\n");
  return addition("Out-of-date instructions", list && `## Out-of-date instructions\n${list}`, "perseus verify");
}

async function recap(marks: Marks, ctx: Context): Promise<Section[]> {
  const { recapOf } = await import("./compaction.ts");
  return addition("Before compaction", recapOf(marks, ctx), "perseus handoff");
}

function lastConversation(found: Handoff | undefined, ctx: Context): Section[] {
  const text = found && `## Last conversation\n${formatHandoff(found, ctx).text}`;
  return addition("Last conversation", text, "perseus handoff");
}

async function quotations(found: Handoff | undefined, known: readonly Section[], ctx: Context): Promise<Section[]> {
  await ctx.emit("queue-opened");
  const text = saidBefore(found?.recent ?? [], known.map(({ text }) => text).join("\n"), ctx);
  return addition("Said before", text, "perseus review --json");
}

/** Runs once the render has started git and is waiting for it. */
async function meanwhile<T>(work: () => T): Promise<T> {
  await new Promise((resume) => setImmediate(resume));
  return work();
}

/** The text for a conversation's start, in `budget` bytes. A part that fails does not cost the others. */
export async function startText(
  assistant: Assistant,
  input: HookInput,
  marks: Marks,
  budget: number,
  ctx: Context,
): Promise<Fitted & { given: string[] }> {
  const skipped = (error: unknown): Section[] => {
    ctx.warn(describeError(error));
    return [];
  };
  ctx.isMidConversation = input.source === "compact";
  const loaded = hostFiles(assistant, ctx);
  const isNew = input.source !== "compact" && input.source !== "resume";
  const last = meanwhile(() => (isNew ? findHandoff(ctx, { leaveOut: input.conversation }) : undefined)).catch(
    (error) => void skipped(error),
  );
  const handoff = last.then((found) => lastConversation(found, ctx)).catch(skipped);
  const said = handoff.then(async (known) => quotations(await last, known, ctx)).catch(skipped);
  const corrections = meanwhile(() => outdated(assistant, loaded, ctx)).catch(skipped);
  const allFacts = meanwhile(() => readFacts({}, ctx)).catch((error) => void skipped(error));
  const { sections, used } = await projectContext(assistant, loaded.files, ctx).catch((error): ProjectContext => {
    skipped(error);
    return {
      sections: addition("a warning", renderWarning(ctx.redact(describeError(error))), "perseus render"),
      used: new Set(),
    };
  });
  // A rendered file that the assistant failed to import would otherwise come twice: as a rule and as a fresh section.
  const fresh = new Set(sections.map(({ text }) => text.trim()));
  const parts = [
    ...unimportedRules(loaded, ctx).filter(({ text }) => !fresh.has(text.trim())),
    ...sections,
    ...addition("a warning", shortPathWarning(assistant, ctx), "perseus doctor"),
    ...(await corrections),
    ...facts(await allFacts, [...fresh, ...loaded.files.map(({ seen }) => seen)]),
    ...(await said),
    ...(marks.started || used.has("@context-diff") ? [] : await changes(ctx).catch(skipped)),
    ...(input.source === "compact" ? await recap(marks, ctx).catch(skipped) : []),
    ...(used.has("@handoff") ? [] : await handoff),
  ].filter(({ text }) => text.trim() !== "");
  const escaped = parts.map((part) => ({
    ...part,
    title: escapedFor(assistant, part.title),
    text: escapedFor(assistant, part.text.trimEnd()),
  }));
  const isHeld = input.source === "resume" && assistant.hooks?.keepsReplies;
  const due = isHeld ? sectionsSince(escaped, marks.given ?? []) : escaped;
  const spaced = due.map((part, index) => ({ ...part, text: part.text + (index < due.length - 1 ? "\n\n" : "\n") }));
  const fitted = fitSections(spaced, budget);
  const missing = new Set(fitted.leftOut.map(sectionDigest));
  return { ...fitted, given: escaped.map(sectionDigest).filter((digest) => !missing.has(digest)) };
}
