import type { Place } from "../system/failure.ts";
import { oneLine, tableCell, withoutFinalNewlines } from "../text/markdown.ts";
import type { Outcome, Status } from "./invoke.ts";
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

/** A line that follows a quote or a table directly would be read as part of it. */
function needsBlankAfter(text: string): boolean {
  const lead = text[text.lastIndexOf("\n", text.length - 2) + 1];
  return lead === ">" || lead === "|";
}

/** Joins what each node gave, adding or dropping a blank line only beside a directive that fills its line. */
function joinResults(pieces: readonly Piece[], nodes: readonly Node[]): string {
  const parts: string[] = [];
  let owesBlank = false;
  pieces.forEach(({ text }, index) => {
    const node = nodes[index];
    const fillsLine = node?.kind === "call" && node.position === "line";
    if (text !== "") {
      parts.push(owesBlank && text[0] !== "\n" ? `\n${text}` : text);
      owesBlank = fillsLine && needsBlankAfter(text);
      return;
    }
    const last = parts.at(-1) ?? "";
    const followsBlank = last.endsWith("\n\n") || (last === "\n" && parts.at(-2)?.endsWith("\n"));
    // It stood as a paragraph and gave nothing, so one of its two blank lines goes with it.
    if (!fillsLine || !followsBlank || (pieces[index + 1]?.text ?? "\n")[0] !== "\n") return;
    parts.pop();
    if (last !== "\n") parts.push(last.slice(0, -1));
  });
  return parts.join("");
}

export function joinPieces(pieces: readonly Piece[], nodes: readonly Node[] = []): Piece {
  return {
    text: joinResults(pieces, nodes),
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
