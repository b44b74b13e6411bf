import { join } from "node:path";
import plugin from "../../../templates/plugins/opencode.js.txt" with { type: "text" };
import skill from "../../../templates/skills/perseus/SKILL.md" with { type: "text" };
import { type Assistant, findAssistant } from "../../services/assistants/store.ts";
import { exists } from "../../system/files.ts";
import { readConfig } from "../../text/config-edit.ts";
import { decodeText } from "../../text/decode.ts";
import { hasPythonHooks, serverIn, withHooks, withoutHooks, withoutServer, withServer } from "./entries.ts";
import type { Plan, PlannedFile } from "./plan.ts";
import { installedIn, pathsIn, settingsFile } from "./store.ts";

const SKILL_FILE = "perseus/SKILL.md";

export function textOf({ bytes }: PlannedFile): string {
  return bytes ? decodeText(bytes) : "";
}

/** For a file that is wholly ours. `wanted` false takes it away. One that a person wrote or edited stays. */
function planWholeFile(plan: Plan, path: string, part: string, text: string, wanted: boolean): void {
  const file = plan.open(path);
  const isCurrent = textOf(file) === text;
  if (file.bytes && !isCurrent && !file.untouched) plan.notes.add(`Kept ${file.shown}, which differs from Perseus's.`);
  else if (!wanted) plan.set(file, part, undefined);
  else if (!isCurrent) plan.set(file, part, Buffer.from(text));
}

function noteCustomServer(plan: Plan, file: PlannedFile, assistant: Assistant): void {
  if (serverIn(readConfig(textOf(file), file.shown), assistant) !== "custom") return;
  plan.notes.add(`Kept your own \`perseus\` server in ${file.shown}.`);
}

/** Whether it will have hooks of its own in this scope, once `chosen` are installed. */
function getsHooks(plan: Plan, assistant: Assistant | undefined, chosen: readonly Assistant[]): boolean {
  if (!assistant?.hooks?.[plan.scope].length) return false;
  return chosen.includes(assistant) || installedIn(assistant, plan.scope, plan.ctx).hooks.length > 0;
}

export function addHooks(plan: Plan, assistant: Assistant, chosen: readonly Assistant[]): void {
  const { name, title, hooks } = assistant;
  const path = hooks && settingsFile(hooks, assistant, plan.scope, plan.ctx);
  if (!path) return;
  const other = findAssistant(hooks.alsoRuns ?? "");
  if (getsHooks(plan, other, chosen)) {
    removeHooks(plan, assistant);
    plan.notes.add(`${title} runs ${other?.title}'s hooks, so it gets none of its own.`);
  } else if (hooks.shape === "plugin") planWholeFile(plan, path, `${title} plugin`, plugin, true);
  else {
    const file = plan.open(path);
    const replacing = hasPythonHooks(readConfig(textOf(file), file.shown), hooks);
    const part = `${title} hooks${replacing ? " in place of the Python Perseus's" : ""}`;
    const changed = plan.edit(file, part, (text) => withHooks(text, name, hooks, file.shown));
    if (changed && hooks.consent) plan.steps.add(`${title}: ${hooks.consent}`);
  }
}

export function addServer(plan: Plan, assistant: Assistant): void {
  const { name, title, mcp } = assistant;
  const path = settingsFile(mcp, assistant, plan.scope, plan.ctx);
  if (!path) {
    const [other, flag] = plan.scope === "user" ? (["project", ""] as const) : (["user", " --user"] as const);
    if (installedIn(assistant, other, plan.ctx).mcp) return;
    plan.steps.add(`${title}: For the MCP server, run \`perseus install${flag} --target ${name}\`.`);
    return;
  }
  const file = plan.open(path);
  const changed = plan.edit(file, `${title} MCP server`, (text) => withServer(text, assistant, file.shown));
  if (changed && mcp.consent && plan.scope === "project") plan.steps.add(`${title}: ${mcp.consent}`);
  noteCustomServer(plan, file, assistant);
}

function skillFiles(plan: Plan, assistant: Assistant): string[] {
  return pathsIn(assistant.skills, assistant, plan.scope, plan.ctx).map((folder) => join(folder, SKILL_FILE));
}

/** A copy in any folder that the assistant reads will do, so several share one. */
export function addSkill(plan: Plan, assistant: Assistant): void {
  const paths = skillFiles(plan, assistant);
  const path = paths.find((each) => plan.mayWrite(each) && plan.open(each).bytes) ?? paths[0];
  if (!path) return;
  planWholeFile(plan, path, "skill", skill, true);
  const { consent } = assistant.skills;
  if (consent && plan.scope === "project" && !plan.open(path).old) plan.steps.add(`${assistant.title}: ${consent}`);
}

export function removeSkill(plan: Plan, assistant: Assistant, staying: readonly Assistant[]): void {
  const needed = staying.map((other) => skillFiles(plan, other).find(exists));
  for (const path of skillFiles(plan, assistant)) {
    if (exists(path) && plan.mayWrite(path) && !needed.includes(path)) planWholeFile(plan, path, "skill", skill, false);
  }
}

/**
 * Goes back to the original bytes when the file is as `install` left it. `remove` runs in any case, since the
 * original may itself have held a teammate's install. A file with nothing else in it goes.
 */
function removeEntries(plan: Plan, path: string, part: string, remove: Removal, leftover: object = {}): void {
  if (!exists(path) || !plan.mayWrite(path)) return;
  const file = plan.open(path);
  if (!file.old || !decodeText(file.old).includes("perseus")) return;
  if (file.untouched) {
    if (file.bytes === file.old) plan.set(file, part, file.original?.bytes);
    file.parts.add(part);
  }
  if (!plan.edit(file, part, (text) => remove(text, file.shown))) return;
  const rest = textOf(file).replace(/\s/g, "");
  if (["", "{}", JSON.stringify(leftover)].includes(rest)) plan.set(file, part, undefined);
}

type Removal = (text: string, file: string) => string;

export function removeHooks(plan: Plan, assistant: Assistant): void {
  const { title, hooks } = assistant;
  if (!hooks) return;
  for (const path of pathsIn(hooks, assistant, plan.scope, plan.ctx)) {
    if (hooks.shape !== "plugin") {
      removeEntries(plan, path, `${title} hooks`, (text, file) => withoutHooks(text, hooks, file), hooks.required);
    } else if (plan.mayWrite(path)) planWholeFile(plan, path, `${title} plugin`, plugin, false);
  }
}

export function removeServer(plan: Plan, assistant: Assistant): void {
  for (const path of pathsIn(assistant.mcp, assistant, plan.scope, plan.ctx)) {
    if (!exists(path) || !plan.mayWrite(path)) continue;
    removeEntries(plan, path, `${assistant.title} MCP server`, (text, file) => withoutServer(text, assistant, file));
    const file = plan.open(path);
    if (textOf(file).includes("perseus")) noteCustomServer(plan, file, assistant);
  }
}
