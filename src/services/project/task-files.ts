// The tasks of Task and mise.
import { shellWord } from "../../text/shell-word.ts";
import { parseYaml } from "../../text/yaml.ts";
import {
  type Facts,
  type ManifestFolder,
  type ProjectCommand,
  type Table,
  tableAt,
  textsIn,
  tomlTable,
} from "./facts.ts";

export const TASKFILE_NAME = /^taskfile(?:\.dist)?\.ya?ml$/i;

/** The tasks that a Taskfile writes out, without the internal ones and those of included files. */
export function taskfileTasks(text: string, source: string): ProjectCommand[] {
  return Object.entries(tableAt(parseYaml(text, { file: source }), "tasks")).flatMap(([name, task]) => {
    const { desc, internal, cmds, cmd, deps } = tableAt(task);
    if (internal === "true") return [];
    const steps = [cmds ?? cmd ?? task].flat();
    const body = textsIn(steps.map((step) => tableAt(step).cmd ?? step)).join("\n");
    return {
      name,
      command: `task ${shellWord(name)}`,
      source,
      runner: "task",
      description: textsIn(desc)[0],
      body: body.replace(/\{\{[^{}]*\}\}/g, "$$X"),
      needs: [...textsIn(deps), ...textsIn([deps, steps].flat().map((step) => tableAt(step).task))],
    };
  });
}

export function miseFacts(text: string, around: ManifestFolder, source: string): Facts {
  const settings = tomlTable(text);
  const isIncluded = textsIn(tableAt(settings, "task_config").includes).includes("tasks.toml");
  const included = isIncluded ? around.read("tasks.toml", tomlTable) : undefined;
  return { commands: [...miseTasks(tableAt(settings, "tasks"), source), ...miseTasks(included ?? {}, "tasks.toml")] };
}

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
