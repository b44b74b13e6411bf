import type { Directive, Resource } from "../core/definitions.ts";
import { catchFailure } from "../system/failure.ts";
import { bindArguments, bindCache } from "./bind.ts";
import { conditionResource, parseCondition } from "./conditions.ts";
import { type CallNode, type Document, type IfNode, type Span, walk } from "./tree.ts";

export interface GraphNode {
  id: string;
  directive: string;
  line: number;
  kind: "inline" | "block" | "control";
  source: "builtin";
  args: string;
  cache: { mode: string; ttl: number | null; mock: string | null };
  metadata: {
    executes_shell: boolean;
    reads_files: boolean;
    mutates_state: boolean;
    safe_for_hover: boolean;
    cacheable: boolean;
    summary: string;
  };
  resources: Resource[];
}

export interface Graph {
  nodes: GraphNode[];
  edges: { from: string; to: string; type: "order" }[];
  summary: { node_count: number; edge_count: number; directives: string[] };
}

type Unnumbered = Omit<GraphNode, "id">;
type Traits = Pick<Directive, "effects" | "summary" | "cacheable" | "nests" | "form">;

const CONTROL_SUMMARIES: Readonly<Record<string, string>> = {
  if: "Keeps one of two branches",
  else: "Starts the other branch of an `@if`",
  endif: "Ends an `@if`",
  end: "Ends a block",
};

/** Running it can do nothing but read. One that renders other directives could do whatever they do. */
export function isSafeToPreview({ effects, nests, form }: Traits): boolean {
  return !nests && form !== "container" && effects.every((effect) => effect === "read");
}

function metadataOf(traits: Traits, isControl: boolean): GraphNode["metadata"] {
  return {
    executes_shell: traits.effects.includes("shell"),
    reads_files: traits.effects.includes("read"),
    mutates_state: traits.effects.includes("write"),
    safe_for_hover: !isControl && isSafeToPreview(traits),
    cacheable: traits.cacheable ?? false,
    summary: traits.summary,
  };
}

function controlNode(name: string, { line }: Span, args: string = "", resources: Resource[] = []): Unnumbered {
  const effects = resources.some(({ kind }) => kind === "shell") ? (["shell"] as const) : [];
  const metadata = metadataOf({ effects, summary: CONTROL_SUMMARIES[name] ?? "" }, true);
  const cache = { mode: "", ttl: null, mock: null };
  return { directive: `@${name}`, line, kind: "control", source: "builtin", args, cache, metadata, resources };
}

function nodesOfCondition(node: IfNode): Unnumbered[] {
  const resources = catchFailure(() => [conditionResource(parseCondition(node.condition))]);
  return [
    controlNode("if", node.span, node.condition, resources),
    ...node.markers.map(({ name, span }) => controlNode(name, span)),
  ];
}

function nodesOfCall(node: CallNode): Unnumbered[] {
  const args = catchFailure(() => bindArguments(node));
  const cache = args && catchFailure(() => bindCache(node, args));
  const own: Unnumbered = {
    directive: `@${node.directive.name}`,
    line: node.span.line,
    kind: (node.directive.form ?? "line") === "line" ? "inline" : "block",
    source: "builtin",
    args: node.argumentText,
    cache: { mode: cache?.mode ?? "", ttl: cache?.ttl ?? null, mock: cache?.mock ?? null },
    metadata: metadataOf(node.directive, false),
    resources: (args && node.directive.resources?.(args)) ?? [],
  };
  return node.end ? [own, controlNode("end", node.end)] : [own];
}

/** Every directive of a source in order, with what it names, malformed ones included. Pure: nothing is read or run. */
export function buildGraph(document: Document): Graph {
  const nodes = walk(document.nodes)
    .flatMap((node) => (node.kind === "if" ? nodesOfCondition(node) : nodesOfCall(node)))
    .sort((a, b) => a.line - b.line)
    .map((node, index) => ({ id: `n${index + 1}`, ...node }));
  const edges = nodes.slice(1).map((node, index) => ({ from: `n${index + 1}`, to: node.id, type: "order" as const }));
  const directives = [...new Set(nodes.map((node) => node.directive))].sort();
  return { nodes, edges, summary: { node_count: nodes.length, edge_count: edges.length, directives } };
}
