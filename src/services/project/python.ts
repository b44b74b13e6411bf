import { shellWord } from "../../text/shell-word.ts";
import {
  type Facts,
  type ManifestFolder,
  type ProjectCommand,
  pinnedVersion,
  type Role,
  requirement,
  type Table,
  tableAt,
  textsIn,
  when,
} from "./facts.ts";

/** Files that show a Python project which has no pyproject.toml. */
export const PYTHON_SIGNS = ["setup.py", "Pipfile", "requirements.txt"];

function findManager(tool: Table, around: ManifestFolder): string | undefined {
  const locked = ["uv", "poetry", "pdm"].find((name) => around.hasAbove(`${name}.lock`));
  if (locked) return locked;
  if (around.has("Pipfile", "Pipfile.lock")) return "pipenv";
  if (tool.uv || tool.poetry) return tool.uv ? "uv" : "poetry";
  // Their `build` and `version` tables only set up a build backend, which any installer can use.
  if (Object.keys(tableAt(tool, "pdm")).some((key) => key !== "build" && key !== "version")) return "pdm";
  return tableAt(tool, "hatch").envs || around.has("hatch.toml") ? "hatch" : undefined;
}

function packageNames(requirements: unknown): string[] {
  return textsIn(requirements).flatMap((line) => /^\s*([\w.-]+)/.exec(line)?.[1]?.toLowerCase() ?? []);
}

/** Every package depended on, with the flags that `uv run` needs to have it installed. */
function dependencies(manifest: Table, around: ManifestFolder): Map<string, string> {
  const uv = tableAt(manifest, "tool", "uv");
  const groups = tableAt(manifest, "dependency-groups");
  const installed = new Set(
    uv["default-groups"] === "all" ? Object.keys(groups) : textsIn(uv["default-groups"] ?? "dev"),
  );
  for (const name of installed) {
    for (const item of [groups[name]].flat())
      for (const inner of textsIn(tableAt(item)["include-group"])) installed.add(inner);
  }
  const found = new Map<string, string>();
  const add = (names: string[], flags: string = ""): void => {
    for (const name of names) if (found.get(name) !== "") found.set(name, flags && (found.get(name) ?? flags));
  };
  for (const [name, list] of Object.entries(groups)) {
    add(packageNames(list), installed.has(name) ? "" : `--group ${shellWord(name)} `);
  }
  for (const [name, list] of Object.entries(tableAt(manifest, "project", "optional-dependencies"))) {
    add(packageNames(list), `--extra ${shellWord(name)} `);
  }
  const poetry = tableAt(manifest, "tool", "poetry");
  const pipfile = tableAt(around.read("Pipfile", Bun.TOML.parse));
  const poetryGroups = Object.values(tableAt(poetry, "group")).map((group) => tableAt(group).dependencies);
  const tables = [
    poetry.dependencies,
    poetry["dev-dependencies"],
    ...poetryGroups,
    pipfile.packages,
    pipfile["dev-packages"],
  ];
  const lists = [
    tableAt(manifest, "project").dependencies,
    uv["dev-dependencies"],
    ...Object.values(tableAt(manifest, "tool", "pdm", "dev-dependencies")),
    ...tables.map((table) => Object.keys(tableAt(table))),
    ...["requirements.txt", "requirements-dev.txt"].map((file) => around.read(file, (text) => text.split("\n"))),
  ];
  add(lists.flatMap(packageNames));
  return found;
}

function scripts(table: Table, runner: string): ProjectCommand[] {
  return Object.entries(table).flatMap(([name, script]) => {
    if (/^[-_]/.test(name)) return [];
    const { help, cmd, shell } = tableAt(script);
    const description = textsIn(help ?? cmd ?? shell ?? script).join(" ") || undefined;
    return [{ name, command: `${runner} ${shellWord(name)}`, source: "pyproject.toml", description }];
  });
}

export function pythonFacts(manifest: Table, around: ManifestFolder): Facts {
  const tool = tableAt(manifest, "tool");
  const manager = findManager(tool, around);
  const depended = dependencies(manifest, around);
  const run = (program: string): string => {
    if (manager === "uv") return `uv run ${depended.get(program) ?? ""}${program}`;
    // Hatch keeps tools in environments of their own, so no one prefix reaches them.
    return manager && manager !== "hatch" ? `${manager} run ${program}` : program;
  };
  const used = (role: Role, program: string, words: string, ...settings: string[]): [Role, string][] =>
    when(tool[program] || depended.has(program) || around.has(...settings), role, `${run(program)} ${words}`.trim());
  const pinned = around.read(".python-version", pinnedVersion);
  const versions = [tableAt(manifest, "project")["requires-python"], tableAt(tool, "poetry", "dependencies").python];
  return {
    languages: ["Python"],
    manager,
    requires: requirement("Python", ...versions, pinned),
    workspaces: textsIn(tableAt(tool, "uv", "workspace").members),
    commands: [
      ...scripts(tableAt(tool, "pdm", "scripts"), "pdm run"),
      ...scripts(tableAt(tool, "hatch", "envs", "default", "scripts"), "hatch run"),
      ...scripts(tableAt(tool, "poe", "tasks"), run("poe")),
    ],
    toolCommands: [
      ...when(manifest["build-system"] && manager && manager !== "pipenv", "Build", `${manager} build`),
      ...used("Test", "pytest", "", "pytest.ini", "pytest.toml"),
      ...used("Test", "tox", "", "tox.ini", "tox.toml"),
      ...used("Lint", "ruff", "check", "ruff.toml", ".ruff.toml"),
      ...used("Lint", "flake8", "", ".flake8"),
      ...used("Typecheck", "mypy", tableAt(tool, "mypy").files ? "" : ".", "mypy.ini"),
      ...used("Typecheck", "pyright", "", "pyrightconfig.json"),
      ...when(tableAt(tool, "ruff").format, "Format", `${run("ruff")} format`),
      ...used("Format", "black", "."),
    ],
  };
}
