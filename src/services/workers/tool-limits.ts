import type { Context } from "../../core/context.ts";
import { findAssistant } from "../assistants/store.ts";
import type { WorkerAgent } from "./agents.ts";
import { type Launch, settingsIn } from "./presets.ts";

/** The same launch, with the tools that the agent lacks turned off. A worker that has no way to do that gets a warning. */
export function withoutTools(launch: Launch, isPreset: boolean, { name, lacks }: WorkerAgent, ctx: Context): Launch {
  if (lacks.length === 0) return launch;
  const assistant = isPreset ? findAssistant(launch.argv[0] ?? "") : undefined;
  const tools = lacks.flatMap((capability) => assistant?.adapter.toolMap?.[capability] ?? []);
  if (assistant?.name === "claude-code")
    return { ...launch, argv: [...launch.argv, `--disallowedTools=${tools.join(",")}`] };
  if (assistant?.hooks?.plugin === "opencode") {
    const variable = `${assistant.name.toUpperCase()}_PERMISSION`;
    const own = settingsIn(variable, ctx.host.env);
    const permission = { ...own, ...Object.fromEntries(tools.map((tool) => [tool, "deny"])) };
    return { ...launch, env: { ...launch.env, [variable]: JSON.stringify(permission) } };
  }
  if (lacks.includes("execute"))
    ctx.warn(
      `the agent ${name} may not run commands, and its worker can only be asked not to. claude and opencode enforce that.`,
    );
  return launch;
}
