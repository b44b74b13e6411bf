import type { Command } from "../core/definitions.ts";
import { COMMON_FLAGS } from "./arguments.ts";

/** What may follow some words. Each key starts with `perseus`, as in `perseus vault add`. */
export interface CompletionTable {
  /** Subcommands and the choices of arguments. Every command and group has an entry. */
  words: Map<string, Set<string>>;
  flags: Map<string, Set<string>>;
  /** Keyed by the command and then the flag. */
  values: Map<string, Set<string>>;
}

function add(rows: Map<string, Set<string>>, key: string, items: readonly string[]): void {
  rows.set(key, new Set([...(rows.get(key) ?? []), ...items]));
}

export function completionTable(commands: readonly Command[]): CompletionTable {
  const table: CompletionTable = { words: new Map(), flags: new Map(), values: new Map() };
  add(table.flags, "perseus", ["--help", "--version"]);
  for (const { name, params } of commands) {
    let key = "perseus";
    for (const word of name.split(" ")) {
      add(table.words, key, [word]);
      key += ` ${word}`;
      add(table.words, key, []);
    }
    for (const [flag, { positional, choices }] of Object.entries({ ...params, ...COMMON_FLAGS })) {
      if (!positional) add(table.flags, key, [`--${flag}`]);
      if (choices) add(positional ? table.words : table.values, positional ? key : `${key} --${flag}`, choices);
    }
  }
  return table;
}
