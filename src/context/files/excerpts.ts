import { markFencedLines, missingCloser } from "../../text/fences.ts";
import { withoutFinalNewlines } from "../../text/markdown.ts";
import { dayInHeading } from "./dates.ts";

export type End = "start" | "end";

/** Drops sections dated before an ISO day. An undated heading goes with the section above it. */
export function sectionsSince(text: string, firstDay: string): string {
  const lines = text.split("\n");
  const fenced = markFencedLines(lines);
  let keeping = true;
  const kept = lines.filter((line, index) => {
    const day = !fenced[index] && /^ {0,3}#{1,6}[ \t]/.test(line) ? dayInHeading(line) : undefined;
    if (day !== undefined) keeping = day >= firstDay;
    return keeping;
  });
  return kept.join("\n");
}

/** Ends at the text's last character that is not a line end. */
export function lastLines(text: string, count: number): string {
  const body = withoutFinalNewlines(text);
  let start = body.length;
  for (let found = 0; found < count && start >= 0; found++)
    start = start === 0 ? -1 : body.lastIndexOf("\n", start - 1);
  return body.slice(start + 1);
}

/** Drops the line, or failing that the word, that a cut broke: half a secret would escape masking. */
export function withoutBrokenEdge(text: string, kept: End): string {
  for (const boundary of ["\n", ",", " "]) {
    const at = kept === "start" ? text.lastIndexOf(boundary) : text.indexOf(boundary);
    if (kept === "start" ? at > 0 : at >= 0 && at < text.length - 1) {
      return kept === "start" ? text.slice(0, at) : text.slice(at + 1);
    }
  }
  return text.replace(/^\ufffd{1,3}|\ufffd$/g, "");
}

/** The same text when it fits. */
export function withinBytes(text: string, maxBytes: number, kept: End): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const part =
    kept === "start"
      ? Buffer.from(text.slice(0, maxBytes)).subarray(0, maxBytes)
      : Buffer.from(text.slice(-maxBytes)).subarray(-maxBytes);
  return withoutBrokenEdge(part.toString(), kept);
}

/** Markdown that stands by itself: a fence that began in the dropped text `before` is reopened, and none stays open. */
export function withWholeFences(markdown: string, before: string): string {
  const closerOf = (text: string): string | undefined =>
    text.includes("```") || text.includes("~~~") ? missingCloser(text.split("\n")) : undefined;
  const opener = markdown === "" ? undefined : closerOf(before);
  const opened = opener === undefined ? markdown : `${opener}\n${markdown}`;
  const closer = closerOf(opened);
  return closer === undefined ? opened : `${opened}\n${closer}`;
}
