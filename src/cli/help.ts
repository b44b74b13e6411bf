import { cac } from "cac";
import { allCommands, type Command, type Feature } from "../core/definitions.ts";
import { type Param, positionalNames } from "../core/params.ts";
import { COMMON_FLAGS, spellParam } from "./arguments.ts";

type Row = readonly [string, string];

function widthOf(rows: readonly Row[]): number {
  return Math.max(...rows.map(([left]) => left.length));
}

function columns(rows: readonly Row[], width: number = widthOf(rows)): string {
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

/** The commands under each title, in the order of the registry. */
export function commandsByArea(features: readonly Feature[]): [string, Command[]][] {
  const withCommands = features.filter(({ commands }) => commands?.length);
  const areas = Map.groupBy(withCommands, ({ title }) => title);
  return Array.from(areas, ([title, members]) => [title, allCommands(members)]);
}

function everydayRows(commands: readonly Command[]): Row[] {
  return commands.flatMap(({ name, purpose }): Row[] => (purpose ? [[name.split(" ")[0] ?? name, purpose]] : []));
}

export function overview(features: readonly Feature[]): string {
  const areas = commandsByArea(features).map(([title, commands]) => ({ title, rows: everydayRows(commands) }));
  const width = widthOf(areas.flatMap(({ rows }) => rows));
  return [
    "Perseus gives AI coding assistants a true, small, live picture of a project.",
    ...areas.filter(({ rows }) => rows.length > 0).map(({ title, rows }) => `${title}:\n${columns(rows, width)}`),
    "`perseus COMMAND --help` gives its flags and an example, and `perseus help all` lists every command.\n",
  ].join("\n\n");
}

export function allCommandsHelp(features: readonly Feature[]): string {
  return commandsByArea(features)
    .map(([title, commands]) => `${title}:\n${commandList(commands)}\n`)
    .join("\n");
}
