import { oneLine } from "../../text/markdown.ts";
import { redactBuiltIn } from "../../text/redaction.ts";

const MAX_EXCERPT_LENGTH = 200;
const MASK = "•••";

export interface Secret {
  category: string;
  /** Only words that cannot be part of a secret. */
  excerpt: string;
  /** False when the text merely speaks of a secret. */
  hasValue: boolean;
}

/** Texts that speak of a secret, or resemble one, without giving one that the masking rules know. */
const WORDS: readonly [category: string, pattern: RegExp][] = [
  ["api_key", /(?:api|secret)[ _-]?key/i],
  ["password", /\bpass(?:word|phrase)\b/i],
  ["bearer_token", /bearer\s+[\w.-]{10,}/i],
  ["private_key", /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/],
  ["ssh_key", /ssh-(?:rsa|ed25519)\s+[A-Za-z0-9+/=]{20,}/],
  ["jwt", /(?<![\w-])[\w-]{24,}\.[\w-]{6,}\.[\w-]{20,}/],
];

// Prose can put a password anywhere, so an excerpt keeps known words and hides the rest.
const HARMLESS = new Set(
  `a an the my our your its is are was for of to in on at as with and or not no i we you use uses always never remember
  that from now user prefers api key keys apikey token bearer password passphrase pin ssh private access database db
  server staging production deploy account login wifi vpn email github gitlab aws openai slack stripe`.split(/\s+/),
);

function excerptOf(text: string): string {
  const words = text.split(/\s+/).map((word) => (HARMLESS.has(word.toLowerCase().replace(/[.,:]$/, "")) ? word : MASK));
  return oneLine(
    words.filter((word, index) => word !== MASK || words[index - 1] !== MASK).join(" "),
    MAX_EXCERPT_LENGTH,
  );
}

/** The built-in rules apply even where `redact` has them turned off: a vault is usually synced. */
export function findSecret(text: string, redact: (text: string) => string): Secret | undefined {
  const masked = redactBuiltIn(text);
  const value =
    /\[REDACTED(?::([\w-]+))?\]/.exec(masked)?.[1] ??
    (text.includes("[REDACTED") || redact(text) !== text ? "secret" : undefined);
  const named = WORDS.find(([, pattern]) => pattern.test(text))?.[0];
  const category = value === "secret" ? (named ?? value) : (value ?? named);
  return category === undefined ? undefined : { category, excerpt: excerptOf(text), hasValue: value !== undefined };
}
