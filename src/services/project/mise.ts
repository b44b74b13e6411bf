// The tasks of mise: those in its settings, and those in the files and folders that the settings include.
import { join, posix } from "node:path";
import { shellWord } from "../../text/shell-word.ts";
import {
  type Facts,
  type ManifestFolder,
  type ProjectCommand,
  type Table,
  tableAt,
  textsIn,
  tomlTable,
} from "./facts.ts";
import type { ProjectFiles } from "./project-files.ts";
import { shellOf } from "./script-file.ts";

const DEFAULT_INCLUDES = ["mise-tasks", ".mise-tasks", ".mise/tasks", ".config/mise/tasks", "mise/tasks"];
const MAX_PATHS = 200;
const VISIBLE = /^[^.]/;
const SETTING = /^(?:#|\/\/) ?(?:MISE|\[MISE\]|mise) +((?:description|depends|hide) *=.*)/gm;

function miseTasks(tasks: Table, source: string): ProjectCommand[] {
  return Object.entries(tasks).flatMap(([name, task]) => {
    const { description, run, depends, hide } = tableAt(task);
    if (hide) return [];
    return {
      name,
      command: `mise run ${shellWord(name)}`,
      source,
      runner: "mise",
      description: textsIn(description)[0],
      body: textsIn(run ?? task).join("\n"),
      needs: textsIn(depends),
    };
  });
}

export function miseFacts(text: string, _: ManifestFolder, source: string): Facts {
  const settings = tomlTable(text);
  const { includes } = tableAt(settings, "task_config");
  return {
    commands: miseTasks(tableAt(settings, "tasks"), source),
    miseIncludes: includes === undefined ? undefined : textsIn(includes),
  };
}

/** `test/unit.sh` is the task `test:unit`, and `test/_default` is `test`. Its settings stand in comments. */
function scriptTask(way: string, text: string): ProjectCommand[] {
  if (!text.startsWith("#!")) return [];
  const name = way
    .replace(/\.\w+$/, "")
    .replace(/\/_default$/, "")
    .replaceAll("/", ":");
  const settings = Array.from(text.matchAll(SETTING), ([, line = ""]) => tomlTable(line));
  return miseTasks({ [name]: Object.assign({}, ...settings, { run: shellOf(text) }) }, "mise");
}

export function includedMiseTasks(folder: string, facts: readonly Facts[], files: ProjectFiles): ProjectCommand[] {
  const includes = facts.find(({ miseIncludes }) => miseIncludes)?.miseIncludes ?? DEFAULT_INCLUDES;
  const queue = includes
    .map((path) => posix.normalize(path))
    .filter((path) => !path.startsWith("..") && files.has(join(folder, path.split("/")[0] ?? "")))
    .map((path) => ({ path, way: "" }));
  const tasks: ProjectCommand[] = [];
  for (const { path, way } of queue.values().take(MAX_PATHS)) {
    const read = (text: string): ProjectCommand[] =>
      path.endsWith(".toml") ? miseTasks(tomlTable(text), posix.basename(path)) : scriptTask(way, text);
    const found = files.readIfUsable(join(folder, path), read);
    if (found) tasks.push(...found);
    else {
      const names = files.matching(join(folder, path), VISIBLE).slice(0, MAX_PATHS);
      queue.push(...names.map((name) => ({ path: posix.join(path, name), way: posix.join(way, name) })));
    }
  }
  return tasks;
}
