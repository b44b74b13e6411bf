import { join } from "node:path";
import { Failure } from "../system/failure.ts";
import { exists, listNames } from "../system/files.ts";
import { createFile, removeFile, writeFile } from "../system/writes.ts";
import { randomHex } from "../text/scalars.ts";
import { type Repository, readGitFile } from "./repository.ts";
import { isText, StoredJson } from "./stored-json.ts";

// Git's folder holds only random ids, and the state folder says what they own. A repository therefore cannot name
// another's data. Each file in `projects/` has one writer or never changes, so two machines can sync the folder.

const FORMAT_VERSION = 1;
const PRIVATE = { private: true };
const OWNER_TAG = /^(?:git|dir)-[0-9a-f]{16}$/;
const KEY = /^[0-9a-f]{16}$/;
const MEMBER = /^(git-[0-9a-f]{16})\.([0-9a-f]{16})$/;

/** What the state folder knows of a workspace in a git worktree. */
export interface Registration {
  key: string;
  /** Where it was first seen, and where it last stored something. */
  firstPath: string;
  path: string;
  repository: string;
  /** A hash of the origin's address. */
  origin?: string;
}

const REGISTRATION = new StoredJson<Registration>({
  version: FORMAT_VERSION,
  shape: { key: (key) => isText(key) && KEY.test(String(key)), firstPath: isText, path: isText, repository: isText },
  indent: 2,
});

export interface Member {
  repository: string;
  key: string;
}

/** `git-…` names a repository, and `dir-…` a workspace by its key. */
export function isOwnerTag(text: string): boolean {
  return OWNER_TAG.test(text);
}

export function worktreeIdPath({ gitDir }: Repository): string {
  return join(gitDir, "perseus-worktree");
}

export function readWorktreeId(repository: Repository): string | undefined {
  return /\bworktree-[0-9a-f]{32}\b/.exec(readGitFile(worktreeIdPath(repository)) ?? "")?.[0];
}

/** When two processes race to create the id, one wins and both read its file. A damaged file is replaced. */
export function createWorktreeId(repository: Repository, replaces: boolean): void {
  const text = `version ${FORMAT_VERSION}\nworktree-${randomHex(16)}\n`;
  const path = worktreeIdPath(repository);
  if (replaces || (!createFile(path, text) && !readWorktreeId(repository))) writeFile(path, text);
}

/** The repository's id, then the tags that its notes got before it had one. */
export function readRepositoryTags({ commonDir }: Repository): string[] {
  return (readGitFile(join(commonDir, "perseus-id")) ?? "").split(/\s+/).filter(isOwnerTag);
}

export function ensureRepositoryId(repository: Repository, earlierTags: readonly string[]): string {
  const path = join(repository.commonDir, "perseus-id");
  if (!exists(path)) {
    createFile(path, `${[`version ${FORMAT_VERSION}`, `git-${randomHex(8)}`, ...earlierTags].join("\n")}\n`);
  }
  const [id] = readRepositoryTags(repository);
  if (id) return id;
  throw new Failure(`${path} holds no id`, { hint: "Put a note's `repository` value in it, or delete it." });
}

/** The folder `projects/` in the state folder. */
export class ProjectFiles {
  private readonly root: string;

  constructor(stateDir: string) {
    this.root = join(stateDir, "projects");
  }

  /** A damaged one counts as absent: the file of its key still names the workspace, which then registers again. */
  registration(id: string): Registration | undefined {
    return REGISTRATION.read(join(this.root, "workspaces", `${id}.json`));
  }

  register(id: string, registration: Registration): void {
    REGISTRATION.write(join(this.root, "workspaces", `${id}.json`), registration, { disposable: false });
  }

  /** The id of the workspace that took this key first. */
  holderOf(key: string): string | undefined {
    return /\b[0-9a-f]{32}\b/.exec(readGitFile(join(this.root, "keys", key)) ?? "")?.[0];
  }

  takeKey(key: string, id: string): void {
    if (!this.holderOf(key)) writeFile(join(this.root, "keys", key), `${id}\n`, PRIVATE);
  }

  /** A group is a repository or an origin. Its members are empty files, so one listing reads them all. */
  members(group: string): Member[] {
    return listNames(join(this.root, "groups", group)).flatMap((name) => {
      const [, repository, key] = MEMBER.exec(name) ?? [];
      return repository && key ? { repository, key } : [];
    });
  }

  join(group: string, member: Member): void {
    const path = this.memberPath(group, member);
    if (!exists(path)) writeFile(path, "", { ...PRIVATE, disposable: true });
  }

  leave(group: string, member: Member): void {
    removeFile(this.memberPath(group, member));
  }

  private memberPath(group: string, { repository, key }: Member): string {
    return join(this.root, "groups", group, `${repository}.${key}`);
  }
}
