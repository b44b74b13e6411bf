import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { quoted, tableRow } from "../../text/markdown.ts";
import type { constraintDirective, promptDirective } from "./feature.ts";

export function prompt(_args: ArgsOf<typeof promptDirective>, _ctx: Context, { body }: Call): string {
  return body.trim() === "" ? "" : quoted(`**Perseus:** ${body.trim()}`);
}

export function constraint(args: ArgsOf<typeof constraintDirective>, _ctx: Context, { body }: Call): string {
  return tableRow([args.id ?? "", args.severity?.toUpperCase() ?? "info", body]);
}
