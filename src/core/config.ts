import { join, resolve } from "node:path";
import { catchFailure, describeError, type Failure } from "../system/failure.ts";
import { exists, realPath } from "../system/files.ts";
import {
  type ConfigFile,
  configFailure,
  emptyConfigFile,
  readConfigFile,
  readJsonConfigFile,
  type Written,
  writtenValue,
} from "./config-file.ts";
import type { KnownKeys } from "./config-keys.ts";
import { CORE, POWER_USER_PROFILES } from "./core-settings.ts";
import type { Site } from "./identity.ts";
import { plainSettingPath, resolveSettingPath } from "./setting-paths.ts";
import type { Setting } from "./settings.ts";
import { requestFor, type TrustRequest, trustState } from "./trust.ts";
import { leavesByLink, linkRefusal, PERSEUS_FOLDER } from "./workspace.ts";

export interface ConfigInputs extends Site {
  declared(): readonly Setting<unknown>[];
  /** Every spelling of every key, which costs less than `declared`. */
  keys(): KnownKeys;
  warn(message: string): void;
  leavesNoTrace(): boolean;
  locked(subject: string, work: () => void): void;
}

const MAX_NAMED_KEYS = 10;

function unknownKeys(): typeof import("./unknown-keys.ts") {
  return require("./unknown-keys.ts");
}

type Found = Written & { file: ConfigFile };

/** The settings in force. Weakest first: defaults, the permission profile, the global file, the workspace's file. */
export class Config {
  readonly global: ConfigFile;
  readonly local: ConfigFile;
  private readonly known = new Map<Setting<unknown>, unknown>();
  private readonly companions = new Map<string, (key: string) => ConfigFile>();
  private listedKeys: readonly string[] | undefined;
  private trusted: boolean | undefined;
  private warnsOfTrust = true;

  /** Throws when a file cannot be parsed: going on without it could drop a restriction. */
  constructor(private readonly inputs: ConfigInputs) {
    this.global = readConfigFile(join(inputs.stateDir, "config.yaml"), inputs.keys);
    const local = readConfigFile(this.supplied(join(inputs.workspace, PERSEUS_FOLDER, "config.yaml")), inputs.keys);
    const isGlobalFile = local.text !== "" && realPath(local.path) === realPath(this.global.path);
    this.local = isGlobalFile ? emptyConfigFile(local.path) : local;
    this.nameUnknownKeys(this.global);
    this.nameUnknownKeys(this.local);
  }

  get<T>(setting: Setting<T>): T {
    if (!this.known.has(setting)) this.known.set(setting, this.resolve(setting));
    return this.known.get(setting) as T;
  }

  /** Lets a command-line flag stand in for a setting. */
  override<T>(setting: Setting<T>, value: T): void {
    this.known.set(setting, value);
  }

  /** Whether a file sets it, as against its default applying. */
  isSet(setting: Setting<unknown>): boolean {
    return Boolean(this.find(this.global, setting) ?? (!this.awaitsTrust(setting) && this.find(this.local, setting)));
  }

  /** Throws when a masking rule or a token is unreadable: going on would store or serve what it was meant to protect. */
  requireReadable(setting: Setting<unknown>): void {
    for (const file of [this.global, this.local]) this.requireReadableIn(setting, file);
  }

  trustRequest(): TrustRequest {
    const request: TrustRequest = {};
    for (const setting of this.inputs.declared()) {
      const asked = this.askedFor(setting);
      if (asked !== undefined) request[setting.key] = asked;
    }
    return request;
  }

  isTrusted(): boolean {
    this.trusted ??= trustState(this.trustRequest(), this.inputs) === "approved";
    return this.trusted;
  }

  /** Whether the workspace sets it to something that does not count yet. */
  awaitsTrust(setting: Setting<unknown>): boolean {
    return this.askedFor(setting) !== undefined && !this.isTrusted();
  }

  /** For a caller that reports the waiting keys itself. */
  silenceTrustWarnings(): void {
    this.warnsOfTrust = false;
  }

  /** The boundary check for the workspace's own config files. Only the global file can lift it, since they are unread. */
  private supplied(path: string): string {
    const { workspace, home } = this.inputs;
    if (!exists(path) || !leavesByLink(path, workspace, home) || realPath(path) === realPath(this.global.path))
      return path;
    if (this.read(CORE.allowOutside, this.find(this.global, CORE.allowOutside))) return path;
    const hint = `Replace the link with a copy, or set \`${CORE.allowOutside.key}: true\` in ${this.global.path}.`;
    throw linkRefusal(path, workspace, hint);
  }

  private get keys(): readonly string[] {
    this.listedKeys ??= this.inputs.keys().list();
    return this.listedKeys;
  }

  private nameUnknownKeys(file: ConfigFile): void {
    const named = file.unknown.filter(({ key }) => unknownKeys().isWorthNaming(key));
    for (const written of named.slice(0, MAX_NAMED_KEYS)) {
      const meant = unknownKeys().meantKey(written.key, this.keys);
      this.complain(
        { ...written, file },
        "is not a setting",
        meant ? `Did you mean \`${meant}\`?` : "Correct or remove it.",
      );
    }
    if (named.length > MAX_NAMED_KEYS)
      this.inputs.warn(`${file.path}: ${named.length - MAX_NAMED_KEYS} more keys are not settings.`);
  }

