import { shellWord } from "../../../text/shell-word.ts";
import {
  type Facts,
  hasHereOrAbove,
  type ManifestFolder,
  type ProjectCommand,
  pinnedVersion,
  requirement,
  type Table,
  type ToolCommand,
  tableAt,
  textsIn,
  when,
} from "../facts.ts";
import type { Role } from "../roles.ts";
import { noxSessions, toxEnvironments, toxIniEnvironments } from "./python-tasks.ts";

function findManager(tool: Table, around: ManifestFolder): string | undefined {
  const locked = ["uv", "poetry", "pdm"].find((name) => hasHereOrAbove(around, `${name}.lock`));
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

function scripts(table: Table, runner: string, prefix: string): ProjectCommand[] {
  return Object.entries(table).flatMap(([name, script]) => {
    if (/^[-_]/.test(name)) return [];
    const { help, cmd, shell } = tableAt(script);
    const description = textsIn(help ?? cmd ?? shell ?? script).join(" ") || undefined;
    const body = textsIn(cmd ?? shell ?? script).join("\n");
    return [{ name, command: `${prefix} ${shellWord(name)}`, source: "pyproject.toml", runner, description, body }];
  });
}

function setup(manager: string | undefined, manifest: Table, around: ManifestFolder): string | undefined {
  if (manager) return { uv: "uv sync", pipenv: "pipenv install --dev", hatch: "" }[manager] ?? `${manager} install`;
  const [list] = ["requirements-dev.txt", "requirements.txt"].filter((name) => around.has(name));
  const extra = ["dev", "test", "tests"].find((name) => name in tableAt(manifest, "project", "optional-dependencies"));
  if (extra) return `pip install -e '.[${extra}]'`;
  if (list) return `pip install -r ${list}`;
  return manifest.project || around.has("setup.py") ? "pip install -e ." : undefined;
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
  const used = (role: Role, program: string, words: string, ...settings: string[]): ToolCommand[] =>
    when(tool[program] || depended.has(program) || around.has(...settings), role, `${run(program)} ${words}`.trim());
  const pinned = around.read(".python-version", pinnedVersion);
  const versions = [tableAt(manifest, "project")["requires-python"], tableAt(tool, "poetry", "dependencies").python];
  const hooks = around.read(".pre-commit-config.yaml", (text) => text) ?? "";
  const formatsWithRuff = tableAt(tool, "ruff").format || /^[ \t-]*id: *["']?ruff-format/m.test(hooks);
  // Documentation tools depend on black to lay out signatures, so with ruff there it takes settings to count.
  const hasRuff = tool.ruff || depended.has("ruff") || around.has("ruff.toml", ".ruff.toml");
  const install = setup(manager, manifest, around);
  const task = (program: string): string => (depended.has(program) ? run(program) : program);
  const pytestSettings = ["pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"];
  const python = manager && manager !== "hatch" ? `${manager} run python` : "python";
  const pytest = used("Test", "pytest", "", ...pytestSettings);
  return {
    family: "python",
    purpose: textsIn([tableAt(manifest, "project").description, tableAt(tool, "poetry").description])[0],
    languages: ["Python"],
    manager,
    requires: requirement("Python", ...versions, pinned),
    workspaces: textsIn(tableAt(tool, "uv", "workspace").members),
    commands: [
      ...scripts(tableAt(tool, "pdm", "scripts"), "pdm", "pdm run"),
      ...scripts(tableAt(tool, "hatch", "envs", "default", "scripts"), "hatch", "hatch run"),
      ...scripts(tableAt(tool, "poe", "tasks"), "poe", run("poe")),
      ...toxEnvironments(tableAt(tool, "tox"), task("tox"), "pyproject.toml"),
      ...(around.read("tox.toml", (text) => toxEnvironments(tableAt(Bun.TOML.parse(text)), task("tox"), "tox.toml")) ??
        []),
      ...(around.read("tox.ini", (text) => toxIniEnvironments(text, task("tox"))) ?? []),
      ...(around.read("noxfile.py", (text) => noxSessions(text, task("nox"))) ?? []),
    ],
    toolCommands: [
      ...when(install, "Setup", install ?? ""),
      ...when(manifest["build-system"] && manager && manager !== "pipenv", "Build", `${manager} build`),
      ...pytest,
      ...used("One test", "pytest", "<file>::<name>", ...pytestSettings),
      ...when(pytest.length === 0 && around.has("manage.py"), "Test", `${python} manage.py test`),
      ...used("Test", "tox", "", "tox.ini", "tox.toml"),
      ...used("Lint", "ruff", "check", "ruff.toml", ".ruff.toml"),
      ...used("Lint", "flake8", "", ".flake8"),
      ...used("Typecheck", "mypy", tableAt(tool, "mypy").files ? "" : ".", "mypy.ini"),
      ...used("Typecheck", "pyright", "", "pyrightconfig.json"),
      ...when(formatsWithRuff, "Format", `${run("ruff")} format`),
      ...(tool.black || !hasRuff ? used("Format", "black", ".") : []),
    ],
  };
}
