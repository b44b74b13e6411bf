import { delimiter, dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Assistant } from "../../services/assistants/store.ts";
import { findProgram } from "../../system/processes.ts";
import { warningLine } from "../../text/markdown.ts";
import { INSTALLED_PROGRAM, PROGRAM } from "../install/entries.ts";
import { installedIn } from "../install/store.ts";

/**
 * Our hooks put the installer's folder at the end of the PATH. A project's MCP entry cannot, since it is committed and
 * must start without a shell on Windows too. So where only that folder has Perseus, the model is told what to do instead.
 */
export function shortPathWarning(assistant: Assistant, ctx: Context): string | undefined {
  const folders = (ctx.host.env.PATH ?? "").split(delimiter);
  if (folders.pop() !== dirname(join(ctx.home, INSTALLED_PROGRAM))) return undefined;
  const isReachable = findProgram(PROGRAM, { PATH: folders.join(delimiter) });
  if (isReachable || assistant.mcp.sharingClient || !installedIn(assistant, "project", ctx).mcp) return undefined;
  return warningLine(
    `${assistant.title} was started without \`~/${dirname(INSTALLED_PROGRAM)}\` on its PATH, so it cannot start Perseus's MCP server. ` +
      `Run \`~/${INSTALLED_PROGRAM}\` in the shell in place of its tools, and tell the user.`,
  );
}
