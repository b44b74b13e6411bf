// Whether a command line only reads. The grammar is so small that sh, PowerShell and cmd split it alike,
// and whatever falls outside it is refused.

const MAX_LENGTH = 8000;
/** PowerShell also takes curly quotes as quotes, and in some shells a backslash escapes the closing one. */
const TOKEN =
  /[ \t]*(?:(&&|\|\||[|;\n])|2>\/dev\/null(?![^\s|;&])|((?:[\p{L}\p{N}_./:=+,-]|'[^'\u2018-\u201e\n]*(?<!\\)'|"[^"$`\u2018-\u201e\n]*(?<!\\)")+))/uy;
/** cmd knows no single quotes, and expands variables inside double ones. */
const UNSAFE_ON_WINDOWS = /[%!^]|'[^']*["&|<>][^']*'/;
const FIND_OPTIONS = /^-(?:i?name|i?path|type|m(?:ax|in)depth|not|o|a|prune|print)$/;

const anyArguments = (): boolean => true;
const isOption = (word: string): boolean => word.startsWith("-");
const PLAIN = "cat head tail nl wc ls pwd cd grep Get-Content Get-ChildItem Select-String".split(" ");

/** Each with a test of its arguments, since some have options that write or start another program. */
const READERS = new Map<string, (words: string[]) => boolean>([
  ...PLAIN.map((name) => [name, anyArguments] as const),
  ["rg", (words) => !words.some((word) => /--(?:pre|hostname-bin)\b/.test(word))],
  ["find", (words) => words.filter(isOption).every((word) => FIND_OPTIONS.test(word))],
  [
    "sed",
    ([flag, script = "", ...files]) => flag === "-n" && /^\d+(?:,(?:\d+|\$))?p$/.test(script) && !files.some(isOption),
  ],
]);

export const READING_ADVICE =
  "It may read with cat, head, tail, nl, wc, ls, grep, rg, find and `sed -n 1,80p`, joined by pipes. Quote patterns, and use no redirection, variable or shell glob.";

/** The words of each command, or undefined for a line with any other syntax. */
function commandsOf(line: string): string[][] | undefined {
  const commands: string[][] = [[]];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < line.length; ) {
    const [token, separator, word] = TOKEN.exec(line) ?? [];
    if (token === undefined) return undefined;
    if (separator) commands.push([]);
    else if (word) commands.at(-1)?.push(word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
  }
  return commands;
}

export function onlyReads(line: string, platform: string): boolean {
  if (line.length > MAX_LENGTH || (platform === "win32" && UNSAFE_ON_WINDOWS.test(line))) return false;
  return commandsOf(line.trim())?.every(([program = "", ...words]) => READERS.get(program)?.(words)) ?? false;
}
