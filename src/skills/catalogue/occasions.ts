// What the body of a skill or agent says about when to use it.
import { readStart } from "../../system/lines.ts";
import { decodeText } from "../../text/decode.ts";
import { markFencedLines } from "../../text/fences.ts";
import { parseHead } from "./head.ts";

const MAX_READ_BYTES = 16 * 1024;
const MAX_OCCASIONS = 12;
const MAX_OCCASION_LENGTH = 200;
const MAX_LEAD_LENGTH = 120;

const HEADING = /^#{1,6}\s|^\*\*[^*]+\*\*:?$/;
const ITEM = /^(?:[-*+]|\d+[.)])\s+/;
const OPENS_SECTION =
  /^(?:when to (?:use|apply|activate|invoke|trigger|load|run)|when (?:this|it)\b.* (?:applies|activates)|(?:use|apply|activate|invoke)\b.{0,20} (?:when|for|if)\b|(?:common )?use cases$|triggers?(?: phrases| conditions)?$|example (?:interactions|prompts|requests)$)/i;
const STATES_OCCASION = /^(?:use|apply|activate|invoke) (?:this(?: skill| agent)?|it) (?:when|whenever|for|if|to)\b/i;
/** What follows these words is a case for not using it. */
const TURNS_AWAY =
  /\b(?:not|never|don['’]t|avoid|skip) (?:to )?(?:use[sd]?|for|when|this|it)\b|^(?:do not|don['’]t)\b/i;

function plain(line: string): string {
  return line
    .replace(/^#+|[*`"“”|]|\]\([^)\s]*\)|\[/g, " ")
    .replace(/\s+/g, " ")
    .replace(/^[^\p{L}\p{N}]+|[\s:]+$/gu, "");
}

/** Each line of a section such as "When to use", and each sentence such as "Use this skill when…". */
export function occasionsIn(body: string, mask: (text: string) => string): string[] {
  const lines = body.split("\n").map((line) => line.trim());
  const fenced = markFencedLines(lines);
  const occasions: string[] = [];
  let isInside = false;
  for (const [at, line] of lines.entries()) {
    if (fenced[at] || line === "") continue;
    const text = plain(line.replace(ITEM, "").slice(0, MAX_LEAD_LENGTH));
    const isLead = HEADING.test(line) || (line.endsWith(":") && !ITEM.test(line));
    if (TURNS_AWAY.test(text)) isInside &&= !isLead;
    else if (isLead) isInside = OPENS_SECTION.test(text) || (isInside && line[0] !== "#");
    else if (text !== "" && (isInside || STATES_OCCASION.test(text))) {
      if (occasions.push(plain(mask(line).replace(ITEM, "").slice(0, MAX_OCCASION_LENGTH))) === MAX_OCCASIONS) break;
    }
  }
  return occasions;
}

/** Those of a file, as one text. */
export function readOccasions(path: string, size: number, mask: (text: string) => string): string {
  const text = decodeText(readStart(path, Math.min(size, MAX_READ_BYTES)));
  // Half of a secret would match no rule.
  const whole = size > MAX_READ_BYTES ? text.slice(0, text.lastIndexOf("\n") + 1) : text;
  return occasionsIn(parseHead(whole, path.endsWith(".toml") ? "toml" : "markdown").body, mask).join(". ");
}
