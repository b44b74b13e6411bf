// Builds the reference pages of spec/ from the declarations.
import { COMMON_FLAGS, spellParam } from "../../src/cli/arguments.ts";
import { commandsByArea, decisionNote, describeParam, flagForm, usageLine } from "../../src/cli/help.ts";
import { allDirectives, allSettings, type Command, type Directive, type Feature } from "../../src/core/definitions.ts";
import { describeExpected, type Params } from "../../src/core/params.ts";
import type { Setting } from "../../src/core/settings.ts";
import { codeSpan, fenced, table } from "../../src/text/markdown.ts";

const NOTICE = "<!-- Generated from the declarations by `npm run docs`. -->";

const INLINE_RULES = {
  anywhere: "Also resolves inside a line.",
  quoted: "Also resolves inside a line, when its first argument is quoted.",
  cell: "Also resolves when it fills a table cell, with its command quoted.",
};

function page(title: string, ...parts: (string | false | undefined)[]): string {
  return `${[NOTICE, `# ${title}`, ...parts].filter(Boolean).join("\n\n")}\n`;
}

function spans(names: readonly string[], prefix: string = ""): string {
  return names.map((name) => codeSpan(prefix + name)).join(", ");
}

function flagTable(params: Params): string | false {
  const rows = Object.entries(params).map(([name, param]) => [
    codeSpan(param.positional ? spellParam(name, param) : flagForm(name, param)),
    describeParam(param),
  ]);
  return rows.length > 0 && table(["Argument", "Meaning"], rows);
}

function commandSection(command: Command): (string | false)[] {
  const also = command.aliases && `Also spelled ${spans(command.aliases)}.`;
  const about = [`${command.summary}.`, command.details, decisionNote(command), also].filter(Boolean).join(" ");
  return [`### ${codeSpan(usageLine(command))}`, about, flagTable(command.params), fenced(command.example, "sh")];
}

function commandsPage(features: readonly Feature[]): string {
  return page(
    "Commands",
    "Results go to stdout and diagnostics to stderr. The exit code is 0 for success, 1 for a failure and 2 for a usage error. Every command takes these flags:",
    flagTable(COMMON_FLAGS),
    ...commandsByArea(features).flatMap(([title, commands]) => [`## ${title}`, ...commands.flatMap(commandSection)]),
  );
}

function directiveSection({
  name,
  summary,
  details,
  aliases,
  gate,
  effects,
  personal,
  inline,
  params,
  example,
}: Directive): (string | false)[] {
  const environment = effects.includes("shell") ? " and `PERSEUS_ALLOW_DANGEROUS=1`" : "";
  const about = [
    `${summary}.`,
    details,
    personal === true && "Its result is [personal](context.md#shared-and-personal).",
    gate && `Needs \`${gate.key}\`${environment}.`,
    inline && INLINE_RULES[inline],
    aliases && `Alias: ${spans(aliases, "@")}.`,
  ];
  const rows = Object.entries(params).map(([key, param]) => [
    codeSpan(param.positional ? spellParam(key, param) : `${key}=`) + (param.required ? " (required)" : ""),
    describeExpected(param),
    describeParam({ ...param, choices: undefined }),
  ]);
  return [
    `## \`@${name}\``,
    about.filter(Boolean).join(" "),
    rows.length > 0 && table(["Argument", "Value", "Meaning"], rows),
    fenced(example),
  ];
}

function directivesPage(features: readonly Feature[]): string {
  const directives = allDirectives(features).sort((a, b) => (a.name < b.name ? -1 : 1));
  return page(
    "Directives",
    "[Context](context.md) covers where a directive may stand, quoting, `@if` and `@cache`. An unknown option is ignored, and `perseus check` reports it. A directive that stands between blank lines and gives nothing takes one of them with it.",
    table(
      ["Directive", "Gives"],
      directives.map(({ name, summary }) => [`[\`@${name}\`](#${name})`, summary]),
    ),
    ...directives.flatMap(directiveSection),
  );
}

function trustRule({ guard }: Setting<unknown>): string {
  if (typeof guard === "function") return "to loosen";
  return {
    always: "always",
    "when-on": "to turn on",
    "when-off": "to turn off",
    personal: "always",
    outside: "if outside",
    "keeps-less": "to keep less",
    none: "",
  }[guard ?? "none"];
}

function settingRow(setting: Setting<unknown>): string[] {
  const { key, fallback, summary, aliases, env, additive } = setting;
  const notes = [
    summary,
    additive && "The workspace adds to the global list.",
    aliases && `Also read as ${spans(aliases)}.`,
    env && `${spans(env)} replaces the default.`,
  ];
  const shown = fallback === null ? "" : codeSpan(typeof fallback === "string" ? fallback : JSON.stringify(fallback));
  return [codeSpan(key), shown, setting.expects, trustRule(setting), notes.filter(Boolean).join(" ")];
}

function configPage(features: readonly Feature[]): string {
  const sections = Map.groupBy(allSettings(features), ({ key }) => key.split(".")[0] ?? key);
  return page(
    "Configuration",
    "Settings come from the defaults, then the permission profile, then `$P/config.yaml`, then the workspace's `.perseus/config.yaml`. `$P` is the state folder: `$PERSEUS_HOME`, or else `~/.perseus`. Files merge key by key. A file may be up to 1 MiB.",
    "Write a key on one line, as `serve.auth_token: X`, or nested, or partly each way, in any letter case. Repeated blocks are merged, and so are repeats of a list that the workspace adds to. Of two other values for one key, the last counts, with a warning; a switch that needs trust then stays on its safe side.",
    "An unknown key, or a value of the wrong kind, is ignored with a warning that gives its line and the key that you may have meant. `perseus doctor` reports it too. Keys of the Python Perseus, and keys that start with `x-`, cause no warning.",
    `These keys protect something: ${allSettings(features)
      .flatMap(({ key, protects }) => (protects ? [`\`${key}\``] : []))
      .join(
        ", ",
      )}. While one is misspelt, misplaced, of the wrong kind or given two values, whatever needs it fails and names the line.`,
    "A path starts at the workspace, and may use `~` and variables, written as `$NAME`, in braces with an optional `:-default`, or as `%NAME%`. `$P` is the state folder, `$HOME` is your home folder, `$PWD` is the workspace, and `$$` is a dollar sign. A variable that is not set is an error. In the workspace's file, a path with any other variable needs trust.",
    "The Trust column says when a value in the workspace's file counts only after `perseus trust allow`; see [Security](security.md).",
    ...[...sections.keys()]
      .sort()
      .flatMap((section) => [
        `## \`${section}\``,
        table(["Key", "Default", "Value", "Trust", "Meaning"], (sections.get(section) ?? []).map(settingRow)),
      ]),
  );
}

export function referencePages(features: readonly Feature[]): Record<string, string> {
  return {
    "commands.md": commandsPage(features),
    "directives.md": directivesPage(features),
    "config.md": configPage(features),
  };
}
