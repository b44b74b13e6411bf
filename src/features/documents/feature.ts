import { CORE } from "../../core/core-settings.ts";
import { command, directive, type Feature } from "../../core/definitions.ts";

export const renderCommand = command({
  name: "render",
  summary: "Resolve a source's directives into plain markdown",
  example: "perseus render .perseus/context.md -o AGENTS.md",
  params: {
    source: { type: "string", positional: true, summary: "The source file" },
  },
}).loads(async () => (await import("./render-command.ts")).render);

export const promptDirective = directive({
  name: "prompt",
  summary: "A note to the assistant, shown as a callout that names Perseus. Its body is not resolved",
  example: "@prompt\nThese values were read just now; do not check them again.\n@end",
  params: {},
  form: "block",
  effects: [],
}).loads(async () => (await import("./directives.ts")).prompt);

export const documents: Feature = {
  title: "Context",
  commands: [renderCommand],
  directives: [promptDirective],
  settings: Object.values(CORE),
};
