import { join, resolve } from "node:path";
import { describeError } from "../system/failure.ts";
import { exists, realPath } from "../system/files.ts";
import type { Environment } from "../system/host.ts";
import {
  type ConfigFile,
  configFailure,
  readConfigFile,
  readJsonConfigFile,
  type Written,
  writtenValue,
} from "./config-file.ts";
import { CORE, POWER_USER_PROFILES } from "./core-settings.ts";
import type { Setting } from "./settings.ts";
import { type Locations, requestFor, resolveSettingPath, type TrustRequest, trustState } from "./trust.ts";
import { leavesByLink, linkRefusal, PERSEUS_FOLDER } from "./workspace.ts";

interface ConfigInputs extends Locations {
  env: Environment;
  declared(): readonly Setting<unknown>[];
  warn(message: string): void;
}

type Found = Written & { file: ConfigFile };

/** The settings in force. Weakest first: defaults, the permission profile, the global file, the workspace's file. */
export class Config {
  readonly global: ConfigFile;
  readonly local: ConfigFile;
  private readonly inputs: ConfigInputs;
  private readonly known = new Map<Setting<unknown>, unknown>();
  private readonly companions = new Map<string, ConfigFile>();
  private trusted: boolean | undefined;
  private warnsOfTrust = true;

  /** Throws when a file cannot be parsed: going on without it could drop a restriction. */
  constructor(inputs: ConfigInputs) {
    this.inputs = inputs;
    this.global = readConfigFile(join(inputs.stateDir, "config.yaml"));
    const local = readConfigFile(this.supplied(join(inputs.workspace, PERSEUS_FOLDER, "config.yaml")));
    const isGlobalFile = local.text !== "" && realPath(local.path) === realPath(this.global.path);
    this.local = isGlobalFile ? { path: local.path, text: "", values: {} } : local;
  }

  get<T>(setting: Setting<T>): T {
    if (!this.known.has(setting)) {
      const value = this.resolve(setting);
      this.known.set(
        setting,
        setting.isPath && typeof value === "string" ? resolveSettingPath(value, this.inputs) : value,
      );
    }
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
    const file = this.companions.get(path) ?? readJsonConfigFile(level === this.global ? path : this.supplied(path));
    this.companions.set(path, file);
    const other = writtenValue(file, { key });
    return other && { ...other, file };
  }

  private askedFor(setting: Setting<unknown>): TrustRequest[string] | undefined {
    const written = setting.guard ? this.find(this.local, setting) : undefined;
    const ownValue = (): unknown => this.read(setting, this.find(this.global, setting)) ?? setting.fallback;
    return written && requestFor(setting, written.value, this.inputs, ownValue);
  }

  private resolve<T>(setting: Setting<T>): T {
    const global = this.read(setting, this.find(this.global, setting));
    const written = this.find(this.local, setting);
    if (written && this.awaitsTrust(setting)) {
      const value = global ?? this.unset(setting);
      if (this.warnsOfTrust && JSON.stringify(value) !== JSON.stringify(setting.read(written.value))) {
        this.complain(written, "is ignored until you trust this workspace", "Run `perseus trust` to review it.");
      }
      return value;
    }
    const local = this.read(setting, written);
    if (setting.additive && Array.isArray(global) && Array.isArray(local)) return [...global, ...local] as T;
    return local ?? global ?? this.unset(setting);
  }

  private unset<T>(setting: Setting<T>): T {
    if (setting.powerUser) return POWER_USER_PROFILES.includes(this.get(CORE.profile).toLowerCase()) as T;
    const variable = setting.env?.map((name) => this.inputs.env[name]).find(Boolean);
    return (variable ? setting.read(variable) : undefined) ?? setting.fallback;
  }

  private read<T>(setting: Setting<T>, written: Found | undefined): T | undefined {
    const value = written && setting.read(written.value);
    if (!written || value !== undefined) return value;
    this.complain(written, `is ignored: it must be ${setting.expects}`, "Correct or remove it.");
    // A mistyped gate stays shut, whatever a weaker source says.
    return setting.guard === "when-on" ? (false as T) : undefined;
  }

  private complain({ file, key }: Found, problem: string, hint: string): void {
    this.inputs.warn(describeError(configFailure(file, key, `\`${key}\` ${problem}`, hint)));
  }
}
