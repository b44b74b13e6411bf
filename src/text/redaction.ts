import { findAssigned, findManifestValues } from "./masking/assignments.ts";
import { findLogins } from "./masking/logins.ts";
import { kindOfName } from "./masking/names.ts";
import { findSpoken } from "./masking/prose.ts";
import type { Finder, Span } from "./masking/rule.ts";
import { findShaped } from "./masking/shapes.ts";
import { isSecretLiteral } from "./masking/values.ts";
import { findVendorTokens } from "./masking/vendors.ts";

/** Masks secrets in text; `counts` gains the number of matches for each rule. */
export type Redactor = (text: string, counts?: Record<string, number>) => string;

/** Finds the secrets that can be told by their shape alone. */
export function findTokens(text: string): Span[] {
  return [...findShaped(text), ...findVendorTokens(text)];
}

function findSecrets(text: string): Span[] {
  const spans = [findTokens, findAssigned, findManifestValues, findLogins, findSpoken].flatMap((find) => find(text));
  // Text is often masked twice, and a mark reads like a user and a password.
  return spans.filter(({ start }) => !text.endsWith("[REDACTED:", start));
}

/** Whether a variable or key of this name is meant for a secret, whatever its value. */
export function isSecretName(name: string): boolean {
  return (kindOfName(name) ?? "hint") !== "hint";
}

/** Whether the value of a key in parsed data is a secret. */
export function isSecretEntry(name: string, value: string): boolean {
  const kind = kindOfName(name);
  return kind !== undefined && isSecretLiteral(value, kind, name);
}

export function redactionMark(name: string): string {
  return `[REDACTED:${name}]`;
}

/** Secrets that overlap become one mark, named after the first. */
export function createRedactor(find: Finder, replacement?: string): Redactor {
  return (text, counts) => {
    let masked = "";
    let copied = 0;
    for (const { start, end, name } of find(text).sort((a, b) => a.start - b.start)) {
      if (start >= copied) {
        masked += text.slice(copied, start) + (replacement ?? redactionMark(name));
        if (counts) counts[name] = (counts[name] ?? 0) + 1;
      }
      copied = Math.max(copied, end);
    }
    return masked + text.slice(copied);
  };
}

/** Finds what a global pattern matches. */
export function findMatches(pattern: RegExp, name: string): Finder {
  return (text) => {
    const spans: Span[] = [];
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      if (match[0] === "") pattern.lastIndex = match.index + ((text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1);
      else spans.push({ start: match.index, end: pattern.lastIndex, name });
    }
    return spans;
  };
}

/** For text that is masked where the config cannot be read, or must have no say. */
export const redactBuiltIn: Redactor = createRedactor(findSecrets);

/** A copy of JSON-like data with every string masked. */
export function redactDeep<T>(value: T, redact: (text: string) => string): T {
  if (typeof value === "string") return redact(value) as T;
  if (Array.isArray(value)) return value.map((item) => redactDeep(item, redact)) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, redactDeep(item, redact)])) as T;
}
