import type { Context } from "../../core/context.ts";
import type { Assistant } from "../../services/assistants/store.ts";
import type { Fitted } from "../../text/budget.ts";
import { hookContext } from "./confinement.ts";
import { startText } from "./session-start.ts";

export { type FailedImport, type HostFile, type HostFiles, hookFiles, hostFiles } from "./host-files.ts";

/** What a new conversation would be given now, less what changed: reporting that would use it up. */
export function previewStart(assistant: Assistant, budget: number, ctx: Context): Promise<Fitted> {
  return startText(assistant, {}, { started: true }, budget, hookContext(ctx, undefined));
}
