import { isAbsolute, join, resolve } from "node:path";
import { describeError, Failure } from "../system/failure.ts";
import { isFolder, realPath } from "../system/files.ts";
import { type Environment, type Host, homeFolder } from "../system/host.ts";
import { withLock } from "../system/locks.ts";
import { type Redactor, redactBuiltIn } from "../text/redaction.ts";
import { sha256 } from "../text/scalars.ts";
import { parseTimestamp, type Zone, zoneFor } from "../text/time.ts";
import { Config } from "./config.ts";
import { allSettings, type EventName, type Feature } from "./definitions.ts";
import { Identity } from "./identity.ts";
import { featuresFor, settingKeys } from "./lazy-feature.ts";
import { configuredRedactor } from "./secrets.ts";
import type { Setting } from "./settings.ts";
import { baseOfSource, expandPath, findWorkspace, PERSEUS_FOLDER } from "./workspace.ts";

const FLAGS = ["isLook", "isDryRun", "isForPeer", "isMidConversation"] as const;

/** Where a derived context differs from the one that it comes from. A flag that is on stays on. */
interface Changes extends Partial<Record<(typeof FLAGS)[number], boolean>> {
  host?: Partial<Host>;
  features?: readonly Feature[];
  workspace?: string;
}

/**
 * What a command or directive works with. Each part is found on first use and then kept, so a long-running
 * command takes a `fresh()` one for each piece of work. Only the entry point builds one; all others are derived.
 */
export class Context {
  readonly host: Host;
  readonly features: readonly Feature[];
  readonly home: string;
  readonly stateDir: string;
  readonly zone: Zone;
  /** The folder that `--workspace` named, if it did. */
  readonly namedWorkspace: string | undefined;
  /** Set for a request that only reads, such as a GET or a check: a render then moves no baseline and captures no note. */
  isLook = false;
  /** A command reports what it would write, and writes none of it. */
  isDryRun = false;
  /** Another Perseus asked for the render. It asks no third, or two servers could ask each other for ever. */
  isForPeer = false;
  /** The render is for a conversation that was just compacted, which must not take up the task of another. */
  isMidConversation = false;
  private foundWorkspace: string | undefined;
  private foundIdentity: Identity | undefined;
  private loadedConfig: Config | undefined;
  private redactor: Redactor | undefined;
  private redactorsByFolder: Map<string, Redactor> | undefined;
  private warned = new Set<string>();

  constructor(host: Host, features: readonly Feature[], workspace?: string) {
    this.host = host;
    this.features = features;
    this.home = homeFolder(host.env);
    const { PERSEUS_HOME, TZ } = host.env;
    this.stateDir = PERSEUS_HOME ? this.path(PERSEUS_HOME) : join(this.home, PERSEUS_FOLDER);
    this.zone = zoneFor(TZ);
    this.namedWorkspace = workspace === undefined ? undefined : realPath(this.path(workspace));
  }

  /** Absolute, with links resolved. It owns the stored state and the config, and bounds what directives read. */
  get workspace(): string {
    this.foundWorkspace ??= this.namedWorkspace ?? findWorkspace(this.host.cwd, this.home, this.stateDir);
    return this.foundWorkspace;
  }

  /** Whether upkeep that nobody asked for, such as setting a damaged file aside, has to wait. */
  get leavesNoTrace(): boolean {
    return this.isLook || this.isDryRun;
  }

  get env(): Environment {
    return this.host.env;
  }

  /** Which stored data is this workspace's own. */
  get identity(): Identity {
    this.foundIdentity ??= new Identity(this);
    return this.foundIdentity;
  }

  get config(): Config {
    this.loadedConfig ??= new Config({
      workspace: this.workspace,
      stateDir: this.stateDir,
      home: this.home,
      env: this.host.env,
      declared: () => allSettings(this.features),
      keys: () => settingKeys(this.features),
      leavesNoTrace: () => this.leavesNoTrace,
      locked: (subject, work) => this.locked(subject, work),
      warn: (message) => this.warn(message),
    });
    return this.loadedConfig;
  }

  setting<T>(setting: Setting<T>): T {
    return this.config.get(setting);
  }

  /** An absolute path from a command-line argument. */
  path(typed: string): string {
    return expandPath(typed, this.host.cwd, this.home);
  }

