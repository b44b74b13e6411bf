import { codeSpan, oneLine, plural } from "../../text/markdown.ts";
import type { Checked, Citation } from "./citations.ts";
import type { Source } from "./sources.ts";

const MAX_TEXT_LENGTH = 600;

function citationLine({ label, line_start: start, line_end: end, quote }: Citation): string {
  return `  - ${codeSpan(`${label}:${start}${end > start ? `-${end}` : ""}`)} ${codeSpan(oneLine(quote, MAX_TEXT_LENGTH))}`;
}

/** Give it masked text: a secret that is cut short is no longer recognised. */
export function formatChecked(checked: Checked, sources: readonly Source[]): string {
  // The escape keeps a claim from opening a heading, a fence or an HTML comment.
  const plain = (text: string): string =>
    oneLine(text, MAX_TEXT_LENGTH).replace(/^[#>~]|^`(?=``)|<(?=[!/?a-z])/gi, "\\$&");
  const item = (text: string, citations: Citation[]): string[] => [`- ${plain(text)}`, ...citations.map(citationLine)];
  const items = [
    ...checked.conflicts.flatMap((conflict) => item(`Conflict: ${conflict.description}`, conflict.sources)),
    ...checked.claims.flatMap(({ text, citations }) => item(text, citations)),
  ];
  const dropped = checked.dropped_claims.length + checked.dropped_conflicts.length;
  const cut = sources.filter(({ truncated }) => truncated).map(({ label }) => codeSpan(label));
  return [
    items.length > 0 ? items.join("\n") : "No claim with a valid citation.",
    dropped > 0 && `${plural(dropped, "claim")} dropped.`,
    cut.length > 0 && `Only the start was read of ${cut.join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
