import { capLines, codeSpan, oneLine } from "../../text/markdown.ts";
import type { Choice } from "./choose.ts";
import type { Facts } from "./facts.ts";
import { ROLES, type Role } from "./roles.ts";

const MAX_BYTES = 1190;
const MAX_ITEMS = 8;
const MAX_ITEM_LENGTH = 120;

/** A package that the commands at the top do not cover. */
export interface Part {
  path: string;
  languages: string[];
  facts: Facts[];
  choices: Choice[];
}

export interface Overview extends Omit<Part, "path"> {
  parts: Part[];
}

/** How much is said. Each is tried in turn until the text fits. */
const DETAIL: { items: number; commands: number; leftOut: Role[] }[] = [
  { items: MAX_ITEMS, commands: 2, leftOut: [] },
  { items: 3, commands: 2, leftOut: ["Dev"] },
  { items: 3, commands: 1, leftOut: ["Dev", "One test"] },
];

/** Plain where the text can be neither markup nor an `@` import. */
function plainIfSafe(text: string): string {
  return /^[\w .,=>^+/#-]*$/.test(text) ? text : codeSpan(text);
}

function factLine(label: string, items: string[], show: (item: string) => string, limit: number): string[] {
  const shown = [...new Set(items)].map((item) => show(oneLine(item, MAX_ITEM_LENGTH)));
  return shown.length === 0 ? [] : [`- ${label}: ${capLines(shown, limit, "").join(", ")}`];
}

function commandLines(choices: readonly Choice[], { commands, leftOut }: (typeof DETAIL)[number]): string[] {
  return ROLES.filter((role) => !leftOut.includes(role)).flatMap((role) => {
    // A command that was cut short would be a wrong one.
    const shown = choices
      .filter((choice) => choice.role === role && choice.command.length <= MAX_ITEM_LENGTH)
      .slice(0, commands)
      .map(({ command, source }) => `${codeSpan(command)} (${plainIfSafe(oneLine(source, 40))})`);
    return shown.length === 0 ? [] : [`- ${role}: ${shown.join(", ")}`];
  });
}

function overviewLines({ languages, facts, choices, parts }: Overview, detail: (typeof DETAIL)[number]): string[] {
  const everywhere = facts.some(({ family }) => family) ? facts : [...facts, ...parts.flatMap((part) => part.facts)];
  return [
    ...factLine("Languages", languages, plainIfSafe, MAX_ITEMS),
    ...factLine(
      "Package manager",
      everywhere.flatMap(({ manager }) => manager ?? []),
      plainIfSafe,
      detail.items,
    ),
    ...factLine(
      "Requires",
      everywhere.flatMap(({ requires = [] }) => requires),
      plainIfSafe,
      detail.items,
    ),
    ...factLine(
      "Workspaces",
      facts.flatMap(({ workspaces = [] }) => workspaces),
      codeSpan,
      detail.items,
    ),
    ...commandLines(choices, detail),
    ...parts.flatMap(({ path, choices: own }) => {
      const lines = commandLines(own, { ...detail, commands: 1 }).map((line) => `  ${line}`);
      return lines.length === 0 ? [] : [`- In ${codeSpan(oneLine(path, MAX_ITEM_LENGTH))}:`, ...lines];
    }),
  ];
}

/** It leaves room for the `warnings` that will follow it. */
export function formatOverview(overview: Overview, warnings: readonly string[]): string[] {
  const fits = (lines: string[]): boolean => Buffer.byteLength([...lines, ...warnings].join("\n")) <= MAX_BYTES;
  const versions = DETAIL.map((detail) => overviewLines(overview, detail));
  const lines = versions.find(fits) ?? versions.at(-1) ?? [];
  let count = lines.length;
  while (!fits(capLines(lines, count))) count--;
  return capLines(lines, count);
}
