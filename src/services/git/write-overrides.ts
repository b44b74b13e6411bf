// The settings under which git may write without running a program that the repository's config names.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { type Repository, readGitFile } from "./repository.ts";
import { filterOverrides, localFilters, readConfigKeys, spawnGit, succeeded } from "./run-git.ts";

const OVERRIDES = ["gc.auto=0", "maintenance.auto=false", "rerere.enabled=false", "merge.autoStash=false"];
const IDENTITY = { "user.name": "Perseus", "user.email": "perseus@localhost" };

/** The harmless value that overrides a key of the repository's git config which could name a program. */
function neutral(key: string): string | undefined {
  if (/^merge\..+\.driver$/s.test(key)) return `${key}=git merge-file %A %O %B`;
  if (/^branch\..+\.mergeoptions$/s.test(key)) return `${key}=`;
  return /^hook\..+\.command$/s.test(key) ? key.replace(/command$/, "enabled=false") : undefined;
}

async function readOverrides(repository: Repository, ctx: Context): Promise<string[]> {
  const keys = await readConfigKeys(repository, ctx);
  const pairs = [...OVERRIDES];
  for (const { key, isLocal } of keys) {
    const pair = isLocal ? neutral(key) : undefined;
    if (pair && /[=\ufffd]/.test(key)) {
      throw new Failure("the repository's git config names a program under a key that cannot be turned off", {
        hint: "Rename its section without `=`, in UTF-8.",
      });
    }
    if (pair) pairs.push(pair);
  }
  for (const [key, value] of Object.entries(IDENTITY))
    if (!keys.some((entry) => entry.key === key)) pairs.push(`${key}=${value}`);
  return [...pairs.flatMap((pair) => ["-c", pair]), ...filterOverrides(keys)];
}

const knownOverrides = new WeakMap<Context, Map<string, Promise<string[]>>>();

/** Git is asked again only when the repository's config has changed, or includes files whose changes we would not see. */
export function overridesFor(tree: Repository, ctx: Context): Promise<string[]> {
  const texts = [join(tree.commonDir, "config"), join(tree.gitDir, "config.worktree")].map((path) => readGitFile(path));
  if (texts.some((text) => text === undefined || /include/i.test(text))) return readOverrides(tree, ctx);
  const known = knownOverrides.getOrInsertComputed(ctx, () => new Map());
  return known.getOrInsertComputed(JSON.stringify([tree.gitDir, texts]), () => readOverrides(tree, ctx));
}

/** Whether a file may be committed only through a filter, and that filter does not run here. */
export async function isFilterMissed(name: string, tree: Repository, ctx: Context): Promise<boolean> {
  const [keys, section] = [await readConfigKeys(tree, ctx), `filter.${name}`];
  // In a clone that was never unlocked, only its name tells that a filter encrypts.
  if (!keys.some(({ key }) => key.startsWith(`${section}.`))) return /crypt/i.test(name);
  if (!localFilters(keys).has(section)) return false;
  const words = ["config", "--type=bool", "--default=false", "--get", `${section}.required`];
  return succeeded(await spawnGit(tree, words, ctx)).trim() === "true";
}
