import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Report } from "../../core/definitions.ts";
import { shownLine } from "../../core/records.ts";
import { readText } from "../../core/text-files.ts";
import type { Settings } from "../../services/assistants/settings-sources.ts";
import type { Source, Sources } from "../../services/assistants/sources.ts";
import { catchFailure, describeError } from "../../system/failure.ts";
import { capLines, plural, table } from "../../text/markdown.ts";
import { loadAdapters } from "./adapters.ts";
import { COLUMNS, supportOf } from "./matrix.ts";
import { scanSources } from "./read-sources.ts";
import { findProblems } from "./validation.ts";

const MAX_LISTED = 200;
const MAX_DESCRIPTION = 100;
const NO_SOURCES = "No sources. Start with `perseus agents init` or `perseus agents import`.";
const NOUNS = { agents: "agent", skills: "skill", rules: "rule", commands: "command", servers: "MCP server" } as const;

function kindsIn(sources: Sources): (keyof Sources)[] {
  return (Object.keys(NOUNS) as (keyof Sources)[]).filter((kind) => sources[kind].length > 0);
}

function countsOf({ permissions, hooks, ignored }: Settings): string[] {
  const kinds = { permission: permissions, hook: hooks, "ignored pattern": ignored };
  return Object.entries(kinds).flatMap(([noun, { length }]) => (length > 0 ? plural(length, noun) : []));
}

export function list(_: unknown, ctx: Context): Report {
  ctx.requireWorkspace();
  const { sources, settings, problems } = scanSources(ctx);
  for (const problem of capLines(problems.map(describeError), MAX_LISTED, "")) ctx.warn(problem);
  const common = ({ name, description, file }: Source) => ({ name, description, file });
  const data = {
    agents: sources.agents.map((agent) => ({ ...common(agent), tools: agent.tools ?? null, skills: agent.skills })),
    skills: sources.skills.map(common),
    rules: sources.rules.map((rule) => ({ ...common(rule), when: rule.when, globs: rule.globs })),
    commands: sources.commands.map(common),
    servers: sources.servers.map(({ name, file, command, url }) => ({ name, description: command ?? url ?? "", file })),
  };
  const section = (kind: keyof Sources): string => {
    const lines = data[kind].map(({ name, description }) =>
      [`- ${name}`, shownLine(description, MAX_DESCRIPTION, ctx)].filter(Boolean).join(": "),
    );
    return [`## ${plural(lines.length, NOUNS[kind])}`, ...capLines(lines, MAX_LISTED)].join("\n");
  };
  const others = countsOf(settings).map((count) => `## ${count}`);
  return { data, text: () => [...kindsIn(sources).map(section), ...others].join("\n\n") || NO_SOURCES };
}

export function validate(_: unknown, ctx: Context): Report {
  ctx.requireWorkspace();
  const { sources, settings, problems } = scanSources(ctx);
  problems.push(...findProblems(sources, (file) => readText(join(ctx.workspace, file))));
  catchFailure(
    () => loadAdapters(ctx),
    (error) => problems.push(error),
  );
  const counts = [...kindsIn(sources).map((kind) => plural(sources[kind].length, NOUNS[kind])), ...countsOf(settings)];
  const text = (): string => {
    if (problems.length > 0) return capLines(problems.map(describeError), MAX_LISTED, "").join("\n");
    return counts.length > 0 ? `No problems in ${counts.join(", ")}.` : NO_SOURCES;
  };
  const records = problems.map(({ message, details: { place, hint } }) => ({
    file: place?.file ?? null,
    line: place?.line ?? null,
    message,
    hint: hint ?? null,
  }));
  return { data: { valid: records.length === 0, problems: records }, text, exitCode: records.length > 0 ? 1 : 0 };
}

export function matrix(_: unknown, ctx: Context): Report {
  const targets = loadAdapters(ctx).map((adapter) => ({ name: adapter.name, ...supportOf(adapter) }));
  const headings = [
    "Target",
    "Agents",
    "Tool limits",
    "Handoffs",
    "Skills",
    "Commands",
    "Rules",
    "MCP servers",
    "Permissions",
    "Hooks",
  ];
  const rows = targets.map((target) => [target.name, ...COLUMNS.map((column) => target[column] ?? "no")]);
  return { data: { targets }, text: () => table(headings, rows) };
}
