import { isAbsolute, join, sep } from "node:path";
import type { Context } from "../../core/context.ts";
import { readText } from "../../core/text-files.ts";
import { expandPath } from "../../core/workspace.ts";
import { catchFailure, describeError, type Failure } from "../../system/failure.ts";
import { exists, isMissing, listNames, realPath } from "../../system/files.ts";
import { compareIds, idOfFile, nextStem } from "./ids.ts";
import { type Checkpoint, glanceAtWorkspace, isSameRecord, parseCheckpoint } from "./record.ts";
import { CHECKPOINTS } from "./settings.ts";
import { shortlistedNames } from "./shortlist.ts";

export const MAX_RECORD_BYTES = 1024 * 1024;
export const GLOBAL_POINTER = "latest.yaml";

/** `all` takes in every workspace. */
export type Scope = "workspace" | "all";

const MAX_DAMAGE_WARNINGS = 5;

/** The checkpoint folder as it was listed at one moment, seen from one workspace. */
export class CheckpointFolder {
  readonly path: string;
  readonly names: string[];
  /** Those that may be in scope, the highest first. */
  readonly ids: string[];
  private readonly scope: Scope;
  private readonly ctx: Context;
  private readonly verdicts = new Map<string, boolean | undefined>();
  private pointed: Checkpoint[] | undefined;
  private damaged = 0;

  constructor(ctx: Context, scope: Scope = "workspace") {
    this.scope = scope;
    this.ctx = ctx;
    this.path = ctx.setting(CHECKPOINTS.store);
    this.names = scope === "all" ? listNames(this.path) : shortlistedNames(this.path, (id) => this.isForeign(id), ctx);
    this.ids = this.names.flatMap((name) => idOfFile(name) ?? []).sort((a, b) => compareIds(b, a));
  }

  pathOf(id: string): string {
    return `${this.path}${sep}${id}.yaml`;
  }

  /** This workspace's pointer files, the current name first. */
  pointerNames(): string[] {
    return this.ctx.identity.storedNames.map((hash) => `latest-${hash}.yaml`);
  }

  /** The copies that this workspace's pointer files hold. */
  pointerRecords(): Checkpoint[] {
    this.pointed ??= this.pointerNames().flatMap((name) => this.readPointer(name) ?? []);
    return this.pointed;
  }

  readPointer(name: string): Checkpoint | undefined {
    const path = join(this.path, name);
    if (!exists(path)) return undefined;
    // A damaged pointer is passed over: it is only a copy, and the next checkpoint replaces it.
    const record = catchFailure(() => parseCheckpoint(readText(path, MAX_RECORD_BYTES), "", path, this.ctx.zone));
    return record && { ...record, id: nextStem(record.written, this.ctx.zone) };
  }

  /** Whether a stored `workspace` names this one. Undefined when it is relative or absent, and so cannot say. */
  namesThisWorkspace(stored: string | undefined): boolean | undefined {
    if (stored === undefined) return undefined;
    const { identity, home } = this.ctx;
    if (stored === identity.keyPath) return true;
    if (!this.verdicts.has(stored)) {
      const isAnchored = isAbsolute(stored) || stored.startsWith("~/");
      this.verdicts.set(stored, isAnchored ? realPath(expandPath(stored, home, home)) === identity.keyPath : undefined);
    }
    return this.verdicts.get(stored);
  }

  owns(record: Checkpoint): boolean {
    if (record.worktree !== undefined) return this.ctx.identity.owns(record);
    return (
      this.namesThisWorkspace(record.workspace) ?? this.pointerRecords().some((copy) => isSameRecord(copy, record))
    );
  }

  /** Undefined for a file that is out of scope, was pruned meanwhile, or is damaged. */
  read(id: string): Checkpoint | undefined {
    const path = this.pathOf(id);
    const readInScope = (): Checkpoint | undefined => {
      const text = readText(path, MAX_RECORD_BYTES);
      if (this.scope === "workspace" && this.namesThisWorkspace(glanceAtWorkspace(text)) === false) return undefined;
      const record = parseCheckpoint(text, id, path, this.ctx.zone);
      return this.scope === "all" || this.owns(record) ? record : undefined;
    };
    return catchFailure(readInScope, (failure) => this.reportDamage(failure));
  }

  private isForeign(id: string): boolean {
    const path = this.pathOf(id);
    const text = readText(path, MAX_RECORD_BYTES);
    const glanced = glanceAtWorkspace(text);
    const record = glanced === undefined ? parseCheckpoint(text, id, path, this.ctx.zone) : undefined;
    if (record?.worktree !== undefined) return !this.owns(record);
    return this.namesThisWorkspace(glanced ?? record?.workspace) === false;
  }

  private reportDamage(failure: Failure): undefined {
    if (isMissing(failure)) return;
    if (++this.damaged <= MAX_DAMAGE_WARNINGS) this.ctx.warn(`skipped a checkpoint: ${describeError(failure)}`);
    else this.ctx.warn(`skipped more damaged checkpoints in ${this.path} than these ${MAX_DAMAGE_WARNINGS}`);
  }
}
