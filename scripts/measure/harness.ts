import { existsSync } from "node:fs";
import { BINARY, Sandbox } from "../../test/support/sandbox.ts";
import { residentMb } from "./resident.ts";

/** One row of the report. */
export interface Figure {
  job: string;
  ms?: number;
  peakMb?: number;
  note?: string;
}

/** A file in `scripts/measure/jobs/` exports one of these as its default. */
export type Suite = (box: Sandbox) => Promise<Figure[]> | Figure[];

export interface Job {
  /** Text that the output must hold, so that a fast wrong answer never counts. */
  expect?: string;
  exitCode?: number;
  runs?: number;
  stdin?: string;
  /** Runs before each run, untimed. */
  before?(): void;
}

/** One side of a comparison. */
export interface Subject extends Job {
  box: Sandbox;
  argv: string[];
}

export interface RequestJob extends Pick<Job, "runs"> {
  expect: string;
  before?(): Promise<unknown>;
  /** The server, whose peak memory so far is reported. */
  pid?: number;
}

const RUNS = Number(process.env.PERSEUS_BENCH_RUNS ?? 21);
const WARM_UPS = 3;
const GNU_TIME = "/usr/bin/time";

function runOnce(box: Sandbox, argv: string[], job: Job): { ms: number; stderr: string; maxRss: number } {
  job.before?.();
  const startedAt = performance.now();
  const run = Bun.spawnSync(argv, {
    cwd: box.cwd,
    env: box.env,
    stdin: job.stdin === undefined ? "ignore" : Buffer.from(job.stdin),
  });
  const ms = performance.now() - startedAt;
  if (run.exitCode !== (job.exitCode ?? 0) || !run.stdout.includes(job.expect ?? "")) {
    throw new Error(`${argv.join(" ")} went wrong:\n${run.stdout.subarray(0, 2000)}${run.stderr}`);
  }
  return { ms, stderr: run.stderr.toString(), maxRss: run.resourceUsage.maxRSS };
}

/** Linux counts the parent's memory into a child's peak, so a small go-between measures it where there is one. */
function peakMegabytes(box: Sandbox, argv: string[], job: Job): number {
  if (process.platform !== "linux" || !existsSync(GNU_TIME)) return runOnce(box, argv, job).maxRss / 2 ** 20;
  const { stderr } = runOnce(box, [GNU_TIME, "-f", "\n%M", ...argv], job);
  return Number(stderr.trimEnd().split("\n").at(-1)) / 1024;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** The median time of whole processes, and the peak memory of one more that also warms the disk cache. */
export function measure(box: Sandbox, name: string, args: string[], job: Job = {}): Figure {
  const argv = [BINARY, ...args];
  const peakMb = peakMegabytes(box, argv, job);
  return { job: name, ms: median(Array.from({ length: job.runs ?? RUNS }, () => runOnce(box, argv, job).ms)), peakMb };
}

/**
 * The time of `subject`, and how many times as long as `base` it takes. They run in turn, so that a change in the
 * machine's load falls on both.
 */
export function measureBeside(name: string, subject: Subject, base: Subject, baseName: string): Figure {
  const round = (): number[] => [subject, base].map((side) => runOnce(side.box, side.argv, side).ms);
  const rounds = Array.from({ length: WARM_UPS + (subject.runs ?? RUNS) }, round).slice(WARM_UPS);
  const [ms = 0, baseMs = 0] = [0, 1].map((side) => median(rounds.map((times) => times[side] as number)));
  const ratio = ms * 2 < baseMs ? `${(baseMs / ms).toFixed(1)} times as fast as` : `${(ms / baseMs).toFixed(2)} times`;
  const note = `${ratio} the ${baseMs.toFixed(1)} ms ${baseName}`;
  return { job: name, ms, peakMb: peakMegabytes(subject.box, subject.argv, subject), note };
}

/** The median time of a request to a running server. */
export async function measureRequest(name: string, request: () => Promise<unknown>, job: RequestJob): Promise<Figure> {
  const times: number[] = [];
  while (times.length < (job.runs ?? RUNS)) {
    await job.before?.();
    const startedAt = performance.now();
    const reply = await request();
    times.push(performance.now() - startedAt);
    const text = typeof reply === "string" ? reply : JSON.stringify(reply);
    if (!text.includes(job.expect)) throw new Error(`${name} went wrong:\n${text.slice(0, 2000)}`);
  }
  return { job: name, ms: median(times), peakMb: job.pid && residentMb(job.pid, "peak") };
}

/** Runs `work` while one of the HTTP servers listens on a free port. */
export async function withServer<T>(
  box: Sandbox,
  args: string[],
  work: (server: { url: string; link: string; pid: number }) => Promise<T>,
): Promise<T> {
  const server = box.start([...args, "--port", "0", "--json"]);
  try {
    const { value } = await server.stdout.getReader().read();
    return await work({ ...JSON.parse(Buffer.from(value).toString()), pid: server.pid });
  } finally {
    server.kill();
    await server.exited;
  }
}

/** Each job at its usual size, which is a `scale` of 1, and then at ten times that, with how much its cost grew. */
export async function atTwoSizes(figuresAt: (box: Sandbox, scale: number) => ReturnType<Suite>): Promise<Figure[]> {
  const usual = await figuresAt(newSandbox(), 1);
  const large = await figuresAt(newSandbox(), 10);
  return usual.flatMap((small, index) => {
    const big = large[index] as Figure;
    const grown = (cost: "ms" | "peakMb", word: string): string | undefined =>
      small[cost] && big[cost] ? `${(big[cost] / small[cost]).toFixed(1)} times the ${word}` : undefined;
    const note = [grown("ms", "time"), grown("peakMb", "memory"), big.note].filter(Boolean).join(", ");
    return [small, { ...big, job: big.job === small.job ? "The same, at ten times the size" : big.job, note }];
  });
}

let conversations = 0;

/** A hook of Claude Code's. Each run is a new conversation, so none is spared work by the one before. */
export function hookCall(
  box: Sandbox,
  event: string,
  job: Job & { prompt?: string },
  binary: string = BINARY,
): Subject {
  return {
    ...job,
    box,
    argv: [binary, "hook", event, "--host", "claude-code"],
    get stdin() {
      return JSON.stringify({ session_id: `new${conversations++}`, cwd: box.cwd, prompt: job.prompt });
    },
  };
}

/** With the real clock, and removed when the benchmark ends. */
export function newSandbox(): Sandbox {
  const box = new Sandbox();
  Reflect.deleteProperty(box.env, "PERSEUS_NOW");
  process.on("exit", () => box.remove());
  return box;
}

/** Seeded filler with a word distribution like that of prose: a few words are common and most are rare. */
export function wordSource(): (count: number) => string {
  let state = 1;
  const word = (): string => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return `w${Math.floor(30_000 ** (state / 2 ** 32)).toString(36)}`;
  };
  return (count) => Array.from({ length: count }, word).join(" ");
}
