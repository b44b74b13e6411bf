import type { Context } from "../../core/context.ts";
import type { Report } from "../../core/definitions.ts";

export function config(_args: unknown, ctx: Context): Report {
  ctx.requireWorkspace();
  const env = ctx.host.env.PERSEUS_HOME ? { PERSEUS_HOME: ctx.stateDir } : undefined;
  const perseus = { command: process.execPath, args: ["mcp", "serve", "--workspace", ctx.workspace], env };
  const data = { mcpServers: { perseus } };
  return { data, text: () => `${JSON.stringify(data, null, 2)}\n`, verbatim: true };
}
