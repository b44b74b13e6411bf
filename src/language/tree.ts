import type { Directive } from "../core/definitions.ts";

/** Lines and columns count from 1, in the file as saved, header included. */
export interface Span {
  line: number;
  column: number;
  length: number;
}

/** A bare word, a quoted string or a `key=value` option. */
export interface Token {
  key?: string;
  value: string;
  quoted: boolean;
  /** Offsets in the line. */
  start: number;
  end: number;
  unclosed?: true;
}

export interface Problem {
  span: Span;
  message: string;
  hint?: string;
}

export interface CallNode {
  kind: "call";
  directive: Directive;
  span: Span;
  /** The directive as written, and its arguments without `@cache`. */
  source: string;
  argumentText: string;
  tokens: Token[];
  /** What follows `@cache`, when that is there. */
  cacheTokens?: Token[];
  position: "line" | "prose" | "cell";
  body: string;
  /** The parsed body of a `container`. */
  children?: Node[];
  /** The line of its `@end`. */
  end?: Span;
  /** Why it cannot run as written. */
  problem?: Problem;
}

export interface IfNode {
  kind: "if";
  span: Span;
  condition: string;
  consequent: Node[];
  alternative: Node[];
  /** The lines of `@else` and `@endif`. */
  markers: { name: string; span: Span }[];
  problem?: Problem;
}

export type Node = { kind: "text"; text: string } | CallNode | IfNode;

export interface ProseLine {
  line: number;
  text: string;
  /** The same text with each code span blanked out. */
  outsideCode: string;
}

export interface Document {
  /** False without a `@perseus` header: the text is then one text node. */
  active: boolean;
  nodes: Node[];
  /** Lines outside fences that stayed text but have an `@` in them, for `check` to look at. */
  proseLines: ProseLine[];
}

export type DirectiveLookup = (name: string) => Directive | undefined;

/** Every directive and condition in source order, in both branches of each `@if`. */
export function walk(nodes: readonly Node[]): (CallNode | IfNode)[] {
  return nodes.flatMap((node) => {
    if (node.kind === "text") return [];
    return [node, ...walk(node.kind === "if" ? [...node.consequent, ...node.alternative] : (node.children ?? []))];
  });
}
