import { plainName } from "../../services/assistants/parse-documents.ts";
import type { Agent } from "../../services/assistants/sources.ts";
import { markFencedLines, missingCloser } from "../../text/fences.ts";
import { codeSpan, oneLine, table } from "../../text/markdown.ts";
import type { Adapter } from "./adapters.ts";
import { handoffsGo } from "./agent-fields.ts";
import { mapTool } from "./agent-tools.ts";

export const TOOL_REFERENCE = /(`?)#tool:([\w*-]+(?:[./][\w*-]+)*)\1/g;

/** Without its blank ends, and with any open fence closed, so that more text can follow. */
export function closed(body: string): string {
  const text = body.replace(/^\s*\n/, "").trimEnd();
  const closer = text.includes("```") || text.includes("~~~") ? missingCloser(text.split("\n")) : undefined;
  return closer ? `${text}\n${closer}` : text;
}

function omitSections(body: string, pattern: string): string {
  const lines = body.split("\n");
  const fenced = markFencedLines(lines);
  let omittedRank = 0;
  const kept = lines.filter((line, index) => {
    const rank = fenced[index] ? 0 : (/^#{1,6}(?=\s)/.exec(line)?.[0].length ?? 0);
    if (rank > 0 && (omittedRank === 0 || rank <= omittedRank)) omittedRank = line.includes(pattern) ? rank : 0;
    return omittedRank === 0;
  });
  return kept.join("\n");
}

/** `#tool:ID` becomes the target's name for the tool, and is struck through where the adapter excludes it. */
export function rewriteToolReferences(body: string, adapter: Adapter): string {
  if (!body.includes("#tool:")) return body;
  return body.replace(TOOL_REFERENCE, (reference: string, _, tool: string) => {
    if (adapter.excludeTools?.includes(tool)) return `~~${reference}~~`;
    const names = mapTool(tool, adapter);
    return names.length === 0 || names[0] === tool ? reference : names.map(codeSpan).join("/");
  });
}

function routingTable(agent: Agent, team: readonly Agent[]): string {
  if (agent.fields.mode !== "primary" || !agent.tools?.includes("agent")) return "";
  const rows = team
    .filter((other) => other !== agent && (agent.isLocal || !other.isLocal))
    .map(({ name, description }) => [name, oneLine(description)]);
  return rows.length === 0 ? "" : `## Routing\n\n${table(["Agent", "For"], rows)}`;
}

/** By the name that it shows, or by its own. */
function agentNamed(written: string, team: readonly Agent[]): Agent | undefined {
  const asked = plainName(written);
  return team.find(({ name, fields }) => name === asked || plainName(String(fields.name ?? name)) === asked);
}

function handoffList({ handoffs }: Agent, team: readonly Agent[]): string {
  const lines = handoffs.map(({ agent, label, prompt }) =>
    `- ${oneLine(label)}: hand over to ${codeSpan(agentNamed(agent, team)?.name ?? agent)}. ${oneLine(prompt)}`.trimEnd(),
  );
  return lines.length === 0 ? "" : `## Handoffs\n\n${lines.join("\n")}`;
}

export function agentBody(agent: Agent, adapter: Adapter, team: readonly Agent[]): string {
  let body = agent.body;
  const before: string[] = [];
  const after = handoffsGo(adapter) === "body" ? [handoffList(agent, team)] : [];
  for (const { action, pattern, content = "", replacement = content } of adapter.bodyFilters ?? []) {
    if (action === "omit-section" && pattern) body = omitSections(body, pattern);
    else if (action === "replace" && pattern) body = body.replaceAll(pattern, () => replacement);
    else if (action === "prepend") before.push(content);
    else if (action === "append") after.push(content);
    else if (action === "inject-routing") after.push(routingTable(agent, team));
  }
  return `${[...before, rewriteToolReferences(body, adapter), ...after].map(closed).filter(Boolean).join("\n\n")}\n`;
}
