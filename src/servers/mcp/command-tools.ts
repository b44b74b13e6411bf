import type { Context } from "../../core/context.ts";
import type { Command } from "../../core/definitions.ts";
import { bindParams } from "../../core/params.ts";
import { toolName } from "./settings.ts";
import { type Answer, type Given, outerName, outerParams, type Tool } from "./tool.ts";

/** `given` is keyed by declared name. */
export async function runCommand(command: Command, given: Given, ctx: Context): Promise<Answer> {
  const args = bindParams(command.params, given, (name) => `\`${outerName(name, command.tool ?? {})}\``);
  const report = await (await command.load())(args, ctx);
  return { text: report?.text() ?? "", isError: Boolean(report?.exitCode) };
}

/** None for a command that does not declare one. */
export function commandTools(command: Command): Tool[] {
  const { tool: spec } = command;
  if (!spec) return [];
  const names = spec.params ?? [];
  const params = outerParams(command.params, names, spec);
  const declared = (given: Given): Given => Object.fromEntries(names.map((key) => [key, given[outerName(key, spec)]]));
  return [
    {
      name: toolName(spec.name ?? command.name),
      summary: spec.summary ?? command.summary,
      effects: spec.effects,
      listed: !spec.unlisted,
      params,
      advertised: Object.keys(params),
      run: (given, ctx) => runCommand(command, { ...declared(given), ...spec.fixed }, ctx),
    },
  ];
}
