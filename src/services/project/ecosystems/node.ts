import { shellWord } from "../../../text/shell-word.ts";
import { parseYaml } from "../../../text/yaml.ts";
import {
  type Facts,
  jsonTable,
  type ManifestFolder,
  pinnedVersion,
  requirement,
  type Table,
  tableAt,
  textsIn,
  when,
} from "../facts.ts";

/** Each manager, with how it starts a program that the project depends on. */
const MANAGERS: Record<string, string> = { npm: "npx", pnpm: "pnpm exec", yarn: "yarn", bun: "bunx" };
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
const PACKAGE_OF_PROGRAM: Record<string, string> = { tsc: "typescript", biome: "@biomejs/biome" };
const TEST_RUNNERS = ["vitest run", "jest", "mocha", "ava"];

interface Manager {
  name: string;
  version?: string;
}

function managerIn(folder: ManifestFolder, manifest: Table = {}): Manager | undefined {
  const [declared] = textsIn([manifest.packageManager, tableAt(manifest, "devEngines", "packageManager").name]);
  const [name = "", version] = declared?.trim().toLowerCase().split(/[@+]/) ?? [];
  if (Object.hasOwn(MANAGERS, name)) return { name, version };
  const lock = LOCK_FILES.find(([file]) => folder.has(file));
  return lock && { name: lock[1] };
}

function findManager(manifest: Table, around: ManifestFolder): Manager | undefined {
  const inherit = (found: Manager | undefined, folder: ManifestFolder): Manager | undefined =>
    found ?? managerIn(folder, folder.read("package.json", jsonTable));
  return managerIn(around, manifest) ?? around.above().reduce(inherit, undefined);
}

/** The runner that the `test` script names, or else one that the project depends on. */
function oneTest(script: string, dependencies: Table, exec: string): string | undefined {
  const builtIn = /\b(?:bun test|node --test)\b/.exec(script)?.[0];
  if (builtIn) return `${builtIn} <file>`;
  const program = (runner: string): string => runner.split(" ")[0] ?? "";
  const installed = TEST_RUNNERS.filter((runner) => program(runner) in dependencies);
  const named = installed.find((runner) => script.split(" ").includes(program(runner)));
  const runner = named ?? (installed.length === 1 ? installed[0] : undefined);
  return runner && `${exec} ${runner} <file>`;
}

export function nodeFacts(text: string, around: ManifestFolder): Facts {
  const manifest = jsonTable(text);
  const manager = findManager(manifest, around);
  const runner = manager?.name ?? "npm";
  const exec = MANAGERS[runner] ?? "npx";
  const engines = tableAt(manifest, "engines");
  const scripts = tableAt(manifest, "scripts");
  const dependencies = { ...tableAt(manifest, "dependencies"), ...tableAt(manifest, "devDependencies") };
  const pnpm = around.read("pnpm-workspace.yaml", (yaml) => parseYaml(yaml, { file: "pnpm-workspace.yaml" }));
  const pinned = [".nvmrc", ".node-version"].map((file) => around.read(file, pinnedVersion));
  const single = oneTest(textsIn(scripts.test).join(), dependencies, exec);
  return {
    family: "js",
    languages: [around.has("tsconfig.json") || "typescript" in dependencies ? "TypeScript" : "JavaScript"],
    purpose: textsIn(manifest.description)[0],
    manager: manager && textsIn([manager.name, manager.version]).join(" "),
    requires: [...requirement("Node", engines.node, ...pinned), ...requirement("Bun", engines.bun)],
    workspaces: [tableAt(pnpm).packages, manifest.workspaces, tableAt(manifest, "workspaces").packages].flatMap(
      textsIn,
    ),
    commands: Object.entries(scripts).flatMap(([name, body]) => {
      // Keys such as `//` are how people write comments in JSON.
      if (typeof body !== "string" || body.trim() === "" || NPM_PLACEHOLDER.test(body) || /^[-/#]/.test(name))
        return [];
      const command = `${runner} run ${shellWord(name)}`;
      const needs = [`pre${name}`, `post${name}`];
      return [{ name, command, source: "package.json", runner: "npm", description: body, body, needs }];
    }),
    launcherOf: (program) => ((PACKAGE_OF_PROGRAM[program] ?? program) in dependencies ? exec : undefined),
    toolCommands: [
      ...when(manager || Object.keys(dependencies).length > 0, "Setup", `${runner} install`),
      ...when(single, "One test", single ?? ""),
    ],
  };
}

export function denoFacts(text: string, _: ManifestFolder, source: string): Facts {
  const manifest = jsonTable(text);
  return {
    family: "js",
    languages: ["TypeScript"],
    manager: "deno",
    workspaces: textsIn(tableAt(manifest, "workspace").members ?? manifest.workspace),
    commands: Object.entries(tableAt(manifest, "tasks")).map(([name, task]) => {
      const { command, description, dependencies } = tableAt(task);
      const body = textsIn(command ?? task).join("\n");
      return {
        name,
        command: `deno task ${shellWord(name)}`,
        source,
        runner: "deno",
        description: textsIn(description)[0] ?? body,
        body,
        needs: textsIn(dependencies),
      };
    }),
    toolCommands: [
      ["Test", "deno test"],
      ["One test", "deno test <file>"],
      ["Lint", "deno lint"],
      ["Format", "deno fmt"],
    ],
  };
}
