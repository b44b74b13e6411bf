import type { Context } from "./context.ts";
import { allCommands, type Command, type Report } from "./definitions.ts";
import { bindParams } from "./params.ts";

/** Runs another feature's command that reports, with its defaults for the arguments that are not given. */
export async function runNamed(name: string, given: object, ctx: Context): Promise<Report> {
  const command = allCommands(ctx.features).find((each) => each.name === name) as Command;
  const handler = await command.load();
  return (await handler({ ...bindParams(command.params, {}, String), ...given }, ctx)) as Report;
}
