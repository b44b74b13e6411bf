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
  /** Lower-case fragments of three or more characters, one of which every match contains. Most texts have none. */
  clues: readonly string[];
  /**
   * Global. The secret is the group `value`, which ends the match, or else the whole match. A literal is
   * compiled with the binary, and stands in a function since most runs meet no clue.
   */
  pattern(): RegExp;
  applies?(value: string): boolean;
}

/** Adds a character to a hash of the last three. Five bits of each count, so letter case does not. */
function rolled(hash: number, code: number): number {
  return ((hash << 5) | (code & 31)) & 0x7fff;
}

/** Gives a function that tells which clues a text holds. One pass over it is far quicker than a search for each. */
function clueFinder(clues: readonly string[]): (text: string) => Set<string> {
  const byOpening = Map.groupBy(clues, (clue) => [0, 1, 2].reduce((hash, at) => rolled(hash, clue.charCodeAt(at)), 0));
  const isOpening = new Uint8Array(0x8000);
  for (const hash of byOpening.keys()) isOpening[hash] = 1;
  return (text) => {
    const found = new Set<string>();
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = rolled(hash, text.charCodeAt(at));
      if (isOpening[hash] === 0) continue;
      for (const clue of byOpening.get(hash) ?? []) {
        if (!found.has(clue) && text.slice(at - 2, at - 2 + clue.length).toLowerCase() === clue) found.add(clue);
      }
    }
    return found;
  };
}

/** A finder for secrets that a pattern describes. */
export function byShape(shapes: readonly Shape[]): Finder {
  const cluesIn = clueFinder(shapes.flatMap(({ clues }) => clues));
  return (text) => {
    const found = cluesIn(text);
    const spans: Span[] = [];
    for (const { name, clues, pattern, applies } of found.size > 0 ? shapes : []) {
      if (!clues.some((clue) => found.has(clue))) continue;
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
