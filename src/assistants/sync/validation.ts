import { capabilitiesOf, serverTool } from "../../services/assistants/capabilities.ts";
import { listOf, plainName } from "../../services/assistants/parse-documents.ts";
import type { Agent, Source, Sources } from "../../services/assistants/sources.ts";
import { Failure } from "../../system/failure.ts";
import { markFencedLines } from "../../text/fences.ts";
import { nearMiss } from "../../text/near-miss.ts";
import { TOOL_REFERENCE } from "./agent-body.ts";
import { type Misspelling, misspellingFinder } from "./misspellings.ts";

/** An agent that writes agents explains `#tool:` without using the tools. */
const ABOUT_NOTATION = /\b(?:syntax|notation)\b|#tool:<?tool-?name\b/i;
/** Agents that the assistants bring along. */
const BUILT_IN_AGENTS = ["agent", "ask", "edit", "plan", "build", "general", "explore", "*"];

function isGranted(tool: string, { tools }: Agent): boolean {
  if (tools === undefined) return true;
  const needed = capabilitiesOf(tool);
  const granted = new Set(tools.flatMap(capabilitiesOf));
  return (
    tools.some((own) => own === tool || tool.startsWith(`${own.replace(/\/\*$/, "")}/`) || own.endsWith(`/${tool}`)) ||
    (!serverTool(tool) && needed.length > 0 && needed.every((capability) => granted.has(capability)))
  );
}

function bodyProblems(source: Source | Agent, misspellingsIn: (line: string) => Misspelling[]): Failure[] {
  const lines = source.body.split("\n");
  const isFenced = markFencedLines(lines);
  return lines.flatMap((line, at) => {
    if (isFenced[at]) return [];
    const problem = (message: string, hint: string): Failure =>
      new Failure(message, { place: { file: source.file, line: source.bodyLine + at }, hint });
    const slips = misspellingsIn(line);
    const stale = Array.from(
      line.includes("#tool:") && !ABOUT_NOTATION.test(line) ? line.matchAll(TOOL_REFERENCE) : [],
      (match) => match[2] as string,
    ).filter((tool) => "tools" in source && !isGranted(tool, source) && !slips.some(({ written }) => written === tool));
    return [
      ...slips.map(({ kind, written, meant }) =>
        problem(`the text names the ${kind} ${written}, which does not exist`, `Did you mean ${meant}?`),
      ),
      ...stale.map((tool) =>
        problem(
          `the text uses the tool ${tool}, which ${source.name} does not have`,
          "Add it to `tools`, or remove the reference.",
        ),
      ),
    ];
  });
}

/** The line of the front matter on which `value` stands under `key`. */
function lineOf(text: string, { bodyLine }: Source, key: string, value: string): number {
  const lines = text.split("\n", bodyLine - 1);
  const keyAt = lines.findIndex((line) => line.startsWith(key));
  const start = Math.max(keyAt, 0);
  const word = new RegExp(`(?<![\\w-])${RegExp.escape(value)}(?![\\w-])`);
  const found = lines.findIndex((line, at) => at >= start && word.test(line) && !/^[\s-]*(?:label|prompt):/.test(line));
  return Math.max(start, found) + 1;
}

/** What is wrong between sources that are each valid. `textOf` gives a source's file, to find lines in. */
export function findProblems(sources: Sources, textOf: (file: string) => string): Failure[] {
  const { agents, skills, rules, commands } = sources;
  const misspellingsIn = misspellingFinder(sources);
  const known = {
    agent: new Set([
      ...agents.flatMap(({ name, fields }) => [name, plainName(String(fields.name ?? name))]),
      ...BUILT_IN_AGENTS,
    ]),
    skill: new Set(skills.map(({ name }) => name.toLowerCase())),
  };
  const missing = (source: Source, key: string, kind: keyof typeof known, names: string[]): Failure[] =>
    names
      .filter((name) => !known[kind].has(plainName(name)))
      .map((name) => {
        const meant = nearMiss(name, known[kind]);
        return new Failure(`\`${key}\` names the ${kind} ${name}, which does not exist`, {
          place: { file: source.file, line: lineOf(textOf(source.file), source, key, name) },
          hint: meant ? `Did you mean ${meant}?` : `Add that ${kind}, or remove its name.`,
        });
      });
  const receivers = ({ handoffs }: Agent): string[] => handoffs.map(({ agent }) => agent);
  return [
    ...agents.flatMap((agent) => [
      ...missing(agent, "skills", "skill", agent.skills),
      ...missing(agent, "agents", "agent", listOf(agent.fields.agents)),
      ...missing(agent, "handoffs", "agent", receivers(agent)),
      ...bodyProblems(agent, misspellingsIn),
    ]),
    ...commands.flatMap((command) => missing(command, "agent", "agent", listOf(command.fields.agent))),
    ...[...commands, ...rules, ...skills].flatMap((source) => bodyProblems(source, misspellingsIn)),
  ];
}
