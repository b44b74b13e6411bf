import { parseYaml } from "../../text/yaml.ts";
import { type ProjectCommand, tableAt, textsIn } from "./facts.ts";

export const TASKFILE_NAME = /^taskfile(?:\.dist)?\.ya?ml$/i;

/** The tasks that a Taskfile writes out, without the internal ones and those of included files. */
export function taskfileTasks(text: string, source: string): ProjectCommand[] {
  return Object.entries(tableAt(parseYaml(text, { file: source }), "tasks")).flatMap(([name, task]) => {
    const { desc, internal } = tableAt(task);
    return internal === "true" ? [] : [{ name, command: `task ${name}`, source, description: textsIn(desc)[0] }];
  });
}
