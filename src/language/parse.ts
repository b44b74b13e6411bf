import { Failure } from "../system/failure.ts";
import { blankCodeSpans } from "../text/code-spans.ts";
import { markFencedLines } from "../text/fences.ts";
import { parseInlineCalls, parseLineCall } from "./parse-call.ts";
import { isSpace, readName, skipSpaces } from "./tokens.ts";
import type { CallNode, DirectiveLookup, Document, IfNode, Node, ProseLine, Span } from "./tree.ts";

export const MAX_NESTING = 64;
const CLOSERS = ["else", "endif", "end"];

function isBlank(line: string | undefined): boolean {
  return line?.trim() === "";
}

/** The header may follow blank lines or frontmatter. -1 when there is none. */
function findHeader(lines: readonly string[]): number {
  const firstText = (from: number): number => lines.findIndex((line, index) => index >= from && !isBlank(line));
  let at = firstText(0);
  if (lines[at]?.trim() === "---") {
    const opening = at;
    const closing = lines.findIndex((line, index) => index > opening && line.trim() === "---");
    at = closing < 0 ? -1 : firstText(closing + 1);
  }
  const line = lines[at]?.trim().toLowerCase() ?? "";
  return line === "@perseus" || (line.startsWith("@perseus") && isSpace(line[8])) ? at : -1;
}

export function isSource(text: string): boolean {
  return findHeader(text.split("\n")) >= 0;
}

/** A line that starts with `@name`, followed by a space or nothing. */
interface Lead {
  name: string;
  start: number;
  rest: string;
}

class Parser {
  readonly proseLines: ProseLine[] = [];
  private readonly fenced: readonly boolean[];
  /** The blocks that are open, outermost first. */
  private readonly open: ("if" | "container")[] = [];
  private noEndFrom = Number.POSITIVE_INFINITY;

  constructor(
    private readonly lines: readonly string[],
    private at: number,
    private readonly lookup: DirectiveLookup,
    private readonly file: string,
  ) {
    this.fenced = markFencedLines(lines);
  }

  /** Reads up to the end of the file, or to a line that closes one of the open blocks. */
  readNodes(): Node[] {
    const nodes: Node[] = [];
    let proseFrom = this.at;
    while (this.at < this.lines.length) {
      const index = this.at;
      const lead = this.leadAt(index);
      if (lead && this.closesOpenBlock(lead)) break;
      const call = lead && lead.name !== "if" ? this.callAt(lead) : undefined;
      if (!call && !(lead?.name === "if" && this.mayStart(lead))) {
        this.at++;
        continue;
      }
      this.addProse(nodes, proseFrom, index);
      nodes.push(call ? this.readBody(call) : this.readIf(lead as Lead));
      proseFrom = this.at;
    }
    this.addProse(nodes, proseFrom, this.at);
    return nodes;
  }

  private leadAt(index: number): Lead | undefined {
    const line = this.lines[index] ?? "";
    const start = skipSpaces(line, 0);
    if (line[start] !== "@" || this.fenced[index]) return undefined;
    const name = readName(line, start);
    const end = start + 1 + name.length;
    return end === line.length || isSpace(line[end]) ? { name, start, rest: line.slice(end).trim() } : undefined;
  }

  private isCloser(lead: Lead | undefined, name: string): boolean {
    return lead?.name === name && (lead.rest === "" || lead.rest.startsWith("#") || lead.rest.startsWith("<!--"));
  }

  private closesOpenBlock(lead: Lead): boolean {
    return CLOSERS.some((name) => this.isCloser(lead, name) && this.open.includes(name === "end" ? "container" : "if"));
  }

  /** People indent what is inside a block. Anywhere else an indented line is text. */
  private mayStart(lead: Lead): boolean {
    return lead.start === 0 || this.open.length > 0;
  }

  private spanOf(lead: Lead, index: number): Span {
    return { line: index + 1, column: lead.start + 1, length: (this.lines[index] ?? "").trimEnd().length - lead.start };
  }

  private callAt(lead: Lead): CallNode | undefined {
    const directive = this.mayStart(lead) ? this.lookup(lead.name) : undefined;
    return directive && parseLineCall(this.lines[this.at] ?? "", this.at + 1, lead.start, directive);
  }

  private readNested(kind: "if" | "container"): Node[] {
    if (this.open.length >= MAX_NESTING) {
      throw new Failure(`blocks nest more than ${MAX_NESTING} deep`, {
        place: { file: this.file, line: this.at },
        hint: "Close the outer ones with `@endif` or `@end`.",
      });
    }
    this.open.push(kind);
    const nodes = this.readNodes();
    this.open.pop();
    return nodes;
  }

  private takeCloser(name: string): Span | undefined {
    const lead = this.leadAt(this.at);
    return lead && this.isCloser(lead, name) ? this.spanOf(lead, this.at++) : undefined;
  }

