// The calls of package managers and task runners in a line of shell.
import { type ShellWord, shellCommands } from "../../text/shell-commands.ts";

export const NODE_MANAGERS = ["npm", "pnpm", "yarn", "bun"];

export interface RunnerCall {
  program: ShellWord;
  /** The scripts or targets that it runs. */
  names: ShellWord[];
  /** The manager's own command, such as `install`. */
  builtin?: string;
  /** It installs what the project's manifest lists. */
  installs?: boolean;
  /** The name could also be that of an installed program, as in `yarn tsc`. */
  mayBeProgram?: boolean;
  /** From `cd` or a flag. */
  folder?: string;
  /** It runs in other packages, or from another file. */
  isElsewhere: boolean;
}

const BUILTINS = new Set(
  `add approve-builds audit bin cache cat-file catalog ci clean-install config constraints create dedupe deploy dlx doctor env exec
  explain fetch global help i import info init install licenses link list ln login logout ls node npm outdated pack patch
  patch-commit plugin pm prune publish rebuild remove repl rm root self-update set setup store un uninstall unlink unplug up
  update upgrade upgrade-interactive version view whoami why workspace workspaces x`.split(/\s+/),
);
/** Fewer words than in a script, since `do` or `-` before `make` is more often prose here. */
const LEAD_IN = /^(?:\$|\w+=.*|time|env|corepack)$/;
const FOLDER_FLAG = /^(?:-C|--prefix|--cwd|--dir|--directory|-d)$/;
const ELSEWHERE_FLAG = /^(?:--filter|-F|--workspace|-f|--file|--justfile|-t|--taskfile)$/;
const NAME = /^[A-Za-z_][\w:.-]*(?<![:.-])$/;

function callOf([program, ...rest]: ShellWord[], folder: string | undefined): RunnerCall | undefined {
  if (!program) return undefined;
  const isNode = NODE_MANAGERS.includes(program.text);
  if (!isNode && !["make", "just", "task"].includes(program.text)) return undefined;
  const call: RunnerCall = { program, names: [], folder, isElsewhere: false };
  const plain: ShellWord[] = [];
  for (let index = 0; index < rest.length && rest[index]?.text !== "--"; index++) {
    const word = rest[index] as ShellWord;
    const [flag = "", inline] = word.text.split("=", 2);
    const isScriptsOwn =
      isNode && program.text !== "npm" && plain.some(({ text }) => text !== "run" && !BUILTINS.has(text));
    if (isScriptsOwn) break;
    if (FOLDER_FLAG.test(flag)) call.folder = inline ?? rest[++index]?.text;
    else if (ELSEWHERE_FLAG.test(flag) || /^(?:npm -w|yarn workspace)$/.test(`${program.text} ${flag}`)) {
      call.isElsewhere = true;
      if (inline === undefined) index++;
    } else if (/^(?:-g|--global|--if-present|-v|--version|-h|--help|-l|--list|--summary)$/.test(flag)) return undefined;
    else if (/^(?:-r|--recursive|--workspaces|-ws?)$/.test(flag)) call.isElsewhere = true;
    else if (!flag.startsWith("-") && inline === undefined) plain.push(word);
  }
  const [first, second] = plain;
  const named = (...words: (ShellWord | undefined)[]): RunnerCall => ({
    ...call,
    names: words.filter((word): word is ShellWord => word !== undefined && NAME.test(word.text)),
  });
  if (!isNode) return program.text === "make" ? named(...plain) : named(first);
  if (!first) return undefined;
  if (/^run(?:-script)?$/.test(first.text)) return { ...named(second), mayBeProgram: /yarn|bun/.test(program.text) };
  if (program.text === "npm" && /^(?:test|start)$/.test(first.text)) return named(first);
  if (
    program.text === "npm" ||
    BUILTINS.has(first.text) ||
    (program.text === "bun" && /^(?:test|build)$/.test(first.text))
  ) {
    return { ...call, builtin: first.text, installs: /^(?:install|i|ci)$/.test(first.text) && !second };
  }
  return { ...named(first), mayBeProgram: true };
}

export function runnerCalls(line: string): RunnerCall[] {
  const calls: RunnerCall[] = [];
  let folder: string | undefined;
  // People write `<name>` and `[options]` for what the reader fills in.
  const masked = line.replace(/<[^<>]*>|\[[^[\]]*\]/g, (part) => "?".repeat(part.length));
  for (const { words } of shellCommands(masked)) {
    const start = words.findIndex(({ text }) => !LEAD_IN.test(text));
    const own = start < 0 ? [] : words.slice(start);
    if (own[0]?.text === "cd") folder = own[1]?.text;
    else calls.push(...[callOf(own, folder) ?? []].flat());
  }
  return calls;
}
