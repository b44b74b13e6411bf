import { win32 } from "node:path";
import { Failure } from "./failure.ts";
import type { Environment } from "./host.ts";

// Windows hands a program one command line. The usual quoting of its words is the C runtime's, which `cmd` does not follow.

export interface Launch {
  argv: string[];
  /** The words are already quoted, and must only be joined. */
  verbatim: boolean;
}

/** By its full path, because Windows looks for a bare name in the current folder first. */
export function systemProgram(name: string, env: Environment): string {
  return win32.join(env.SystemRoot ?? env.SYSTEMROOT ?? "C:\\Windows", "System32", name);
}

/** These two start a Linux system, where neither our paths nor the user's programs exist. */
export function isWslLauncher(path: string): boolean {
  return /[\\/](?:system32|windowsapps)[\\/]bash\.exe$/i.test(path);
}

/** Doubled quotes keep `cmd` inside the quoted text, also when a shim passes it on with `%*`. */
function batchWord(word: string): string {
  const quoted = `"${word.replace(/(\\*)("|$)/g, (_, slashes: string, quote: string) => slashes + slashes + quote + quote)}"`;
  // No escape works for `%` on a command line. An empty slice of a variable after it keeps it from starting a name.
  return quoted.replaceAll("%", "%%cd:~,%");
}

export function windowsLaunch(argv: string[], env: Environment): Launch {
  const [program = "", ...words] = argv;
  if (/\.(?:cmd|bat)$/i.test(program)) {
    if (words.some((word) => /[\r\n]/.test(word))) {
      throw new Failure(`cannot run ${program}: a batch file cannot take an argument of several lines`, {
        hint: "Name the program that it starts instead.",
      });
    }
    const line = `"${argv.map(batchWord).join(" ")}"`;
    return { argv: [systemProgram("cmd.exe", env), "/d", "/e:on", "/v:off", "/s", "/c", line], verbatim: true };
  }
  const isCommandLine = /^cmd(?:\.exe)?$/i.test(win32.basename(program)) && words.slice(-3, -1).join(" ") === "/s /c";
  // With `/s`, `cmd` strips one pair of outer quotes and reads the rest as typed.
  return isCommandLine ? { argv: argv.with(-1, `"${words.at(-1)}"`), verbatim: true } : { argv, verbatim: false };
}
