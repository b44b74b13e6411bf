// Questions about commits. None of them looks at a work tree.
import type { Context } from "../../core/context.ts";
import type { Repository } from "./repository.ts";
import { batches, spawnGit, succeeded } from "./run-git.ts";

const TIMEOUT_MS = 120_000;
const PLAIN_DIFF = ["--no-ext-diff", "--no-textconv", "--no-renames", "--no-relative", "--ignore-submodules=dirty"];
const PLAIN_LOG = ["log", "--no-show-signature", "--no-follow", "--format="];
// One line around each change ties it to its place. More would tie it to its neighbours' changes too.
const PATCH = ["--patch", "--unified=1", "--full-index", "--no-prefix", "--diff-algorithm=myers", ...PLAIN_DIFF];

export interface FileChange {
  path: string;
  added: number;
  removed: number;
}

/** Two ways to know each file's change again: by the content that it ends with, and by its lines. */
function fingerprints(patch: string): { name: string; signs: string[] }[] {
  return patch
    .split(/^diff --git /m)
    .slice(1)
    .map((section) => {
      const name = section.slice(0, section.indexOf("\n"));
      const blob = /^index \w+\.\.(\w+)/m.exec(section)?.[1];
      const mode = /^new mode \d+/m.exec(section)?.[0] ?? "";
      const start = section.search(/^@@ /m);
      const lines =
        start < 0
          ? []
          : [
              section
                .slice(start)
                .replace(/^@@ .*/gm, "@@")
                .trimEnd(),
            ];
      return { name, signs: [blob, ...lines].map((sign) => `${name}\n${mode}\n${sign}`) };
    });
}

export class History {
  constructor(
    private readonly repository: Repository,
    private readonly ctx: Context,
  ) {}

  private git(...words: string[]) {
    return spawnGit(this.repository, words, this.ctx, TIMEOUT_MS);
  }

  private async ask(...words: string[]): Promise<string> {
    return succeeded(await this.git(...words));
  }

  /** False also when either commit is not in this clone. */
  async isAncestor(commit: string, of: string): Promise<boolean> {
    return commit === of || (await this.git("merge-base", "--is-ancestor", commit, of)).exitCode === 0;
  }

  async mergeBase(one: string, other: string): Promise<string | undefined> {
    return (await this.git("merge-base", one, other)).stdout.trim() || undefined;
  }

  /** Those of the commits that none of the others contains. */
  async independent(commits: string[]): Promise<string[]> {
    return commits.length < 2
      ? commits
      : (await this.ask("merge-base", "--independent", ...commits)).trim().split("\n");
  }

  async changes(from: string, to: string): Promise<FileChange[]> {
    const listing = await this.ask("diff", ...PLAIN_DIFF, "--numstat", "-z", from, to, "--");
    return Array.from(listing.matchAll(/(\S+)\t(\S+)\t([^\0]*)\0/g), ([, added, removed, path = ""]) => ({
      path,
      added: Number(added) || 0,
      removed: Number(removed) || 0,
    }));
  }

  /** The files that the commits under `tips` touch, leaving out merges and all that `others` hold. */
  async touchedFiles(tips: readonly string[], others: readonly string[]): Promise<Set<string>> {
    const flags = [...PLAIN_DIFF, "--no-merges", "--name-only", "-z"];
    const listing = await this.ask(...PLAIN_LOG, ...flags, ...tips, "--not", ...others, "--");
    return new Set(listing.split("\0").filter(Boolean));
  }

  /** For a reader. It stops soon after `maxLength` characters. */
  async diff(from: string, to: string, paths: readonly string[], maxLength: number): Promise<string> {
    let text = "";
    for (const some of batches(paths)) {
      if (text.length > maxLength) break;
      text += (await this.git("--literal-pathspecs", "diff", ...PLAIN_DIFF, from, to, "--", ...some)).stdout;
    }
    return text;
  }

  /** Whether a commit under `tip` and after `since` has one of the texts in its message, and changes something outside the folder `except`. */
  async mentions(tip: string, since: string | undefined, texts: readonly string[], except: string): Promise<boolean> {
    const greps = texts.map((text) => `--grep=${text}`);
    // A folder that is the whole work tree, or lies outside it, cannot be left out.
    const paths = /^(?:$|\.(?:$|\.?\/)|\/|\w:)/.test(except) ? [] : [".", `:(exclude,literal)${except}`];
    const range = since ? `${since}..${tip}` : tip;
    return (
      (await this.ask(
        "rev-list",
        "--max-count=1",
        "--full-history",
        "--fixed-strings",
        ...greps,
        range,
        "--",
        ...paths,
      )) !== ""
    );
  }

  /**
   * Whether commits under `base` repeat what changed from `from` to `tip`, as after a squash, a rebase or a
   * cherry-pick. What later commits did to those files does not matter.
   */
  async repeats(base: string, from: string, tip: string): Promise<boolean> {
    const paths = (await this.changes(from, tip)).map(({ path }) => path);
    for (const some of batches(paths)) {
      const patch = (...words: string[]) => this.git("--literal-pathspecs", ...words, "--", ...some);
      const theirs = await patch(...PLAIN_LOG, ...PATCH, "--reverse", base, "--not", tip);
      if (theirs.stdout === "") return false;
      const [whole, steps] = await Promise.all([
        patch("diff", ...PATCH, from, tip),
        patch(...PLAIN_LOG, ...PATCH, tip, "--not", from),
      ]);
      if (whole.truncated || steps.truncated) return false;
      const seen = new Set(fingerprints(theirs.stdout).flatMap(({ signs }) => signs));
      const isSeen = ({ signs }: { signs: string[] }): boolean => signs.some((sign) => seen.has(sign));
      const stepsOf = Map.groupBy(fingerprints(succeeded(steps)), ({ name }) => name);
      if (!fingerprints(succeeded(whole)).every((file) => isSeen(file) || stepsOf.get(file.name)?.every(isSeen)))
        return false;
    }
    return true;
  }
}
