import { basename } from "node:path";
import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { ASSISTANTS } from "../../services/assistants/store.ts";
import { realPath } from "../../system/files.ts";
import { type Fitted, fitSections, splitSections, withoutPriorityMarks } from "../../text/budget.ts";
import { refusedByHermes } from "../../text/hermes-scan.ts";
import { shellWord } from "../../text/shell-word.ts";
import type { Target } from "./targets.ts";

/** The command that prints all of a source. */
export function printCommand(source: string, ctx: Context): string {
  return `perseus render ${shellWord(displayPath(realPath(source), ctx.forSource(source).workspace))}`;
}

/** Whether one phrase would make an assistant discard this file. */
function isScanned(output: string): boolean {
  return ASSISTANTS.some(
    ({ context }) => context.scansForThreats && context.kinds.some(({ files }) => files.includes(basename(output))),
  );
}

/** A render as it goes to its target: without priority marks or accidental imports, and within every limit. */
export async function fitOutput(rendered: string, target: Target, ctx: Context): Promise<Fitted> {
  const { source, output } = target;
  let text = rendered;
  let budget = target.budget ?? Number.POSITIVE_INFINITY;
  if (output !== undefined && (target.name !== undefined || text.includes("@"))) {
    const { isReadForImports, roomIn, withoutAccidentalImports } = await import("./readers.ts");
    const own = ctx.forSource(source);
    if (isReadForImports(output)) text = withoutAccidentalImports(text, source, own);
    if (target.name !== undefined) budget = Math.min(budget, roomIn({ path: output, block: target.block }, own));
  }
  if (output !== undefined && isScanned(output) && refusedByHermes(text, "context")) {
    text = (await import("./refused-text.ts")).withoutRefusedText(text, source, output, ctx.forSource(source));
  }
  if (Buffer.byteLength(text) <= budget) return { text: withoutPriorityMarks(text), leftOut: [] };
  return fitSections(splitSections(text, printCommand(source, ctx)), budget);
}
