// Shell text as the simple commands in it. Nothing is expanded: whatever the shell would work out becomes `$X`.
import { posix } from "node:path";
import { shellCommands } from "../../../text/shell-commands.ts";

export interface SimpleCommand {
  /** As written, less the quotes that change nothing. The first is the program. */
  words: string[];
  /** Where it runs, from the top of the project. It holds a `$` when that cannot be told. */
  folder: string;
}

export const MAX_SCRIPT_LENGTH = 64 * 1024;
const MAX_NESTING = 4;
const COMPUTED = /\$\{\{.{0,300}?\}\}|\$\{[^{}\n]*\}|\$\([^()]*\)|`[^`\n]*`/g;
/** Words that only lead up to the program. */
const LEAD_IN =
  /^(?:if|then|elif|else|do|while|!|\{|time|exec|env|sudo|nice|command|xvfb-run|corepack|cross-env|-.*|\w+=.*)$/s;
/** Programs that set up an environment and run the rest of the line in it. */
const WRAPPER =
  /^(?:nix (?:develop|shell) (?:\S+ )*?(?:-c|--command)|(?:mise (?:exec|x)|dotenvx?(?: run)?) (?:\S+ )*?--|devbox run|timeout \S+|(?:ba|z)?sh(?: -[a-bd-z]+)*(?= [^-])) /;

function unquoted(word: string): string {
  return /^(["'])([\w@%+=:,./$-]+)\1$/.exec(word)?.[2] ?? word;
}

function withoutLeadIn(words: string[]): string[] {
  for (let rest = words, depth = 0; ; depth++) {
    const start = rest.findIndex((word) => !LEAD_IN.test(word));
    if (start < 0) return [];
    rest = rest.slice(start);
    const wrapper =
      depth < MAX_NESTING &&
      WRAPPER.exec(
        rest
          .slice(0, 12)
          .map((word) => word.replaceAll(" ", "_"))
          .join(" "),
      )?.[0];
    if (!wrapper) return rest;
    rest = rest.slice(wrapper.split(" ").length - 1);
  }
}

function withoutHereDocuments(script: string): string {
  let end: string | undefined;
  const isCode = (line: string): boolean => {
    const wasOpen = end !== undefined;
    if (!wasOpen) end = /(?<!<)<<-? ?["']?([A-Za-z_]\w*)/.exec(line)?.[1];
    else if (line.trim() === end) end = undefined;
    return !wasOpen;
  };
  return script.includes("<<") ? script.split("\n").filter(isCode).join("\n") : script;
}

export function folderAt(start: string, way: string): string {
  return posix.join(way.startsWith("/") || way.startsWith("~") ? "$X" : start, way).replace(/(?<=.)\/$/, "");
}

export function simpleCommands(script: string, start: string = "."): SimpleCommand[] {
  const joined = withoutHereDocuments(script.slice(0, MAX_SCRIPT_LENGTH)).replace(/\\\n/g, " ");
  // Twice, for one substitution inside another.
  const text = joined.replace(COMPUTED, "$$X").replace(COMPUTED, "$$X");
  const commands: SimpleCommand[] = [];
  const outer: string[] = [];
  let folder = start;
  for (const { words: written, end } of shellCommands(text)) {
    const words = withoutLeadIn(written.map((word) => unquoted(word.text)));
    if (words[0] === "cd" || words[0] === "pushd") folder = folderAt(folder.slice(0, 500), words[1] ?? "~");
    else if (words[0] === "popd") folder = start;
    else if (words.length > 0) commands.push({ words, folder });
    if (end === "(") outer.push(folder);
    if (end === ")") folder = outer.pop() ?? folder;
  }
  return commands;
}
