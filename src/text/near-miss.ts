import { Failure } from "../system/failure.ts";

/** Edits between two words, a swap of neighbours counting as one. */
function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const replace = (previous[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const swap = swapped ? (twoBack[j - 2] ?? 0) + 1 : replace;
      row.push(Math.min(replace, swap, (previous[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1));
    }
    twoBack = previous;
    previous = row;
  }
  return previous[b.length] ?? 0;
}

/** The candidate that `typed` is most likely a slip for. */
export function nearMiss(typed: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = typed.length > 5 ? 3 : 2;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) >= bestDistance) continue;
    const distance = editDistance(typed.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

export function unknownChoice(kind: string, typed: string, names: readonly string[], exitCode: 1 | 2 = 2): Failure {
  const near = nearMiss(typed, names);
  const hint = near ? `Did you mean ${near}?` : `Use one of ${names.join(", ")}.`;
  return new Failure(`unknown ${kind} ${JSON.stringify(typed)}`, { hint, exitCode });
}
