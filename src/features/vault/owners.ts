import { basename, dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { workspaceHash, workspaceHashes } from "../../core/workspace.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { createFile } from "../../system/writes.ts";
import { randomHex } from "../../text/scalars.ts";
import { findRepository, type Repository } from "../git/store.ts";

// A note's owner is a tag: `git-…` for a repository, `dir-…` for a folder outside git, and none for everywhere.

const ID_FILE = "perseus-id";
const OWNER_TAG = /^(?:git|dir)-[0-9a-f]{16}$/;

export function isOwnerTag(text: string): boolean {
  return OWNER_TAG.test(text);
}

export function narrativeOwner(hash: string): string {
  return `narrative-${hash}`;
}

/** The tags that notes got here before there was a repository id. The first is the same in every worktree. */
function folderTags(repository: Repository | undefined, ctx: Context): string[] {
  const folders = [ctx.workspace];
  if (repository) {
    const { commonDir, workTree } = repository;
    folders.unshift(basename(commonDir) === ".git" ? dirname(commonDir) : commonDir, workTree);
  }
  return Array.from(new Set(folders), (folder) => `dir-${workspaceHash(folder)}`);
}

function storedTags({ commonDir }: Repository): string[] {
  return (readTextIfPresent(join(commonDir, ID_FILE)) ?? "").split(/\s+/).filter(isOwnerTag);
}

/** Every owner whose notes are found here. Writes nothing. */
export function visibleOwners(ctx: Context): string[] {
  const repository = findRepository(ctx);
  return [
    "",
    ...(repository ? storedTags(repository) : []),
    ...folderTags(repository, ctx),
    ...workspaceHashes(ctx.workspace).map(narrativeOwner),
  ];
}

function repositoryId(repository: Repository, earlierTags: readonly string[]): string {
  const path = join(repository.commonDir, ID_FILE);
  // Of two first writers one creates the file, and both read it. The earlier tags in it outlive a rename.
  if (storedTags(repository).length === 0) {
    createFile(path, `${["version 1", `git-${randomHex(8)}`, ...earlierTags].join("\n")}\n`);
  }
  const [id] = storedTags(repository);
  if (id) return id;
  throw new Failure(`${path} holds no id`, { hint: "Put a note's `repository` value in it, or delete it." });
}

/** The tag for a new note. Gives the repository its id on first use. */
export function ownerForWriting(ctx: Context): string {
  const repository = findRepository(ctx);
  const tags = folderTags(repository, ctx);
  try {
    if (repository) return repositoryId(repository, tags);
  } catch (error) {
    // Assistants' sandboxes often make `.git` read-only, which must not cost a note.
    if (!(error instanceof Failure)) throw error;
    ctx.warn(`the note is tied to this folder's path, not to the repository: ${describeError(error)}`);
  }
  return tags[0] as string;
}
