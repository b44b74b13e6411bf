import { command, type Feature } from "../../core/definitions.ts";
import { ANSWERED_EVENTS } from "../../core/hook-events.ts";
import { HOOKS } from "./settings.ts";

export const hookCommand = command({
  name: "hook",
  summary: "Answer an assistant's hook, such as session-start, prompt or notify",
  details:
    "`perseus install` sets these up, and `perseus agents sync` sets up pre-tool. A hook reads the assistant's JSON on standard input and replies in its format. Missing or malformed input counts as empty. It always exits 0, even on a usage error, and creates no file in the project.",
  example: "perseus hook session-start --host claude-code",
  params: {
    event: {
      type: "string",
      positional: true,
      required: true,
      choices: ANSWERED_EVENTS,
      summary: "What is happening in the conversation",
    },
    host: { type: "string", default: "claude-code", label: "NAME", summary: "The assistant that is calling" },
  },
  neverFails: true,
}).loads(async () => (await import("./command.ts")).hook);

export const hooks: Feature = { title: "Assistants", commands: [hookCommand], settings: Object.values(HOOKS) };
