import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { realPath } from "../../system/files.ts";
import { type Fitted, fitSections, splitSections, withoutPriorityMarks } from "../../text/budget.ts";
import { refusedByHermes } from "../../text/hermes-scan.ts";
import { shellWord } from "../../text/shell-word.ts";
import type { Target } from "./targets.ts";

/** The command that prints all of a source. */
export function printCommand(source: string, ctx: Context): string {
  return `perseus render ${shellWord(displayPath(realPath(source), ctx.forSource(source).workspace))}`;
}

/** A render as it goes to its target: without priority marks or accidental imports, and within every limit. */
export async function fitOutput(rendered: string, target: Target, ctx: Context): Promise<Fitted> {
  const { source, output } = target;
  let text = rendered;
  let budget = target.budget ?? Number.POSITIVE_INFINITY;
  if (output !== undefined) {
    const { isReadForImports, isScanned, roomIn, withoutAccidentalImports } = await import("./readers.ts");
    const own = ctx.forSource(source);
    if (isReadForImports(output)) text = withoutAccidentalImports(text, source, own);
    if (target.name !== undefined) budget = Math.min(budget, roomIn({ path: output, block: target.block }, own));
    if (isScanned(output) && refusedByHermes(text, "context"))
      text = (await import("./refused-text.ts")).withoutRefusedText(text, source, output, own);
  }
  if (Buffer.byteLength(text) <= budget) return { text: withoutPriorityMarks(text), leftOut: [] };
  return fitSections(splitSections(text, printCommand(source, ctx)), budget);
}
