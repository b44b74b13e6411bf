import { codeSpan, plural } from "../../text/markdown.ts";
import { inertLine } from "../../text/obsidian.ts";
import { BY_HAND, formatFooter, INSTRUCTIONS, TITLE } from "./checklist.ts";
import type { Fact } from "./pool.ts";

export const MAX_CONFLICTS_SHOWN = 3;
const MAX_LINKS_SHOWN = 3;
const CONFLICT_LENGTH = 120;

/** A fact that waits for a decision. */
export interface Candidate extends Fact {
  flags: string[];
  conflicts: { shown: Fact[]; total: number } | undefined;
}

export interface Counts {
  approved: number;
  rejected: number;
  new: number;
  deduplicated: number;
  excluded: number;
  pending: number;
  conflicting: number;
}

/** UTC with microseconds, as Python writes it. */
export function formatRunTime(time: number): string {
  return new Date(time).toISOString().replace("Z", "000+00:00");
}

function andMore(shown: readonly string[], total: number): string {
  return shown.join(", ") + (total > shown.length ? ` and ${total - shown.length} more` : "");
}

/** A fact belongs to a project only when every sighting of it does. */
function soleProject({ sightings }: Fact): string | undefined {
  const project = sightings[0]?.project;
  return sightings.every((sighting) => sighting.project === project) ? project : undefined;
}

/** A fact whose sources are gone keeps the line that it had. */
export function seenLine(fact: Fact): string {
  if (fact.sightings.length === 0) return fact.entry?.seen ?? BY_HAND;
  const links = [...new Set(fact.sightings.map(({ link }) => link))];
  const project = soleProject(fact);
  const scope = project ? `, for the project ${codeSpan(inertLine(project))}` : "";
  return `  - Seen ${plural(fact.sightings.length, "time")}${scope}: ${andMore(links.slice(0, MAX_LINKS_SHOWN), links.length)}`;
}

export function describeConflicts({ shown, total }: NonNullable<Candidate["conflicts"]>): string {
  const quote = ({ text, verdict }: Fact): string =>
    `“${inertLine(text, CONFLICT_LENGTH)}”${verdict === "approved" ? " (approved)" : ""}`;
  return `Conflicts with ${andMore(shown.map(quote), total)}`;
}

function candidateLines(candidate: Candidate): string[] {
  const { text, flags, tag, conflicts, entry } = candidate;
  return [
    `- [ ] ${inertLine(text)}${flags.length > 0 ? ` _(${flags.join(", ")})_` : ""} \`#${tag}\``,
    seenLine(candidate),
    ...(conflicts ? [`  - ${describeConflicts(conflicts)}`] : []),
    ...(entry?.notes ?? []),
  ];
}

/** Newest first. Headings of the person's own sort above the dates. */
export function compareGroups(a: string, b: string): number {
  return a === b ? 0 : a < b ? 1 : -1;
}

/** All of the list but its first lines, which change with every run. */
export function formatListBody(candidates: readonly Candidate[], prose: ReadonlyMap<string, string[]>): string {
  const byGroup = Map.groupBy(candidates, ({ group }) => group);
  const written = (group: string): string => (prose.get(group) ?? []).join("\n").trimEnd();
  const groups = [...new Set([...byGroup.keys(), ...prose.keys()])].filter(Boolean).sort(compareGroups);
  const sections = groups.flatMap((group) => [
    `## ${group}`,
    written(group),
    (byGroup.get(group) ?? []).flatMap(candidateLines).join("\n"),
  ]);
  const footer = formatFooter(candidates.map(({ tag }) => tag));
  return `${[INSTRUCTIONS.join("\n"), written(""), ...sections, footer].filter(Boolean).join("\n\n")}\n`;
}

export function formatListHead(counts: Counts, time: number): string {
  const tally = `- ${counts.new} new, ${counts.deduplicated} deduplicated, ${counts.excluded} excluded as sensitive`;
  return `${TITLE}\n\nRegenerated ${formatRunTime(time)}\n\n${tally}\n\n`;
}

/** A log with one more run at its end. */
export function withRun(log: string, opening: string, time: number, lines: readonly string[]): string {
  return `${log.trim() ? log.trimEnd() : opening}\n\n## Run ${formatRunTime(time)}\n\n${lines.join("\n")}\n`;
}
