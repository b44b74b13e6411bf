import type { Context } from "../../core/context.ts";
import { shownLine } from "../../core/records.ts";
import { formatFrontmatter } from "../../text/frontmatter.ts";
import { oneLine, plural, table } from "../../text/markdown.ts";
import type { Procedure } from "./procedure.ts";
import type { Candidate } from "./store.ts";

const MAX_CITED = 5;
const MAX_CELL_LENGTH = 160;

export function formatDraft({ name, description, trigger, steps, pitfalls, sessions }: Procedure): string {
  const numbered = steps.map((step, index) => {
    const marker = `${index + 1}. `;
    return marker + step.replaceAll("\n", `\n${" ".repeat(marker.length)}`);
  });
  const cited = oneLine(sessions.slice(0, MAX_CITED).join(", ")) + (sessions.length > MAX_CITED ? ", …" : "");
  const sections = [
    `## Steps\n${numbered.join("\n")}`,
    ...(pitfalls.length > 0 ? [`## Pitfalls\n${pitfalls.map((pitfall) => `- ${pitfall}`).join("\n")}`] : []),
    `## Evidence\nSeen in ${plural(sessions.length, "conversation")}: ${cited}`,
  ];
  const fields = { name, description, trigger, source: "mined-from-transcripts" };
  return formatFrontmatter(fields, `\n${sections.join("\n\n")}\n`);
}

/** The steps and pitfalls of a draft as it now stands. */
export function draftLists(draft: string): { steps: string[]; pitfalls: string[] } {
  const items = (section: RegExp): string[] =>
    Array.from((section.exec(draft)?.[1] ?? "").matchAll(/^(?:\d+\.|-) (.+)/gm), (item) => item[1] ?? "");
  return { steps: items(/\n## Steps\n(.*?)(?:\n## |$)/s), pitfalls: items(/\n## Pitfalls\n(.*?)(?:\n## |$)/s) };
}

export function candidateTable(candidates: readonly Candidate[], withStatus: boolean, ctx: Context): string {
  const rows = candidates.map(({ name, status, description, trigger, occurrences, tokens }) => [
    name,
    ...(withStatus ? [status] : []),
    shownLine(description, MAX_CELL_LENGTH, ctx),
    shownLine(trigger, MAX_CELL_LENGTH, ctx),
    String(occurrences),
    String(tokens),
  ]);
  return table(
    ["Candidate", ...(withStatus ? ["Status"] : []), "Description", "Trigger", "Sessions", "Est. tokens"],
    rows,
  );
}

export function noCandidates(status: string): string {
  return `No ${status === "all" ? "" : `${status} `}skill candidates.`;
}
