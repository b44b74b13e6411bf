import { join } from "node:path";
import { BLOCK_NAME } from "../../context/documents/outputs.ts";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { ASSISTANTS, type Assistant, requireAssistant } from "../../services/assistants/store.ts";
import { budgetFindings } from "../../skills/catalogue/lint.ts";
import { findFiles, readEntry } from "../../skills/catalogue/store.ts";
import { exists } from "../../system/files.ts";
import { splitManagedBlock } from "../../text/managed-block.ts";
import { estimateTokens } from "../../text/token-count.ts";
import { hookContext } from "../hooks/confinement.ts";
import { type HostFiles, hostFiles } from "../hooks/host-files.ts";
import { hookFiles } from "../hooks/installed-hooks.ts";
import { startText } from "../hooks/session-start.ts";
import { assistantsInUse, shownPath } from "../install/store.ts";
import type { inspectCommand } from "./feature.ts";
import { formatInspection, type Inspection } from "./format.ts";
import { fileProblems, type Problem } from "./problems.ts";

function chooseAssistants(typed: string | undefined, ctx: Context): readonly Assistant[] {
  if (typed?.toLowerCase() === "all") return ASSISTANTS;
  if (typed === undefined) {
    const inUse = assistantsInUse("project", ctx);
    return inUse.length > 0 ? inUse : ASSISTANTS;
  }
  return typed.split(",").map(requireAssistant);
}

function skillProblems({ title, skills }: Assistant, ctx: Context): Problem[] {
  if (!skills.listing) return [];
  return budgetFindings(findFiles("skill", ctx), (found) => readEntry(found, ctx))
    .filter(({ message }) => message.startsWith(title))
    .map(({ message, hint }) => ({ kind: "skills", message, hint }));
}

export function loadingProblems(loaded: HostFiles, assistant: Assistant, ctx: Context): Problem[] {
  return [...fileProblems(loaded, assistant, (path) => shownPath(path, ctx)), ...skillProblems(assistant, ctx)];
}

async function inspectOne(assistant: Assistant, ctx: Context): Promise<Inspection> {
  const show = (path: string): string => shownPath(path, ctx);
  const loaded = hostFiles(assistant, ctx);
  const files = loaded.files.map(({ path, origin, state, bytes, seen, by }) => ({
    path: show(path),
    origin,
    state,
    by: by === undefined ? null : show(by),
    bytes,
    tokens: estimateTokens(seen),
  }));
  const problems = loadingProblems(loaded, assistant, ctx);
  const { active, passedOver } = hookFiles(assistant, ctx);
  const installed = active.map(show);
  for (const path of installed.length === 0 ? passedOver : []) {
    const message = `${assistant.title} does not run this hook when it starts in a subfolder`;
    const hint = `Start it at the root, or run \`perseus install --user --target ${assistant.name}\`.`;
    problems.push({ kind: "hook", file: show(path), message, hint });
  }
  const own = assistant.ownFile && join(ctx.workspace, assistant.ownFile.path);
  if (own && installed.length === 0 && exists(own) && !loaded.files.some(({ path }) => path === own)) {
    const message = `${assistant.title} does not load it when it starts in a subfolder`;
    problems.push({ kind: "skipped", file: show(own), message, hint: "Start it at the root." });
  }
  const hasRender = loaded.files.some(({ text, state }) => state === "loaded" && splitManagedBlock(text, BLOCK_NAME));
  const context = installed.length > 0 ? "hook" : hasRender ? "render" : "none";
  const budget = installed.length > 0 && assistant.hooks?.maxBytes;
  // As a conversation that has started, since showing what changed would use that report up.
  const start = budget && (await startText(assistant, {}, { started: true }, budget, hookContext(ctx, undefined)));
  const text = start ? start.text : "";
  const hook = {
    installed,
    bytes: Buffer.byteLength(text),
    tokens: estimateTokens(text),
    left_out: start ? start.leftOut.map(({ title }) => title) : [],
  };
  if (hook.left_out.length > 0) {
    const message = `the hook's reply is held to ${budget} bytes, which leaves out ${hook.left_out.join("; ")}`;
    problems.push({ kind: "hook", message, hint: "Mark what matters most with `<!-- priority: high -->`." });
  }
  const tokens = files.reduce((sum, file) => sum + file.tokens, hook.tokens);
  return {
    name: assistant.name,
    title: assistant.title,
    context,
    tokens,
    files,
    hook: assistant.hooks ? hook : null,
    problems,
  };
}

export async function inspect(args: ArgsOf<typeof inspectCommand>, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  const assistants: Inspection[] = [];
  for (const assistant of new Set(chooseAssistants(args.target, ctx)))
    assistants.push(await inspectOne(assistant, ctx));
  const ok = assistants.every(({ problems }) => problems.length === 0);
  return {
    data: { ok, assistants },
    text: () => assistants.map(formatInspection).join("\n\n"),
    exitCode: args.strict && !ok ? 1 : 0,
  };
}
