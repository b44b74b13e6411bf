import type { Command } from "../../core/definitions.ts";
import { bindParams } from "../../core/params.ts";
import { toolName } from "./settings.ts";
import { outerName, outerParams, type Tool } from "./tool.ts";

/** Undefined for a command that does not declare one. */
export function commandTool(command: Command): Tool | undefined {
  const { tool: spec } = command;
  if (!spec) return undefined;
  const names = spec.params ?? [];
  const params = outerParams(command.params, names, spec);
  return {
    name: toolName(spec.name ?? command.name),
    summary: spec.summary ?? command.summary,
    effects: spec.effects,
    params,
    advertised: Object.keys(params),
    async run(given, ctx) {
      const declared = Object.fromEntries(names.map((key) => [key, given[outerName(key, spec)]]));
      const args = bindParams(command.params, { ...declared, ...spec.fixed }, (key) => `\`${outerName(key, spec)}\``);
      const report = await (await command.load())(args, ctx);
      return { text: report?.text() ?? "", isError: Boolean(report?.exitCode) };
    },
  };
}
