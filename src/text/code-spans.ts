export interface CodeSpan {
  /** Offsets, with the backticks included. */
  start: number;
  end: number;
  /** How many backticks stand at each end. */
  fence: number;
}

export function findCodeSpans(paragraph: string): CodeSpan[] {
  if (!paragraph.includes("`")) return [];
  const runs = Array.from(paragraph.matchAll(/`+/g), (match) => ({ start: match.index, length: match[0].length }));
  // Each run's next of equal length, found in one pass so that unmatched backticks cost no search.
  const closers: (number | undefined)[] = [];
  const nextOfLength = new Map<number, number>();
  for (let index = runs.length - 1; index >= 0; index--) {
    const length = runs[index]?.length ?? 0;
    closers[index] = nextOfLength.get(length);
    nextOfLength.set(length, index);
  }
  const spans: CodeSpan[] = [];
  for (let index = 0; index < runs.length; index++) {
    const opener = runs[index];
    const closer = runs[closers[index] ?? -1];
    if (!opener || !closer || paragraph[opener.start - 1] === "\\") continue;
    spans.push({ start: opener.start, end: closer.start + closer.length, fence: opener.length });
    index = closers[index] ?? index;
  }
  return spans;
}

/** The text with each code span, backticks included, turned into spaces. Line ends and offsets are kept. */
export function blankCodeSpans(paragraph: string): string {
  let result = "";
  for (const { start, end } of findCodeSpans(paragraph)) {
    result += paragraph.slice(result.length, start) + paragraph.slice(start, end).replace(/[^\n]/g, " ");
  }
  return result + paragraph.slice(result.length);
}
