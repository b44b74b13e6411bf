import { isVariableName, kindOfName, type NameKind, wordsOf } from "./names.ts";

/** A value is judged by this much of its start, so that a long line is not read again for each name in it. */
export const JUDGED_LENGTH = 200;

export const UUID = /^[\da-f]{8}-[\da-f-]{27}$/;

/** Variables, templates and masks: text that stands for a secret which is kept elsewhere. */
const REFERENCE =
  /^(?:\[REDACTED|\\?\$[({]|\\?\$(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*\d?|\d|env:\w+)(?:$|[/:.[\\]|->)|[#%]?\{[{%\s]|[#%]?\{[\w.:!()[\]'" -]*\}|%\w+%$|%[sdvqr]\b|%\(\w+\)|<[%?|]|<\/?[\w .,:/'|-]+>|<[A-Za-z_-]+$|\[[A-Za-z _-]*\]$|@[\w.]+@$|__\w+__$|(?:ENC|DEC)[[(]|!(?:secret|vault|ref|sub|getatt|env)\b|(?:env|vault|file|arn|sha256|secretsmanager|ssm):)|^\{[\w.]+$|^--[a-z]+[-=]|[_-]<[\w -]+>$|^\([a-z]+\)?$|%\[\d\]|[$#]\{[\w{ @]|\{\{ ?[.\w]+ ?[|}]/i;
const PLACEHOLDER =
  /^(?:[\w-]{0,16}[_.-])?(?:x{3,}[x_.-]*|[*•#]{3,})$|x{8}|\*{4}|\.\.\.$|…|^\W+$|^0+$|(?:^|[\W_])(?:your|placeholder|redacted|example|change[_ -]?(?:me|this)|replace[_ -]?(?:me|with|this)|todo|tbd)(?:$|[\W_])|[_ -]here$|^your[a-z]+$/i;
const KEYWORD =
  /^(?:true|false|null|none|nil|undefined|yes|no|on|off|n\/a|string|str|text|bytes|number|int|integer|boolean|bool|any|unknown|object|required|optional|read|write|inherit|include|omit|same-origin|auto|default|empty|unset|hidden|masked|enabled|disabled|latest|missing|invalid|bearer|basic|await|new|function|lambda|pass|value|hashed|encrypted)$|^(?:required|nullable|sometimes)\|/i;
const VERSION =
  /^(?:[\^~=<>]{1,2} ?v?\d+(?:$|[.,\s])|v?\d+\.[\dx*]+(?:$|\.[\dx*]+(?:$|[-+. ]))|(?:workspace|npm|link|catalog|github):)/;
const LOCATION =
  /^(?:[a-z][a-z\d+]{1,15}:\/\/|(?:~|\.\.?)[/\\]|[A-Za-z]:\\|\/[a-z.][a-z\d_.-]*(?:\/[\w.@-]*)*$|[\w./-]+\.(?:json|ya?ml|toml|txt|pem|key|crt|p12|pub|env|md|html|[cm]?[jt]sx?|py|rb|go|rs|java)(?::\d+)*$)/;
/** Words with a digit in them that people write beside "password" and "key". */
const TERM =
  /^(?:(?:sha|md|aes|rsa|utf|base|argon|pbkdf|oauth|ed|x|[hrep]s|ipv|tls|ssl|http|u?int|float|varchar|rfc|iso|cve|wpa|v)[-_]?\d+(?:id|sum)?(?:[-_./(][\w)-]*)?|\d+(?:[-+.]\d*)*-?(?:[a-z]{1,3}|bits?|bytes?|chars?|characters?|digits?|days?|hours?|minutes?)(?:-[a-z]+)?|1password|auth0|k8s|[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,})$/i;

/** A versioned slug, a constant or a ticket. */
const NUMBERED_NAME =
  /^(?:[a-z]+(?:[-_:./][a-z]+)*[-_:./]v?\d{1,2}|(?:\w+\/)?[A-Z]+(?:_[A-Z\d]+)+|[A-Z]{2,10}-\d{1,5}(?:-\w{1,3})?)$/;
/** A call, a UUID, a GPG key's id or a wallet's address. */
const OPEN_IDENTIFIER = /[\s(]|^[\da-f]{8}-[\da-f]{4}-|^[\dA-F]{16}$|^0x[\dA-Fa-f]{40}$/;
const CAMEL_CASE = /^[A-Z]{0,2}[a-z]+(?:\d*[A-Z][a-z]{2,})+\d*$/;

/** Counts what words seldom have: runs of digits, lone letters, and letters that cannot be spoken. */
function oddities(chunk: string): number {
  let count = 0;
  for (const piece of chunk.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []) {
    if (piece.length === 1 || !/[aeiouy]/i.test(piece)) count++;
    else count += piece.match(/[^aeiouy]{5}|q[^ul]|j[^aeiouws]/gi)?.length ?? 0;
  }
  return count;
}

/** Whether a machine drew it, where an identifier or a slug is made of words. */
export function looksRandom(value: string): boolean {
  return value
    .slice(0, JUDGED_LENGTH)
    .split(/[-_./:\s]/)
    .some((chunk) => chunk.length >= 8 && oddities(chunk) >= (chunk.length < 16 || CAMEL_CASE.test(chunk) ? 3 : 2));
}

/** Whether it is a reference, a placeholder, a switch, a version or a location, under whatever name. */
export function standsForNothing(value: string): boolean {
  if (value === "" || PLACEHOLDER.test(value) || KEYWORD.test(value) || VERSION.test(value)) return true;
  // A drawn password may start with `$` or `/` too.
  if (/^[$/][\w+/]+$/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value) && looksRandom(value)) return false;
  return REFERENCE.test(value) || LOCATION.test(value);
}

/** Whether it is no word, term or name: it is random, or mixes letters with digits or signs as passwords do. */
export function looksMadeUp(value: string): boolean {
  if (value.length < 6 || /\s/.test(value) || standsForNothing(value)) return false;
  if (looksRandom(value)) return true;
  if (TERM.test(value) || NUMBERED_NAME.test(value)) return false;
  const isEmphasised = /^\*+[a-z]+\*+$/i.test(value);
  return !isEmphasised && /[A-Za-z]/.test(value) && /\d|\w[!@#$%^&*]/.test(value);
}

/** Whether, without quotes, it reads as an expression or a variable of some program. */
export function looksLikeCode(value: string): boolean {
  const [, head = "", next = ""] =
    /^[&*!@:$-]{0,2}([A-Za-z_]\w*)(\.[A-Za-z_#]|[?!]\.|::|->|[([<{]|[?!]?$)/.exec(value) ?? [];
  if (head === "") return /^[([{/\\|]/.test(value) && !looksRandom(value);
  if (looksRandom(head)) return false;
  if (/[.:>([<{]/.test(next)) return !/^[\w.]+$/.test(value) || !looksRandom(value);
  if (/\d\d$|\d[a-z]/.test(head) && !TERM.test(head)) return false;
  return /^[&*@:$]|_|[a-z]\d*[A-Z]/.test(value) || /^(?:passw(?:or)?d|pwd?|secret|token|(?:api)?key)\d?$/i.test(head);
}

/** Whether it names or describes a secret, as a constant or a form's label does. */
function isLabel(value: string, name: string): boolean {
  if (/\s/.test(value))
    return (
      /\b(?:pass[wp]|secret\b|token|key\b)/i.test(value) || /^\p{Lu}\p{Ll}*(?:,? \p{Ll}[\p{L}']*)+[.:?…]?$/u.test(value)
    );
  if (/^Passw[a-z]+$/.test(value)) return true;
  if (!/^[A-Za-z_.:/-]+$/.test(value) || looksRandom(value)) return false;
  if (isVariableName(value) && value.includes("_")) return true;
  const own = wordsOf(name);
  return (
    wordsOf(value).every((word) => own.includes(word)) || (/^x-|[.:/]/i.test(value) && kindOfName(value) !== undefined)
  );
}

/** Whether a value that is surely data, and no code or prose, is a secret under a name of this kind. */
export function isSecretLiteral(whole: string, kind: NameKind, name: string = ""): boolean {
  const value = whole.slice(0, JUDGED_LENGTH).trim();
  if (standsForNothing(value) || isLabel(value, name)) return false;
  if (kind === "password") return !/^-?\d{1,3}$/.test(value);
  if (kind === "secret") return !/^-?[\d_.]{1,7}[a-z]?$/.test(value);
  if (kind === "token")
    return (looksMadeUp(value) && !isSlug(value)) || /^(?:[\da-f-]{32,}|[a-z]{20,}|\d{10,})$/.test(value);
  return value.length >= 16 && !OPEN_IDENTIFIER.test(value) && looksRandom(value) && !isSlug(value);
}

/** A cache key or a resource's name starts with words, though it may end in a hash or a year. */
export function isSlug(value: string): boolean {
  return /^[A-Za-z][a-z]+\d{0,3}[-:/][a-z]{2,}\d{0,3}[-:/]/.test(value);
}
