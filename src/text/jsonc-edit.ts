import { type Json, type KeyPath, nestedIn } from "./key-path.ts";
import { insertLines, lineEnd, lineStart, splice } from "./splice.ts";

// These take valid JSON with comments. `config-edit.ts` checks that first.
// `jsonc-parser` will not do: it lays out neighbouring keys afresh, and moves or drops their comments.

interface Value {
  start: number;
  end: number;
  members?: Member[];
}

interface Member {
  key: string | number;
  start: number;
  value: Value;
  comma?: number;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\/\/.*|\/\*[\s\S]*?\*\/|[{}[\],]|[^\s{}[\],:"/]+/g;
const COMMENTS_ON_THE_LINE = /^(?:[ \t]*\/\*[\s\S]*?\*\/)*(?:[ \t]*\/\/.*|[ \t]+(?=\r?\n))?/;

function locate(text: string): Value | undefined {
  const top: Value = { start: -1, end: text.length, members: [] };
  const open = [top];
  let key: { name: string; start: number } | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const parent = open.at(-1) ?? top;
    const members = parent.members ?? [];
    if (token[0] === "/") continue;
    if (token === ",") (members.at(-1) as Member).comma = index;
    else if (token === "}" || token === "]") (open.pop() as Value).end = index + 1;
    else if (text[parent.start] === "{" && !key) key = { name: JSON.parse(token), start: index };
    else {
      const value: Value = { start: index, end: index + token.length, members: "{[".includes(token) ? [] : undefined };
      members.push({ key: key?.name ?? members.length, start: key?.start ?? index, value });
      if (value.members) open.push(value);
      key = undefined;
    }
  }
  return top.members?.[0]?.value;
}

/** The last of two equal keys counts, as it does for the parser. */
function memberOf(parent: Value | undefined, step: string | number | undefined): Member | undefined {
  return parent?.members?.findLast(({ key }) => key === step);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
}

function startsLine(text: string, offset: number): boolean {
  return lineStart(text, offset) + indentAt(text, offset).length === offset;
}

function laidOut(value: Json, text: string, indent: string, newline: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", newline + indent);
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function addMember(text: string, parent: Value, step: string | number, value: Json, newline: string): string {
  const label = typeof step === "number" ? "" : `${JSON.stringify(step)}: `;
  const last = parent.members?.at(-1);
  if (!last) {
    const outer = indentAt(text, parent.start);
    const indent = outer + indentUnit(text);
    const inside = text.slice(parent.start + 1, parent.end - 1);
    const kept = inside.trimEnd();
    const closing = inside.includes("\n", kept.length) ? "" : newline + outer;
    const at = parent.start + 1 + kept.length;
    return splice(text, at, at, newline + indent + label + laidOut(value, text, indent, newline) + closing);
  }
  const { end } = last.value;
  if (!startsLine(text, last.start)) return splice(text, end, end, `, ${label}${JSON.stringify(value)}`);
  const indent = indentAt(text, last.start);
  const after = last.comma === undefined ? end : last.comma + 1;
  const at = after + (COMMENTS_ON_THE_LINE.exec(text.slice(after))?.[0].length ?? 0);
  const member = newline + indent + label + laidOut(value, text, indent, newline);
  if (last.comma !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), end, end, ",");
}

export function setJsonKey(text: string, path: KeyPath, value: Json, newline: string): string {
  const root = locate(text);
  if (!root) return insertLines(text, text.length, [laidOut(nestedIn(path, value), text, "", newline)], newline);
  let found = root;
  let depth = 0;
  for (; depth < path.length && found.members; depth++) {
    const member = memberOf(found, path[depth]);
    if (!member) return addMember(text, found, path[depth] ?? 0, nestedIn(path.slice(depth + 1), value), newline);
    found = member.value;
  }
  const replacement = laidOut(nestedIn(path.slice(depth), value), text, indentAt(text, found.start), newline);
  return splice(text, found.start, found.end, replacement);
}

export function removeJsonKey(text: string, path: KeyPath): string | undefined {
  const parent = path.slice(0, -1).reduce((value, step) => memberOf(value, step)?.value, locate(text));
  const member = memberOf(parent, path.at(-1));
  if (!parent?.members || !member) return undefined;
  const previous = parent.members[parent.members.indexOf(member) - 1];
  let edited = member.comma === undefined ? text : splice(text, member.comma, member.comma + 1);
  const { end } = member.value;
  // The line break above goes too, unless that would put what follows into a comment.
  const above = text.slice(lineStart(text, Math.max(0, lineStart(text, member.start) - 1)), member.start);
  const joinsComment =
    startsLine(text, member.start) && above.includes("//") && edited.slice(end, lineEnd(edited, end)).trim() !== "";
  const gap = joinsComment ? "" : (/(?:\r?\n|(?<![ \t]))[ \t]*$/.exec(above)?.[0] ?? "");
  edited = splice(edited, member.start - gap.length, end);
  if (previous?.comma !== undefined && member.comma === undefined) {
    return splice(edited, previous.comma, previous.comma + 1);
  }
  const close = parent.end - 1 - (text.length - edited.length);
  return edited.slice(parent.start + 1, close).trim() === "" ? splice(edited, parent.start + 1, close) : edited;
}
