import type { Directive } from "../core/definitions.ts";
import { nearMiss } from "../text/near-miss.ts";
import { parseLineCall, standsAlone } from "./parse-call.ts";
import { isQuote, isSpace, readName, readToken, skipSpaces } from "./tokens.ts";
import { type DirectiveLookup, type Document, type Problem, walk } from "./tree.ts";

/** An `error` means that the render will not give what is written; a `warning`, that it may not. */
export interface Finding extends Problem {
  severity: "error" | "warning";
}

type Remark = Omit<Finding, "span">;

const error = (message: string, hint: string): Remark => ({ severity: "error", message, hint });
const warning = (message: string, hint: string): Remark => ({ severity: "warning", message, hint });

const OPENERS: Readonly<Record<string, string>> = { else: "`@if`", endif: "`@if`", end: "open block" };

const PYTHON_ONLY =
  /^(?:auto-skill|bandit|budget|endmacro|focus|macro|mason|mneme|profile|research|speculate|tokens|tooltrim)$/;

function unknownDirective(name: string, text: string, start: number, known: readonly Directive[]): Remark | undefined {
  if (PYTHON_ONLY.test(name)) {
    const message = `\`@${name}\` is a directive only in the Python Perseus, so the line stays text`;
    return warning(message, "Remove it; the manual's migration page says what to use.");
  }
  const near = nearMiss(name, [...known.map((directive) => directive.name), "if", ...Object.keys(OPENERS)]);
  const directive = known.find((candidate) => candidate.name === near);
  const rest = text.slice(start + 1 + name.length).trim();
  // "@data team, please review" is near `@date`, but nothing after it reads as arguments.
  const fits = directive
    ? parseLineCall(text, 1, start, directive)
    : near === "if"
      ? /^\w+[.(]/.test(rest)
      : rest === "";
  const message = `\`@${name}\` is not a directive, so the line stays text`;
  if (near && fits) return error(message, `Did you mean \`@${near}\`?`);
  return readToken(rest, 0).key === undefined ? undefined : warning(message, "Remove it if it is not meant as text.");
}

function atLineStart(
  name: string,
  text: string,
  start: number,
  lookup: DirectiveLookup,
  known: readonly Directive[],
): Remark | undefined {
  if (Object.hasOwn(OPENERS, name)) {
    return text.trim().length === name.length + 1
      ? error(`\`@${name}\` has no ${OPENERS[name]} before it`, "Remove it, or add the opening line.")
      : error(`text follows \`@${name}\`, so the line stays text`, "Put it alone on its line.");
  }
  const directive = lookup(name);
  if (!directive && name !== "if") return start === 0 ? unknownDirective(name, text, start, known) : undefined;
  if (directive && !parseLineCall(text, 1, start, directive)) {
    const hint = `As a directive, it reads \`${directive.example.split("\n")[0]}\`.`;
    return warning(`\`@${name}\` is followed by words that it does not take, so the line stays text`, hint);
  }
  return warning(`an indented \`@${name}\` resolves only inside a block`, "Start it in the first column.");
}

function insideLine({ name, inline }: Directive, text: string, nameEnd: number): Remark | undefined {
  const at = skipSpaces(text, nameEnd);
  const { key, value } = readToken(text, at, "|");
  const looksLikeUse =
    isQuote(text[at]) ||
    key !== undefined ||
    /^[A-Z][A-Z\d_]+$|\w[./]\w/.test(value) ||
    (value === "" && text.includes("|"));
  if (!looksLikeUse) return undefined;
  const hint =
    inline === "cell"
      ? "A command never runs from prose: give it a line of its own or, quoted, a whole table cell."
      : inline === "quoted"
        ? "Put quotes around its first argument."
        : "Give it a line of its own.";
  return warning(`\`@${name}\` does not resolve here`, hint);
}

/** Finds what looks like a directive but stays text. */
export function lintProse(document: Document, lookup: DirectiveLookup, known: readonly Directive[]): Finding[] {
  const resolvedByLine = Map.groupBy(walk(document.nodes), (node) => node.span.line);
  return document.proseLines.flatMap(({ line, text, outsideCode }) => {
    const resolved = new Uint8Array(text.length);
    for (const { span } of resolvedByLine.get(line) ?? [])
      resolved.fill(1, span.column - 1, span.column - 1 + span.length);
    const indent = skipSpaces(text, 0);
    return Array.from(outsideCode.matchAll(/@/g)).flatMap(({ index: start }) => {
      const name = readName(text, start);
      const nameEnd = start + 1 + name.length;
      if (resolved[start] || name === "" || !standsAlone(text, start, nameEnd)) return [];
      const directive = lookup(name);
      const leads = start === indent && (nameEnd === text.length || isSpace(text[nameEnd]));
      const remark = leads
        ? atLineStart(name, text, start, lookup, known)
        : directive && insideLine(directive, text, nameEnd);
      return remark ? [{ ...remark, span: { line, column: start + 1, length: nameEnd - start } }] : [];
    });
  });
}
