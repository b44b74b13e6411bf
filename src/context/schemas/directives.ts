import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { requireSchema } from "../../language/schemas.ts";
import { Failure } from "../../system/failure.ts";
import { parseData } from "../../text/structured.ts";
import type { validateDirective } from "./feature.ts";

/** The body less one fence around it. The fence's language stands in for a file name, which picks the parser. */
function payloadOf(body: string): unknown {
  const lines = body.trim().split("\n");
  const [, marker, language] = /^(`{3,}|~{3,})\s*(\w*)/.exec(lines[0] ?? "") ?? [];
  if (!marker || !lines.at(-1)?.trim().startsWith(marker)) return parseData(body, "body");
  return parseData(lines.slice(1, -1).join("\n"), language ? `body.${language}` : "body");
}

export function validate({ schema }: ArgsOf<typeof validateDirective>, ctx: Context, call: Call): string {
  if (call.bodyStatus === "warning") {
    const warnings = call.body.split("\n").filter((line) => line.includes("⚠"));
    throw new Failure("a directive in its body failed", { hint: "Mend that first.", evidence: warnings.join("\n") });
  }
  requireSchema(schema, payloadOf(call.body), ctx, call);
  return call.body;
}
