import { capabilitiesOf, serverTool } from "../../services/assistants/capabilities.ts";
import { listOf, plainName } from "../../services/assistants/parse-documents.ts";
import type { Agent, Source, Sources } from "../../services/assistants/sources.ts";
import { Failure } from "../../system/failure.ts";
import { markFencedLines } from "../../text/fences.ts";
import { nearMiss } from "../../text/near-miss.ts";

const TOOL_REFERENCE = /#tool:([\w*-]+(?:[./][\w*-]+)*)/g;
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

function staleTools(agent: Agent): Failure[] {
  const lines = agent.body.split("\n");
  const isFenced = markFencedLines(lines);
  return lines.flatMap((line, at) =>
    Array.from(isFenced[at] ? [] : line.matchAll(TOOL_REFERENCE), (match) => match[1] as string)
      .filter((tool) => !isGranted(tool, agent))
      .map(
        (tool) =>
          new Failure(`the text uses the tool ${tool}, which ${agent.name} does not have`, {
            place: { file: agent.file, line: agent.bodyLine + at },
            hint: "Add it to `tools`, or remove the reference.",
          }),
      ),
  );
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
export function findProblems({ agents, skills, commands }: Sources, textOf: (file: string) => string): Failure[] {
  const known = {
    agent: new Set([...agents.map(({ name }) => name), ...BUILT_IN_AGENTS]),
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
      ...staleTools(agent),
    ]),
    ...commands.flatMap((command) => missing(command, "agent", "agent", listOf(command.fields.agent))),
  ];
}
