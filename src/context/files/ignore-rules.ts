import { join, relative, sep } from "node:path";
import type { Ignore } from "ignore";
import type { Context } from "../../core/context.ts";
import type { Call } from "../../core/definitions.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import type { Repository } from "../../services/git/repository.ts";
import { Failure } from "../../system/failure.ts";
import { exists, fileFacts, isInside, isLink } from "../../system/files.ts";

interface Layer {
  matcher: Ignore;
  /** From the ignore file's folder to the current one: empty, or ending in a slash. */
  way: string;
}

/** The ignore files that apply in one folder, the strongest first. */
export type IgnoreRules = readonly Layer[];

type DependOn = Call["dependOn"];

/** The library makes a regular expression of each rule, which tries every way to share a path among its `**`. */
const MAX_OPEN_PARTS = 4;

function refuseSlowRules(file: string, text: string): void {
  const isSlow = (rule: string): boolean =>
    !rule.startsWith("#") && (rule.match(/\/\*{2,}(?=\/)|^!?\*{2,}\//g)?.length ?? 0) > MAX_OPEN_PARTS;
  const line = text.split("\n").findIndex(isSlow) + 1;
  if (line === 0) return;
  throw new Failure(`the ignore rule has more than ${MAX_OPEN_PARTS} \`**/\``, {
    place: { file, line },
    hint: "Shorten it, or list with `gitignore=false`.",
  });
}

function newMatcher(): Ignore {
  return (require("ignore") as typeof import("ignore"))({ ignorecase: false, allowRelativePaths: true });
}

/** A file of comments alone, as `git init` leaves, spares the library. */
function layersFrom(file: string, dependOn: DependOn): Layer[] {
  dependOn("file", file);
  const text = fileFacts(file)?.isFile() ? readText(file) : "";
  refuseSlowRules(file, text);
  return /^(?!#)[ \t]*\S/m.test(text) ? [{ matcher: newMatcher().add(text), way: "" }] : [];
}

/** Loaded on need, since `@read` and `@include` load this file too. */
function gitRepository(): typeof import("../../services/git/repository.ts") {
  return require("../../services/git/repository.ts");
}

/** In a worktree or submodule `.git` is a file that leads to the real folder. */
function excludeFile(workTree: string): string {
  const own = join(workTree, ".git");
  const common = fileFacts(own)?.isFile() ? gitRepository().repositoryAt(workTree)?.commonDir : undefined;
  return join(common ?? own, "info", "exclude");
}

/** Tells whether git tracks a path in the repository around `folder`. The index is read at the first question. */
export function trackedIn(folder: string, ctx: Context, dependOn: DependOn): (path: string) => boolean {
  let test: ((path: string) => boolean) | undefined;
  const load = (): ((path: string) => boolean) => {
    const repository = gitRepository().findRepository(ctx, folder);
    if (!repository) return () => false;
    const { indexFile, trackedTest } =
      require("../../services/git/tracked.ts") as typeof import("../../services/git/tracked.ts");
    dependOn("file", indexFile(repository));
    const isTracked = trackedTest(repository, ctx);
    return (path) => isTracked(displayPath(path, repository.workTree));
  };
  return (path) => {
    test ??= load();
    return test(path);
  };
}

export function isIgnored(rules: IgnoreRules, name: string, isFolder: boolean): boolean {
  for (const { matcher, way } of rules) {
    const { ignored, unignored } = matcher.test(way + name + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The same rules, seen from a subfolder. */
export function rulesBelow(rules: IgnoreRules, name: string): IgnoreRules {
  return rules.map(({ matcher, way: above }) => {
    const way = `${above}${name}/`;
    if (!matcher.ignores(way)) return { matcher, way };
    // The folder was asked for by name or let back in by a stronger file, so this one must not hide all it holds.
    return {
      matcher: newMatcher()
        .add(matcher)
        .add(`!/${way.replace(/[\\*?[\]]/g, "\\$&")}`),
      way,
    };
  });
}

/** The person's global ignore file, which is the weakest of all. */
export async function globalRules(repository: Repository, ctx: Context, dependOn: DependOn): Promise<IgnoreRules> {
  const { globalIgnoreFile } = await import("../../services/git/global-ignore.ts");
  return layersFrom(await globalIgnoreFile(repository, ctx), dependOn);
}

export async function globalRulesAt(folder: string, ctx: Context, dependOn: DependOn): Promise<IgnoreRules> {
  const repository = gitRepository().findRepository(ctx, folder);
  return repository ? globalRules(repository, ctx, dependOn) : [];
}

/** Adds a folder's own ignore files. A repository starts afresh, from the `global` rules. */
export function withOwnRules(
  rules: IgnoreRules,
  folder: string,
  holds: (name: string) => boolean,
  global: IgnoreRules,
  dependOn: DependOn,
): IgnoreRules {
  const weaker = holds(".git") ? [...layersFrom(excludeFile(folder), dependOn), ...global] : rules;
  const own = join(folder, ".gitignore");
  // Git does not follow a link here either.
  return holds(".gitignore") && !isLink(own) ? [...layersFrom(own, dependOn), ...weaker] : weaker;
}

/** A workspace may be one folder of a larger repository, whose rules then reach into it. */
function topFolder(ctx: Context): string {
  if (exists(join(ctx.workspace, ".git"))) return ctx.workspace;
  return gitRepository().findRepository(ctx)?.workTree ?? ctx.workspace;
}

/** What the folders from the top of the project down hand on to `folder`. */
export function inheritedRules(folder: string, global: IgnoreRules, ctx: Context, dependOn: DependOn): IgnoreRules {
  const top = topFolder(ctx);
  if (folder === top || !isInside(top, folder)) return [];
  let rules: IgnoreRules = [];
  let above = top;
  for (const name of relative(top, folder).split(sep)) {
    const holds = (entry: string): boolean => entry !== ".git" || fileFacts(join(above, entry)) !== undefined;
    rules = rulesBelow(withOwnRules(rules, above, holds, global, dependOn), name);
    above = join(above, name);
  }
  return rules;
}
