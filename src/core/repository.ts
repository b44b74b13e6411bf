import { delimiter, dirname, join, resolve } from "node:path";
import { exists, fileFacts, readBytes, realPath } from "../system/files.ts";
import type { Environment } from "../system/host.ts";

/** All paths are absolute. */
export interface Repository {
  workTree: string;
  /** Holds HEAD and the index of this work tree. */
  gitDir: string;
  /** Holds the refs, objects and config that all worktrees share. */
  commonDir: string;
}

const MAX_GIT_FILE_BYTES = 16 * 1024 * 1024;

/** Empty when it is absent, and undefined when it is there but cannot be read. */
export function readGitFile(path: string): string | undefined {
  try {
    // Not `readText`: git takes these files as bytes, and a guess at their encoding could hide a line from us.
    return exists(path) ? readBytes(path, MAX_GIT_FILE_BYTES).toString().trimEnd() : "";
  } catch {
    return undefined;
  }
}

export function repositoryAt(workTree: string): Repository | undefined {
  let gitDir = join(workTree, ".git");
  const facts = fileFacts(gitDir);
  if (!facts) return undefined;
  if (facts.isFile()) {
    const link = readGitFile(gitDir);
    if (!link?.startsWith("gitdir: ")) return undefined;
    gitDir = realPath(resolve(workTree, link.slice("gitdir: ".length)));
  }
  if (!exists(join(gitDir, "HEAD"))) return undefined;
  const common = readGitFile(join(gitDir, "commondir"));
  return { workTree, gitDir, commonDir: common ? realPath(resolve(gitDir, common)) : gitDir };
}

/** The repository around a real path. As with workspaces, one in the home folder does not claim what is below it. */
export function repositoryAround(start: string, home: string, env: Environment): Repository | undefined {
  const here = repositoryAt(start);
  if (here) return here;
  const ceilings = [realPath(home), ...(env.GIT_CEILING_DIRECTORIES?.split(delimiter) ?? [])];
  for (let folder = start; dirname(folder) !== folder && !exists(join(folder, ".git")); ) {
    folder = dirname(folder);
    if (ceilings.includes(folder)) return undefined;
    const found = repositoryAt(folder);
    if (found) return found;
  }
  return undefined;
}

const ORIGIN_SECTION = /^[ \t]*\[remote[ \t]+"origin"\]([\s\S]*?)(?=^[ \t]*\[|(?![\s\S]))/m;
const ADDRESS = /^(?:(\w[\w+]*):\/\/(?:[^/]*@)?([^/]+)|(?:[^/@:]+@)?([^/\\:]{2,}):)(.*)$/;

/** One spelling for the addresses of a repository, whatever the protocol, the user and the `.git` at the end. */
export function plainAddress(url: string, base: string): string {
  const [, protocol = "", authority, sshHost, path = ""] = (!url.startsWith("file://") && ADDRESS.exec(url)) || [];
  const host = sshHost ?? (protocol.includes("ssh") ? authority?.replace(/:\d+$/, "") : authority);
  const address = host ? `${host.toLowerCase()}/${path.replace(/^\//, "")}` : resolve(base, url.replace("file://", ""));
  return address.replace(/\/?(?:\.git)?\/?$/, "");
}

/** Where the repository was cloned from. Git never takes this from a committed file. */
export function originOf({ commonDir }: Repository): string | undefined {
  const section = ORIGIN_SECTION.exec(readGitFile(join(commonDir, "config")) ?? "")?.[1] ?? "";
  const url = /^[ \t]*url[ \t]*=[ \t]*"?([^"\r\n]+)/im.exec(section)?.[1]?.trim();
  return url ? plainAddress(url, dirname(commonDir)) : undefined;
}
