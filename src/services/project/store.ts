import type { Context } from "../../core/context.ts";
import type { Call } from "../../core/definitions.ts";
import { findRepository } from "../git/repository.ts";
import { overviewOf, surveyTracked } from "./describe.ts";
import type { Facts, ProjectCommand } from "./facts.ts";
import { ProjectFiles } from "./project-files.ts";
import { readManifests } from "./read-manifests.ts";
import { type Role, roleOfName } from "./roles.ts";
import { walkUntracked } from "./untracked.ts";

export type { ProjectCommand };

export interface Project {
  /** One for each manifest, task runners first, since they wrap the other tools. */
  facts: Facts[];
  /** One line for each file that could not be used. */
  problems: string[];
}

/** What the manifests in a folder say. */
export function readProject(folder: string, ctx: Context, dependOn?: Call["dependOn"]): Project {
  const files = new ProjectFiles(ctx, { dependOn });
  return { facts: readManifests(files.folder(folder)), problems: [...files.problems] };
}

/** The command that `@project` puts first for a role, such as "Setup", "Check" or "Test", to be run in `folder`. */
export function commandFor(role: Role, folder: string, ctx: Context): string | undefined {
  const repository = findRepository(ctx, folder);
  const survey = (repository && surveyTracked(folder, repository, ctx)) ?? walkUntracked(folder, ctx, {}).survey;
  const { choices } = overviewOf(folder, survey, new ProjectFiles(ctx));
  const isRunnable = (command: string): boolean => !/<\w+>/.test(command);
  return choices.find((one) => one.role === role && !one.isForPackages && isRunnable(one.command))?.command;
}

const ROLE_DESCRIPTIONS: Record<Role, string> = {
  Setup: "Install what the project needs",
  Build: "Build or compile the project",
  Test: "Run the tests",
  "One test": "Run one test",
  Lint: "Lint the code",
  Typecheck: "Check the types",
  Format: "Format the code",
  Check: "Check the code",
  Dev: "Run the project for development",
};

/** A script's command line seldom has the words in which people ask for it, so a known role goes first. */
function withRole(command: ProjectCommand): ProjectCommand {
  const role = roleOfName(command.name);
  if (role?.fit !== "exact" || (command.description && command.source !== "package.json")) return command;
  return { ...command, description: [ROLE_DESCRIPTIONS[role.role], command.description].filter(Boolean).join(": ") };
}

/** Every script, make target and just recipe at the top of the workspace, and the commands of its toolchain. */
export function projectCommands(ctx: Context): ProjectCommand[] {
  const { facts, problems } = readProject(ctx.workspace, ctx);
  for (const problem of problems) ctx.warn(problem);
  return facts.flatMap(({ commands = [], toolCommands = [], source = "" }) => [
    ...commands.map(withRole),
    ...toolCommands
      .filter(([role]) => role !== "One test" && role !== "Setup")
      .map(([role, command]) => ({
        name: command,
        command,
        source,
        runner: "",
        description: ROLE_DESCRIPTIONS[role],
      })),
  ]);
}
