import { dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { suppliedPath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { type AgentLimits, LIMITS, LIMITS_SUFFIX, type ToolGuard } from "../../services/assistants/agent-limits.ts";
import type { Assistant } from "../../services/assistants/store.ts";
import { describeError } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import type { HookInput } from "./protocol.ts";
import { onlyReads, READING_ADVICE } from "./reading-commands.ts";

const MCP_PREFIX = "mcp__";

/** The nearest agent of that name counts, from `folder` up to the top of its repository. */
function limitsFile({ agents }: Assistant, agent: string, folder: string): string | undefined {
  if (!agents || /[/\\\0]/.test(agent)) return undefined;
  for (let current = folder; ; current = dirname(current)) {
    const stem = join(current, agents.project[0] ?? "", agent);
    if (exists(stem + LIMITS_SUFFIX)) return stem + LIMITS_SUFFIX;
    if (exists(stem + agents.suffix) || exists(join(current, ".git")) || dirname(current) === current) return undefined;
  }
}

/** In a tool's name, the assistant turns every sign into `_`. */
function isNamedBy(granted: string, tool: string): boolean {
  const spelled = (name: string): string => name.replace(/\W/g, "_");
  const name = MCP_PREFIX + granted.replace("/", "__");
  return name.endsWith("__*") ? spelled(tool).startsWith(spelled(name.slice(0, -1))) : spelled(tool) === spelled(name);
}

/** Undefined when the call is within the limits. */
function objection({ tool = "", command = "" }: HookInput, limits: AgentLimits, guard: ToolGuard): string | undefined {
  const has = (capability: string): boolean =>
    limits.capabilities.some((own) => `${own}/`.startsWith(`${capability}/`));
  const refusal = `may not use ${tool}.`;
  if (tool.startsWith(MCP_PREFIX)) {
    return (limits.mcp_tools?.some((granted) => isNamedBy(granted, tool)) ?? true) ? undefined : refusal;
  }
  if (tool === guard.shell) {
    if (has("execute")) return undefined;
    if (!has("read") && !has("search")) return "may not run commands.";
    return onlyReads(command, process.platform) ? undefined : `may not run commands. ${READING_ADVICE}`;
  }
  const isWithheld = Object.entries(guard.tools).some(
    ([capability, globs]) => !has(capability) && globs.some((glob) => new Bun.Glob(glob).match(tool)),
  );
  return isWithheld ? refusal : undefined;
}

function reasonToDeny(assistant: Assistant, guard: ToolGuard, input: HookInput, ctx: Context): string | undefined {
  const { agent } = input;
  // A call may name a folder outside the project, but the hook starts where the conversation did.
  const path = agent && limitsFile(assistant, agent, ctx.host.cwd);
  if (!path) return undefined;
  try {
    const found = objection(input, LIMITS.parse(readText(suppliedPath(path, ctx)), path), guard);
    return found && `The ${agent} agent ${found}`;
  } catch (error) {
    return `The ${agent} agent may use no tool until the user mends its limits: ${describeError(error)}`;
  }
}

/** It never grants: an empty reply leaves the call to the assistant's own rules. */
export function guardReply(assistant: Assistant, guard: ToolGuard, input: HookInput, ctx: Context): object {
  const reason = reasonToDeny(assistant, guard, input, ctx);
  if (!reason) return {};
  return {
    hookSpecificOutput: { hookEventName: guard.event, permissionDecision: "deny", permissionDecisionReason: reason },
  };
}
