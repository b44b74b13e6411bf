import type { Place } from "../system/failure.ts";
import { oneLine, tableCell, withoutFinalNewlines } from "../text/markdown.ts";
import type { Outcome, Status } from "./invoke.ts";
import { joinResults } from "./spacing.ts";
import type { CallNode, Node } from "./tree.ts";

/** How one directive went. */
export interface DirectiveRecord extends Required<Pick<Place, "file" | "line" | "column">> {
  directive: string;
  status: Status;
  ms: number;
  bytes: number;
  message?: string;
  /** It has the status of a warning only because a directive inside it has. */
  holdsWarning?: true;
}

export interface Rendering {
  text: string;
  /** In output order; what an `@include` holds follows it. */
  directives: DirectiveRecord[];
  /** The directives that were left out as personal, such as `@git`. */
  withheld?: string[];
}

export interface Piece extends Rendering {
  /** Rows that wait for the end of the document, each with its heading. */
  gathered: [heading: string, row: string][];
}

export function textPiece(text: string, ...directives: DirectiveRecord[]): Piece {
  return { text, directives, gathered: [] };
}

export function joinPieces(pieces: readonly Piece[], nodes: readonly Node[] = []): Piece {
  return {
    text: joinResults(
      pieces.map((piece) => piece.text),
      nodes,
    ),
    directives: pieces.flatMap((piece) => piece.directives),
    gathered: pieces.flatMap((piece) => piece.gathered),
  };
}

export function withGathered({ text, directives, gathered }: Piece): Rendering {
  const tables = [...Map.groupBy(gathered, ([heading]) => heading)].map(([heading, rows]) =>
    [heading, ...rows.map(([, row]) => row)].join("\n"),
  );
  return { text: [text, ...tables.map((table) => `${table}\n`)].filter(Boolean).join("\n"), directives };
}

/** A result as it stands where its directive did: whole lines, a table cell, or part of a line. */
export function textInPlace(node: CallNode, { text, problem }: Outcome): string {
  if (node.position === "line") return text === "" ? "" : `${withoutFinalNewlines(text)}\n`;
  const value = problem === undefined ? text : `⚠ \`@${node.directive.name}\` failed: ${problem}`;
  return node.position === "cell" ? tableCell(value) : oneLine(value);
}

/** A result that holds a failure is not a success, or it would be cached with the failure in it. */
export function worstStatus(records: readonly DirectiveRecord[]): "warning" | "fallback" | undefined {
  return (["warning", "fallback"] as const).find((status) => records.some((record) => record.status === status));
}
