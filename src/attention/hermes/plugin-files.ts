import { join } from "node:path";
import * as z from "zod/mini";
import bundle from "../../../templates/hermes/bundle.yaml.txt" with { type: "text" };
import code from "../../../templates/hermes/plugin.py.txt" with { type: "text" };
import description from "../../../templates/hermes/plugin.yaml.txt" with { type: "text" };
import type { Context } from "../../core/context.ts";
import { configuredHermesHome } from "../../core/hermes-home.ts";
import { StoredJson } from "../../core/stored-json.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { actualBytes, applyPlan, type FileChange } from "../../services/owned-files/apply.ts";
import { editFile } from "../../services/owned-files/edit.ts";
import { exists, isFolder, isLink, listNames, realPath } from "../../system/files.ts";
import { ownCommand } from "../../system/own-command.ts";
import { isTemporaryName } from "../../system/writes.ts";
import { sha256 } from "../../text/scalars.ts";
import { SKILLS } from "../loop/skill-command.ts";

export const PLUGIN = "plugins/keryx";
export const BUNDLE = "skill-bundles/keryx-collector-creator.yaml";
const RECORD = `${PLUGIN}/perseus.json`;

/** By their path in the Hermes home. */
const FILES: Record<string, string> = {
  [`${PLUGIN}/__init__.py`]: code,
  ...Object.fromEntries(Object.entries(SKILLS).map(([id, text]) => [`${PLUGIN}/skills/keryx-${id}/SKILL.md`, text])),
  [`${PLUGIN}/plugin.yaml`]: description,
  [BUNDLE]: bundle,
};

/** What the plugin starts, and the hash of each file as set-up last wrote it. */
const recordShape = z.object({
  command: z.array(z.string()),
  state: z.string(),
  hermes_home: z.string(),
  files: z.record(z.string(), z.string()),
});
type InstallRecord = z.infer<typeof recordShape>;

const INSTALLED = new StoredJson({ version: 1, shape: recordShape, remedy: "Run the set-up again.", indent: 2 });

/** `outdated`: as an earlier Perseus wrote it. `changed`: by someone else. */
export type FileState = "current" | "missing" | "outdated" | "changed";

export interface Survey {
  /** The plugin's place holds something that set-up did not make, such as a link to a checkout of Keryx. */
  isForeign: boolean;
  record: InstallRecord | undefined;
  files: { name: string; state: FileState }[];
}

export function survey(ctx: Context): Survey {
  const at = (name: string): string => join(configuredHermesHome(ctx), name);
  const isTaken = isFolder(at(PLUGIN))
    ? listNames(at(PLUGIN)).some((name) => !isTemporaryName(name))
    : exists(at(PLUGIN)) || isLink(at(PLUGIN));
  const isForeign = isTaken && !exists(at(RECORD));
  const record = isForeign ? undefined : INSTALLED.read(at(RECORD), ctx);
  const stateOf = (name: string): FileState => {
    const text = isForeign && name !== BUNDLE ? undefined : readTextIfPresent(at(name));
    if (text === undefined) return "missing";
    return text === FILES[name] ? "current" : sha256(text) === record?.files[name] ? "outdated" : "changed";
  };
  return { isForeign, record, files: Object.keys(FILES).map((name) => ({ name, state: stateOf(name) })) };
}

/**
 * Writes the named files, and gives the saved copy of each that someone had changed, by its real path. The record
 * comes first, so that a set-up that is cut short still knows the folder for its own.
 */
export function install(ctx: Context, { record, files }: Survey, names: readonly string[]): Map<string, string> {
  const hashes = { ...record?.files };
  const at = (name: string): string => realPath(join(configuredHermesHome(ctx), name));
  const saveRecord = (): void => {
    const [hermes_home, command] = [configuredHermesHome(ctx), ownCommand(ctx.host.env)];
    const text = INSTALLED.text({ command, state: ctx.stateDir, hermes_home, files: hashes });
    editFile(at(RECORD), () => text, ctx, { savesCopy: false });
  };
  const change = (name: string): FileChange => {
    const before = actualBytes(at(name));
    const savesCopy = before && sha256(before) !== hashes[name];
    return { path: at(name), before, after: Buffer.from(FILES[name] ?? ""), savesCopy };
  };
  INSTALLED.keepIfBad(at(RECORD));
  saveRecord();
  const { copies } = applyPlan(() => ({ changes: names.map(change) }), ctx);
  for (const { name, state } of files)
    if (names.includes(name) || state === "current") hashes[name] = sha256(FILES[name] ?? "");
  saveRecord();
  return copies;
}
