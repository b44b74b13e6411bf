import { oneLine } from "../../text/markdown.ts";
import { formatDay, parseTimestamp, UTC } from "../../text/time.ts";

export interface DatedFact {
  text: string;
  /** The heading that it is listed under. */
  group: string;
}

function dateGroup(written: string): string | undefined {
  if (/^\d{4}-\d\d-\d\d/.test(written)) return written;
  const time = parseTimestamp(written, UTC);
  return time === undefined ? undefined : formatDay(time, UTC);
}

/** Every bullet after a date heading. */
export function parseEntries(text: string): DatedFact[] {
  const facts: DatedFact[] = [];
  let group: string | undefined;
  for (const line of Bun.stripANSI(text).split("\n")) {
    if (/^##\s/.test(line)) group = dateGroup(line.slice(3).trim())?.slice(0, 10) ?? group;
    const fact = oneLine(/^\s*[-*+]\s(.*)/.exec(line)?.[1] ?? "");
    if (group && fact) facts.push({ text: fact, group });
  }
  return facts;
}

/** Every row of Title, Created and Summary whose Created is a date. */
export function parseExplicit(text: string): DatedFact[] {
  return Bun.stripANSI(text)
    .split("\n")
    .flatMap((line) => {
      if (!line.trimStart().startsWith("|")) return [];
      const cells = line
        .trim()
        .replace(/^\||(?<!\\)\|$/g, "")
        .split(/(?<!\\)\|/);
      const [title, created = "", ...summary] = cells.map((cell) => oneLine(cell.replaceAll("\\|", "|")));
      const group = dateGroup(created);
      const fact = [title, summary.join(" | ")].filter(Boolean).join(" — ");
      return group && fact ? [{ text: fact, group }] : [];
    });
}
