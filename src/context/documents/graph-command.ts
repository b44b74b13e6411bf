import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { sourcePath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { buildGraph, type GraphNode } from "../../language/graph.ts";
import { directiveLookup } from "../../language/lookup.ts";
import { parse } from "../../language/parse.ts";
import { oneLine, plural } from "../../text/markdown.ts";
import type { graphCommand } from "./feature.ts";
import { defaultSource } from "./targets.ts";

function describeNode({ id, line, directive, metadata, cache, resources }: GraphNode): string {
  const traits = [
    metadata.executes_shell && "runs a command",
    metadata.mutates_state && "writes",
    cache.mode && `cache ${cache.mode}`,
  ].filter(Boolean);
  const named = resources.map(({ kind, value }) => `${kind}=${oneLine(value)}`).join(", ");
  return `- ${id} line ${line}: ${directive}${traits.length > 0 ? ` (${traits.join(", ")})` : ""}${named && ` → ${named}`}`;
}

export function graph(args: ArgsOf<typeof graphCommand>, outer: Context): Report {
  const source = args.source === undefined ? defaultSource(outer) : outer.path(args.source);
  const ctx = outer.forSource(source);
  const file = displayPath(source, ctx.host.cwd);
  const built = buildGraph(parse(readText(sourcePath(source, outer)), directiveLookup(ctx), file));
  return {
    data: { source, workspace: ctx.workspace, ...built },
    text: () => [`${file}: ${plural(built.nodes.length, "node")}`, ...built.nodes.map(describeNode)].join("\n"),
  };
}
