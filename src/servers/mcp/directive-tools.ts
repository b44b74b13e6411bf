import type { Directive } from "../../core/definitions.ts";
import { type AnyArgs, bindParams, type Params } from "../../core/params.ts";
import { bindArguments } from "../../language/bind.ts";
import { parseLineCall } from "../../language/parse-call.ts";
import { Renderer } from "../../language/render.ts";
import { Failure } from "../../system/failure.ts";
import { confinedToPolicy } from "./policy.ts";
import { toolName } from "./settings.ts";
import { type Given, outerName, outerParams, type Tool } from "./tool.ts";

const RAW: Params = { args: { type: "string", summary: "The arguments as they are written in a source" } };
const BODY: Params = {
  body: { type: "string", summary: "The lines that would stand before `@end`, taken as they are" },
};

function bindRaw(directive: Directive, raw: string): AnyArgs {
  const node = parseLineCall(`@${directive.name} ${raw}`, 1, 0, directive);
  if (node) return bindArguments(node);
  throw new Failure("`args` holds words that are not arguments", { hint: `For example: \`${directive.example}\`` });
}

function bind(directive: Directive, given: Given): { args: AnyArgs; body: string } {
  const { params, tool = {}, form = "line" } = directive;
  const extra = bindParams({ ...(params.args ? {} : RAW), ...BODY }, given, (name) => `\`${name}\``);
  const { args: raw, body } = extra as { args?: string; body?: string };
  const names = Object.keys(params);
  if (form !== "line" && names.length === 0) return { args: {}, body: body ?? raw ?? "" };
  const named = Object.fromEntries(names.map((name) => [name, given[outerName(name, tool)]]));
  if (raw && Object.values(named).some((value) => value !== undefined)) {
    throw new Failure("`args` cannot be mixed with named arguments", { hint: "Use one or the other." });
  }
  const args = raw ? bindRaw(directive, raw) : bindParams(params, named, (name) => `\`${outerName(name, tool)}\``);
  return { args: { ...args, ...tool.fixed }, body: body ?? "" };
}

export function directiveTool(directive: Directive): Tool {
  const { name, params, effects, tool: spec = {}, form = "line" } = directive;
  const body = form === "line" ? {} : BODY;
  const shown = (spec.params ?? Object.keys(params)).map((key) => outerName(key, spec));
  return {
    name: toolName(spec.name ?? name),
    summary: spec.summary ?? directive.summary,
    effects,
    params: { ...RAW, ...body, ...outerParams(params, Object.keys(params), spec) },
    advertised: [...shown, ...Object.keys(body)],
    async run(given, ctx) {
      const { args, body } = bind(directive, given);
      const renderer = directive.nests ? new Renderer(confinedToPolicy(ctx), { noCache: true }) : new Renderer(ctx);
      const { text, status, problem } = await renderer.directive(directive, args, { body });
      // A source with one failed line in it was still delivered.
      return { text, isError: problem !== undefined || (status === "warning" && !directive.nests) };
    },
  };
}
