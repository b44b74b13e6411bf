import { shellWord } from "../../text/shell-word.ts";
import { parseYaml } from "../../text/yaml.ts";
import { type ProjectCommand, tableAt, textsIn } from "./facts.ts";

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
