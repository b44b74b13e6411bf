import { shellCommands } from "../../text/shell-commands.ts";
import { projectGlob } from "./permission-paths.ts";
import type { Permission } from "./settings-sources.ts";

// Whether a rule concerns a call of a tool, for an assistant that cannot apply permissions itself. Pure.

/** The tools that a rule about files covers, by the tool that it names. A patch is an `Edit`, and can make a file. */
const FILE_TOOLS: Record<string, string[]> = {
  Read: ["Read", "Grep"],
  Edit: ["Edit", "Write"],
  Write: ["Edit", "Write"],
};
/** What may stand before the program's name. */
const LEAD_IN =
  /^(?:\w+=.*|[!{]|if|then|else|elif|do|while|until|time|env|exec|command|nohup|sudo|xargs|timeout|-.*|\d\w*)$/s;
const SUBSTITUTION = /\$\(([^()]*)\)|`([^`]*)`/g;

export interface ToolCall {
  tool: string;
  command: string;
  /** From the top of the project, with forward slashes. */
  files: readonly string[];
}

export function isGuardable(rule: Permission): boolean {
  if (rule.decision === "allow") return false;
  return rule.tool === "Bash" || (Object.hasOwn(FILE_TOOLS, rule.tool) && projectGlob(rule) !== undefined);
}

/** The line itself, and each command in it without its quotes. */
function commandsIn(line: string): string[] {
  const scripts = [line, ...Array.from(line.matchAll(SUBSTITUTION), (match) => match[1] ?? match[2] ?? "")];
  const commands = scripts.flatMap((script) => [...shellCommands(script.replaceAll("\\\n", ""))]);
  return [
    line.trim(),
    ...commands.flatMap(({ words }) => {
      const plain = words.map(({ text }) => text.replace(/["'\\]/g, ""));
      const program = plain.findIndex((word) => !LEAD_IN.test(word));
      return [plain.join(" "), plain.slice(Math.max(program, 0)).join(" ")];
    }),
  ];
}

/** `*` stands for any text. A regular expression could take long over a pattern with many. */
function fits(pattern: string, text: string): boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined || !text.startsWith(first)) return text === pattern;
  let from = first.length;
  for (const part of middle) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return text.slice(from).endsWith(last);
}

/** Gives a test of whether a rule holds this call back. */
export function ruleTest({ tool, command, files }: ToolCall): (rule: Permission) => boolean {
  const commands = tool === "Bash" ? commandsIn(command) : [];
  return (rule) => {
    if (!isGuardable(rule)) return false;
    const { pattern = "*" } = rule;
    // `git push *` covers a bare `git push` too.
    if (rule.tool === "Bash") return commands.some((each) => fits(pattern, each) || fits(pattern, `${each} `));
    if (!FILE_TOOLS[rule.tool]?.includes(tool)) return false;
    const globs = [projectGlob(rule), `${projectGlob(rule)}/**`].map((glob) => new Bun.Glob(glob ?? ""));
    return rule.pattern === undefined || files.some((file) => globs.some((glob) => glob.match(file)));
  };
}
