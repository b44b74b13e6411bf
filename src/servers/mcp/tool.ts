import type { Tool as Listing } from "@modelcontextprotocol/server";
import type { Context } from "../../core/context.ts";
import type { Effect, ToolSpec } from "../../core/definitions.ts";
import { type Param, type Params, paramName } from "../../core/params.ts";
import { Failure } from "../../system/failure.ts";
import { nearMiss } from "../../text/near-miss.ts";

export type Given = Readonly<Record<string, unknown>>;

export interface Answer {
  text: string;
  isError?: boolean;
  data?: Record<string, unknown>;
}

export interface Tool {
  name: string;
  summary: string;
  effects: readonly Effect[];
  /** Everything that it accepts, under the tool's own names. */
  params: Params;
  advertised: readonly string[];
  /** `given` is keyed by the names in `params`. */
  run(given: Given, ctx: Context): Promise<Answer>;
}

export function outerName(name: string, { rename }: ToolSpec): string {
  return rename?.[name] ?? name.replaceAll("-", "_");
}

/** The declared name stays as an alias, unless another parameter has taken it. */
export function outerParams(params: Params, names: readonly string[], spec: ToolSpec): Params {
  return Object.fromEntries(
    names.map((name) => {
      const param = params[name] as Param;
      return [outerName(name, spec), { ...param, aliases: [name, ...(param.aliases ?? [])] }];
    }),
  );
}

/** A misspelt argument is refused: ignoring it would answer another question than the one asked. */
export function knownArguments({ params, advertised }: Tool, sent: Given): Given {
  return Object.fromEntries(
    Object.entries(sent).map(([typed, value]) => {
      const name = paramName(params, typed);
      if (name) return [name, value];
      const near = nearMiss(typed, Object.keys(params));
      const known = advertised.length > 0 ? `It takes ${advertised.join(", ")}.` : "Call it with none.";
      throw new Failure(`there is no argument \`${typed}\``, { hint: near ? `Did you mean \`${near}\`?` : known });
    }),
  );
}

type Schema = Record<string, string | string[] | { type: string }>;

function schemaOf({ type, positional, summary, choices, default: usual }: Param): Schema {
  // A positional list is the words of one text.
  const shape =
    type !== "list" ? { type } : positional ? { type: "string" } : { type: "array", items: { type: "string" } };
  const text = summary.replace(/[;,] (?:or )?`-` (?:reads|to read) standard input/, "");
  return {
    ...(shape as { type: string }),
    ...(choices && { enum: [...choices] }),
    description: usual === undefined ? text : `${text} (default ${usual})`,
  };
}

export function listing({ name, summary, effects, params, advertised }: Tool): Listing {
  const required = advertised.filter((key) => params[key]?.required);
  const properties = Object.fromEntries(advertised.map((key) => [key, schemaOf(params[key] as Param)]));
  const readsOnly = !effects.includes("write") && !effects.includes("shell");
  return {
    name,
    description: summary,
    inputSchema: { type: "object", properties, ...(required.length > 0 && { required }) },
    annotations: readsOnly ? { readOnlyHint: true } : { destructiveHint: effects.includes("shell") },
  };
}
