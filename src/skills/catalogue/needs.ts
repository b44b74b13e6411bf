import { type Table, tableAt } from "../../services/project/facts.ts";

/** What a skill says that it cannot work without. */
export interface Needs {
  programs: string[];
  /** One of these is enough. */
  anyProgram: string[];
  variables: string[];
  /** Names, as `@services` knows them. */
  services: string[];
  /** `linux`, `darwin` or `win32`, as `process.platform` spells them. Empty for all. */
  platforms: string[];
}

const MAX_NAMES = 50;
const VENDORS = ["hermes", "openclaw", "clawdbot", "clawdis", "moltbot", "perseus"];
const PLATFORMS: ReadonlyMap<string, string> = new Map([
  ["macos", "darwin"],
  ["mac", "darwin"],
  ["windows", "win32"],
]);

export function noNeeds(): Needs {
  return { programs: [], anyProgram: [], variables: [], services: [], platforms: [] };
}

/** From lists, text with commas, and maps with a `name`. Those marked optional are left out. */
export function namesIn(...values: unknown[]): string[] {
  const names: string[] = [];
  for (const value of values) {
    if (value === undefined || value === null) continue;
    for (const item of (Array.isArray(value) ? value : [value]).slice(0, MAX_NAMES)) {
      const { name, env_var, optional, required } = tableAt(item);
      const text = typeof item === "string" ? item : (name ?? env_var);
      if (typeof text !== "string" || optional === true || optional === "true") continue;
      if (required === false || required === "false") continue;
      for (const part of text.split(",")) if (part.trim()) names.push(part.trim());
    }
  }
  return [...new Set(names)].slice(0, MAX_NAMES);
}

/** The frontmatter itself, its `metadata`, and each assistant's own part of that. */
export function declaringTables(fields: Table): Table[] {
  if (!fields.metadata) return [fields];
  const metadata = tableAt(fields.metadata);
  return [
    fields,
    metadata,
    ...VENDORS.filter((vendor) => vendor in metadata).map((vendor) => tableAt(metadata, vendor)),
  ];
}

/**
 * `compatibility` is prose, so only a plain list of lower-case words after "Requires" counts as programs, and only
 * names with an underscore as variables: a false need would hide a good skill.
 */
function statedInProse(prose: unknown): { programs: string[]; variables: string[] } {
  const clause = typeof prose === "string" ? (/\b[Rr]equires (.*?)(?:\.\s|\.$|;|$)/.exec(prose)?.[1] ?? "") : "";
  const items = /\bor\b|optional|\(/i.test(clause) ? [] : clause.split(/, and |, | and /);
  return {
    programs: items.filter((item) => /^(?!internet$|network$|auth)[a-z][a-z0-9-]*$/.test(item)),
    variables: items.flatMap((item) => item.match(/\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b/g) ?? []),
  };
}

export function declaredNeeds(fields: Table): Needs {
  const needs = fields.compatibility ? { ...noNeeds(), ...statedInProse(fields.compatibility) } : noNeeds();
  for (const table of declaringTables(fields)) {
    for (const listed of [table.requires, table.prerequisites]) {
      if (!listed) continue;
      const { bins, commands, programs, anyBins, env, env_vars, services } = tableAt(listed);
      needs.programs = namesIn(needs.programs, bins, commands, programs);
      needs.anyProgram = namesIn(needs.anyProgram, anyBins);
      needs.variables = namesIn(needs.variables, env, env_vars);
      needs.services = namesIn(needs.services, services);
    }
    const { required_commands, required_environment_variables, required_services, platforms, os } = table;
    if (required_commands) needs.programs = namesIn(needs.programs, required_commands);
    if (required_environment_variables) needs.variables = namesIn(needs.variables, required_environment_variables);
    if (required_services) needs.services = namesIn(needs.services, required_services);
    if (platforms || os) {
      needs.platforms = namesIn(platforms, os)
        .map((name) => PLATFORMS.get(name.toLowerCase()) ?? name.toLowerCase())
        .filter((name) => ["linux", "darwin", "win32"].includes(name));
    }
  }
  return needs;
}
