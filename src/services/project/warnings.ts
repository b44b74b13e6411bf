import { capLines, oneLine, warningLine } from "../../text/markdown.ts";

const MAX_WARNINGS = 3;
/** For their texts together. They count toward the size of the overview, and must leave it most of that. */
const MAX_BYTES = 480;

export function warningLines(problems: readonly string[]): string[] {
  const room = Math.floor(MAX_BYTES / Math.min(problems.length, MAX_WARNINGS));
  const shortened = (problem: string): string => {
    let length = room;
    while (Buffer.byteLength(oneLine(problem, length)) > room) length--;
    return oneLine(problem, length);
  };
  return capLines(problems, MAX_WARNINGS, "").map((problem) => warningLine(shortened(problem)));
}
