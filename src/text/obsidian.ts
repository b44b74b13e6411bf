import { codeAndProse } from "./certain-code.ts";
import { oneLine } from "./markdown.ts";

// Obsidian and its plugins act on what a note holds. So the character that starts each active form becomes a
// character reference.
const ACTIVE =
  /&(?=#\d+;|lt;|amp;)|<(?=[A-Za-z/!?%])|!(?=\[)|\[(?=[[^!])|\](?=:|\((?!https?:\/\/))|%(?=%)|\$(?==)|:(?=: )/g;
/** Dataview runs code that starts with `=`, in a span or a block. */
const QUERY_IN_SPAN = /(`\s*)=/g;
const QUERY_IN_BLOCK = /^([ \t>*+\-\d.)\p{Zs}\ufeff]*)=/gmu;
/** Templater and Dataview look inside code too, where a reference would show. A word joiner parts their marks unseen. */
const ACTIVE_IN_CODE = /<(?=%)|:(?=: )|&(?=#\d+;|lt;|amp;)/g;
const QUERY_AT_START = /^( *(?:[`~]{3}.*\n|`)\s*)(?=\$?=)/;
const JOINER = "\u2060";
/** Any plugin may claim a fence's language, so only those that are known to be merely coloured stay. */
const FENCE_LANGUAGE =
  /^([ \t>*+\-\d.)]*(?:`{3,}(?!`)|~{3,}(?!~)))(?!(?:bash|sh|c|cpp|css|diff|go|java|js|javascript|json|py|python|rust|sql|toml|ts|tsx|typescript|yaml)?$)/gm;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they must not reach a note
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u2060]/g;

function reference(character: string): string {
  return character === "<" ? "&lt;" : character === "&" ? "&amp;" : `&#${character.charCodeAt(0)};`;
}

function withoutActiveForms(text: string): string {
  const safe = text.replace(ACTIVE, reference);
  return safe.includes("=") ? safe.replace(QUERY_IN_SPAN, "$1&#61;").replace(QUERY_IN_BLOCK, "$1&#61;") : safe;
}

function withoutActiveCode(code: string): string {
  return code.replace(ACTIVE_IN_CODE, `$&${JOINER}`).replace(QUERY_AT_START, `$1${JOINER}`);
}

/** Text that Obsidian only shows: no embed, wikilink, HTML, comment, query or template. Put it in a quotation. */
export function inert(text: string): string {
  const safe = codeAndProse(text.replace(/\r\n?|[\x85\u2028\u2029]/g, "\n").replace(CONTROLS, ""))
    .map(({ text, isCode }) => (isCode ? withoutActiveCode(text) : withoutActiveForms(text)))
    .join("");
  return safe.includes("```") || safe.includes("~~~") ? safe.replace(FENCE_LANGUAGE, "$1text ") : safe;
}

/** The same on one line, for a title, a list item or a cell. */
export function inertLine(text: string, maxLength?: number): string {
  return withoutActiveForms(oneLine(text, maxLength)).replace(/`{3,}|~{3,}/g, (run) => run.replace(/./g, reference));
}

/** The text that `inert` or `inertLine` was given. */
export function fromInert(text: string): string {
  return text
    .replace(/^([ \t>*+\-\d.)]*(?:`{3,}|~{3,}))text /gm, "$1")
    .replace(/&(?:#(33|36|37|58|61|91|93|96|126)|(lt)|amp);/g, (_, code, lessThan) =>
      code ? String.fromCharCode(Number(code)) : lessThan ? "<" : "&",
    )
    .replaceAll(JOINER, "");
}

/** `target` is a path from the top of the vault, perhaps with `#heading`. A link has no escapes, so marks are dropped. */
export function wikilink(target: string, label?: string): string {
  const plain = (text: string): string => oneLine(text.replace(/[[\]|<>`\\]|%(?=%)/g, " "));
  return `[[${plain(target.replace(/\.md(?=#|$)/, ""))}${label && plain(label) ? `|${plain(label)}` : ""}]]`;
}
