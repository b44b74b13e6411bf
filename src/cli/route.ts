import { allCommands, allSpellings, type Command, type Feature } from "../core/definitions.ts";
import { featuresFor } from "../core/lazy-feature.ts";
import { Failure } from "../system/failure.ts";
import { nearMiss } from "../text/near-miss.ts";

export type Route = { command: Command; rest: string[] } | { group: string; members: Command[]; rest: string[] };

const MAX_NAME_WORDS = 4;

/** The command with the longest name that starts the words, or the group of commands that they start. */
export function route(features: readonly Feature[], words: readonly string[]): Route {
  const firstWords = words.slice(0, MAX_NAME_WORDS).map((word) => word.toLowerCase());
  const starts = firstWords
    .map((_, index) => ({ name: firstWords.slice(0, index + 1).join(" "), rest: words.slice(index + 1) }))
    .reverse();
  // The first feature with a match has the longest, since no command's name extends one of another feature.
  for (const { commands = [] } of featuresFor(starts.at(-1)?.name.split(" ")[0] ?? "", features)) {
    for (const { name, rest } of starts) {
      const command = commands.find((candidate) => candidate.name === name || candidate.aliases?.includes(name));
      if (command) return { command, rest };
    }
  }
  const commands = allCommands(features);
  for (const { name, rest } of starts) {
    const members = commands.filter((candidate) =>
      allSpellings(candidate).some((spelling) => spelling.startsWith(`${name} `)),
    );
    if (members.length > 0) return { group: name, members, rest };
  }
  throw unknownCommand("", words[0] ?? "", commands);
}

/** A sentence for each command that does the job that this name stands for. */
function pointersFor(typed: string, commands: readonly Command[]): string[] {
  return commands.flatMap(({ name, summary, insteadOf = [] }) =>
    insteadOf
      .map((entry) => [entry].flat())
      .filter(([other]) => other === typed)
      .map(([, flags]) => (flags ? `Use \`perseus ${name} ${flags}\`.` : `${summary}: \`perseus ${name}\`.`)),
  );
}

export function unknownCommand(group: string, typed: string, commands: readonly Command[]): Failure {
  const prefix = group === "" ? "" : `${group} `;
  const pointers = pointersFor(`${prefix}${typed}`.toLowerCase(), commands);
  const nextWords = commands
    .flatMap(allSpellings)
    .filter((spelling) => spelling.startsWith(prefix))
    .map((spelling) => spelling.slice(prefix.length).split(" ")[0] ?? "");
  const near = nearMiss(typed, nextWords);
  const guess = near ? `Did you mean \`perseus ${prefix}${near}\`?` : `See \`perseus ${prefix}--help\`.`;
  const hint = pointers.join(" ") || guess;
  return new Failure(`unknown command "${prefix}${typed}"`, { hint, exitCode: 2 });
}
