import { parseBoolean } from "../../text/scalars.ts";
import { textOf } from "../../text/yaml.ts";
import type { Task } from "../tasks/store.ts";

/** Any value but a clear no asks for approval, so `approval: required` does too. */
export function needsApproval({ fields: { approval } }: Task): boolean {
  return approval !== undefined && approval !== null && parseBoolean(String(approval).trim()) !== false;
}

export function agentOf({ fields }: Task): string | undefined {
  return textOf(fields.agent)?.trim().replace(/^@/, "") || undefined;
}
