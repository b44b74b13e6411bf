import type { Context } from "../../core/context.ts";
import type { Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { ownCommand } from "../../system/own-command.ts";
import { couldBeProject } from "./project.ts";

export function config(_args: unknown, ctx: Context): Report {
  ctx.requireWorkspace();
  if (!ctx.namedWorkspace && !couldBeProject(ctx.workspace, ctx))
    throw new Failure(`${ctx.workspace} is no project`, { hint: "Run this in the project, or pass --workspace." });
  const env = ctx.host.env.PERSEUS_HOME ? { PERSEUS_HOME: ctx.stateDir } : undefined;
  const [command, ...lead] = ownCommand(ctx.host.env);
  const perseus = { command, args: [...lead, "mcp", "serve", "--workspace", ctx.workspace], env };
  const data = { mcpServers: { perseus } };
  return { data, text: () => `${JSON.stringify(data, null, 2)}\n`, verbatim: true };
}
