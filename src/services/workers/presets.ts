import { Failure } from "../../system/failure.ts";
import type { Environment } from "../../system/host.ts";

export type WorkerMode = "read-only" | "write";

export interface Launch {
  argv: string[];
  env?: Environment;
}

const OPENCODE_AGENT = "perseus-read-only";

/** OpenCode has no read-only flag, and its `plan` agent may run commands, so it is given an agent of our own. */
function openCodeReader(env: Environment): Launch {
  // Allowing every read would also lift its own guard on `.env` files.
  const read = { "*": "allow", "*.env": "deny", "*.env.*": "deny" };
  const permission = { "*": "deny", read, glob: "allow", grep: "allow", list: "allow" };
  let config: { agent?: object };
  try {
    config = { ...(Bun.JSONC.parse(env.OPENCODE_CONFIG_CONTENT || "{}") as object) };
  } catch {
    throw new Failure("OPENCODE_CONFIG_CONTENT is not JSON", { hint: "Correct or unset it." });
  }
  config.agent = { ...config.agent, [OPENCODE_AGENT]: { mode: "primary", description: "Reads only", permission } };
  return {
    argv: ["opencode", "run", "--agent", OPENCODE_AGENT],
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config), OPENCODE_PERMISSION: JSON.stringify(permission) },
  };
}

/** Each reads its prompt from standard input and prints its last message on standard output. */
const PRESETS: Record<string, (mode: WorkerMode, env: Environment) => Launch> = {
  claude: (mode) => ({
    argv:
      mode === "write"
        ? ["claude", "-p", "--permission-mode", "acceptEdits"]
        : ["claude", "-p", "--tools", "Read,Glob,Grep", "--strict-mcp-config", "--permission-mode", "dontAsk"],
  }),
  codex: (mode) => ({
    argv: ["codex", "exec", "--skip-git-repo-check", "--sandbox", mode === "write" ? "workspace-write" : "read-only"],
  }),
  opencode: (mode, env) => (mode === "write" ? { argv: ["opencode", "run"] } : openCodeReader(env)),
};

/** Undefined when the words are a command of the user's own. */
export function presetLaunch(words: readonly string[], mode: WorkerMode, env: Environment): Launch | undefined {
  const name = /^(?:(claude)(?: -p)?|(codex)(?: exec)?|(opencode)(?: run)?)$/.exec(words.join(" ").toLowerCase());
  return PRESETS[name?.slice(1).find(Boolean) ?? ""]?.(mode, env);
}
