// The files that a text is checked against. Every path here starts at the top of the work tree, with forward slashes.
import { join, posix } from "node:path";
import type { Context } from "../../core/context.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath, isProjectFile } from "../../core/workspace.ts";
import { ignoreDependency } from "../../language/invoke.ts";
import { findRepository, type Repository } from "../../services/git/repository.ts";
import { askGit } from "../../services/git/run-git.ts";
import { catchFailure, type Failure } from "../../system/failure.ts";
import { exists, fileFacts, isFolder, realPath } from "../../system/files.ts";
import { foldersUnder } from "../../system/walk.ts";
import { type IgnoreRules, isIgnored, rulesBelow, withOwnRules } from "../files/ignore-rules.ts";
import { Stamps } from "./stamps.ts";
import { PathIndex, parentOf, upFrom } from "./tree-paths.ts";

const MAX_READ_BYTES = 4 * 1024 * 1024;
/** For a project outside git, whose folders have to be walked. */
const WALK = { maxDepth: 32, maxNames: 20_000 };
/** What tools make, even where no ignore file says so. */
const GENERATED = /(?:^|\/)(?:node_modules|\.git|\.venv|__pycache__)(?:\/|$)|(?:^|\/)\.env(?:\.local)?$|\.local\.\w+$/;

export class Checkout {
  readonly repository: Repository | undefined;
  readonly root: string;
  /** Where the workspace lies in the work tree. */
  readonly workspace: string;
  /** Of every path that was looked at. */
  readonly stamps: Stamps;
  /** Some of its files are not on the disk. */
  private readonly isSparse: boolean;
  private listed: string[] | undefined;
  private indexed: PathIndex | undefined;
  private readonly rules = new Map<string, IgnoreRules>();
  private readonly texts = new Map<string, string | undefined>();

  constructor(readonly ctx: Context) {
    this.repository = findRepository(ctx);
    this.root = this.repository?.workTree ?? ctx.workspace;
    this.workspace = this.pathOf(ctx.workspace);
    this.stamps = new Stamps(this.root);
    this.isSparse = this.repository !== undefined && exists(join(this.repository.gitDir, "info", "sparse-checkout"));
  }

  /** Stays absolute when it lies outside. */
  pathOf(absolute: string): string {
    return absolute === this.root ? "" : displayPath(absolute, this.root);
  }

  /** Tracked or not, but not ignored. */
  get files(): readonly string[] {
    const { repository, ctx } = this;
    this.listed ??=
      (repository && askGit(repository, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], ctx))
        ?.split("\0")
        .filter(Boolean) ?? this.walk();
    return this.listed;
  }

  get index(): PathIndex {
    this.indexed ??= new PathIndex(this.files);
    return this.indexed;
  }

  has(path: string): boolean {
    return this.stamps.isThere(path) || (this.isSparse && this.index.endingIn(path).includes(path));
  }

  isFolder(path: string): boolean {
    return this.stamps.isThere(path) && isFolder(join(this.root, path));
  }

  /** Whether it may be missing from a sound checkout: it is ignored, generated or in a submodule. */
  mayLack(path: string): boolean {
    if (GENERATED.test(path)) return true;
    const modules = (this.read(".gitmodules") ?? "").matchAll(/^\s*path\s*=\s*(.+?)\s*$/gm);
    if ([...modules].some(([, folder]) => path.startsWith(`${folder}/`))) return true;
    return upFrom(path).some((part) => {
      if (part === "") return false;
      const [rules, name] = [this.rulesIn(parentOf(part)), posix.basename(part)];
      return isIgnored(rules, name, true) || (part === path && isIgnored(rules, name, false));
    });
  }

  /** Undefined for what is missing or beyond a link that leads out, and for what is `refused`, such as a large file. */
  read(path: string, refused?: (failure: Failure) => void): string | undefined {
    if (!this.texts.has(path)) {
      this.stamps.watchText(path);
      const absolute = join(this.root, path);
      const isReadable = fileFacts(absolute)?.isFile() && isProjectFile(realPath(absolute), this.root);
      this.texts.set(
        path,
        isReadable
          ? catchFailure(
              () => readText(absolute, MAX_READ_BYTES),
              (failure) => void refused?.(failure),
            )
          : undefined,
      );
    }
    return this.texts.get(path);
  }

  private rulesIn(folder: string): IgnoreRules {
    let rules = this.rules.get(folder);
    if (!rules) {
      const above = folder === "" ? [] : rulesBelow(this.rulesIn(parentOf(folder)), posix.basename(folder));
      const holds = (name: string): boolean => exists(join(this.root, folder, name));
      if (folder === "" || holds(".gitignore")) this.stamps.watchText(posix.join(folder, ".gitignore"));
      rules = withOwnRules(above, join(this.root, folder), holds, [], ignoreDependency);
      this.rules.set(folder, rules);
    }
    return rules;
  }

  private walk(): string[] {
    const folders = foldersUnder(this.root, {
      ...WALK,
      skips: (entry, way) => entry.isDirectory() && this.mayLack(way + entry.name),
      unreadable() {},
    });
    return [...folders].flatMap(({ way, files }) => files.map(({ name }) => way + name)).sort();
  }
}
