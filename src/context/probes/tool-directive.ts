import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call, DirectiveLint } from "../../core/definitions.ts";
import { gateRefusal } from "../../core/gates.ts";
import { convertText, describeExpected, type Param } from "../../core/params.ts";
import { runWords } from "../../core/shell.ts";
import { expandPath } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { realPath } from "../../system/files.ts";
import { codeSpan } from "../../text/markdown.ts";
import { nearMiss } from "../../text/near-miss.ts";
import { textOf, type YamlMap } from "../../text/yaml.ts";
import type { toolDirective } from "./feature.ts";
import { asBlock, captureOutput } from "./output.ts";
import { OUTPUT_RANGE, PROBES, TIMEOUT_RANGE } from "./settings.ts";

const LIMITS = {
  timeout_s: { type: "number", ...TIMEOUT_RANGE, default: 30 },
  max_output_bytes: { type: "integer", ...OUTPUT_RANGE, default: 65_536 },
} satisfies Record<string, Omit<Param, "summary">>;

const ENTRY_HINT = "Correct its entry in `tools.allowlist`.";

function programOf(entry: YamlMap, ctx: Context): string | undefined {
  const path = textOf(entry.path);
  return path ? expandPath(path, ctx.workspace, ctx.home) : undefined;
}

function findEntry(name: string, ctx: Context, base: string): YamlMap {
  const entries = ctx.setting(PROBES.toolAllowlist);
  const isAtPath = (entry: YamlMap): boolean => {
    const program = programOf(entry, ctx);
    if (program === undefined) return false;
    return entry.path === name || realPath(program) === realPath(expandPath(name, base, ctx.home));
  };
  const found = entries.find((entry) => entry.name === name) ?? entries.find(isAtPath);
  if (found) return found;
  const names = entries.flatMap((entry) => textOf(entry.name) ?? []);
  const near = nearMiss(name, names);
  const hint = ctx.config.awaitsTrust(PROBES.toolAllowlist)
    ? "This workspace's config has its own list: run `perseus trust allow` to accept that."
    : near
      ? `Did you mean ${codeSpan(near)}?`
      : "Add an entry with its `name` and `path`.";
  throw new Failure(`${codeSpan(name)} is not in \`tools.allowlist\``, { hint });
}

function refuseUnlistedArguments(words: readonly string[], entry: YamlMap): void {
  const allowed = [entry.allowed_args].flat().filter((item) => typeof item === "string");
  const refused = words.find(
    (word) => !allowed.some((item) => item === word || (item.endsWith("=") && word.startsWith(item))),
  );
  if (refused === undefined) return;
  throw new Failure(`the argument ${codeSpan(refused)} is not allowed`, {
    hint: "Add it to the tool's `allowed_args` in `tools.allowlist`.",
  });
}

function limitOf(entry: YamlMap, key: keyof typeof LIMITS): number {
  const limit = LIMITS[key];
  const value = convertText(limit, String(entry[key] ?? limit.default));
  if (typeof value === "number") return value;
  throw new Failure(`the tool's \`${key}\` must be ${describeExpected(limit)}`, { hint: ENTRY_HINT });
}

type ToolArgs = ArgsOf<typeof toolDirective>;

function permitted({ name, args }: ToolArgs, ctx: Context, base: string): { entry: YamlMap; program: string } {
  const shut = gateRefusal(PROBES.toolsEnabled, ctx);
  if (shut) throw shut;
  // The Python Perseus's manual writes the name inside a second pair of quotes.
  const entry = findEntry(name.replace(/^"(.*)"$/, "$1"), ctx, base);
  const program = programOf(entry, ctx);
  if (!program) throw new Failure(`the tool ${codeSpan(name)} has no \`path\``, { hint: ENTRY_HINT });
  refuseUnlistedArguments(args, entry);
  return { entry, program };
}

export const lintTool: DirectiveLint = (args, ctx, call) => {
  permitted(args as ToolArgs, ctx, call.base);
  return [];
};

export async function tool(args: ToolArgs, ctx: Context, call: Call): Promise<string> {
  const { entry, program } = permitted(args, ctx, call.base);
  const bounds = {
    timeoutSeconds: limitOf(entry, "timeout_s"),
    maxBytes: limitOf(entry, "max_output_bytes"),
    timeoutName: "timeout_s",
    maxBytesName: "max_output_bytes",
  };
  const output = await captureOutput((limits) => runWords([program, ...args.args], limits, ctx), bounds, ctx);
  return asBlock(output, (text) => text.trimEnd());
}
