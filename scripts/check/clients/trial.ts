import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { requireAssistant } from "../../../src/services/assistants/store.ts";
import type { Client } from "./clients.ts";
import { MockModel } from "./mock-model.ts";

const TIMEOUT_MS = 120_000;
const PATIENCE_MS = 90_000;

/** A `gap` is a claim that is known not to hold in this client, and that Perseus warns of. */
export type Verdict = boolean | "gap";

/** Runs once for each client, in a trial of its own. It gives its claims, each with whether it held. */
export interface Check {
  name: string;
  /** The names of the clients that it is for; by default all. */
  clients?: string[];
  run(trial: Trial): Promise<Record<string, Verdict>>;
}

interface OpenTerminal {
  /** All that it has shown so far. */
  screen(): string;
  type(keys: string): void;
  close(): Promise<void>;
}

export async function eventually(holds: () => boolean | Promise<boolean>): Promise<boolean> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await Bun.sleep(500))
    if (await holds()) return true;
  return false;
}

/** One client with a scratch home and project, a mock model, and nothing of the caller's environment. */
export class Trial {
  readonly client: Client;
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "perseus-client-")));
  readonly home = join(this.root, "home");
  readonly project = join(this.root, "project");
  /** Made by the checks that need a second one. */
  readonly worktree = join(this.root, "worktree");
  /** Where commands start. */
  folder = this.project;
  /** As under a desktop, whose PATH lacks that folder. */
  hasShortPath = false;
  readonly model = new MockModel();
  private readonly bin = join(this.root, "bin");
  /** Where the installer puts Perseus. */
  private readonly localBin = join(this.home, ".local/bin");
  private readonly clientsBin: string;

  constructor(client: Client, clientsBin: string, perseus: string) {
    this.client = client;
    this.clientsBin = clientsBin;
    for (const folder of [this.localBin, this.project, this.bin]) mkdirSync(folder, { recursive: true });
    symlinkSync(perseus, join(this.localBin, "perseus"));
    symlinkSync(
      Bun.which("node", { PATH: `${clientsBin}:${process.env.PATH}` }) ?? process.execPath,
      join(this.bin, "node"),
    );
  }

  get roots(): string[] {
    return [this.project, this.worktree].filter(existsSync);
  }

  private path(name: string): string {
    return name.startsWith("~/") ? join(this.home, name.slice(2)) : resolve(this.project, name);
  }

  /** Empty when there is no such file. */
  read(name: string): string {
    return existsSync(this.path(name)) ? readFileSync(this.path(name), "utf8") : "";
  }

  /** Sets top-level keys, and keeps those that `install` wrote. */
  merge(name: string, settings: object): void {
    const parse = name.endsWith(".yaml") ? Bun.YAML.parse : JSON.parse;
    const merged = { ...(parse(this.read(name) || "{}") as object), ...settings };
    this.write(name, name.endsWith(".yaml") ? Bun.YAML.stringify(merged, null, 2) : merged);
  }

  /** What `perseus watch` would do for a client that has no hooks. */
  async refresh(): Promise<void> {
    const isPacked = this.roots.some((root) => existsSync(join(root, ".perseus/pack.yaml")));
    if (isPacked && !requireAssistant(this.client.name).hooks) await this.run("perseus", "render");
  }

  /** `~/` is the scratch home; other names start at the project. */
  write(name: string, content: string | object): void {
    const path = this.path(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  }

  /** As on the machine of a teammate who does not have it. */
  removePerseus(): void {
    rmSync(join(this.localBin, "perseus"));
  }

  start<Input extends "pipe" | Buffer = "pipe">(
    argv: string[],
    more: object = {},
    stdin: Input = "pipe" as Input,
    terminal?: Bun.TerminalOptions,
  ) {
    const PATH = [...(this.hasShortPath ? [] : [this.localBin]), this.bin, this.clientsBin, "/usr/bin", "/bin"].join(
      ":",
    );
    const env = { HOME: this.home, PATH, ...this.client.environment(this.model.url), ...more };
    const limits = { timeout: TIMEOUT_MS, killSignal: "SIGKILL" } as const;
    return Bun.spawn(argv, { cwd: this.folder, env, stdin, stdout: "pipe", stderr: "pipe", terminal, ...limits });
  }

  openTerminal(argv: string[]): OpenTerminal {
    let shown = "";
    const data = (terminal: Bun.Terminal, bytes: Uint8Array): void => {
      const text = Buffer.from(bytes).toString();
      shown += text;
      // Some wait to be told where the cursor is.
      if (text.includes("\x1b[6n")) terminal.write("\x1b[1;1R");
    };
    const child = this.start(argv, { TERM: "xterm-256color" }, "pipe", { cols: 120, rows: 40, data });
    return {
      screen: () => Bun.stripANSI(shown),
      type: (keys) => void child.terminal?.write(keys),
      close: async () => {
        child.kill();
        child.terminal?.close();
        await child.exited;
        this.write("~/screen.txt", Bun.stripANSI(shown));
      },
    };
  }

  /** Gives standard output, and throws unless the command succeeds. */
  run(...argv: string[]): Promise<string> {
    return this.feed(argv, "");
  }

  git(...words: string[]): Promise<string> {
    return this.run("git", "-c", "user.name=Check", "-c", "user.email=check@localhost", ...words);
  }

  async feed(argv: string[], input: string, env: object = {}): Promise<string> {
    // As a worker gets it: Cline reads no input that comes through a socket.
    const child = this.start(argv, env, Buffer.from(input));
    const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    appendFileSync(join(this.root, "log.txt"), `$ ${argv.join(" ")}\n${stdout}${stderr}exit ${code}\n\n`);
    if (code !== 0) throw new Error(`\`${argv.join(" ")}\` exited with ${code}`);
    return stdout;
  }

  /** Holds one new conversation, and gives the requests that reached the model. */
  async ask(prompt: string, words = this.client.ask): Promise<string[]> {
    const earlier = this.model.requests.length;
    await this.run(...words(prompt));
    return this.model.requests.slice(earlier);
  }

  /** Goes on with the last conversation, and gives the requests that reached the model. */
  async resume(prompt: string): Promise<string[]> {
    if (!this.client.resumeInTerminal) return this.ask(prompt, this.client.resume);
    const earlier = this.model.requests.length;
    const terminal = this.openTerminal(this.client.resumeInTerminal(this));
    await eventually(() => terminal.screen().includes("Done."));
    terminal.type(prompt);
    // Keys that come together are taken for a paste.
    await Bun.sleep(1000);
    terminal.type("\r");
    await eventually(() => this.model.requests.length > earlier);
    await terminal.close();
    return this.model.requests.slice(earlier);
  }

  async close(keep: boolean): Promise<void> {
    this.folder = this.project;
    await Promise.try(() => this.client.stop?.(this)).catch(() => {});
    this.model.stop();
    if (keep) writeFileSync(join(this.root, "requests.jsonl"), this.model.requests.join("\n"));
    else rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}
