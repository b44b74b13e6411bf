import type { Hover, Position } from "vscode-languageserver";
import type { Directive } from "../../core/definitions.ts";
import { bindArguments } from "../../language/bind.ts";
import { isSafeToPreview } from "../../language/graph.ts";
import { Renderer } from "../../language/render.ts";
import { type CallNode, walk } from "../../language/tree.ts";
import { describeError } from "../../system/failure.ts";
import { capLines, fenced } from "../../text/markdown.ts";
import { rangeOf, type Source } from "./source.ts";

const MAX_PREVIEW_LINES = 30;
const MAX_PREVIEW_WIDTH = 200;

export function documentation({ name, summary, details, params, example }: Directive): string {
  const options = Object.entries(params).map(
    ([key, param]) => `- \`${param.positional ? key.toUpperCase() : `${key}=`}\`: ${param.summary}`,
  );
  return [`**@${name}**: ${summary}.`, details, options.join("\n"), fenced(example)].filter(Boolean).join("\n\n");
}

async function resolved(node: CallNode, { base, ctx }: Source): Promise<string> {
  try {
    const renderer = new Renderer(ctx, { base, noCache: true });
    return (await renderer.directive(node.directive, bindArguments(node), { body: node.body })).text;
  } catch (error) {
    return ctx.redact(describeError(error));
  }
}

/** In a fence, so that the editor loads no image and follows no link that a file holds. */
async function preview(node: CallNode, source: Source): Promise<string> {
  if (!isSafeToPreview(node.directive)) return "No preview: it could run a command, use the network or write.";
  const lines = (await resolved(node, source)).trimEnd().split("\n");
  const cut = (line: string): string =>
    line.length > MAX_PREVIEW_WIDTH ? `${line.slice(0, MAX_PREVIEW_WIDTH)}…` : line;
  return fenced(capLines(lines, MAX_PREVIEW_LINES, "").map(cut).join("\n"), "markdown");
}

export async function hover(source: Source, { line, character }: Position): Promise<Hover | null> {
  const node = walk(source.document.nodes).find(
    ({ span }) => span.line === line + 1 && character >= span.column - 1 && character < span.column + span.length,
  );
  if (node?.kind !== "call") return null;
  const value = `${await preview(node, source)}\n\n---\n\n${documentation(node.directive)}`;
  return { contents: { kind: "markdown", value }, range: rangeOf(node.span) };
}
