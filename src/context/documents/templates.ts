import { join } from "node:path";
import claudeCode from "../../../templates/starters/claude-code.md" with { type: "text" };
import common from "../../../templates/starters/common.md" with { type: "text" };
import hermes from "../../../templates/starters/hermes.md" with { type: "text" };
import type { Context } from "../../core/context.ts";
import { readText } from "../../core/text-files.ts";
import { DEFAULT_SOURCE } from "../../core/workspace.ts";
import { exists, isFolder, listNames } from "../../system/files.ts";

/** What each adds to the common part. CLAUDE.md and .hermes.md hide AGENTS.md from their readers, so they carry it. */
const ADDITIONS: ReadonlyMap<string, string> = new Map([
  ["generic", ""],
  ["hermes", hermes],
  ["rovodev", ""],
  ["claude-code", claudeCode],
  ["cursor", ""],
]);

export function builtInStarter(assistant: string = "generic"): string {
  return common + (ADDITIONS.get(assistant) ?? "");
}

/** Every template by name, read on request. The user's own replace built-in ones of the same name. */
export function findTemplates(ctx: Context): Map<string, (workspace: string) => string> {
  const templates = new Map<string, (workspace: string) => string>();
  for (const name of ADDITIONS.keys()) templates.set(name, () => builtInStarter(name));
  const named = ctx.host.env.PERSEUS_TEMPLATE_DIR;
  if (!named) return templates;
  const folder = ctx.path(named);
  if (!isFolder(folder)) ctx.warn(`PERSEUS_TEMPLATE_DIR is not a folder: ${folder}. Correct it, or unset it.`);
  for (const name of listNames(folder).sort()) {
    const source = join(folder, name, DEFAULT_SOURCE);
    if (exists(source)) templates.set(name, (workspace) => readText(source).replaceAll("{workspace}", () => workspace));
  }
  return templates;
}
