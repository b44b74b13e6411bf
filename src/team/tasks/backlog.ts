// A Backlog.md folder: its tasks are read as ours, and written so that its own program still reads them.
import { basename, dirname } from "node:path";

export const BACKLOG_FOLDERS = ["backlog/tasks", ".backlog/tasks"];
/** From the folder of tasks. */
export const BACKLOG_ARCHIVES = ["../completed", "../archive/tasks"];
/** A project chooses its own prefix, and a subtask's number has a dot. */
export const BACKLOG_FILE = /^([a-z]+)-(\d+(?:\.\d+)*)(?![\d.]\d).*\.md$/i;

export const BACKLOG_STATUSES: Record<string, string> = {
  open: "To Do",
  in_progress: "In Progress",
  blocked: "Blocked",
  completed: "Done",
};

export function isBacklog(tasksFolder: string): boolean {
  return BACKLOG_FOLDERS.includes(`${basename(dirname(tasksFolder))}/${basename(tasksFolder)}`);
}
