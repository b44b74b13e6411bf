import { allCommands, type Command, type Feature } from "../core/definitions.ts";
import { Failure } from "../system/failure.ts";
import { nearMiss } from "../text/near-miss.ts";

export type Route = { command: Command; rest: string[] } | { group: string; members: Command[]; rest: string[] };

const MAX_NAME_WORDS = 4;

function spellings(command: Command): string[] {
  return [command.name, ...(command.aliases ?? [])];
}

/** The command with the longest name that starts the words, or the group of commands that they start. */
export function route(features: readonly Feature[], words: readonly string[]): Route {
  const commands = allCommands(features);
  for (let count = Math.min(words.length, MAX_NAME_WORDS); count > 0; count--) {
    const name = words.slice(0, count).join(" ").toLowerCase();
    const rest = words.slice(count);
    const command = commands.find((candidate) => candidate.name === name || candidate.aliases?.includes(name));
    if (command) return { command, rest };
    const members = commands.filter((candidate) =>
      spellings(candidate).some((spelling) => spelling.startsWith(`${name} `)),
    );
    if (members.length > 0) return { group: name, members, rest };
  }
  throw unknownCommand("", words[0] ?? "", commands);
}

export function unknownCommand(group: string, typed: string, commands: readonly Command[]): Failure {
  const prefix = group === "" ? "" : `${group} `;
  const nextWords = commands
    .flatMap(spellings)
    .filter((spelling) => spelling.startsWith(prefix))
    .map((spelling) => spelling.slice(prefix.length).split(" ")[0] ?? "");
  const near = nearMiss(typed, nextWords);
  const hint = near ? `Did you mean \`perseus ${prefix}${near}\`?` : `See \`perseus ${prefix}--help\`.`;
  return new Failure(`unknown command "${prefix}${typed}"`, { hint, exitCode: 2 });
}
