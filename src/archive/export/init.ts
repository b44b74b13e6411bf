import { basename, dirname, join } from "node:path";
import criteria from "../../../templates/archive/criteria.md" with { type: "text" };
import dailyReadme from "../../../templates/archive/daily.md" with { type: "text" };
import gitignore from "../../../templates/archive/gitignore.txt" with { type: "text" };
import home from "../../../templates/archive/home.md" with { type: "text" };
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { exists, isFolder, isInside, realPath } from "../../system/files.ts";
import { createFile, makeFolder } from "../../system/writes.ts";
import type { initCommand } from "./feature.ts";
import { ARCHIVE } from "./settings.ts";
import { type Vault, vaultAt, vaultPath, vaultRoot } from "./vault.ts";

const PLUGINS = ["obsidian-local-rest-api", "dataview", "smart-connections", "obsidian-kanban"];
const PERSONAL_FOLDER = /^(?:(?:My )?Documents|Desktop|Downloads|Dropbox|OneDrive(?: - .+)?|Google Drive)$/i;

function isPersonalFolder(root: string, ctx: Context): boolean {
  return isInside(root, realPath(ctx.home)) || PERSONAL_FOLDER.test(basename(root));
}

function skeleton(vault: Vault): [path: string, text: string][] {
  const filled = (template: string): string =>
    template.replace(/\{\{(\w+)\}\}/g, (_, part: keyof Vault) => vaultPath(vault, vault[part]));
  return [
    [join(vault.root, "Home.md"), filled(home)],
    [join(vault.root, ".gitignore"), filled(gitignore)],
    [join(vault.root, ".obsidian", "community-plugins.json"), `${JSON.stringify(PLUGINS, null, 2)}\n`],
    [join(vault.daily, "README.md"), dailyReadme],
    [join(vault.review, "TEMPLATE.md"), criteria],
  ];
}

export function init(args: ArgsOf<typeof initCommand>, ctx: Context): Report {
  const root = vaultRoot(args.vault, ctx);
  if (exists(root) && !isFolder(root)) throw new Failure(`${root} is a file`, { hint: "Name a folder." });
  if (isPersonalFolder(root, ctx)) {
    ctx.warn(
      `${root} is a whole home or documents folder, so Obsidian's plugins and \`archive digest\` would read all of it. A folder of its own, such as ${join(dirname(root) === root ? ctx.home : root, "Brain")}, is safer.`,
    );
  }
  const vault = vaultAt(root);
  const folders = [vault.daily, vault.review, vault.digests, vault.skills, vault.projects].filter((f) => !exists(f));
  for (const folder of folders) makeFolder(folder, { private: true });
  const files = skeleton(vault).filter(([path, text]) => !exists(path) && createFile(path, text));
  const created = [
    ...folders.map((folder) => `${vaultPath(vault, folder)}/`),
    ...files.map(([path]) => vaultPath(vault, path)),
  ];
  const configured = ctx.setting(ARCHIVE.vault);
  const next =
    configured && realPath(configured) === root
      ? "Next: `perseus archive export`."
      : `Next: set \`archive.vault\` in ${join(ctx.stateDir, "config.yaml")} or keep giving --vault, and run \`perseus archive export\`.`;
  return {
    data: { vault: root, created },
    text: () =>
      created.length === 0
        ? `Nothing is missing from ${root}.`
        : [`Created in ${root}:`, ...created.map((name) => `- ${name}`), next].join("\n"),
  };
}
