import type { Context } from "../../core/context.ts";
import { commandFor } from "../../services/project/store.ts";
import { WORKER } from "../../services/workers/settings.ts";

/** A command line as the list that a setting takes. */
function asList(line: string): string {
  if (/^[\w./-]+(?: [\w./=+-]+)*$/.test(line)) return `[${line.replaceAll(" ", ", ")}]`;
  const shell = process.platform === "win32" ? "cmd, /c" : "sh, -c";
  return `[${shell}, ${JSON.stringify(line)}]`;
}

function remedy(ctx: Context): string {
  if (ctx.config.awaitsTrust(WORKER.check))
    return "Run `perseus trust allow` to accept this workspace's `worker.check`.";
  const check = commandFor("Test", ctx.workspace, ctx) ?? commandFor("Check", ctx.workspace, ctx);
  if (!check) return "Set `worker.check` to a command that tests it.";
  const setup = ctx.setting(WORKER.setup).length === 0 && commandFor("Setup", ctx.workspace, ctx);
  return [
    "To use this project's own commands, add this to .perseus/config.yaml and run `perseus trust allow`:",
    "worker:",
    ...(setup ? [`  setup: ${asList(setup)}`] : []),
    `  check: ${asList(check)}`,
  ].join("\n");
}

/** Says when nothing will check the work, and what could. The commands are the repository's, so only the person may adopt them. */
export function offerCommands(ctx: Context): void {
  if (ctx.setting(WORKER.check).length === 0) ctx.warn(`the work will be unchecked. ${remedy(ctx)}`);
}
