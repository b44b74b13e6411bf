/** The text with each code span, backticks included, turned into spaces. Line ends and offsets are kept. */
export function blankCodeSpans(paragraph: string): string {
  if (!paragraph.includes("`")) return paragraph;
  const runs = Array.from(paragraph.matchAll(/`+/g), (match) => ({ start: match.index, length: match[0].length }));
  // Each run's next of equal length, found in one pass so that unmatched backticks cost no search.
  const closers: (number | undefined)[] = [];
  const nextOfLength = new Map<number, number>();
  for (let index = runs.length - 1; index >= 0; index--) {
    const length = runs[index]?.length ?? 0;
    closers[index] = nextOfLength.get(length);
    nextOfLength.set(length, index);
  }
  let result = "";
  for (let index = 0; index < runs.length; index++) {
    const opener = runs[index];
    const closer = runs[closers[index] ?? -1];
    if (!opener || !closer || paragraph[opener.start - 1] === "\\") continue;
    const end = closer.start + closer.length;
    result += paragraph.slice(result.length, opener.start) + paragraph.slice(opener.start, end).replace(/[^\n]/g, " ");
    index = closers[index] ?? index;
  }
  return result + paragraph.slice(result.length);
}
