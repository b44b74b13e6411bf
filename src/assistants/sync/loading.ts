import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import type { Skill } from "../../services/assistants/sources.ts";
import { type Assistant, findAssistant } from "../../services/assistants/store.ts";
import { decodeText } from "../../text/decode.ts";
import { estimateTokens } from "../../text/token-count.ts";
import { type HostFiles, hostFiles, type Planned } from "../hooks/host-files.ts";
import { fileProblems } from "../inspect/problems.ts";
import type { Plan } from "./plan.ts";

/** What a sync does to the instructions that each assistant loads when a conversation starts. */
export interface Loading {
  tokens: { target: string; before: number; after: number }[];
  warnings: string[];
}

const INSTRUCTIONS = /\.(?:md|mdc|txt)$/i;
const SHORTEN = "Shorten the rules that are always on, or give them globs or `alwaysApply: false`.";

function tokensOf({ files }: HostFiles): number {
  return files.reduce((sum, { seen }) => sum + estimateTokens(seen), 0);
}

function lostText(
  assistant: Assistant,
  before: HostFiles,
  after: HostFiles,
  isCarried: (file: string) => boolean,
  ctx: Context,
): string[] {
  if (after.files.every(({ state }) => state === "loaded" || state === "deferred")) return [];
  const show = (path: string): string => displayPath(path, ctx.workspace);
  const wasRead = (file: string): boolean =>
    !isCarried(file) && before.files.some(({ path, seen }) => seen !== "" && show(path) === file);
  return fileProblems(after, assistant, show).flatMap(({ kind, file = "", message, hint }) => {
    if (kind === "hidden") return wasRead(file) ? `warning: ${file} is now ${message}. ${hint}` : [];
    return kind === "cut" || kind === "skipped"
      ? `warning: in ${assistant.title}, ${file} is ${message}. ${SHORTEN}`
      : [];
  });
}

function lostSkills({ title, skills: { listing } }: Assistant, skills: readonly Skill[]): string[] {
  if (!listing) return [];
  const size = skills
    .filter(({ isManual }) => !isManual)
    .reduce(
      (sum, { name, description }) => sum + name.length + Math.min(description.length, listing.perDescription),
      0,
    );
  if (size <= listing.characters) return [];
  return [
    `warning: the skills' descriptions take ${size} characters, and ${title} lists ${listing.characters}. ` +
      "Shorten them, or set `disable-model-invocation: true` in those that people call by name.",
  ];
}

/** Asked before the changes are made. It is the same from any folder of the workspace. */
export function loadingOf(plan: Plan, skills: readonly Skill[], passedOn: readonly string[], ctx: Context): Loading {
  const { selected: targets, changes, disk } = plan;
  const atTop = ctx.derive({ host: { cwd: ctx.workspace }, workspace: ctx.workspace });
  const loading: Loading = { tokens: [], warnings: [] };
  // What sync wrote for another assistant, or passes on, reaches each in its own form.
  const isCarried = (file: string): boolean => plan.manifest.files.has(file) || passedOn.includes(file);
  const ruleFolders = targets.flatMap(({ instructionsOutputDir: folder }) =>
    folder ? `${disk.resolve(folder)}/` : [],
  );
  const planned: Planned = new Map(
    changes
      .filter(
        ({ path, isShared }) => INSTRUCTIONS.test(path) && (isShared || ruleFolders.some((f) => path.startsWith(f))),
      )
      .map(({ path, after }) => [disk.absolute(path), after && decodeText(after)]),
  );
  for (const { name, file, contextFile } of targets) {
    const assistant = file === undefined ? findAssistant(name) : undefined;
    if (!assistant) continue;
    loading.warnings.push(...lostSkills(assistant, skills));
    // A run that changes nothing reads only what could pass a limit.
    if (changes.length === 0 && !(contextFile && assistant.context.limit)) continue;
    const before = hostFiles(assistant, atTop);
    const after = planned.size > 0 ? hostFiles(assistant, atTop, planned) : before;
    if (changes.length > 0) loading.tokens.push({ target: name, before: tokensOf(before), after: tokensOf(after) });
    loading.warnings.push(...lostText(assistant, before, after, isCarried, ctx));
  }
  return loading;
}
