// Which context files an assistant loads from a folder, worked out from its file in templates/assistants.

import { basename, dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { suppliedPath } from "../../core/gates.ts";
import { readText, readTextIfPresent } from "../../core/text-files.ts";
import { expandPath } from "../../core/workspace.ts";
import { type Assistant, type ContextFiles, type ContextKind, userPath } from "../../services/assistants/store.ts";
import { describeError } from "../../system/failure.ts";
import { exists, fileFacts, isFolder, isInside, listNames, rememberingRealPath } from "../../system/files.ts";
import { splitFrontmatter } from "../../text/frontmatter.ts";
import { findImports, type ImportWord } from "../../text/host-imports.ts";
import { type Json, valueAt } from "../../text/key-path.ts";
import { startingFolder } from "./confinement.ts";

export const MAX_FILES = 500;
const MAX_READ_BYTES = 16 * 1024 * 1024;

export interface HostFile {
  path: string;
  origin: "user" | "project" | "rule" | "import";
  bytes: number;
  /** Empty when it cannot be read. */
  text: string;
  /** How much of it the model gets. */
  state: "loaded" | "cut" | "skipped" | "hidden" | "deferred" | "unreadable";
  /** The file that hides or imports it. */
  by?: string;
  /** The part that the model gets. */
  seen: string;
}

export interface FailedImport extends ImportWord {
  /** The file that holds it, and the one that it names. */
  file: string;
  path: string;
  reason: "missing" | "too-deep" | "needs-approval";
}

export interface HostFiles {
  files: HostFile[];
  failedImports: FailedImport[];
}

/** Files as a plan would leave them, by real path. Undefined stands for a file that it removes. */
export type Planned = ReadonlyMap<string, string | undefined>;

/** The disk as one pass sees it. */
interface View {
  planned?: Planned;
  realPath(path: string): string;
}

function isFile(path: string, view: View): boolean {
  if (view.planned?.has(view.realPath(path))) return view.planned.get(view.realPath(path)) !== undefined;
  return fileFacts(path)?.isFile() === true;
}

function matching(pattern: string, view: View): string[] {
  if (!pattern.includes("*")) return isFile(pattern, view) ? [pattern] : [];
  const glob = new Bun.Glob(basename(pattern));
  const folder = view.realPath(dirname(pattern));
  const added = [...(view.planned?.keys() ?? [])]
    .filter((path) => dirname(path) === folder)
    .map((path) => basename(path));
  return [...new Set([...(isFolder(folder) ? listNames(folder) : []), ...added])]
    .filter((name) => glob.match(name))
    .sort()
    .map((name) => join(dirname(pattern), name))
    .filter((path) => isFile(path, view));
}

/** From the top of the disk down. */
function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [...ancestorsOf(dirname(folder)), folder];
}

function foldersFor(walk: ContextKind["walk"], cwd: string, ctx: Context): string[] {
  if (walk === "root") return [ctx.workspace];
  if (walk === "here") return [cwd];
  const all = ancestorsOf(cwd);
  if (walk === "ancestors") return all;
  // Outside a repository the index is -1, which leaves the working folder alone.
  const fromRoot = all.slice(all.findLastIndex((folder) => exists(join(folder, ".git"))));
  return walk === "root-down" ? fromRoot : fromRoot.reverse();
}

function settingsPath(assistant: Assistant, file: string, ctx: Context): string {
  return file.startsWith("~/") ? userPath(assistant, file, ctx) : join(ctx.workspace, file);
}

function configuredNames(assistant: Assistant, ctx: Context): string[] {
  const { files = [], key = [] } = assistant.context.setting ?? {};
  for (const file of files) {
    try {
      const text = readTextIfPresent(suppliedPath(settingsPath(assistant, file, ctx), ctx));
      const value = text && valueAt(Bun.JSONC.parse(text) as Json, key);
      if (value) return [value].flat().filter((name) => typeof name === "string");
    } catch (error) {
      ctx.warn(`${file} is not taken into account: ${describeError(error)}`);
    }
  }
  return [];
}

function open(path: string, origin: HostFile["origin"], ctx: Context, by: string | undefined, view: View): HostFile {
  const next = view.planned?.get(view.realPath(path));
  const bytes = next === undefined ? (fileFacts(path)?.size ?? 0) : Buffer.byteLength(next);
  try {
    const text = next ?? readText(suppliedPath(path, ctx), MAX_READ_BYTES);
    return { path, origin, bytes, text, state: "loaded", by, seen: text };
  } catch {
    return { path, origin, bytes, text: "", state: "unreadable", by, seen: "" };
  }
}

function projectFiles(assistant: Assistant, names: string[], cwd: string, ctx: Context, view: View): HostFile[] {
  const { kinds, pick, setting } = assistant.context;
  const found: HostFile[] = [];
  const user = assistant.context.user.map((file) => userPath(assistant, file, ctx));
  for (const kind of kinds) {
    const winner = pick === "first" ? found[0]?.path : undefined;
    const files = setting?.effect === "replace" && names.length > 0 ? names : kind.files;
    for (const folder of foldersFor(kind.walk, cwd, ctx)) {
      const paths = files.flatMap((name) => matching(join(folder, name), view)).filter((path) => !user.includes(path));
      for (const [index, path] of paths.entries()) {
        const by = winner ?? (kind.perFolder === "first" && index > 0 ? paths[0] : undefined);
        const file = open(path, "project", ctx, by, view);
        found.push(by ? { ...file, state: "hidden", seen: "" } : file);
      }
    }
  }
  return found;
}

