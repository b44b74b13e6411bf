import { capLines, codeSpan, oneLine } from "../../text/markdown.ts";
import { type Facts, ROLE_NAMES, ROLES, type Role } from "./facts.ts";

const MAX_COMMANDS_OF_A_ROLE = 3;
const MAX_ITEMS = 8;
const MAX_ITEM_LENGTH = 120;

const ROLES_WITH_VARIANTS: readonly Role[] = ["Build", "Test", "Lint"];
// Variants that cannot stand in for a role's command: they run for ever, change files, or only prepare for it.
const NOT_A_VARIANT = /[-_:](?:watch|ui|fix|update|deps|install|setup|clean)\b/i;

function isVariant(role: Role, name: string): boolean {
  if (!ROLES_WITH_VARIANTS.includes(role) || NOT_A_VARIANT.test(name) || ROLE_NAMES.Typecheck.test(name)) return false;
  return ROLE_NAMES[role].test(name.split(/[-_:]/)[0] ?? "");
}

/** A command with the role's own name wins. Failing that, tools and variants such as `test:unit` stand in. */
export function commandsFor(role: Role, { commands = [], toolCommands = [] }: Facts): string[] {
  const exact = commands.filter(({ name }) => ROLE_NAMES[role].test(name));
  if (exact.length > 0) return exact.map(({ command }) => command);
  return [
    ...toolCommands.filter(([toolRole]) => toolRole === role).map(([, command]) => command),
    ...commands.filter(({ name }) => isVariant(role, name)).map(({ command }) => command),
  ];
}

/** Plain where the text can be neither markup nor an `@` import. */
function plainIfSafe(text: string): string {
  return /^[\w .,=>^+/-]*$/.test(text) ? text : codeSpan(text);
}

function factLine(label: string, items: string[], show: (item: string) => string, limit: number = MAX_ITEMS): string[] {
  const shown = [...new Set(items)].map((item) => show(oneLine(item, MAX_ITEM_LENGTH)));
  return shown.length === 0 ? [] : [`- ${label}: ${capLines(shown, limit, "").join(", ")}`];
}

export function formatFacts(facts: readonly Facts[]): string[] {
  const all = (pick: (one: Facts) => string | string[] | undefined): string[] =>
    facts.flatMap((one) => pick(one) ?? []);
  const languages = all((one) => one.languages);
  const managers = all((one) => one.manager);
  const requires = all((one) => one.requires);
  const workspaces = all((one) => one.workspaces);
  return [
    ...factLine("Languages", languages, plainIfSafe),
    ...factLine("Package manager", managers, plainIfSafe),
    ...factLine("Requires", requires, plainIfSafe),
    ...factLine("Workspaces", workspaces, codeSpan),
    ...ROLES.flatMap((role) => {
      const commands = all((one) => commandsFor(role, one));
      return factLine(role, commands, codeSpan, MAX_COMMANDS_OF_A_ROLE);
    }),
  ];
}
