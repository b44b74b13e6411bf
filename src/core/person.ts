// Who is running us, as far as the environment tells. This stops an assistant that simply calls a command. It is no
// sandbox: a program with the person's shell can clear a variable, or edit the state folder.
import { Failure } from "../system/failure.ts";
import type { Environment } from "../system/host.ts";

/** Set for a worker and all that it starts, to `read-only` or `write`. */
export const WORKER_MODE_VARIABLE = "PERSEUS_WORKER_MODE";

const WORKER_VARIABLES = [WORKER_MODE_VARIABLE, "KERYX_TASK_ID", "HERMES_KANBAN_TASK"];

/**
 * What each assistant sets for the commands that its model runs. A variable that a person's own terminal may have as
 * well, such as `CURSOR_TRACE_ID` or `CODEX_HOME`, does not belong here.
 */
export const ASSISTANT_VARIABLES: Readonly<Record<string, readonly string[]>> = {
  "claude-code": ["CLAUDECODE"],
  cline: ["CLINE_ACTIVE"],
  codex: ["CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"],
  continue: [],
  copilot: ["COPILOT_CLI", "COPILOT_AGENT", "COPILOT_AGENT_SESSION_ID"],
  cursor: ["CURSOR_AGENT"],
  "gemini-cli": ["GEMINI_CLI"],
  hermes: ["HERMES_SESSION_ID"],
  opencode: ["OPENCODE"],
  rovodev: ["ROVODEV_CLI"],
  windsurf: ["WINDSURF_CASCADE_TERMINAL"],
};

function workerVariable(env: Environment): string | undefined {
  return WORKER_VARIABLES.find((name) => env[name]);
}

function assistantVariable(env: Environment): string | undefined {
  const own = Object.values(ASSISTANT_VARIABLES)
    .flat()
    .find((name) => env[name]);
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
