import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { DEFAULT_SOURCE } from "../../core/workspace.ts";
import { renderFile } from "../../language/render.ts";
import type { renderCommand } from "./feature.ts";

export async function render(args: ArgsOf<typeof renderCommand>, ctx: Context): Promise<Report> {
  const rendering = await renderFile(ctx.path(args.source ?? DEFAULT_SOURCE), ctx);
  return { data: rendering, text: () => rendering.text, verbatim: true };
}
