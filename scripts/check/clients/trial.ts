import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Client } from "./clients.ts";
import { MockModel } from "./mock-model.ts";

const TIMEOUT_MS = 120_000;

/** A `gap` is a claim that is known not to hold in this client, and that Perseus warns of. */
export type Verdict = boolean | "gap";

/** Runs once for each client, in a trial of its own. It gives its claims, each with whether it held. */
export interface Check {
  name: string;
  run(trial: Trial): Promise<Record<string, Verdict>>;
}

/** One client with a scratch home and project, a mock model, and nothing of the caller's environment. */
export class Trial {
  readonly client: Client;
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "perseus-client-")));
  readonly home = join(this.root, "home");
  readonly project = join(this.root, "project");
  readonly model = new MockModel();
  private readonly bin = join(this.root, "bin");
  private readonly clientsBin: string;

  constructor(client: Client, clientsBin: string, perseus: string) {
    this.client = client;
    this.clientsBin = clientsBin;
    for (const folder of [this.home, this.project, this.bin]) mkdirSync(folder);
    symlinkSync(perseus, join(this.bin, "perseus"));
    symlinkSync(Bun.which("node") ?? process.execPath, join(this.bin, "node"));
  }

  /** `~/` is the scratch home; other names start at the project. */
  write(name: string, content: string | object): void {
    const path = name.startsWith("~/") ? join(this.home, name.slice(2)) : join(this.project, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  }

  /** As on the machine of a teammate who does not have it. */
  removePerseus(): void {
    rmSync(join(this.bin, "perseus"));
  }

  start(argv: string[]) {
    const PATH = [this.bin, this.clientsBin, "/usr/bin", "/bin"].join(":");
    const env = { HOME: this.home, PATH, ...this.client.environment(this.model.url) };
    const limits = { timeout: TIMEOUT_MS, killSignal: "SIGKILL" } as const;
    return Bun.spawn(argv, { cwd: this.project, env, stdio: ["pipe", "pipe", "pipe"], ...limits });
  }

  /** Gives standard output, and throws unless the command succeeds. */
  async run(...argv: string[]): Promise<string> {
    const child = this.start(argv);
    child.stdin.end();
    const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    appendFileSync(join(this.root, "log.txt"), `$ ${argv.join(" ")}\n${stdout}${stderr}exit ${code}\n\n`);
    if (code !== 0) throw new Error(`\`${argv.join(" ")}\` exited with ${code}`);
    return stdout;
  }

  /** Holds one new conversation, and gives the requests that reached the model. */
  async ask(prompt: string): Promise<string[]> {
    const earlier = this.model.requests.length;
    await this.run(...this.client.ask(prompt));
    return this.model.requests.slice(earlier);
  }

  close(keep: boolean): void {
    this.model.stop();
    if (keep) writeFileSync(join(this.root, "requests.jsonl"), this.model.requests.join("\n"));
    else rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}
