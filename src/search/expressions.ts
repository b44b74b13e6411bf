// A query as expressions of SQLite's full-text search, FTS5.
import { MAX_QUERY_WORDS, parseQuery, type Query } from "./query.ts";

const MIN_PREFIX_LENGTH = 4;

/** Best first: the whole query in order, all of its code tokens, and then some of its terms, its meaning or the start of a word. */
export type MatchKind = "phrase" | "exact" | "terms" | "meaning" | "prefix";

// A query's phrases hold no punctuation, so quoting them leaves FTS5 no syntax to trip on.
export function joined(phrases: readonly string[], operator: "AND" | "OR", suffix: string = ""): string {
  return `(${phrases.map((phrase) => `"${phrase}"${suffix}`).join(` ${operator} `)})`;
}

/** The FTS5 expression for one kind of match, or undefined when the query has no such thing. */
export function expressionFor(kind: MatchKind, { phrase, required, exact, symbols, terms }: Query): string | undefined {
  if (terms.length === 0) return undefined;
  if (kind === "prefix") {
    const starts = terms.filter((term) => term.length >= MIN_PREFIX_LENGTH);
    return required.length === 0 && starts.length > 0 ? joined(starts, "OR", "*") : undefined;
  }
  const demanded = { phrase: [phrase, ...symbols].filter(Boolean), exact, terms: [], meaning: [] }[kind];
  if (kind !== "terms" && demanded.length === 0) return undefined;
  const all = [...demanded, ...required];
  if (all.length === 0) return joined(terms, "OR");
  return terms.length === 1 && all.length === 1 && all[0]?.toLowerCase() === terms[0]
    ? joined(all, "AND")
    : `${joined(all, "AND")} AND ${joined(terms, "OR")}`;
}

/** The FTS5 expression for texts that hold each word of `text`, or a word that starts so. */
export function holdingAll(text: string): string {
  const phrases = text.split(/\s+/).flatMap((chunk) => parseQuery(chunk).phrase || parseQuery(chunk).symbols);
  return phrases.length === 0 ? '""' : joined(phrases.slice(0, MAX_QUERY_WORDS), "AND", "*");
}
