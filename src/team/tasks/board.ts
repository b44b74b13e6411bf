import { basename } from "node:path";
import { Failure } from "../../system/failure.ts";
import { capLines } from "../../text/markdown.ts";
import { textsOf } from "../../text/yaml.ts";
import { STATUSES, statusNamed, type TaskHead } from "./record.ts";

const MAX_CANDIDATES_NAMED = 5;

/** The number that an id or file name starts with, as in `task-04-…`. */
export function numberOf(name: string): number | undefined {
  const digits = /^(?:task-)?(\d{1,9})(?:$|[-_. ])/i.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The number of an id as text, with a subtask's part, as in `task-4.1`. */
function numeral(id: string): string | undefined {
  const [, whole, parts] = /^(?:task-)?(\d{1,9})((?:\.\d+)*)(?:$|[-_.])/i.exec(id) ?? [];
  return whole && `${Number(whole)}${parts}`;
}

/** The board, followed by the archived tasks that it depends on. */
export function withArchivedDependencies<T extends TaskHead>(board: readonly T[]): T[] {
  const archived = board.filter((task) => task.archived).flatMap((task) => task.archived ?? []);
  return archived.length > 0 ? [...new Set([...board, ...archived])] : [...board];
}

/** Gives the tasks that a whole id or a bare number stands for, archived dependencies too. `task-1` never means `task-10`. */
export function taskIndex<T extends TaskHead>(board: readonly T[]): (name: string) => T[] {
  let byId: Map<string, T[]> | undefined;
  let numbered: ((name: string) => T[] | undefined) | undefined;
  return (name) => {
    byId ??= Map.groupBy(withArchivedDependencies(board), ({ id }) => id.toLowerCase());
    const named = byId.get(name.toLowerCase());
    if (named || !isBareNumber(name)) return named ?? [];
    numbered ??= numberIndex(withArchivedDependencies(board));
    return numbered(name) ?? [];
  };
}

function numberIndex<T extends TaskHead>(tasks: readonly T[]): (name: string) => T[] | undefined {
  const byNumber = Map.groupBy(tasks, ({ id }) => numeral(id));
  // Backlog.md lets a project change its prefix, and leaves `task-` in older tasks' dependencies.
  const prefixed = tasks.filter(({ id }) => /^(?!task-)[a-z]+-[\d.]+$/i.test(id));
  const byEnding = Map.groupBy(prefixed, ({ id }) => numeral(id.slice(id.indexOf("-") + 1)));
  return (name) => byNumber.get(numeral(name)) ?? byEnding.get(numeral(name));
}

function isBareNumber(name: string): boolean {
  return /^(?:task-)?\d{1,9}(?:\.\d+)*$/i.test(name);
}

export function findTask<T extends TaskHead>(tasks: readonly T[], typed: string): T {
  const name = typed.trim().toLowerCase();
  let found = taskIndex(tasks)(name);
  if (found.length === 0 && name !== "" && !isBareNumber(name)) {
    const starts = (text: string): boolean => text.startsWith(name) || text.startsWith(`task-${name}`);
    found = tasks.filter(({ id, path }) => starts(id.toLowerCase()) || starts(basename(path).toLowerCase()));
  }
  const [task, second] = found;
  if (!task) throw new Failure(`no task "${typed}"`, { hint: "`perseus agora list` shows the ids." });
  if (!second) return task;
  const files = found.map(({ path }) => basename(path));
  const names = capLines(files, MAX_CANDIDATES_NAMED, "");
  throw new Failure(`"${typed}" fits ${found.length} tasks: ${names.join(", ")}`, {
    hint: "Give more of the id, or the file name.",
  });
}

/** Gives a task's dependencies that are not done. Work completed only in another worktree is not here to build on. */
export function unmetDependencies(tasks: readonly TaskHead[]): (task: TaskHead) => string[] {
  const named = taskIndex(tasks);
  const isMet = (found: TaskHead[]): boolean =>
    found.length > 0 && found.every(({ status, worktree }) => status === "completed" && worktree === undefined);
  return (task) => (task.status === "completed" ? [] : task.dependsOn.filter((name) => !isMet(named(name))));
}

export function readyTasks<T extends TaskHead>(tasks: readonly T[]): T[] {
  const unmet = unmetDependencies(tasks);
  return tasks.filter((task) => task.status === "open" && !task.claimedBy && unmet(task).length === 0);
}

/** Each filter is a list with commas. A misspelt status is refused, or it would look like an empty board. */
export function filterTasks<T extends TaskHead>(
  tasks: readonly T[],
  filters: { status?: string; scope?: string },
): T[] {
  const statuses = textsOf(filters.status).map(statusNamed);
  const scopes = textsOf(filters.scope?.toLowerCase());
  const isKnown = (name: string): boolean => STATUSES.includes(name) || tasks.some(({ status }) => status === name);
  if (statuses.length > 0 && !statuses.some(isKnown)) {
    throw new Failure(`unknown status "${filters.status}"`, { hint: `Use ${STATUSES.join(", ")}.`, exitCode: 2 });
  }
  return tasks.filter(
    ({ status, scope }) =>
      (statuses.length === 0 || statuses.includes(status)) && (scopes.length === 0 || scopes.includes(scope)),
  );
}

/** At most `limit` tasks in their own order. Completed ones are the first to go. */
export function capTasks<T extends TaskHead>(tasks: readonly T[], limit: number): readonly T[] {
  if (tasks.length <= limit) return tasks;
  const rank = ({ status }: T): number => Number(status === "completed");
  const kept = new Set(tasks.toSorted((a, b) => rank(a) - rank(b)).slice(0, limit));
  return tasks.filter((task) => kept.has(task));
}
