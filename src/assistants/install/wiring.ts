import { join } from "node:path";
import cline from "../../../templates/plugins/cline.js.txt" with { type: "text" };
import opencode from "../../../templates/plugins/opencode.js.txt" with { type: "text" };
import pi from "../../../templates/plugins/pi.js.txt" with { type: "text" };
import pluginPrelude from "../../../templates/plugins/prelude.js.txt" with { type: "text" };
import skill from "../../../templates/skills/perseus/SKILL.md" with { type: "text" };
import type { Assistant, ServerFile } from "../../services/assistants/store.ts";
import { exists } from "../../system/files.ts";
import { findProgram } from "../../system/processes.ts";
import { readConfig } from "../../text/config-edit.ts";
import { decodeText } from "../../text/decode.ts";
import {
  hasPythonHooks,
  INSTALLED_PROGRAM,
  serverIn,
  withHooks,
  withoutHooks,
  withoutServer,
  withServer,
} from "./entries.ts";
import type { Plan, PlannedFile } from "./plan.ts";
import { installedIn, pathsIn, serverFiles, settingsFile } from "./store.ts";

const PLUGINS = { cline, opencode, pi };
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

function noteCustomServer(plan: Plan, file: PlannedFile, format: ServerFile): void {
  if (serverIn(readConfig(textOf(file), file.shown), format) !== "custom") return;
  plan.notes.add(`Kept your own \`perseus\` server in ${file.shown}.`);
}

/** A person's own settings are not shared, so they can name the installer's copy, which a short PATH would miss. */
function programFor({ scope, ctx }: Plan): string | undefined {
  const installed = join(ctx.home, INSTALLED_PROGRAM);
  const isInUse = exists(installed) && (findProgram("perseus", ctx.host.env) ?? installed) === installed;
  return scope === "user" && isInUse ? installed : undefined;
}

function pluginOf({ name, hooks }: Assistant): string {
  return pluginPrelude.replace("{host}", name) + PLUGINS[hooks?.plugin ?? "opencode"];
}

export function addHooks(plan: Plan, assistant: Assistant): void {
  const { name, title, hooks } = assistant;
  const path = hooks && settingsFile(hooks, assistant, plan.scope, plan.ctx);
  if (!path) return;
  const file = plan.open(path);
  const before = file.bytes;
  if (hooks.shape === "plugin") planWholeFile(plan, path, `${title} plugin`, pluginOf(assistant), true);
  else {
    const replacing = hasPythonHooks(readConfig(textOf(file), file.shown), hooks);
    const part = `${title} hooks${replacing ? " in place of the Python Perseus's" : ""}`;
    plan.edit(file, part, (text) => withHooks(text, name, hooks, file.shown, programFor(plan)));
  }
  if (file.bytes !== before && hooks.consent) plan.steps.add(`${title}: ${hooks.consent}`);
  if (hooks.workingFolderOnly && plan.scope === "project" && !installedIn(assistant, "user", plan.ctx).hooks.length) {
    plan.steps.add(`${title}: To start it in a subfolder too, run \`perseus install --user --target ${name}\`.`);
  }
}

function addServerTo(plan: Plan, assistant: Assistant, format: ServerFile): void {
  const { name, title } = assistant;
  const path = settingsFile(format, assistant, plan.scope, plan.ctx);
  const server = `the MCP server${format.readBy ? ` in ${format.readBy}` : ""}`;
  if (!path) {
    const [other, flag] = plan.scope === "user" ? (["project", ""] as const) : (["user", " --user"] as const);
    if (installedIn({ ...assistant, mcp: { ...format, others: [] } }, other, plan.ctx).mcp) return;
    plan.steps.add(`${title}: For ${server}, run \`perseus install${flag} --target ${name}\`.`);
    return;
  }
  const file = plan.open(path);
  if (format.isList && !file.bytes) {
    plan.steps.add(`${title}: For ${server}, run this again once it has made ${file.shown}.`);
    return;
  }
  const changed = plan.edit(file, `${title} MCP server`, (text) =>
    withServer(text, format, file.shown, programFor(plan)),
  );
  if (changed && format.consent && plan.scope === "project") plan.steps.add(`${title}: ${format.consent}`);
  noteCustomServer(plan, file, format);
}

export function addServer(plan: Plan, assistant: Assistant): void {
  if (assistant.mcp.sharingClient) removeServer(plan, assistant);
  else for (const format of serverFiles(assistant)) addServerTo(plan, assistant, format);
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
    } else if (plan.mayWrite(path)) planWholeFile(plan, path, `${title} plugin`, pluginOf(assistant), false);
  }
}

export function removeServer(plan: Plan, assistant: Assistant): void {
  for (const format of serverFiles(assistant)) {
    for (const path of pathsIn(format, assistant, plan.scope, plan.ctx)) {
      if (!exists(path) || !plan.mayWrite(path)) continue;
      removeEntries(plan, path, `${assistant.title} MCP server`, (text, file) => withoutServer(text, format, file));
      const file = plan.open(path);
      if (textOf(file).includes("perseus")) noteCustomServer(plan, file, format);
    }
  }
}
