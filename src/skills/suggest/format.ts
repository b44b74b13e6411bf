import type { ServiceHealth } from "../../context/probes/services.ts";
import { codeSpan, oneLine, plural, quoted } from "../../text/markdown.ts";
import type { Kind } from "../catalogue/store.ts";
import { isNamedBy } from "./evidence.ts";
import type { AbTest } from "./hints.ts";
import { labelOf } from "./lessons.ts";
import type { Approach, Ranking, Step } from "./store.ts";

const MAX_TITLE_LENGTH = 200;
const MAX_DESCRIPTION_LENGTH = 160;
const MAX_LISTED = 5;
const KINDS: Record<Kind, string> = {
  skill: "skill",
  agent: "agent",
  command: "command",
  script: "script",
  mcp: "MCP server",
};
const SIGNS = { up: "✅", degraded: "⚠", down: "❌", blocked: "not checked", invalid: "not checked" };

export const FALLBACK = "Work on it directly with your general tools: search, read and edit files, the shell, the web.";

/** Everything that is printed about one task. */
export interface Answer {
  task: string;
  /** With its offset from UTC. */
  time: string;
  ranking: Ranking;
  combination: readonly Step[];
  services: readonly ServiceHealth[];
  exploration: AbTest;
  quick: boolean;
}

export interface ModelAnswer {
  provider: string;
  model: string;
  answer: string;
}

function capped(items: readonly string[], separator: string): string {
  const more = items.length > MAX_LISTED ? [`${items.length - MAX_LISTED} more`] : [];
  return oneLine([...items.slice(0, MAX_LISTED), ...more].join(separator));
}

function environmentLine({ time, services, ranking }: Answer): string {
  const counts = Object.entries(KINDS).flatMap(([kind, noun]) => {
    const { length } = ranking.entries.mtimesOf(kind as Kind);
    return length > 0 || kind === "skill" ? [plural(length, noun)] : [];
  });
  const ailingFirst = services.toSorted((a, b) => Number(a.state === "up") - Number(b.state === "up"));
  const states = ailingFirst.map(({ name, state }) => `${name} ${SIGNS[state]}`);
  return `Environment: ${[time, capped(states, ", "), `${counts.join(", ")} loaded`].filter(Boolean).join(" | ")}`;
}

function howToUse({ kind, name, usage, manual }: Approach, file: string): string {
  if (kind === "mcp") return `Use the tools of the MCP server that ${codeSpan(file)} sets up.`;
  if (kind === "skill" && manual) return `Start ${codeSpan(name)} yourself: ${codeSpan(file)} keeps it from models.`;
  if (kind === "skill") return `Load ${codeSpan(file)}.`;
  return kind === "agent" ? `Delegate to the agent in ${codeSpan(file)}.` : `Run ${codeSpan(usage)}.`;
}

function dependencies({ problems, unchecked }: Pick<Approach, "problems" | "unchecked">): string {
  const unknown = unchecked.map((name) => `service ${name} was not checked`);
  return capped([...problems, ...unknown], "; ") || "all present";
}

function block(place: number, stars: number, label: string, lines: readonly string[]): string {
  return [`${place}. ${"★".repeat(stars)}${"☆".repeat(3 - stars)}  ${label}`, ...lines]
    .filter(Boolean)
    .map((line) => line.replace(/\p{Cc}+/gu, " "))
    .join("\n   ");
}

function approachBlock(approach: Approach, place: number, file: string): string {
  const { stars, description, why } = approach;
  const about = oneLine(description, MAX_DESCRIPTION_LENGTH);
  const lines = [about, howToUse(approach, file), `Why: ${why}.`, `Deps: ${dependencies(approach)}.`];
  return block(place, stars, labelOf(approach), lines);
}

/** It is as good as its weakest step. */
function combinationBlock({ combination: steps, ranking }: Answer, showPath: (path: string) => string): string {
  const labels = new Set([...ranking.shown.slice(0, 1), ...steps].map(labelOf));
  return block(1, Math.min(...steps.map(({ stars }) => stars)), [...labels].join(" + "), [
    ...steps.map((one) => `For "${oneLine(one.step, MAX_TITLE_LENGTH)}": ${howToUse(one, showPath(one.path))}`),
    `Why: ${steps.map(({ name, why }) => `${name} (${why})`).join(", ")}.`,
    `Deps: ${dependencies({ problems: steps.flatMap((one) => one.problems), unchecked: steps.flatMap((one) => one.unchecked) })}.`,
  ]);
}

/** The hints that name no skill or script. One that does is shown among that entry's reasons, or not at all. */
function generalHints({ hints, entries }: Ranking): string[] {
  return hints
    .filter(({ token }) => !entries.all().some((entry) => isNamedBy(entry, token)))
    .map(({ token, direction, reason }) => `${direction} ${codeSpan(token)} (${reason})`);
}

function notes({ ranking, exploration, quick }: Answer): string {
  const { id, primary, alternate } = exploration;
  const hints = generalHints(ranking);
  return [
    ...ranking.dropped.map((one) => `Dropped: ${labelOf(one)} fits, but ${dependencies(one)}.`),
    !quick && ranking.omitted > 0 && `${ranking.omitted} more may fit; raise --limit to see them.`,
    hints.length > 0 && `Outcome hints: ${capped(hints, "; ")}.`,
    primary &&
      alternate &&
      `A/B exploration ${id}: primary ${codeSpan(primary.token)}, alternate ${codeSpan(alternate.token)}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** `showPath` writes a file's path as its reader should see it. */
export function formatRanking(answer: Answer, showPath: (path: string) => string): string {
  const { shown, entries } = answer.ranking;
  const blocks = shown.map((approach, at) => approachBlock(approach, at + 1, showPath(approach.path)));
  if (answer.combination.length > 0) blocks[0] = combinationBlock(answer, showPath);
  const nothing = entries.length > 0 ? "No skill, agent, command or script fits." : "No skills were found.";
  if (shown.length === 0) blocks.push(`${nothing}\nFallback: ${FALLBACK}`);
  else if (answer.combination.length === 0 && shown.every(({ stars }) => stars === 1))
    blocks.push(`None is a good fit.\nFallback: ${FALLBACK}`);
  const heading = `Suggested approaches for: "${oneLine(answer.task, MAX_TITLE_LENGTH)}"\n${environmentLine(answer)}`;
  return [heading, ...blocks, notes(answer)].filter(Boolean).join("\n\n");
}

export function formatModelAnswer({ provider, model, answer }: ModelAnswer): string {
  const plain = answer.replace(/[^\P{Cc}\n\t]/gu, "");
  return `The model's answer (${oneLine(`${provider}:${model}`)}):\n${quoted(plain)}`;
}

export function acceptLine(id: string, hasAnswer: boolean): string {
  const accept = `perseus oracle accept ${id}`;
  return hasAnswer
    ? `If it helps: \`${accept}\` (add \`--choice NAME\` if another was right).`
    : `If one does fit: \`${accept} --choice NAME\`.`;
}
