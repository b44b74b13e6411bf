import { shellWord } from "../../text/shell-word.ts";
import { parseYaml } from "../../text/yaml.ts";
import { type Facts, type ManifestFolder, pinnedVersion, requirement, type Table, tableAt, textsIn } from "./facts.ts";

const MANAGERS = ["npm", "pnpm", "yarn", "bun"];
const LOCK_FILES = [
  ["pnpm-lock.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
  ["package-lock.json", "npm"],
  ["npm-shrinkwrap.json", "npm"],
  ["pnpm-workspace.yaml", "pnpm"],
] as const;
const NPM_PLACEHOLDER = /^echo .*no test specified/i;

function findManager(manifest: Table, around: ManifestFolder): { name: string; version?: string } | undefined {
  const [declared] = textsIn([manifest.packageManager, tableAt(manifest, "devEngines", "packageManager").name]);
  const [name = "", version] = declared?.trim().toLowerCase().split(/[@+]/) ?? [];
  if (MANAGERS.includes(name)) return { name, version };
  const lock = LOCK_FILES.find(([file]) => around.has(file)) ?? LOCK_FILES.find(([file]) => around.hasAbove(file));
  return lock && { name: lock[1] };
}

export function nodeFacts(manifest: Table, around: ManifestFolder): Facts {
  const manager = findManager(manifest, around);
  const runner = manager?.name ?? "npm";
  const engines = tableAt(manifest, "engines");
  const usesTypeScript =
    around.has("tsconfig.json") ||
    ["dependencies", "devDependencies"].some((key) => "typescript" in tableAt(manifest, key));
  const pnpm = around.read("pnpm-workspace.yaml", (text) => parseYaml(text, { file: "pnpm-workspace.yaml" }));
  const pinned = [".nvmrc", ".node-version"].map((file) => around.read(file, pinnedVersion));
  return {
    languages: [usesTypeScript ? "TypeScript" : "JavaScript"],
    manager: manager && textsIn([manager.name, manager.version]).join(" "),
    requires: [...requirement("Node", engines.node, ...pinned), ...requirement("Bun", engines.bun)],
    workspaces: [tableAt(pnpm).packages, manifest.workspaces, tableAt(manifest, "workspaces").packages].flatMap(
      textsIn,
    ),
    commands: Object.entries(tableAt(manifest, "scripts")).flatMap(([name, body]) => {
      // Keys such as `//` are how people write comments in JSON.
      if (typeof body !== "string" || body.trim() === "" || NPM_PLACEHOLDER.test(body) || /^[-/#]/.test(name))
        return [];
      return [{ name, command: `${runner} run ${shellWord(name)}`, source: "package.json", description: body }];
    }),
  };
}
