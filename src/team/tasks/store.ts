import { join, sep } from "node:path";
import type { Context } from "../../core/context.ts";
import { confinedPath } from "../../core/gates.ts";
import { readRecords } from "../../core/records.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { exists, isInside, listFolder, realPath } from "../../system/files.ts";
import { numberOf } from "./board.ts";
import { SharedClaims } from "./claims.ts";
import { MAX_TASK_BYTES, parseTask, type Task } from "./record.ts";
import { DEFAULT_FOLDER, TASKS } from "./settings.ts";

export { findTask, readyTasks, taskIndex, unmetDependencies } from "./board.ts";
export type { Task } from "./record.ts";

const boards = new WeakMap<Context, readonly Task[]>();

/** The real path. Only the user's own or a trusted config can put it outside the workspace; a link cannot. */
export function tasksFolder(ctx: Context): string {
  const configured = ctx.setting(TASKS.folder);
  const usual = join(ctx.workspace, DEFAULT_FOLDER);
  const folder = !exists(configured) && exists(usual) ? usual : configured;
  if (!isInside(ctx.workspace, folder)) return realPath(folder);
  return confinedPath(displayPath(folder, ctx.workspace), ctx.workspace, ctx);
}

/** Reads the board now, in file-name order with numbers by their value. */
export function readTasks(ctx: Context): readonly Task[] {
  const folder = tasksFolder(ctx);
  const files = (exists(folder) ? listFolder(folder) : [])
    .filter((entry) => /^task-.*\.md$/i.test(entry.name) && !entry.isDirectory())
    .map((entry) => ({ name: entry.name, number: numberOf(entry.name) ?? 1e9, isLink: entry.isSymbolicLink() }))
    .sort((a, b) => a.number - b.number || (a.name < b.name ? -1 : 1));
  const read = ({ name, isLink }: (typeof files)[number]): Task => {
    const path = folder + sep + name;
    return parseTask(readText(isLink ? confinedPath(path, folder, ctx) : path, MAX_TASK_BYTES), path);
  };
  const tasks = readRecords(files, "task", read, ctx);
  const board = (tasks.length > 0 && SharedClaims.of(folder, ctx)?.applyTo(tasks)) || tasks;
  boards.set(ctx, board);
  return board;
}

/** The board as this context last read it, so that all the directives of a render share one reading. */
export function listTasks(ctx: Context): readonly Task[] {
  return boards.get(ctx) ?? readTasks(ctx);
}

export function forgetTasks(ctx: Context): void {
  boards.delete(ctx);
}
