// Who is running us, as far as the environment tells. This stops an assistant that simply calls a command. It is no
// sandbox: a program with the person's shell can clear a variable, or edit the state folder.
import { Failure } from "../system/failure.ts";
import type { Environment } from "../system/host.ts";

/** Set for a worker and all that it starts, to `read-only` or `write`. */
export const WORKER_MODE_VARIABLE = "PERSEUS_WORKER_MODE";

const WORKER_VARIABLES = [WORKER_MODE_VARIABLE, "KERYX_TASK_ID", "HERMES_KANBAN_TASK"];

function workerVariable(env: Environment): string | undefined {
  return WORKER_VARIABLES.find((name) => env[name]);
}

function assistantVariable(env: Environment): string | undefined {
  // Loaded here, since every start loads this module and few commands ask.
  const { ASSISTANT_FILES } = require("./assistant-files.ts") as typeof import("./assistant-files.ts");
  const own = ASSISTANT_FILES.flatMap(({ variables }) => variables).find((name) => env[name]);
  // Many assistants set `AI_AGENT`, but Hermes sets it even when a person types `hermes keryx execute`.
  return own ?? (env.AI_AGENT && !env.AI_AGENT.startsWith("hermes") ? "AI_AGENT" : undefined);
}

export function isInsideWorker(env: Environment): boolean {
  return workerVariable(env) !== undefined;
}

export function isPerson(env: Environment): boolean {
  return !isInsideWorker(env) && assistantVariable(env) === undefined;
}

/** Refuses `act`, such as "approve a card", to all but a person. Commands get this by declaring `decides`. */
export function requirePerson(act: string, env: Environment): void {
  if (isPerson(env)) return;
  const worker = workerVariable(env);
  const who = worker ? "a worker" : "an assistant";
  throw new Failure(`${who} cannot ${act} (${worker ?? assistantVariable(env)} is set)`, {
    hint: "Only a person decides this: ask them to run the command in a terminal of their own.",
  });
}
