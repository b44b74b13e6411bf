import { isVariableName, kindOfName, type NameKind } from "./names.ts";
import { matchAt, type Span, wordBefore } from "./rule.ts";
import { isSecretLiteral, JUDGED_LENGTH, looksLikeCode, looksMadeUp, looksRandom, UUID } from "./values.ts";

const MAX_NAME_LENGTH = 100;
const NAME_END =
  /(?:pass|pw|psk|secret|token|cred|key|auth|salt|pepper|_pat\b|\bsig\b|-signature|hmac|jwt|cookie|sess|sid\b|phrase|mnemonic)[\w.-]{0,60}/gi;

/**
 * What joins a name to its value:
 * - `field`: markup or a pair, in which the value is surely data;
 * - `tight`: a bare `=`, as in an environment, a query or a keyword argument;
 * - `spaced`: as in a config file, but also in code and prose;
 * - `wrapped`: the value is inside a call or a list, where it could also be a name to look up;
 * - `beside`: only a space, a comma or a bracket.
 */
type Joint = "field" | "tight" | "spaced" | "wrapped" | "beside";

/** The first that matches counts. */
const JOINTS: readonly [Joint, RegExp][] = [
  [
    "field",
    /["']?,?\s{1,80}["']?(?:Parameter|android:)?value["']?[ \t]{0,20}[:=][ \t]{0,8}|","value":|(?:<\/(?:key|name)|"[^<>\n]{0,40})>\s{0,80}<(?:string|value)>/iy,
  ],
  ["field", /"[ \t]\{[^{}]{0,300}?\bdefault[ \t]{0,20}= |:-|:[ \t]{1,8}[|>][+-]?\r?\n[ \t]{1,80}/y],
  [
    "field",
    /(?:"|[ \t][\w:]{1,30}="[^"<>\n]{0,200}")?>\s{0,80}(?:<!\[CDATA\[)?(?=[^<\s][^<\n]{0,4096}(?:\n[ \t]{0,80})?(?:<\/|\]\]>))/y,
  ],
  [
    "wrapped",
    /["']?[ \t]?(?::?=|:)(?:[ \t]?(?:new )?[\w.:[\]]{0,30}[([](?=["'])|\r?\n[ \t]{1,40}(?:- |(?=["'])))|["']\)\.(?:fill|type|send_?[kK]eys)\(/y,
  ],
  ["spaced", /(?:\??:[ \t]?&?(?:'static )?| )[\w.[\]|]{1,30}[ \t]=[ \t](?=["'])|\[\d{0,4}\] = /y],
  ["tight", /=(?![=>~]?[\s]|==?\w{1,20}\b[^\w!-&*-@^]|=[\d."'])/y],
  ["spaced", /(?:\\?["'`]\]?|\*\*)?[ \t]{0,40}(?::=|=>|\?=|\|\|=|=(?![=~])|:(?!:))(?:\*\*(?= ))?[ \t]{0,40}/y],
  [
    "beside",
    /["'][ \t]?,[ \t]{0,8}(?=["'])|\((?=["'])|(?:["'][\])])?[ \t](?:\|\||\?\?|or)[ \t](?=["'])|(?:\*\*|`)?[ \t]{0,40}\|[ \t]{1,40}|[ \t]{1,40}/y,
  ],
];

const QUOTED = /[bru@]?(?:"""[^"]*"""|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*'|`[^`\n]*`|\\"[^"\\\n]*\\"|“[^“”\n]*”)/y;
const JUDGED_WORD = /[^\s"'`]{1,200}/y;
const WORD = /[^\s"'`]*/y;
/** Where a value gives way to the next parameter of a query or a connection string, or to markup. */
const VALUE_END = /[&;,][A-Za-z][\w.-]{0,30}=|<\/|\]\]>|\\[nr]|[,;)}\]\\]+$/;
const LINE_END = /[ \t]{0,40}(?:$|\r|\n|[ \t]#)/y;
/** More words of an unquoted password. In a shell, a command could follow instead. */
const MORE_WORDS =
  /(?! (?:npm|npx|node|bun|yarn|pnpm|psql|pg_\w+|mysql\w*|docker|make|python3?|go|cargo|rails|bundle|bash|sh|ssh|git)\b)(?: [^\s#=/\\|&-][^\s=/]{0,63}){1,24}(?=[ \t]{0,40}(?:$|\r|\n|[ \t]#))/y;

interface Named {
  name: string;
  kind: NameKind;
  joint: Joint;
  /** The line up to the name, or its last characters. */
  lead: string;
}

function isSecretBeside(value: string, { name, kind, joint }: Named, isQuoted: boolean): boolean {
  if (kind === "password" && isQuoted && /^(?:-|PASSWORD$)/.test(name)) return isSecretLiteral(value, kind, name);
  if (isQuoted && /^[a-z_]+\d$/.test(value)) return false;
  // Prose puts any word after "token" or "pass"; a flag, a variable or a config keyword is followed by its value.
  const isSetting = (joint === "beside" && /^-|_|[a-z][A-Z]/.test(name)) || kind === "password";
  if (isSetting && kind !== "hint") return looksMadeUp(value) && !value.startsWith("-");
  return isSecretLiteral(value, "hint") || (kind === "secret" && UUID.test(value));
}

function isSecretBare(value: string, named: Named, endsLine: boolean): boolean {
  const { name, kind, joint, lead } = named;
  if (joint === "field") return isSecretLiteral(value, kind, name);
  if (joint === "tight" && (name.startsWith("-") || (name === "token" && /[?&]$/.test(lead))))
    return isSecretLiteral(value, kind === "token" ? "secret" : kind, name);
  if (joint === "tight" && (isVariableName(name) || /[?&;]$/.test(lead))) {
    const isCall = /^[A-Za-z_][\w.]*[([]/.test(value) && looksLikeCode(value);
    return !isCall && isSecretLiteral(value, kind, name);
  }
  if (looksLikeCode(value)) return false;
  if (joint === "beside" || joint === "wrapped") return isSecretBeside(value, named, false);
  if (!isSecretLiteral(value, kind, name)) return false;
  if (looksMadeUp(value) || value.length >= 32) return true;
  // A plain word counts only as a setting: prose and code go on after it, and a capital starts a type.
  if (joint === "tight") return !/[(,]\s*$/.test(lead) && (endsLine || lead.trim() !== "");
  if (/^(?:self|this)\.|^secret$/i.test(name) && !value.includes("secret")) return false;
  return endsLine && /^[ \t-]*$/.test(lead) && !/^(?:[A-Z][a-z]+|raw|data|input|result|text|[a-z]{1,2})$/.test(value);
}

function secretAt(text: string, start: number, named: Named): Span | undefined {
  const { name, kind, joint, lead } = named;
  // A signature or a session's id is a secret only in a link or a cookie.
  if (/(?:^sig|signature|session|^sid)$/i.test(name) && joint !== "tight") return undefined;
  const quoted = matchAt(QUOTED, text, start);
  if (quoted) {
    const opening = (/^[bru@]?(?:"""|\\?.)/.exec(quoted) as RegExpExecArray)[0];
    const value = quoted.slice(opening.length, -opening.replace(/^[bru@]/, "").length);
    // In `"password=" + value + "&"`, the quote after the name closes a string.
    if (/^\s*[+,.)%]\s|^[,)]|^ .* $/.test(value) && !looksRandom(value.replace(/\s.*/, ""))) return undefined;
    const isLoose = joint === "beside" || joint === "wrapped";
    const isSecret = isLoose ? isSecretBeside(value, named, true) : isSecretLiteral(value, kind, name);
    start += opening.length;
    return isSecret ? { start, end: start + value.length, name: "secret" } : undefined;
  }
  // A quote that is never closed was cut off with the rest of its line.
  if (joint !== "beside" && /["']/.test(text[start] ?? "") && !lead.includes(text[start] as string)) start++;
  const word = matchAt(JUDGED_WORD, text, start);
  if (!word) return undefined;
  const isWholeLine = joint === "tight" && /^(?:[ \t-]*|export )$/.test(lead) && isVariableName(name);
  const cut = isWholeLine ? word.length : (VALUE_END.exec(word)?.index ?? word.length);
  const value = word.slice(0, cut);
  if (!isSecretBare(value, named, matchAt(LINE_END, text, start + cut) !== undefined)) return undefined;
  // What seems to end a drawn password may be part of it.
  const goesOn =
    cut === JUDGED_LENGTH ||
    (kind === "password" && /^[&,]/.test(word.slice(cut)) && cut < word.length - 1 && !/[?&]$/.test(lead));
  let end = start + cut + (goesOn ? (matchAt(WORD, text, start + cut)?.length ?? 0) : 0);
  if (isWholeLine && kind === "password") end += matchAt(MORE_WORDS, text, end)?.length ?? 0;
  return { start, end, name: "secret" };
}

function isNamePart(code: number): boolean {
  const lower = code | 32;
  return (lower >= 97 && lower <= 122) || (code >= 48 && code <= 57) || code === 95 || code === 45 || code === 46;
}

/** Finds secrets by the name that they are given: in settings, code, markup, headers, queries and flags. */
export function findAssigned(text: string): Span[] {
  const spans: Span[] = [];
  const kinds = new Map<string, NameKind | undefined>();
  NAME_END.lastIndex = 0;
  for (let match = NAME_END.exec(text); match; match = NAME_END.exec(text)) {
    const end = NAME_END.lastIndex;
    let start = match.index;
    while (end - start < MAX_NAME_LENGTH && isNamePart(text.charCodeAt(start - 1))) start--;
    // The `n` of a written line break is no part of the name.
    if (text[start - 1] === "\\" && text[start] === "n") start++;
    const name = text.slice(start, end);
    const phrase = /^(?:key|token)$/i.test(name) ? wordBefore(text, start) + name : name;
    if (!kinds.has(phrase)) kinds.set(phrase, name.endsWith(".") ? undefined : kindOfName(phrase));
    const kind = kinds.get(phrase);
    const [joint, pattern] = (kind && JOINTS.find(([, one]) => matchAt(one, text, end) !== undefined)) || [];
    if (!kind || !joint || !pattern) continue;
    const valueStart = pattern.lastIndex;
    const before = text.slice(Math.max(0, start - 60), start);
    const lead = before.slice(before.lastIndexOf("\n") + 1);
    // In a URL this is the user, and in a label or a link the text is for people.
    if (
      /(?:\/\/|<\/)$/.test(lead) ||
      (text[valueStart - 1] === ">" && joint === "field" && !/<(?:\w+:)?$|(?:name|key)="$|>$/.test(lead))
    )
      continue;
    const span = secretAt(text, valueStart, { name, kind, joint, lead });
    if (!span) continue;
    spans.push(span);
    NAME_END.lastIndex = span.end;
  }
  return spans;
}

/** Finds every value in a Kubernetes Secret, whatever its key. */
export function findManifestValues(text: string): Span[] {
  if (!text.includes("kind: Secret")) return [];
  const spans: Span[] = [];
  let offset = 0;
  for (const document of text.split(/^(?=---|apiVersion:|```)/m)) {
    const blocks = /^[ \t]*kind: Secret\r?$/m.test(document)
      ? document.matchAll(/^( *)(?:data|stringData):[ \t\r]*\n((?:\1 .*\r?(?:\n|$))+)/gm)
      : [];
    for (const block of blocks) {
      const body = block[2] as string;
      for (const entry of body.matchAll(/^ +(?:[\w.-]+: +)?["']?([^\s"'#|>](?:[^\r\n]*[^\s"'])?)/gm)) {
        const value = entry[1] as string;
        const end = offset + block.index + block[0].length - body.length + entry.index + entry[0].length;
        if (!/^[\w.-]+:(?: [|>]|$)/.test(value) && isSecretLiteral(value, "password"))
          spans.push({ start: end - value.length, end, name: "secret" });
      }
    }
    offset += document.length;
  }
  return spans;
}
