// The one way that a project's files are looked at, which notes each answer so that a result can be checked later.
import { basename, dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Call } from "../../core/definitions.ts";
import { confinedPath } from "../../core/gates.ts";
import { displayPath } from "../../core/workspace.ts";
import { describeError } from "../../system/failure.ts";
import { isFolder, isInside, listNames, readBytes } from "../../system/files.ts";
import { decodeText } from "../../text/decode.ts";
import { findRepository } from "../git/repository.ts";
import type { ManifestFolder } from "./facts.ts";
import { isManifest } from "./manifests.ts";

const MAX_FILE_BYTES = 1024 * 1024;

export type Asker = Partial<Pick<Call, "dependOn" | "isCommitted">>;
/** What was looked for in a folder. Other names may come and go without changing a result. */
interface Sought {
  names: string[];
  patterns: [source: string, flags: string][];
}
export type Answer = [question: "counts" | "text" | Sought, path: string, answer: string];

function digest(content: string | Uint8Array): string {
  return Bun.hash(content).toString(36);
}

export class ProjectFiles {
  /** One line for each file that could not be used. */
  readonly problems = new Set<string>();
  private readonly noted = new Map<string, Answer>();
  private readonly sought = new Map<string, { names: Set<string>; patterns: Set<RegExp> }>();
  private readonly listings = new Map<string, Set<string>>();

  constructor(
    readonly ctx: Context,
    readonly asker: Asker = {},
  ) {}

  get answers(): Answer[] {
    const listings = Array.from(this.sought, ([folder, { names, patterns }]): Answer => {
      const sought: Sought = { names: [...names], patterns: [...patterns].map(({ source, flags }) => [source, flags]) };
      return [sought, folder, this.found(folder, sought)];
    });
    return [...listings, ...this.noted.values()];
  }

  /** Whether the files would give these answers again. */
  stillGive(answers: readonly Answer[]): boolean {
    return answers.every(([question, path, answer]) => {
      if (typeof question !== "string") return this.found(path, question) === answer;
      if (question === "counts") this.counts(path);
      else this.bytes(path);
      return this.noted.get(question + path)?.[2] === answer;
    });
  }

  private note(question: "counts" | "text", path: string, answer: string): void {
    this.noted.set(question + path, [question, path, answer]);
  }

  private found(folder: string, { names, patterns }: Sought): string {
    const present = this.names(folder);
    const tests = patterns.map(([source, flags]) => new RegExp(source, flags));
    const matches = [...present].filter((name) => tests.some((pattern) => pattern.test(name)));
    return digest([...names.filter((name) => present.has(name)), ...matches].join("/"));
  }

  private soughtIn(folder: string): { names: Set<string>; patterns: Set<RegExp> } {
    return this.sought.getOrInsertComputed(folder, () => ({ names: new Set(), patterns: new Set() }));
  }

  private names(folder: string): Set<string> {
    const known = this.listings.get(folder);
    if (known) return known;
    this.asker.dependOn?.("directory", folder);
    let names: string[] = [];
    try {
      names = listNames(folder).sort();
    } catch {
      // A folder that cannot be opened says nothing about the project.
    }
    this.listings.set(folder, new Set(names));
    return this.names(folder);
  }

  /** A result that git would commit rests only on files that it would commit too. */
  counts(path: string): boolean {
    const counts = this.asker.isCommitted?.(path) ?? true;
    this.note("counts", path, String(counts));
    return counts;
  }

  private bytes(path: string): Buffer | undefined {
    this.asker.dependOn?.("file", path);
    try {
      const bytes = readBytes(confinedPath(path, "", this.ctx), MAX_FILE_BYTES);
      this.note("text", path, digest(bytes));
      return bytes;
    } catch (error) {
      this.note("text", path, describeError(error));
      if (!isFolder(path)) this.report(path, error);
      return undefined;
    }
  }

  private report(path: string, error: unknown): void {
    const name = displayPath(path, this.ctx.workspace);
    this.problems.add(`${name} is left out: ${describeError(error).replaceAll(path, name)}`);
  }

  has(path: string): boolean {
    this.soughtIn(dirname(path)).names.add(basename(path));
    return this.names(dirname(path)).has(basename(path)) && this.counts(path);
  }

  /** Sorted. */
  matching(folder: string, pattern: RegExp): string[] {
    this.soughtIn(folder).patterns.add(pattern);
    return [...this.names(folder)].filter((name) => pattern.test(name) && this.counts(join(folder, name)));
  }

  /** Undefined when the file is absent or unusable; the second is reported. */
  read<T>(path: string, parse: (text: string) => T): T | undefined {
    const bytes = this.has(path) ? this.bytes(path) : undefined;
    try {
      return bytes && parse(decodeText(bytes));
    } catch (error) {
      this.report(path, error);
      return undefined;
    }
  }

  /** For a file that may well be something else, such as a compiled program in `bin/`. */
  readIfUsable<T>(path: string, parse: (text: string) => T): T | undefined {
    const before = new Set(this.problems);
    const value = this.read(path, parse);
    for (const problem of this.problems.difference(before)) this.problems.delete(problem);
    return value;
  }

  /** Above the workspace, as far as the top of its repository, names are seen but no file is opened. */
  folder(path: string, mayOpen: boolean = true): ManifestFolder {
    const { workspace } = this.ctx;
    let above: ManifestFolder[] | undefined;
    const findAbove = (): ManifestFolder[] => {
      const top = findRepository(this.ctx)?.workTree ?? workspace;
      const folders: ManifestFolder[] = [];
      for (let at = path; at !== top && isInside(top, at); at = dirname(at)) {
        folders.push(this.folder(dirname(at), isInside(workspace, dirname(at))));
      }
      return folders;
    };
    return {
      has: (...names) => names.some((name) => this.has(join(path, name))),
      matching: (pattern) => this.matching(path, pattern),
      above: () => (above ??= findAbove()),
      read: (name, parse) => (mayOpen && isManifest(name) ? this.read(join(path, name), parse) : undefined),
    };
  }
}
