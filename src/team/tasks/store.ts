import { join, sep } from "node:path";
import type { Context } from "../../core/context.ts";
import { confinedPath } from "../../core/gates.ts";
import { readRecords } from "../../core/records.ts";
import { isTexts, StoredJson } from "../../core/stored-json.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { exists, type FolderEntry, isFolder, isInside, listFolder, realPath } from "../../system/files.ts";
import { BACKLOG_ARCHIVES, BACKLOG_FILE, BACKLOG_FOLDERS, isBacklog } from "./backlog.ts";
import { numberOf, taskIndex, withArchivedDependencies } from "./board.ts";
import { SharedClaims } from "./claims.ts";
import { MAX_TASK_BYTES, parseTask, type Task, type TaskHead } from "./record.ts";
import type { TaskFile } from "./remembered.ts";
import { DEFAULT_FOLDER, TASKS } from "./settings.ts";

export { findTask, readyTasks, taskIndex, unmetDependencies } from "./board.ts";
export type { Task, TaskHead } from "./record.ts";

const ARCHIVES = /^_?(?:archived?|archives|done|completed)$/i;
/** Fewer tasks are read about as fast as a record of them would be. */
const CROWDED = 100;

/** Lists the files of a plan while they are being added. They count only once it is gone. */
export const ADDING_FILE = ".perseus-adding.json";
export const ADDING = new StoredJson<{ files: string[] }>({ version: 1, shape: { files: isTexts } });

const boards = new WeakMap<Context, readonly Task[]>();
const headBoards = new WeakMap<Context, readonly TaskHead[]>();

/** The real path. Only the user's own or a trusted config can put it outside the workspace; a link cannot. */
export function tasksFolder(ctx: Context): string {
  const configured = ctx.setting(TASKS.folder);
  const usual = [DEFAULT_FOLDER, ...BACKLOG_FOLDERS].map((name) => join(ctx.workspace, name));
  const folder = [configured, ...usual].find(exists) ?? configured;
  if (!isInside(ctx.workspace, folder)) return realPath(folder);
  return confinedPath(displayPath(folder, ctx.workspace), ctx.workspace, ctx);
}

/** The folders to which finished tasks are moved. One that a link leads to is left out. */
export function archiveFolders(folder: string, entries: FolderEntry[] = entriesOf(folder)): string[] {
  const own = entries.filter(({ name }) => ARCHIVES.test(name)).map(({ name }) => name);
  const folders = [...own, ...(isBacklog(folder) ? BACKLOG_ARCHIVES : [])].map((name) => join(folder, name));
  return folders.filter((path) => isFolder(path) && realPath(path) === path);
}

function entriesOf(folder: string): FolderEntry[] {
  return exists(folder) ? listFolder(folder) : [];
}

/** Reads a folder's task files, in the order given. */
type Reader<T> = (folder: string, files: TaskFile[], ctx: Context) => T[];

function readTask(folder: string, { name, isLink }: TaskFile, ctx: Context): Task {
  const path = folder + sep + name;
  return parseTask(readText(isLink ? confinedPath(path, folder, ctx) : path, MAX_TASK_BYTES), path);
}

const readWhole: Reader<Task> = (folder, files, ctx) =>
  readRecords(files, "task", (file) => readTask(folder, file, ctx), ctx);

const readHeads: Reader<TaskHead> = (folder, files, ctx) => {
  if (files.length < CROWDED) return readWhole(folder, files, ctx);
  const { rememberedHeads } = require("./remembered.ts") as typeof import("./remembered.ts");
  return rememberedHeads(folder, files, (file) => readTask(folder, file, ctx), ctx);
};

/** In file-name order, with numbers by their value. */
function taskFiles(folder: string, entries: FolderEntry[], isForeign: boolean): TaskFile[] {
  const isAdding = entries.some(({ name }) => name === ADDING_FILE);
  const unfinished = new Set(isAdding ? ADDING.read(join(folder, ADDING_FILE))?.files : []);
  const pattern = isForeign ? BACKLOG_FILE : /^task-.*\.md$/i;
  const numberIn = (name: string): number => numberOf(isForeign ? name.slice(name.indexOf("-") + 1) : name) ?? 1e9;
  return entries
    .filter((entry) => pattern.test(entry.name) && !entry.isDirectory() && !unfinished.has(entry.name))
    .map((entry) => ({ name: entry.name, number: numberIn(entry.name), isLink: entry.isSymbolicLink() }))
    .sort((a, b) => a.number - b.number || (a.name < b.name ? -1 : 1));
}

function addArchive<T extends TaskHead>(board: readonly T[], read: Reader<T>, ctx: Context): T[] {
  const folder = tasksFolder(ctx);
  const known = withArchivedDependencies(board);
  const ids = new Set(known.map(({ id }) => id.toLowerCase()));
  const archive = archiveFolders(folder).flatMap((each) =>
    read(each, taskFiles(each, listFolder(each), isBacklog(folder)), ctx),
  );
  for (const task of archive) {
    if (task.status !== "completed" || ids.has(task.id.toLowerCase())) continue;
    ids.add(task.id.toLowerCase());
    known.push(task);
  }
  return known;
}

/** The board, followed by the completed tasks of its archive folders. */
export function withArchive(board: readonly Task[], ctx: Context): Task[] {
  return addArchive(board, readWhole, ctx);
}

/** An archive only grows, so it is read only when an unfinished task names something that the board lacks. */
function linkArchived<T extends TaskHead>(board: readonly T[], read: Reader<T>, ctx: Context): void {
  const onBoard = taskIndex(board);
  const missing = ({ dependsOn }: T): string[] => dependsOn.filter((name) => onBoard(name).length === 0);
  const seeking = board.filter((task) => task.status !== "completed" && missing(task).length > 0);
  if (seeking.length === 0) return;
  const anywhere = taskIndex(addArchive(board, read, ctx));
  for (const task of seeking) task.archived = missing(task).flatMap(anywhere);
}

function readBoard<T extends TaskHead>(read: Reader<T>, ctx: Context): readonly T[] {
  const folder = tasksFolder(ctx);
  const entries = entriesOf(folder);
  const tasks = read(folder, taskFiles(folder, entries, isBacklog(folder)), ctx);
  const board = (tasks.length > 0 && SharedClaims.of(folder, ctx)?.applyTo(tasks)) || tasks;
  if (archiveFolders(folder, entries).length > 0) linkArchived(board, read, ctx);
  return board;
}

/** Reads the board now. */
export function readTasks(ctx: Context): readonly Task[] {
  const board = readBoard(readWhole, ctx);
  boards.set(ctx, board);
  return board;
}

/** Reads the board now, with the completed tasks of its archive folders. */
export function readAllTasks(ctx: Context): Task[] {
  return withArchive(readTasks(ctx), ctx);
}

/** The board as this context last read it. */
export function listTasks(ctx: Context): readonly Task[] {
  return boards.get(ctx) ?? readTasks(ctx);
}

/** Enough for a listing, and cheaper on a large board. All the directives of a render share one reading. */
export function listTaskHeads(ctx: Context): readonly TaskHead[] {
  return boards.get(ctx) ?? headBoards.getOrInsertComputed(ctx, () => readBoard(readHeads, ctx));
}

export function forgetTasks(ctx: Context): void {
  boards.delete(ctx);
  headBoards.delete(ctx);
}
