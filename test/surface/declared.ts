// The declared surface, one fact a line. Each alias and choice has a line of its own, so adding one removes none.

import { ROUTES as INBOX_ROUTES } from "../../src/attention/web/routes.ts";
import { COMMON_FLAGS } from "../../src/cli/arguments.ts";
import { allCommands, allDirectives, allSettings } from "../../src/core/definitions.ts";
import { allTools } from "../../src/servers/mcp/server.ts";
import { ROUTES as VIEW_ROUTES } from "../../src/servers/web/routes.ts";

/** What a caller may leave out is the promise, so `optional` is the word that is recorded. */
function paramFacts(owner, params, spell) {
  const positionals = Object.keys(params).filter((name) => params[name].positional);
  return Object.entries(params).flatMap(([name, param]) => {
    const subject = `${owner} ${spell(name, param)}`;
    return [
      `${subject}: ${param.type}`,
      ...(param.required ? [] : [`${subject} optional`]),
      ...(param.positional ? [`${subject} position ${positionals.indexOf(name) + 1}`] : []),
      ...(param.short ? [`${subject} alias -${param.short}`] : []),
      ...(param.aliases ?? []).map((alias) => `${subject} alias ${alias}`),
      ...(param.choices ?? []).map((choice) => `${subject} choice ${choice}`),
    ];
  });
}

function namedFacts(owner, { aliases = [], params }, spell) {
  return [owner, ...aliases.map((alias) => `${owner} alias ${alias}`), ...paramFacts(owner, params, spell)];
}

function settingFacts({ key, expects, aliases = [], env = [] }) {
  const owner = `config ${key}`;
  const choices = expects.startsWith("one of ") ? expects.slice("one of ".length).split(", ") : undefined;
  return [
    `${owner}: ${choices ? "text" : expects.replace(/ (?:from \S+ to \S+|of \S+ or more)$/, "")}`,
    ...(choices ?? []).map((choice) => `${owner} choice ${choice}`),
    ...aliases.map((alias) => `${owner} alias ${alias}`),
    ...env.map((name) => `${owner} variable ${name}`),
  ];
}

function toolFacts({ name, params }) {
  const byName = Object.entries(params).map(([key, { type, required, choices }]) => [key, { type, required, choices }]);
  return [`tool ${name}`, ...paramFacts(`tool ${name}`, Object.fromEntries(byName), (key) => key)];
}

export function declaredFacts(features) {
  const flag = (name, { positional }) => (positional ? `<${name}>` : `--${name}`);
  return [
    ...paramFacts("command *", COMMON_FLAGS, flag),
    ...allCommands(features).flatMap((command) => namedFacts(`command ${command.name}`, command, flag)),
    ...allDirectives(features).flatMap((directive) => [
      ...namedFacts(`directive @${directive.name}`, directive, (name) => `${name}=`),
      `directive @${directive.name} form ${directive.form ?? "line"}`,
      ...(directive.inline ? [`directive @${directive.name} inline ${directive.inline}`] : []),
    ]),
    ...allSettings(features).flatMap(settingFacts),
    ...allTools(features).flatMap(toolFacts),
    ...VIEW_ROUTES.flatMap(({ paths }) => paths.map((path) => `route (serve) GET ${path}`)),
    ...Object.keys(INBOX_ROUTES).map((route) => `route (keryx serve) ${route}`),
  ];
}
