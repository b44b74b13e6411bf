import type { Command } from "../../services/assistants/sources.ts";
import type { Adapter } from "./adapters.ts";

/** The command's file, without its extension. Only a `name` such as `git:fix` asks for a subfolder. */
export function commandPath({ name, group }: Command, { commandSeparator }: Adapter): string {
  return commandSeparator && group ? group.replaceAll(":", "/") : name;
}

/** Rewrites each `/git:fix` in a text to what is typed for that command in the target. */
export function commandRenamer(commands: readonly Command[], adapter: Adapter): (text: string) => string {
  const typed = new Map(
    commands.flatMap((command) => {
      const inSubfolder = /(?:^|\/)commands\/(.+\/.+?)(?:\.prompt)?\.md$/i.exec(command.file)?.[1];
      const written = command.group ?? inSubfolder?.replaceAll("/", ":");
      return written ? [[written, commandPath(command, adapter).replaceAll("/", adapter.commandSeparator ?? "")]] : [];
    }),
  );
  if (typed.size === 0) return (text) => text;
  return (text) =>
    text.replace(/(?<![\w/.:-])\/([\w-]+(?::[\w-]+)+)/g, (whole, name: string) =>
      typed.has(name) ? `/${typed.get(name)}` : whole,
    );
}