  /** Epoch milliseconds. `PERSEUS_NOW` fixes the clock, for reproducible output. */
  now(): number {
    const fixed = this.host.env.PERSEUS_NOW;
    const time = fixed ? parseTimestamp(fixed, this.zone) : Date.now();
    if (time !== undefined) return time;
    throw new Failure(`PERSEUS_NOW is not a time: ${fixed}`, {
      hint: "Write it as 2026-05-18T09:30:00Z, or unset it.",
    });
  }

  /** One line on stderr, said once. */
  warn(message: string): void {
    if (this.warned.has(message)) return;
    this.warned.add(message);
    this.host.stderr(`perseus: ${(this.redactor ?? redactBuiltIn)(message)}\n`);
  }

  redact(text: string, counts?: Record<string, number>): string {
    this.redactor ??= configuredRedactor(this);
    return this.redactor(text, counts);
  }

  /** Masks a text that is about to be stored, and says so where that changes it. */
  redactForStore(text: string): string {
    const counts: Record<string, number> = {};
    const masked = this.redact(text, counts);
    if (masked === text) return text;
    for (const rule of Object.keys(counts)) {
      this.warn(`masked what looks like a secret (rule \`${rule}\`), so the stored text differs from the one given.`);
    }
    return masked;
  }

  /** For text that was written in `folder`: the rules of that folder's project apply beside this workspace's. */
  redactorFor(folder: string | undefined): Redactor {
    if (!folder || !isAbsolute(folder) || folder === this.workspace) return (text, counts) => this.redact(text, counts);
    this.redactorsByFolder ??= new Map();
    const known = this.redactorsByFolder.get(folder);
    if (known) return known;
    const workspace = findWorkspace(folder, this.home, this.stateDir);
    // The other project's remaining settings are not in use here, so warnings about them would be noise.
    const other = this.derive({ host: { stderr() {} }, workspace });
    try {
      const redactor = configuredRedactor(this, workspace === this.workspace ? this : other);
      this.redactorsByFolder.set(folder, redactor);
      return redactor;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(`text from ${workspace} cannot be masked: ${error.message}`, error.details);
    }
  }

  /** For an error, which may be that the config, with its patterns, cannot be read. */
  redactError(text: string): string {
    try {
      return this.redact(text);
    } catch {
      return redactBuiltIn(text);
    }
  }

  /** Runs a read-change-write on `subject`, usually a path, alone across processes. The lock is in the state folder. */
  locked<T>(subject: string, work: () => T): T {
    return withLock(join(this.stateDir, "locks", sha256(subject).slice(0, 16)), work);
  }

  /** Tells the listeners in turn. One that fails becomes a warning, and makes the answer false. */
  async emit(event: EventName): Promise<boolean> {
    let allSucceeded = true;
    for (const listener of featuresFor(event, this.features).flatMap((feature) => feature.listeners ?? [])) {
      try {
        if (listener.event === event && (listener.when?.(this) ?? true)) await (await listener.load())(this);
      } catch (error) {
        allSucceeded = false;
        this.warn(`${listener.job} failed: ${describeError(error)}`);
      }
    }
    return allSucceeded;
  }

  /** Another context, which finds its workspace and reads its config anew. */
  derive({ host, features = this.features, workspace = this.namedWorkspace, ...flags }: Changes): Context {
    const other = new Context(host ? { ...this.host, ...host } : this.host, features, workspace);
    if (other.host.stderr === this.host.stderr) other.warned = this.warned;
    for (const flag of FLAGS) other[flag] = flags[flag] || this[flag];
    return other;
  }

  inWorkspace(workspace: string): Context {
    return this.derive({ workspace });
  }

  /** The context of the workspace that a source file lies in, unless `--workspace` named one. */
  forSource(source: string): Context {
    if (this.namedWorkspace) return this;
    const workspace = findWorkspace(baseOfSource(resolve(source)), this.home, this.stateDir);
    if (this.foundWorkspace === workspace) return this;
    return this.inWorkspace(workspace);
  }

  /** The same workspace with its config read again. */
  fresh(): Context {
    return this.inWorkspace(this.workspace);
  }

  /** Refuses a `--workspace` that is not there, which would otherwise look like a project with no state. */
  requireWorkspace(): void {
    if (this.namedWorkspace === undefined || isFolder(this.namedWorkspace)) return;
    throw new Failure(`the workspace ${this.namedWorkspace} is not a folder`, { hint: "Check --workspace." });
  }
}