  private readIf(lead: Lead): IfNode {
    const span = this.spanOf(lead, this.at++);
    const consequent = this.readNested("if");
    const node: IfNode = { kind: "if", span, condition: lead.rest, consequent, alternative: [], markers: [] };
    const takeMarker = (name: string): boolean => {
      const marker = this.takeCloser(name);
      if (marker) node.markers.push({ name, span: marker });
      return marker !== undefined;
    };
    while (takeMarker("else")) for (const inner of this.readNested("if")) node.alternative.push(inner);
    if (node.markers.length > 1)
      node.problem = { span, message: "it has more than one `@else`", hint: "Nest a second `@if`." };
    if (!takeMarker("endif"))
      node.problem = { span, message: "`@endif` is missing", hint: "Add it where the block ends." };
    return node;
  }

  private readBody(node: CallNode): CallNode {
    const first = ++this.at;
    const form = node.directive.form ?? "line";
    const unclosed = { span: node.span, message: "`@end` is missing", hint: "Add it where the block ends." };
    if (form === "line") return node;
    if (form === "container") {
      node.children = this.readNested("container");
      node.body = this.lines.slice(first, this.at).join("\n");
      node.end = this.takeCloser("end");
      if (!node.end) node.problem = unclosed;
      return node;
    }
    const end = form === "block" ? this.findEnd(first, node) : this.findAdjacentEnd(first);
    if (end >= 0) this.at = end;
    else if (form === "yaml-block") this.at = this.endOfYaml(first);
    else if (form === "block") node.problem = unclosed;
    node.body = this.lines.slice(first, this.at).join("\n");
    if (end >= 0) node.end = this.takeCloser("end");
    return node;
  }

  /** The next `@end`, unless another block of the same kind opens first: that `@end` is then the other's. */
  private findEnd(from: number, node: CallNode): number {
    for (let index = from; index < Math.min(this.lines.length, this.noEndFrom); index++) {
      const lead = this.leadAt(index);
      if (this.isCloser(lead, "end")) return index;
      if (lead?.start === 0 && lead.name === node.directive.name) return -1;
    }
    this.noEndFrom = from;
    return -1;
  }

  /** An `@end` that is the very next directive line. */
  private findAdjacentEnd(from: number): number {
    for (let index = from; index < this.lines.length; index++) {
      const lead = this.leadAt(index);
      if (lead) return this.isCloser(lead, "end") ? index : -1;
    }
    return -1;
  }

  /** Without `@end`, the YAML stops where markdown resumes. */
  private endOfYaml(from: number): number {
    let end = from;
    for (let index = from; index < this.lines.length && !this.leadAt(index); index++) {
      const line = this.lines[index] ?? "";
      if (isBlank(line) || line.startsWith("#")) continue;
      const opensMap = end === from && /^[a-z_]+:\s*$/.test(line);
      if (!opensMap && !isSpace(line[0]) && !/^-\s+(?:[a-z_]+:|\{)/.test(line)) break;
      end = index + 1;
    }
    return end;
  }

  /** Adds lines of prose a paragraph at a time, since a code span may run over several lines. */
  private addProse(nodes: Node[], from: number, to: number): void {
    for (let start = from; start < to; ) {
      let end = start + 1;
      const isProse = (index: number): boolean => !this.fenced[index] && !isBlank(this.lines[index]);
      if (isProse(start)) while (end < to && isProse(end)) end++;
      const paragraph = this.lines.slice(start, end).join("\n");
      if (isProse(start) && paragraph.includes("@")) this.addParagraph(nodes, paragraph, start);
      else addText(nodes, `${paragraph}\n`);
      start = end;
    }
  }

  private addParagraph(nodes: Node[], paragraph: string, first: number): void {
    // A list item, table row or heading starts afresh, whatever backtick the line before left open.
    const blanked = paragraph.includes("`")
      ? paragraph
          .split(/\n(?=\s*(?:[-*+#|]|\d+\.))/)
          .map(blankCodeSpans)
          .join("\n")
      : paragraph;
    let belowRule = false;
    blanked.split("\n").forEach((outsideCode, offset) => {
      const text = this.lines[first + offset] ?? "";
      const inTable = text.trimStart().startsWith("|") || (belowRule && text.includes("|"));
      belowRule ||= text.includes("|") && text.includes("-") && /^[\s|:-]+$/.test(text);
      const prose = { line: first + offset + 1, text, outsideCode };
      if (outsideCode.includes("@")) this.proseLines.push(prose);
      for (const node of parseInlineCalls(prose, inTable, this.lookup)) {
        if (node.kind === "text") addText(nodes, node.text);
        else nodes.push(node);
      }
      addText(nodes, "\n");
    });
  }
}

function addText(nodes: Node[], text: string): void {
  const last = nodes.at(-1);
  if (last?.kind === "text") last.text += text;
  else nodes.push({ kind: "text", text });
}

/** Builds the tree of a source. Pure: nothing is read or run. `file` is for messages. */
export function parse(text: string, lookup: DirectiveLookup, file: string): Document {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  const header = findHeader(lines);
  if (header < 0) return { active: false, nodes: [{ kind: "text", text }], proseLines: [] };
  const parser = new Parser(lines, header + 1, lookup, file);
  const nodes = parser.readNodes();
  const frontmatter = lines.slice(0, header).join("\n").trimStart();
  if (frontmatter !== "") nodes.unshift({ kind: "text", text: `${frontmatter}\n` });
  return { active: true, nodes, proseLines: parser.proseLines };
}
