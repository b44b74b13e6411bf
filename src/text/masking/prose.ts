import { kindOfName } from "./names.ts";
import { matchAt, type Span, wordBefore } from "./rule.ts";
import { isSecretLiteral, isSlug, looksLikeCode, looksMadeUp, UUID } from "./values.ts";

const NOUN = /\b(?:pass(?:word|phrase|code|wd)?|pwd?|pin|secret|token|key|cred(?:ential)?s|log ?in|sign in|in as)\b/gi;
/** Leads from the noun, over a few words of the same sentence, to where its value would stand. */
const LINK =
  /(?:'s|(?: [\w'()@/-]{1,30}(?:\.\w{1,20}){0,3}){0,7}?(?: (?:is|was|are|to|be|now|as|with|it's|use|try)\b:?|[:,]| [=–—-])| for(?: [a-z]{1,20}){1,4}(?= \S{0,12}\d))(?: (?:now|still|just|set to))?\s{1,4}/iy;
/** With one of these on the way, the value belongs to that word. */
const OTHER_SUBJECT =
  /\b(?:commit|hash|id|sha|fingerprint|checksum|version|file|name|field|ticket|issue|policy|page|branch)\b/i;
const MAX_LINKS = 3;
const VALUE = /"[^"\n]{1,100}"|'[^'\n]{1,100}'|`[^`\n]{1,200}`|“[^”\n]{1,100}”|\S{1,400}/y;
const USER = /[\w.@-]{1,60}(?: ?\/ ?|:| and )/y;
const VALUE_FIRST = /(\S{6,}) (?:is|as) (?:the|my|our|your|a) (?:\w+ ){0,2}$/;
/** What people say of a password, where they might have given it. */
const PREDICATE =
  /(?:ed|ing|ly|ble|al|ive|[ae]nt|ous|[ao]ry|ic|less|ure|ect|id|en|[ae]te|own|ong|text|here|s)$|^(?:public|simple|random|enough|unique|complex|unsafe|secret|stable|before|longer|shorter|higher|ready|anything)$/;

function isPassword(value: string, link: string, isQuoted: boolean, endsSentence: boolean): boolean {
  if (looksMadeUp(value)) return isQuoted || !looksLikeCode(value);
  if (!/(?:is|was):?\s+$/.test(link) || !isSecretLiteral(value, "password", "password")) return false;
  if (isQuoted || /^[a-z]+(?:-[a-z]{3,}){3,}$/.test(value)) return true;
  if (!endsSentence) return false;
  return /^\d{4,}$/.test(value) || (link === " is " && /^[a-z]{6,}$/.test(value) && !PREDICATE.test(value));
}

function isGiven(noun: string, value: string, link: string, quote: string, endsSentence: boolean): boolean {
  if (noun === "pin") return /^\d{4,8}$/.test(value) && /(?:is|:)\s+$/.test(link);
  if (noun === "pass") return link === " is " && isPassword(value, "", false, false);
  if (/^p/.test(noun)) return isPassword(value, link, quote !== "" && quote !== "`", endsSentence);
  if (looksLikeCode(value) || isSlug(value)) return false;
  if (UUID.test(value)) return link === " is " || noun !== "key";
  const isPlainlySaid =
    noun === "secret" ? link === " is " : value.length >= 16 && /^\w+$/.test(value) && /(?:is|:) $/.test(link);
  return isPlainlySaid ? looksMadeUp(value) : isSecretLiteral(value, "hint");
}

function valueAfter(text: string, noun: string, from: number): Span | undefined {
  const isLogin = /^(?:cred|log|sign|in )/.test(noun);
  for (let tried = 0, start = from; tried < MAX_LINKS; tried++) {
    const link = matchAt(LINK, text, start);
    if (link === undefined || OTHER_SUBJECT.test(link)) break;
    start += link.length;
    const user = isLogin ? matchAt(USER, text, start) : "";
    const at = start + (user?.length ?? 0);
    const word = matchAt(VALUE, text, at) ?? "";
    const quote = /^(["'`]).*\1$|^“/.test(word) ? (word[0] as string) : "";
    const value = quote ? word.slice(1, -1) : word.replace(/[.,;:)"'`]{1,4}$/, "");
    const endsSentence = /^[.,]|^\r?\n|^$/.test(text.slice(at + value.length, at + value.length + 2));
    const isSecret = isLogin
      ? (user !== undefined || / \S+ with $/.test(link)) &&
        !/^[a-z]+\/|^\/|:\/\//.test(value) &&
        isPassword(value, "", false, false)
      : isGiven(noun, value, link, quote, endsSentence);
    if (isSecret) return { start: at + quote.length, end: at + quote.length + value.length, name: "secret" };
    if (link.includes("\n")) break;
    start--;
  }
  return undefined;
}

/** Finds secrets that a sentence gives away, as in "the password for staging is …". */
export function findSpoken(text: string): Span[] {
  const spans: Span[] = [];
  for (const match of text.matchAll(NOUN)) {
    const noun = match[0].toLowerCase();
    const end = match.index + noun.length;
    if (!/[ :']/.test(text[end] ?? " ") && !noun.startsWith("pass")) continue;
    const before = text.slice(Math.max(0, match.index - 80), match.index);
    // A cache key or a page token is no secret.
    if (/^(?:key|token)$/.test(noun) && !kindOfName(wordBefore(text, match.index) + noun)) continue;
    const span = valueAfter(text, noun, end);
    if (span) spans.push(span);
    const first = /^pass/.test(noun) && / (?:is|as) /.test(before) ? VALUE_FIRST.exec(before) : null;
    const value = first?.[1]?.replace(/^["'`]|["'`]$/g, "") ?? "";
    if (!first || !looksMadeUp(value) || looksLikeCode(value)) continue;
    const start = match.index - before.length + first.index + first[0].indexOf(value);
    spans.push({ start, end: start + value.length, name: "secret" });
  }
  return spans;
}
