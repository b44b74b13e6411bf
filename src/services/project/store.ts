import { dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Call, CommittedTest } from "../../core/definitions.ts";
import { confinedPath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { exists, isInside, listNames } from "../../system/files.ts";
import {
  type Facts,
  type ManifestFolder,
  type ProjectCommand,
  ROLE_NAMES,
  ROLES,
  type Role,
  type Table,
  tableAt,
} from "./facts.ts";
import { commandsFor } from "./format.ts";
import { goFacts, goWorkspaceFacts } from "./go.ts";
import { MANIFEST } from "./manifests.ts";
import { nodeFacts } from "./node.ts";
import { PYTHON_SIGNS, pythonFacts } from "./python.ts";
import { JUSTFILE_NAME, justRecipes, MAKEFILE_NAMES, makeTargets } from "./recipes.ts";
import { rustFacts } from "./rust.ts";
import { TASKFILE_NAME, taskfileTasks } from "./task-files.ts";

export type { ProjectCommand };

const MAX_MANIFEST_BYTES = 1024 * 1024;

export interface Project {
  /** One for each manifest, task runners first, since they wrap the other tools. */
  facts: Facts[];
  /** One line for each file that could not be used. */
  problems: string[];
}

function parseJsonTable(text: string): Table {
  const value: unknown = JSON.parse(text);
  if (tableAt(value) !== value) throw new Failure("it does not hold an object");
  return tableAt(value);
}

/** Only the files that `counts` admits are taken into account. */
export function readProject(
  folder: string,
  ctx: Context,
  dependOn: Call["dependOn"] = () => {},
  counts: CommittedTest = () => true,
): Project {
  dependOn("directory", folder);
  const names = new Set(listNames(folder).filter((name) => counts(join(folder, name))));
  const problems: string[] = [];
  const around: ManifestFolder = {
    has: (...wanted) => wanted.some((name) => names.has(name)),
    hasAbove(name) {
      for (let at = folder; at !== ctx.workspace && isInside(ctx.workspace, at) && !names.has(name); at = dirname(at)) {
        dependOn("file", join(dirname(at), name));
        if (exists(join(dirname(at), name)) && counts(join(dirname(at), name))) return true;
      }
      return names.has(name);
    },
    read(name, parse) {
      if (!names.has(name) || !MANIFEST.test(name)) return undefined;
      try {
        dependOn("file", join(folder, name));
        const path = confinedPath(name, folder, ctx);
        return parse(readText(path, MAX_MANIFEST_BYTES));
      } catch (error) {
        problems.push(`${name} is left out: ${describeError(error).replaceAll(join(folder, name), name)}`);
        return undefined;
      }
    },
  };
  const justfile = [...names].filter((name) => JUSTFILE_NAME.test(name)).sort()[0] ?? "";
  const taskfile =
    [...names]
      .filter((name) => TASKFILE_NAME.test(name))
      .sort()
      .at(-1) ?? "";
  const makefile = MAKEFILE_NAMES.find((name) => names.has(name)) ?? "";
  const factsIn = (source: string, parse: (text: string) => Facts): Facts | undefined =>
    around.read(source, (text) => ({ ...parse(text), source }));
  const facts: (Facts | undefined)[] = [
    factsIn(justfile, (text) => ({ commands: justRecipes(text, justfile) })),
    factsIn(makefile, (text) => ({ commands: makeTargets(text, makefile) })),
    factsIn(taskfile, (text) => ({ commands: taskfileTasks(text, taskfile) })),
    factsIn("Cargo.toml", (text) => rustFacts(tableAt(Bun.TOML.parse(text)), around)),
    factsIn("go.mod", (text) => goFacts(text, around)),
    factsIn("go.work", goWorkspaceFacts),
    factsIn("pyproject.toml", (text) => pythonFacts(tableAt(Bun.TOML.parse(text)), around)) ??
      (around.has(...PYTHON_SIGNS) ? pythonFacts({}, around) : undefined),
    factsIn("package.json", (text) => nodeFacts(parseJsonTable(text), around)),
  ];
  return { facts: facts.filter((found) => found !== undefined), problems };
}

/** The command that `@project` puts first for a role, such as "Setup", "Check" or "Test", to be run in `folder`. */
export function commandFor(role: Role, folder: string, ctx: Context): string | undefined {
  return readProject(folder, ctx).facts.flatMap((facts) => commandsFor(role, facts))[0];
}

const ROLE_DESCRIPTIONS: Record<Role, string> = {
  Setup: "Install what the project needs",
  Build: "Build or compile the project",
  Test: "Run the tests",
  Lint: "Lint the code",
  Typecheck: "Check the types",
  Format: "Format the code",
  Check: "Check the code",
  Dev: "Run the project for development",
};

/** A script's command line seldom has the words in which people ask for it, so a known role goes first. */
function withRole(command: ProjectCommand): ProjectCommand {
  const role = ROLES.find((one) => ROLE_NAMES[one].test(command.name));
  if (!role || (command.description && command.source !== "package.json")) return command;
  return { ...command, description: [ROLE_DESCRIPTIONS[role], command.description].filter(Boolean).join(": ") };
}

/** Every script, make target and just recipe at the top of the workspace, and the commands of its toolchain. */
export function projectCommands(ctx: Context): ProjectCommand[] {
  const { facts, problems } = readProject(ctx.workspace, ctx);
  for (const problem of problems) ctx.warn(problem);
  return facts.flatMap(({ commands = [], toolCommands = [], source = "" }) => [
    ...commands.map(withRole),
    ...toolCommands.map(([role, command]) => ({
      name: command,
      command,
      source,
      description: ROLE_DESCRIPTIONS[role],
    })),
  ]);
}
