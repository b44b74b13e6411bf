import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import type { ArgsOf, Call, Resolved } from "../../core/definitions.ts";
import { runShell } from "../../core/shell.ts";
import { Failure } from "../../system/failure.ts";
import { fenced } from "../../text/markdown.ts";
import { parseTypedYaml } from "../../text/yaml.ts";
import type { agentDirective, queryDirective } from "./feature.ts";
import { asBlock, type Bounds, captureOutput, type Output } from "./output.ts";
import { PROBES } from "./settings.ts";

/** `fallback` is used when the command fails or prints nothing, but not when `present` refuses its output. */
async function resolveCommand(
  { command, fallback }: { command: string; fallback: string | undefined },
  bounds: Bounds,
  ctx: Context,
  present: (output: Output) => string | Promise<string>,
): Promise<Resolved> {
  let output: Output;
  try {
    output = await captureOutput((limits) => runShell(command, limits, ctx), bounds, ctx);
  } catch (error) {
    if (fallback === undefined || !(error instanceof Failure)) throw error;
    return { text: fallback, status: "fallback" };
  }
  const isSilent = output.text.trim() === "" && !output.cutMark;
  return isSilent && fallback !== undefined ? { text: fallback, status: "fallback" } : present(output);
}

async function checkSchema(name: string, { text, cutMark }: Output, ctx: Context, call: Call): Promise<void> {
  if (cutMark) {
    throw new Failure("the output was cut, so its schema cannot be checked", {
      hint: `Raise \`${CORE.maxQueryBytes.key}\`.`,
    });
  }
  const { requireSchema } = await import("../../language/schemas.ts");
  requireSchema(name, parseTypedYaml(text, { file: "output" }), ctx, call);
}

export function query(args: ArgsOf<typeof queryDirective>, ctx: Context, call: Call): Promise<Resolved> {
  const bounds = {
    timeoutSeconds: args.timeout ?? ctx.setting(CORE.queryTimeout),
    maxBytes: ctx.setting(CORE.maxQueryBytes),
    timeoutName: "timeout=",
    maxBytesName: CORE.maxQueryBytes.key,
  };
  return resolveCommand(args, bounds, ctx, async (output) => {
    if (args.schema !== undefined) await checkSchema(args.schema, output, ctx, call);
    if (call.inline) return output.text.trim() + (output.cutMark ? "…" : "");
    return asBlock(output, (text) => fenced(text.trimEnd()));
  });
}

export function agent(args: ArgsOf<typeof agentDirective>, ctx: Context): Promise<Resolved> {
  const bounds = {
    timeoutSeconds: args.timeout,
    maxBytes: ctx.setting(PROBES.maxAgentBytes),
    timeoutName: "timeout=",
    maxBytesName: PROBES.maxAgentBytes.key,
  };
  return resolveCommand(args, bounds, ctx, (output) => asBlock(output, (text) => (args.strip ? text.trim() : text)));
}
