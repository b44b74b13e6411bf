// The commands that CI never runs without a secret, and so cannot be offered to someone who has none.
import type { SimpleCommand } from "./ci/shell.ts";
import type { CiCommand } from "./ci/steps.ts";
import { toolUse } from "./ci/tools.ts";
import type { EntryPoints } from "./entry-points.ts";
import type { ProjectCommand } from "./facts.ts";
import { type Role, roleOfName } from "./roles.ts";

/** One of the project's own commands, or a tool's command line without its launcher. */
type Run = ProjectCommand | string;

function toolLines(commands: readonly SimpleCommand[]): string[] {
  return commands.flatMap(({ words }) => toolUse(words)?.bare ?? []);
}

function everythingRunBy(commands: readonly SimpleCommand[], entries: EntryPoints): Run[] {
  const { named, others } = entries.reach(commands.flatMap(({ words }) => entries.calledBy(words)));
  return [...named, ...toolLines([...commands, ...others])];
}

/** A secret that a whole job holds is taken to be for its tests. Set-up has the person's own login to a registry. */
function isWhatItIsFor(secret: CiCommand["secret"], role: Role | undefined): boolean {
  return secret === "step" ? role !== "Setup" : role === "Test" || role === "Check";
}

/** Gives a test of whether a command line, or anything that it calls, is such a command. */
export function needsSecretTest(ci: readonly CiCommand[], entries: EntryPoints): (command: string) => boolean {
  const withSecret = ci.flatMap(({ words, secret }): Run[] => {
    if (!secret) return [];
    const called = entries.calledBy(words);
    if (called.length > 0) return called.filter(({ name }) => isWhatItIsFor(secret, roleOfName(name)?.role));
    const use = toolUse(words);
    return use && isWhatItIsFor(secret, use.role) ? [use.bare] : [];
  });
  if (withSecret.length === 0) return () => false;
  const withoutSecret = ci.filter(({ secret }) => !secret);
  const needy = new Set(withSecret).difference(new Set(everythingRunBy(withoutSecret, entries)));
  return (command) =>
    everythingRunBy([{ words: command.split(" "), folder: "." }], entries).some((run) => needy.has(run));
}
