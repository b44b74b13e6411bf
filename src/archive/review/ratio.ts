// The Ratcliff-Obershelp ratio, giving the same numbers as Python's `difflib.SequenceMatcher`.

/** From this length on, characters that are common in the second text cannot start a match. */
const LONG_TEXT = 200;

type Range = [startA: number, endA: number, startB: number, endB: number];

function placesOfCharacters(b: readonly string[]): Map<string, number[]> {
  const places = Map.groupBy(b.keys(), (index) => b[index] as string);
  const most = b.length >= LONG_TEXT ? Math.floor(b.length / 100) + 1 : b.length;
  return new Map([...places].filter(([, found]) => found.length <= most));
}

function longestMatch(
  a: readonly string[],
  b: readonly string[],
  places: Map<string, number[]>,
  [startA, endA, startB, endB]: Range,
): [atA: number, atB: number, size: number] {
  let [atA, atB, size] = [startA, startB, 0];
  // For each place in b: the length of the run that ends there, and the place in a at which it ends.
  const runs = new Int32Array(b.length + 1);
  const ends = new Int32Array(b.length + 1).fill(-2);
  for (let i = startA; i < endA; i++) {
    const found = places.get(a[i] as string) ?? [];
    // Backwards, so that each run still sees the row before it.
    for (let index = found.length - 1; index >= 0; index--) {
      const j = found[index] as number;
      if (j < startB || j >= endB) continue;
      const run = ends[j] === i - 1 ? (runs[j] as number) + 1 : 1;
      runs[j + 1] = run;
      ends[j + 1] = i;
      if (run < size || (run === size && i - run + 1 !== atA)) continue;
      atA = i - run + 1;
      atB = j - run + 1;
      size = run;
    }
  }
  for (; atA > startA && atB > startB && a[atA - 1] === b[atB - 1]; size++) [atA, atB] = [atA - 1, atB - 1];
  while (atA + size < endA && atB + size < endB && a[atA + size] === b[atB + size]) size++;
  return [atA, atB, size];
}

export function similarity(first: string, second: string): number {
  const [a, b] = [Array.from(first), Array.from(second)];
  const places = placesOfCharacters(b);
  const ranges: Range[] = [[0, a.length, 0, b.length]];
  let matched = 0;
  for (const range of ranges) {
    const [startA, endA, startB, endB] = range;
    const [atA, atB, size] = longestMatch(a, b, places, range);
    matched += size;
    if (size > 0) ranges.push([startA, atA, startB, atB], [atA + size, endA, atB + size, endB]);
  }
  return a.length + b.length === 0 ? 1 : (2 * matched) / (a.length + b.length);
}
