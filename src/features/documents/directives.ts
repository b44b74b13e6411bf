import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { quoted } from "../../text/markdown.ts";
import type { promptDirective } from "./feature.ts";

export function prompt(_args: ArgsOf<typeof promptDirective>, _ctx: Context, { body }: Call): string {
  return body.trim() === "" ? "" : quoted(`**Perseus:** ${body.trim()}`);
}
