import { Failure } from "../../system/failure.ts";
import type { Environment } from "../../system/host.ts";
import { findAssistant } from "../assistants/store.ts";

export type WorkerMode = "read-only" | "write";

export interface Launch {
  argv: string[];
  env?: Environment;
}

/** OpenCode has no read-only flag, and its `plan` agent may run commands, so it is given an agent of our own. */
function openCodeReader(agent: string, env: Environment): Environment {
  // Allowing every read would also lift its own guard on `.env` files.
  const read = { "*": "allow", "*.env": "deny", "*.env.*": "deny" };
  const permission = { "*": "deny", read, glob: "allow", grep: "allow", list: "allow" };
  let config: { agent?: object };
  try {
    config = { ...(Bun.JSONC.parse(env.OPENCODE_CONFIG_CONTENT || "{}") as object) };
  } catch {
    throw new Failure("OPENCODE_CONFIG_CONTENT is not JSON", { hint: "Correct or unset it." });
  }
  config.agent = { ...config.agent, [agent]: { mode: "primary", description: "Reads only", permission } };
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify(config), OPENCODE_PERMISSION: JSON.stringify(permission) };
}

/** Undefined when the words are a command of the user's own. */
export function presetLaunch(words: readonly string[], mode: WorkerMode, env: Environment): Launch | undefined {
  const [program = "", ...rest] = words.join(" ").toLowerCase().split(" ");
  const { name, worker } = findAssistant(program) ?? {};
  if (!worker || (rest.length > 0 && rest.join(" ") !== worker.command.slice(1).join(" "))) return undefined;
  const argv = [...worker.command, ...worker[mode]];
  return name === "opencode" && mode === "read-only" ? { argv, env: openCodeReader(argv.at(-1) ?? "", env) } : { argv };
}
