import { Failure } from "../../system/failure.ts";
import type { Environment } from "../../system/host.ts";
import { findAssistant } from "../assistants/store.ts";

export type WorkerMode = "read-only" | "write";

export interface Launch {
  argv: string[];
  env?: Environment;
}

/** The settings that the person gives an assistant as JSON in a variable, which a launch adds to. */
export function settingsIn(variable: string, env: Environment): object {
  try {
    return { ...(Bun.JSONC.parse(env[variable] || "{}") as object) };
  } catch {
    throw new Failure(`${variable} is not JSON`, { hint: "Correct or unset it." });
  }
}

/** OpenCode and its fork have no read-only flag, and their `plan` agent may run commands, so they get an agent of our own. */
function readerAgent(agent: string, prefix: string, env: Environment): Environment {
  // Allowing every read would also lift its own guard on `.env` files.
  const read = { "*": "allow", "*.env": "deny", "*.env.*": "deny" };
  const permission = { "*": "deny", read, glob: "allow", grep: "allow", list: "allow" };
  const variable = `${prefix}_CONFIG_CONTENT`;
  const config: { agent?: object } = settingsIn(variable, env);
  config.agent = { ...config.agent, [agent]: { mode: "primary", description: "Reads only", permission } };
  return { [variable]: JSON.stringify(config), [`${prefix}_PERMISSION`]: JSON.stringify(permission) };
}

/** Undefined when the words are a command of the user's own, or the assistant has no such mode. */
export function presetLaunch(words: readonly string[], mode: WorkerMode, env: Environment): Launch | undefined {
  const [program = "", ...rest] = words.join(" ").toLowerCase().split(" ");
  const { name = "", worker, hooks } = findAssistant(program) ?? {};
  if (!worker?.[mode] || (rest.length > 0 && rest.join(" ") !== worker.command.slice(1).join(" "))) return undefined;
  const argv = [...worker.command, ...worker[mode]];
  if (hooks?.plugin !== "opencode" || mode === "write") return { argv };
  return { argv, env: readerAgent(argv.at(-1) ?? "", name.toUpperCase(), env) };
}
