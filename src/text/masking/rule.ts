/** Where a secret lies in a text, and the name of the rule that found it. */
export interface Span {
  start: number;
  end: number;
  name: string;
}

/** Finds the secrets of one kind. Its cost must grow no faster than the text. */
export type Finder = (text: string) => Span[];

export interface Shape {
  name: string;
  /** Lower-case fragments, one of which every match contains. They spare most texts the pattern altogether. */
  clues: readonly string[];
  /**
   * Global. The secret is the group `value`, which ends the match, or else the whole match. A literal is
   * compiled with the binary, and stands in a function since most runs meet no clue.
   */
  pattern(): RegExp;
  applies?(value: string): boolean;
}

/** A finder for secrets that a pattern describes. */
export function byShape(shapes: readonly Shape[]): Finder {
  return (text) => {
    const lower = text.toLowerCase();
    const spans: Span[] = [];
    for (const { name, clues, pattern, applies } of shapes) {
      if (!clues.some((clue) => lower.includes(clue))) continue;
      for (const match of text.matchAll(pattern())) {
        const value = match.groups?.value ?? match[0];
        const end = match.index + match[0].length;
        const quote = /^(["']).*\1$/s.test(value) ? 1 : 0;
        const bare = value.slice(quote, value.length - quote);
        if (applies?.(bare) ?? true) spans.push({ start: end - value.length + quote, end: end - quote, name });
      }
    }
    return spans;
  };
}

/** What a sticky pattern matches at a position. */
export function matchAt(pattern: RegExp, text: string, position: number): string | undefined {
  pattern.lastIndex = position;
  return pattern.test(text) ? text.slice(position, pattern.lastIndex) : undefined;
}

/** The word that ends just before a position, with what joins it on. It tells an API key from a cache key. */
export function wordBefore(text: string, position: number): string {
  return /[A-Za-z]+[ _-]$/.exec(text.slice(Math.max(0, position - 16), position))?.[0] ?? "";
}
