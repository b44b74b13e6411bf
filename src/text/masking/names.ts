/**
 * How surely a name holds a secret, and so how much its value has to look like one:
 * - `password`: any literal, since people choose plain words;
 * - `secret`: any literal but a small number;
 * - `token`: a value that is no plain word, since parsers and models have tokens too;
 * - `hint`: only a random value.
 */
export type NameKind = "password" | "secret" | "token" | "hint";

const PASSWORD =
  /(?:passw(?:or)?d|passwort|passphrase|passcode)$|^(?:(?:require|store|key|db|ssh|root|admin)pass|(?:bind|root)pw|masterauth|psk|mnemonic)$/;
const SHORT_PASSWORD = /^(?:pass|pwd|pw)$/;
const SECRET =
  /secret$|^(?:api|access|secret|private|auth|license|master|account|app)key$|^(?:api|access|auth|refresh|bot)token$/;
const HINT =
  /^(?:auth|authorization|bearer|creds?|salt|pepper|pat|sig|signature|hmac|jwt|cookie|session|sid|secrets|tokens|keys|passwords|\w*sess(?:ion)?id)$/;
/** Before `pass`, these show that it is no rendering or compiler pass. */
const HAS_LOGIN =
  /^(?:db|database|sql|mysql|pg|postgres|redis|mongo|rabbitmq|smtp|imap|e?mail|s?ftp|ssh|ldap|proxy|vpn|wifi|admin|root|user|login|auth|basic|default|key|store|keystore)$/;
const SECRET_KEY =
  /^(?:api|access|secret|private|priv|signing|encryption|crypto|master|auth|licen[cs]e|account|subscription|preshared|hmac|jwt)$/;
const SECRET_TOKEN = /^(?:api|access|auth|refresh|bearer|session|secret|private|bot|oauth|security|personal|deploy)$/;
/** Before `key`, `token` or `secret`, these name something that is not one. */
const OPEN =
  /^(?:public|pub|publishable|site|primary|foreign|unique|sort|partition|range|row|cache|idempotency|object|s3|routing|lookup|storage|translation|i18n|issue|project|host|gpg|recv|kms|query|page|pagination|continuation|next|cancel|cancellation|design|existing|pull|has|is|use|show|require|requires)$/;
/** Before `password`, these mostly name a switch, a page or an error. */
const ABOUT_PASSWORD = /^(?:has|is|use|show|hide|invalid|missing|incorrect|forgot|reset|change|update|enter|generate)$/;
/** After a secret's name, these say which one it is. */
const VARIANT =
  /^(?:\d+|v\d+|prod|production|staging|stage|dev|development|test|qa|uat|live|local|ci|old|new|previous|current|primary|secondary|backup|ro|rw|admin|value|data|base|b64|base64|hex|raw|plain|confirm|confirmation)$/;
/** After a secret's name, these say something about it. */
const ABOUT =
  /^(?:names?|ids?|ref|arn|file|filename|path|dir|url|uri|endpoint|type|kind|length|len|size|count|limit|ttl|expiry|expires|at|timeout|header|field|param|label|prefix|suffix|format|pattern|regex|policy|algorithm|alg|method|version|env|var|hash|digest|sha\d*|checksum|fingerprint|address|error|message|provider|class|mode|code)$/;

export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])\d*|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** Whether it is spelled as environment variables are. */
export function isVariableName(name: string): boolean {
  return /^[A-Z_][A-Z\d_]*$/.test(name);
}

function kindOfWord(numbered: string, before: string, isVariable: boolean): NameKind | undefined {
  const word = numbered.replace(/\d+$/, "");
  if (PASSWORD.test(word)) return ABOUT_PASSWORD.test(before) ? "token" : "password";
  if (SHORT_PASSWORD.test(word)) return HAS_LOGIN.test(before) ? "password" : "token";
  if (word === "phrase") return /^(?:pass|seed|recovery|secret)$/.test(before) ? "password" : undefined;
  if (OPEN.test(before)) return undefined;
  if (SECRET.test(word)) return "secret";
  if (word === "token") return isVariable || SECRET_TOKEN.test(before) ? "secret" : "token";
  if (word === "key") return SECRET_KEY.test(before) ? "secret" : isVariable && before ? "token" : "hint";
  if (word === "credential" || word === "credentials" || (word === "auth" && isVariable)) return "token";
  return HINT.test(word) ? "hint" : undefined;
}

/** Undefined for a name that holds no secret. */
export function kindOfName(name: string): NameKind | undefined {
  const words = wordsOf(name);
  if (ABOUT.test(words.at(-1) ?? "")) return undefined;
  let isLast = true;
  for (let at = words.length - 1; at >= 0; at--) {
    const word = words[at] as string;
    const kind = kindOfWord(word, words[at - 1] ?? "", isVariableName(name));
    if (kind) return isLast ? kind : kind !== "hint" && isVariableName(name) ? "token" : "hint";
    isLast &&= VARIANT.test(word);
  }
  return undefined;
}
