import { cac } from "cac";
import type { Command, Feature } from "../core/definitions.ts";
import { type Param, positionalNames } from "../core/params.ts";
import { COMMON_FLAGS, spellParam } from "./arguments.ts";

function columns(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

export function usageLine({ name, params }: Command): string {
  const words = Object.entries(params).flatMap(([key, param]) => {
    if (!param.positional) return param.required ? [flagForm(key, { ...param, short: undefined })] : [];
    const label = spellParam(key, param) + (param.type === "list" ? "…" : "");
    return [param.required ? label : `[${label}]`];
  });
  return [name, ...words].join(" ");
}

export function flagForm(name: string, { type, short, label }: Param): string {
  const value = type === "boolean" ? "" : ` <${label ?? (type === "string" || type === "list" ? "TEXT" : "N")}>`;
  return `${short ? `-${short}, ` : ""}--${name}${value}`;
}

export function decisionNote({ decides }: Command): string | undefined {
  const exception = decides?.unless ? `, except with \`--${decides.unless}\`` : "";
  return decides && `Only a person may run it: an assistant or a worker is refused${exception}.`;
}

export function describeParam({ summary, choices, type, positional, default: fallback }: Param): string {
  const repeat = type === "list" && !positional ? "; may be repeated" : "";
  return `${summary}${choices ? `: ${choices.join(", ")}` : ""}${repeat}${fallback === undefined ? "" : ` (default: ${fallback})`}`;
}

/** cac lays the page out and prints it on the console. */
export function printCommandHelp(command: Command, relatives: readonly Command[]): void {
  const cli = cac("perseus");
  const page = cli.command(command.name).usage(`${usageLine(command)} [options]`);
  for (const [name, param] of Object.entries({ ...command.params, ...COMMON_FLAGS, ...command.params })) {
    if (param.positional) continue;
    // cac would add "(default: true)" to a `--no-…` flag.
    const option = page.option(flagForm(name, param), describeParam(param)).options.at(-1);
    if (option) option.config.default = undefined;
  }
  for (const line of command.example.split("\n")) page.example(`  ${line}`);
  const positionals = positionalNames(command.params).map((name) => {
    const param = command.params[name] as Param;
    return [spellParam(name, param), describeParam(param)] as const;
  });
  cli.globalCommand.helpCallback = ([, usage, ...rest]) => [
    { body: [`${command.summary}.`, command.details, decisionNote(command)].filter(Boolean).join("\n\n") },
    ...(usage ? [usage] : []),
    ...(positionals.length > 0 ? [{ title: "Arguments", body: columns(positionals) }] : []),
    ...(relatives.length > 0 ? [{ title: "Commands", body: commandList(relatives) }] : []),
    ...rest.map((section) => ({ ...section, body: section.body.replace(/ +$/gm, "") })),
  ];
  page.outputHelp();
}

function commandList(commands: readonly Command[]): string {
  return columns(commands.map((command) => [command.name, command.summary]));
}

export function groupHelp(group: string, members: readonly Command[]): string {
  const example = members[0]?.example.split("\n")[0];
  return `Usage:\n  $ perseus ${group} COMMAND [options]\n\nCommands:\n${commandList(members)}\n\nExamples:\n  ${example}\n`;
}

const FIRST_STEPS = [
  ["perseus init", "Write a starter context source"],
  ["perseus render", "Resolve it, and see what your assistants will know"],
  ["perseus install", "Have each assistant fetch it afresh for every conversation"],
] as const;

export function overview(features: readonly Feature[]): string {
  const groups = new Map<string, Set<string>>();
  for (const { title, commands = [] } of features) {
    for (const { name } of commands)
      groups.set(title, (groups.get(title) ?? new Set<string>()).add(name.split(" ")[0] ?? name));
  }
  return [
    "Perseus gives AI coding assistants a true, small, live picture of a project.",
    `Start here:\n${columns(FIRST_STEPS)}`,
    `Commands:\n${columns([...groups].map(([title, names]) => [title, [...names].join(", ")]))}`,
    "Run `perseus COMMAND --help` for its flags and an example, or `perseus --version`.\n",
  ].join("\n\n");
}
