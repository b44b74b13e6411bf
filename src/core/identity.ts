import { basename, dirname, relative } from "node:path";
import { Failure } from "../system/failure.ts";
import { fileFacts } from "../system/files.ts";
import type { Environment } from "../system/host.ts";
import { sha256 } from "../text/scalars.ts";
import {
  createWorktreeId,
  ensureRepositoryId,
  ProjectFiles,
  type Registration,
  readRepositoryTags,
  readWorktreeId,
  worktreeIdPath,
} from "./identity-files.ts";
import { originOf, type Repository, repositoryAround } from "./repository.ts";
import type { Locations } from "./setting-paths.ts";
import { workspaceHash } from "./workspace.ts";

export interface Site extends Locations {
  env: Environment;
}

/** How a stored record says whose it is. `worktree` is a key, and is left out where the path's hash is that key. */
export interface Ownership {
  workspace?: string;
  worktree?: string;
}

export function keyOf({ workspace, worktree }: Ownership): string | undefined {
  return worktree ?? (workspace && workspaceHash(workspace));
}

/** Every worktree and clone of one repository, including those that are gone. */
export interface Family {
  /** The owner tags of its notes. */
  tags: string[];
  keys: string[];
}

/**
 * Which worktree and which repository a workspace is, and which stored data is its own. It starts no process.
 *
 * A workspace's data is stored under its key. The first one at a path takes the hash of that path, which is how earlier
 * releases named it, and keeps that key wherever it moves. A later one at that path gets another key.
 */
export class Identity {
  readonly key: string;
  /** The path whose hash is the key, if there is one. A record that names only this path belongs here. */
  readonly keyPath: string | undefined;
  readonly repository: Repository | undefined;
  private readonly files: ProjectFiles;
  private registration: Registration | undefined;
  /** A copied folder has its original's id, and gets its own when it first stores something. */
  private isCopy = false;

  constructor(private readonly site: Site) {
    this.files = new ProjectFiles(site.stateDir);
    this.repository = repositoryAround(site.workspace, site.home, site.env);
    const { id } = this;
    const registration = id === undefined ? undefined : this.files.registration(id);
    this.isCopy = registration !== undefined && this.wasCopiedFrom(registration.path);
    this.registration = this.isCopy ? undefined : registration;
    this.key = this.registration?.key ?? this.firstFreeKey();
    const firstPath = this.registration?.firstPath ?? site.workspace;
    this.keyPath = workspaceHash(firstPath) === this.key ? firstPath : undefined;
  }

  /** Unguessable, and shared with no other clone. Undefined outside git, and until `settle()` has registered it. */
  get id(): string | undefined {
    const worktreeId = this.repository && !this.isCopy && readWorktreeId(this.repository);
    if (!this.repository || !worktreeId) return undefined;
    return sha256(`${worktreeId}\n${relative(this.repository.workTree, this.site.workspace)}`).slice(0, 32);
  }

  /** Every name that its files may have, the current one first: the Python Perseus 1.0.5 used 12 digits. */
  get storedNames(): string[] {
    return [this.key, this.key.slice(0, 12)];
  }

  /** The fields that tie a new record to this workspace. */
  get ownership(): Ownership {
    const { workspace } = this.site;
    return { workspace, worktree: workspace === this.keyPath ? undefined : this.key };
  }

  owns({ workspace, worktree }: Ownership): boolean {
    return worktree === undefined ? workspace !== undefined && workspace === this.keyPath : worktree === this.key;
  }

  family(): Family {
    const stored = this.repository ? readRepositoryTags(this.repository) : [];
    const members = [stored[0], this.origin()].flatMap((group) => (group ? this.files.members(group) : []));
    const keys = [...new Set([...this.nearKeys(), ...members.map(({ key }) => key)])];
    const tags = [...stored, ...members.map(({ repository }) => repository), ...keys.map(folderTag)];
    return { keys, tags: [...new Set(tags)] };
  }

  /**
   * Call it before storing anything under the key, so that the data follows a move and no stranger gets it. Gives the
   * owner tag of what the repository learns. Sandboxes often make `.git` read-only, which must not cost a record: the
   * workspace then stays known by its path, and `onFailure` hears why.
   */
  settle(onFailure?: (failure: Failure) => void): string {
    try {
      if (this.repository) return this.register(this.repository);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      onFailure?.(error);
    }
    return (this.repository && readRepositoryTags(this.repository)[0]) ?? folderTag(this.nearKeys()[0] as string);
  }

  private register(repository: Repository): string {
    const { key, files, registration: before } = this;
    const tag = readRepositoryTags(repository)[0] ?? ensureRepositoryId(repository, this.nearKeys().map(folderTag));
    const [path, origin] = [this.site.workspace, this.origin()];
    if (before?.path === path && before.repository === tag && before.origin === origin) return tag;
    if (!this.id) createWorktreeId(repository, this.isCopy);
    this.isCopy = false;
    const id = this.id as string;
    files.takeKey(key, id);
    files.join(tag, { repository: tag, key });
    // A project that began as a clone of a template must leave the template's other clones when its origin changes.
    for (const member of files.members(tag)) {
      if (before?.origin && before.origin !== origin) files.leave(before.origin, member);
      if (origin) files.join(origin, member);
    }
    this.registration = { key, firstPath: before?.firstPath ?? path, path, repository: tag, origin };
    files.register(id, this.registration);
    return tag;
  }

  private origin(): string | undefined {
    const address = this.repository && originOf(this.repository);
    return address && `origin-${sha256(address).slice(0, 16)}`;
  }

  /** The keys under which the main worktree, this worktree and this workspace stored data before they were registered. */
  private nearKeys(): string[] {
    if (!this.repository) return [this.key];
    const { commonDir, workTree } = this.repository;
    const { home, stateDir, env } = this.site;
    const folders = [basename(commonDir) === ".git" ? dirname(commonDir) : commonDir, workTree, this.site.workspace];
    return Array.from(new Set(folders), (workspace) =>
      workspace === this.site.workspace ? this.key : new Identity({ home, stateDir, env, workspace }).key,
    );
  }

  private wasCopiedFrom(path: string): boolean {
    if (!this.repository || path === this.site.workspace) return false;
    const original = repositoryAround(path, this.site.home, this.site.env);
    if (!original || readWorktreeId(original) !== readWorktreeId(this.repository)) return false;
    // One folder can be mounted at two paths.
    return fileFacts(worktreeIdPath(original))?.ino !== fileFacts(worktreeIdPath(this.repository))?.ino;
  }

  private firstFreeKey(): string {
    for (let key = workspaceHash(this.site.workspace); ; key = workspaceHash(`${key}\nnext`)) {
      const holder = this.files.holderOf(key);
      // The id is read afresh, since another process may have settled this workspace a moment ago.
      if (holder === undefined || holder === this.id || this.continues(this.files.registration(holder))) return key;
    }
  }

  /** Another clone of the same origin at the same path, as on a person's second machine, carries on the same work. */
  private continues(holder: Registration | undefined): boolean {
    if (!this.repository || !holder?.origin || holder.path !== this.site.workspace) return false;
    return holder.origin === this.origin() && holder.repository !== readRepositoryTags(this.repository)[0];
  }
}

function folderTag(key: string): string {
  return `dir-${key}`;
}