/** A rule whose front matter ties it to some files, or leaves it to the model's choice, is not loaded at the start. */
function isDeferred({ path, text }: HostFile): boolean {
  const head = splitFrontmatter(text)?.yaml ?? "";
  if (/^(?:alwaysApply:\s*true|trigger:\s*always_on|applyTo:\s*["']?\*\*(?:\/\*)?["']?\s*$)/im.test(head)) return false;
  return /\.(?:mdc|instructions\.md)$/.test(path) || /^(?:paths|globs|trigger|alwaysApply):/m.test(head);
}

function applyLimit(files: HostFile[], limit: NonNullable<ContextFiles["limit"]>): void {
  let room = limit.size;
  for (const file of files) {
    if (file.state !== "loaded" || (limit.per === "project" && file.origin === "user")) continue;
    const size = limit.unit === "bytes" ? file.bytes : file.text.length;
    if (size > room) {
      const { text } = file;
      file.state = limit.overflow === "skip" || room === 0 ? "skipped" : "cut";
      if (file.state === "skipped") file.seen = "";
      else if (limit.overflow === "head-and-tail") file.seen = text.slice(0, room * 0.7) + text.slice(-room * 0.2);
      else file.seen = limit.unit === "bytes" ? Buffer.from(text).toString("utf8", 0, room) : text.slice(0, room);
    }
    if (limit.per === "project") room = Math.max(0, room - size);
  }
}

/** Each import follows the file that names it. */
function withImports(direct: HostFile[], context: ContextFiles, cwd: string, ctx: Context, view: View): HostFiles {
  const { imports, dropsComments } = context;
  const result: HostFiles = { files: [], failedImports: [] };
  const known = new Set(direct.filter(({ seen }) => seen !== "").map(({ path }) => view.realPath(path)));
  const visit = (file: HostFile, chain: readonly string[], isUsers: boolean): void => {
    result.files.push(file);
    if (dropsComments) file.seen = file.seen.replace(/^ {0,3}<!--(?:(?!-->)[^\n])*-->[ \t]*$/gm, "");
    for (const found of imports ? findImports(file.seen) : []) {
      const path = expandPath(found.word.replace(/#.*/, ""), dirname(file.path), ctx.home);
      const isOutside = imports?.approvalOutside && !isUsers && !isInside(cwd, path);
      const reason = !isFile(path, view)
        ? "missing"
        : chain.length > (imports?.depth ?? 0)
          ? "too-deep"
          : isOutside && "needs-approval";
      if (reason) result.failedImports.push({ ...found, file: file.path, path, reason });
      if (reason || result.files.length >= MAX_FILES) continue;
      const real = view.realPath(path);
      // An assistant that puts the text in the import's place does so each time, short of a cycle.
      if (imports?.placement === "replace" ? chain.includes(real) : known.has(real)) continue;
      known.add(real);
      visit(open(path, "import", ctx, file.path, view), [...chain, real], isUsers);
    }
  };
  for (const file of direct) visit(file, [view.realPath(file.path)], file.origin === "user");
  // A file that arrives through an import or a link is not hidden.
  return {
    ...result,
    files: result.files.filter(({ state, path }) => state !== "hidden" || !known.has(view.realPath(path))),
  };
}

/** In loading order, for a conversation that starts in the current folder. */
export function hostFiles(assistant: Assistant, ctx: Context, planned?: Planned): HostFiles {
  const view: View = { planned, realPath: rememberingRealPath() };
  const unplanned: View = { realPath: view.realPath };
  const { context } = assistant;
  const cwd = startingFolder(ctx);
  const names = configuredNames(assistant, ctx);
  const inWorkspace = (patterns: readonly string[], folder: string = ctx.workspace): string[] =>
    patterns.flatMap((pattern) => matching(expandPath(pattern, folder, ctx.home), view)).slice(0, MAX_FILES);
  const ruleFiles = inWorkspace(context.rules ?? [], context.rulesInWorkingFolder ? cwd : undefined);
  const rules = ruleFiles.map((path) => open(path, "rule", ctx, undefined, view));
  const direct = [
    ...context.user
      .flatMap((file) => matching(userPath(assistant, file, ctx), unplanned))
      .map((path) => open(path, "user", ctx, undefined, unplanned)),
    ...projectFiles(assistant, names, cwd, ctx, view),
    ...inWorkspace(context.setting?.effect === "add" ? names : []).map((path) =>
      open(path, "project", ctx, undefined, view),
    ),
    ...rules.map((rule): HostFile => (isDeferred(rule) ? { ...rule, state: "deferred", seen: "" } : rule)),
  ];
  if (context.limit) applyLimit(direct, context.limit);
  return withImports(direct, context, cwd, ctx, view);
}