  /** In the YAML file of that level, else in the setting's companion file there. */
  private find(level: ConfigFile, setting: Setting<unknown>): Found | undefined {
    const written = writtenValue(level, setting);
    if (written || !setting.companion) return written && { ...written, file: level };
    const { file: name, env, key } = setting.companion;
    const named = this.inputs.env[env];
    const own = named ? resolve(this.inputs.workspace, named) : join(this.inputs.stateDir, name);
    const path = level === this.global ? own : join(this.inputs.workspace, name);
    if (level !== this.global && (named || path === own)) return undefined;
    if (named && !exists(path)) this.inputs.warn(`${env} names ${path}, which is not there. Correct or unset it.`);
    const withKey = this.companions.get(path) ?? readJsonConfigFile(level === this.global ? path : this.supplied(path));
    this.companions.set(path, withKey);
    const file = withKey(key);
    const other = writtenValue(file, { key });
    return other && { ...other, file };
  }

  private askedFor(setting: Setting<unknown>): TrustRequest[string] | undefined {
    const written = setting.guard ? this.find(this.local, setting) : undefined;
    const ownValue = (): unknown => this.read(setting, this.find(this.global, setting)) ?? setting.fallback;
    return written && requestFor(setting, written.value, this.inputs, ownValue);
  }

  private resolve<T>(setting: Setting<T>): T {
    if (setting.protects) this.requireReadable(setting);
    const own = this.find(this.global, setting);
    const global = this.read(setting, own);
    const written = this.find(this.local, setting);
    const waits = written !== undefined && this.awaitsTrust(setting);
    const local = waits ? undefined : this.read(setting, written);
    if (setting.additive && Array.isArray(global) && Array.isArray(local)) return [...global, ...local] as T;
    const value = local ?? global ?? this.unset(setting);
    if (waits && this.warnsOfTrust && JSON.stringify(value) !== JSON.stringify(setting.read(written.value))) {
      this.complain(written, "is ignored until you trust this workspace", "Run `perseus trust` to review it.");
    }
    if (!setting.isPath || typeof value !== "string") return value;
    const source = local !== undefined ? written : global !== undefined ? own : undefined;
    return (source ? this.pathOf(value, source) : plainSettingPath(value, this.inputs)) as T;
  }

  private requireReadableIn(setting: Setting<unknown>, file: ConfigFile): void {
    const hint = "Perseus does not go on without it.";
    const attempt = file.unknown.length > 0 && unknownKeys().attemptAt(setting, file.unknown, this.keys);
    if (attempt) {
      const message = `\`${setting.key}\` cannot be read: \`${attempt.key}\` looks like it, but is not a setting`;
      throw configFailure(file, attempt, message, `Correct or remove that key. ${hint}`);
    }
    const written = writtenValue(file, setting);
    if (written?.repeated) {
      const message = `\`${written.key}\` cannot be read: \`${written.repeated}\` is given twice`;
      throw configFailure(file, written, message, `Keep one, or start a new entry with \`-\`. ${hint}`);
    }
    if (written && setting.read(written.value) === undefined) {
      const message = `\`${written.key}\` cannot be read: it must be ${setting.expects}`;
      throw configFailure(file, written, message, `Correct or remove it. ${hint}`);
    }
  }

  private pathOf(text: string, source: Found): string {
    const refuse = ({ message, details }: Failure): never => {
      throw configFailure(source.file, source, `\`${source.key}\` ${message}`, details.hint ?? "");
    };
    const path = catchFailure(() => resolveSettingPath(text, this.inputs, this.inputs.env), refuse);
    const misread = plainSettingPath(text, this.inputs);
    if (misread === path || text.includes("..") || !exists(misread)) return path;
    // A stranger's config must not be able to draw files out of the state folder.
    if (source.file === this.global || this.isTrusted()) {
      const { moveMisreadData } = require("./old-formats.ts") as typeof import("./old-formats.ts");
      moveMisreadData(source.key, misread, path, this.inputs);
    }
    return path;
  }

  private unset<T>(setting: Setting<T>): T {
    if (setting.powerUser) return POWER_USER_PROFILES.includes(this.get(CORE.profile).toLowerCase()) as T;
    const variable = setting.env?.map((name) => this.inputs.env[name]).find(Boolean);
    return (variable ? setting.read(variable) : undefined) ?? setting.fallback;
  }

  private read<T>(setting: Setting<T>, written: Found | undefined): T | undefined {
    if (!written) return undefined;
    // A switch that is mistyped, or set both ways, stays on its safe side, whatever a weaker source says.
    const safe = setting.guard === "when-on" ? false : setting.guard === "when-off" ? true : undefined;
    const value = setting.read(written.value);
    if (value === undefined) {
      this.complain(written, `is ignored: it must be ${setting.expects}`, "Correct or remove it.");
    } else if (written.repeated) {
      const what = written.repeated === written.key ? "is given twice" : `holds \`${written.repeated}\` twice`;
      this.complain(
        written,
        `${what}, and ${safe === undefined ? "the last counts" : `counts as ${safe}`}`,
        "Keep one.",
      );
    } else return value;
    return (safe as T | undefined) ?? value;
  }

  private complain(written: Found, problem: string, hint: string): void {
    this.inputs.warn(describeError(configFailure(written.file, written, `\`${written.key}\` ${problem}`, hint)));
  }
}
