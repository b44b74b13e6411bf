import { win32 } from "node:path";
import { tryTo } from "./failure.ts";
import type { Environment } from "./host.ts";
import { systemProgram, windowsLaunch } from "./windows-launch.ts";

export interface RunOptions {
  cwd: string;
  env: Environment;
  timeoutMs: number;
  /** For each stream. Passing it ends the command. */
  maxBytes: number;
  stdin?: string | Uint8Array;
  /** Takes the output as it comes. None is then kept, and `maxBytes` does not apply. It must not throw. */
  onOutput?(stream: "stdout" | "stderr", chunk: Uint8Array): void;
  /** Told the process id as soon as there is one. */
  onStart?(pid: number): void;
  /** It goes on should this process be stopped, because ending it halfway would do harm. */
  mustFinish?: boolean;
}

export interface RunResult {
  /** `overflow` and `timeout` mean that we killed it. */
  ending: "exit" | "timeout" | "overflow";
  /** Which stream passed the cap. */
  overflowed?: "stdout" | "stderr";
  exitCode: number;
  stdout: Buffer;
  stderr: Buffer;
}

/** How long background children may keep the pipes open once the command itself is gone. */
const PIPE_GRACE_MS = 100;
const SIGNAL_NUMBERS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 } as const;

const runningGroups = new Set<number>();
let watchingOwnExit = false;

function killGroup(pid: number): void {
  try {
    if (process.platform === "win32")
      Bun.spawnSync([systemProgram("taskkill.exe", process.env), "/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, "SIGKILL");
  } catch {
    // The group is already empty.
  }
}

function killGroupsOnOwnExit(): void {
  if (watchingOwnExit) return;
  watchingOwnExit = true;
  const killAll = (): void => runningGroups.forEach(killGroup);
  process.on("exit", killAll);
  for (const [signal, number] of Object.entries(SIGNAL_NUMBERS)) {
    process.on(signal, () => {
      killAll();
      // A long-running command with a listener of its own decides when to stop.
      if (process.listenerCount(signal) === 1) process.exit(128 + number);
    });
  }
}

interface Capture {
  finished: Promise<void>;
  take(): Buffer;
}

function capture(
  stream: ReadableStream<Uint8Array>,
  maxBytes: number,
  onOverflow: () => void,
  divert?: (chunk: Uint8Array) => void,
): Capture {
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  let total = 0;
  const pump = async (): Promise<void> => {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (divert) {
        divert(next.value);
        continue;
      }
      chunks.push(next.value);
      total += next.value.length;
      if (total > maxBytes) return onOverflow();
    }
  };
  return {
    finished: pump().catch(() => {}),
    take() {
      reader.cancel().catch(() => {});
      return Buffer.concat(chunks, Math.min(total, maxBytes));
    },
  };
}

function settlesWithin(work: Promise<unknown>, milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, false);
    work.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

function start(argv: string[], options: RunOptions): Bun.Subprocess<Bun.Spawn.Writable, "pipe", "pipe"> {
  const launch = process.platform === "win32" ? windowsLaunch(argv, options.env) : { argv, verbatim: false };
  return tryTo("run", argv[0] ?? "", () =>
    Bun.spawn(launch.argv, {
      cwd: options.cwd,
      env: { ...options.env },
      stdin: options.stdin === undefined ? "ignore" : Buffer.from(options.stdin),
      stdout: "pipe",
      stderr: "pipe",
      detached: process.platform !== "win32",
      windowsHide: true,
      windowsVerbatimArguments: launch.verbatim,
    }),
  );
}

/** Runs a program, without a shell, in a process group of its own. Nothing in that group outlives the call. */
export async function runProgram(argv: string[], options: RunOptions): Promise<RunResult> {
  killGroupsOnOwnExit();
  const child = start(argv, options);
  if (!options.mustFinish) runningGroups.add(child.pid);
  let ending: RunResult["ending"] = "exit";
  const stop = (reason: RunResult["ending"]): void => {
    if (ending === "exit") ending = reason;
    killGroup(child.pid);
  };
  let overflowed: RunResult["overflowed"];
  const captureOutput = (stream: "stdout" | "stderr"): Capture => {
    const overflow = (): void => {
      overflowed ??= stream;
      stop("overflow");
    };
    return capture(child[stream], options.maxBytes, overflow, options.onOutput?.bind(null, stream));
  };
  const timer = setTimeout(stop, options.timeoutMs, "timeout");
  const [stdout, stderr] = [captureOutput("stdout"), captureOutput("stderr")];
  options.onStart?.(child.pid);
  const exitCode = await child.exited;
  clearTimeout(timer);

  const drained = Promise.all([stdout.finished, stderr.finished]);
  const closed = await settlesWithin(drained, PIPE_GRACE_MS);
  if (process.platform !== "win32") killGroup(child.pid);
  if (!closed) await settlesWithin(drained, PIPE_GRACE_MS);
  runningGroups.delete(child.pid);
  return { ending, overflowed, exitCode, stdout: stdout.take(), stderr: stderr.take() };
}

/** The absolute path of a program on this environment's PATH. */
export function findProgram(name: string, env: Environment): string | undefined {
  return Bun.which(name, { PATH: env.PATH ?? env.Path ?? "" }) ?? undefined;
}

/** The words that make `shell` run one command line. */
export function shellWords(shell: string, command: string): string[] {
  const name = win32.basename(shell.toLowerCase(), ".exe");
  if (name === "cmd") return [shell, "/d", "/s", "/c", command];
  if (name === "powershell" || name === "pwsh") return [shell, "-NoProfile", "-NonInteractive", "-Command", command];
  return [shell, "-c", command];
}

/** Starts a program that outlives this process and holds none of its pipes, so that nobody waits for it. */
export function startDetached(argv: string[], cwd: string, env: Environment): void {
  Bun.spawn(argv, { cwd, env, stdio: ["ignore", "ignore", "ignore"], detached: true, windowsHide: true }).unref();
}
