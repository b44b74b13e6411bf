import { capLines, codeSpan, oneLine } from "../../text/markdown.ts";
import { type Facts, ROLES, type Role } from "./facts.ts";

const MAX_COMMANDS_OF_A_ROLE = 3;
const MAX_ITEMS = 8;
const MAX_ITEM_LENGTH = 120;

const ROLE_NAMES: Record<Role, RegExp> = {
  Build: /^(?:build|compile)$/i,
  Test: /^tests?$/i,
  Lint: /^lint$/i,
  Typecheck: /^(?:type[-_:]?check|(?:check|test|lint)[-_:]types|tsc|mypy)$/i,
  Format: /^(?:format|fmt)$/i,
  Check: /^check$/i,
  Dev: /^dev$/i,
};

/** A role's own name wins; failing that its variants stand in, such as `test:unit`. */
function commandsFor(role: Role, { commands = [], toolCommands = [] }: Facts): string[] {
  const exact = commands.filter(({ name }) => ROLE_NAMES[role].test(name));
  const isVariant = (name: string): boolean =>
    ROLE_NAMES[role].test(name.split(/[-_:]/)[0] ?? "") && !ROLE_NAMES.Typecheck.test(name);
  const hasVariants = role === "Build" || role === "Test" || role === "Lint";
  const named = exact.length > 0 || !hasVariants ? exact : commands.filter(({ name }) => isVariant(name));
  if (named.length > 0) return named.map(({ command }) => command);
  return toolCommands.filter(([toolRole]) => toolRole === role).map(([, command]) => command);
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
