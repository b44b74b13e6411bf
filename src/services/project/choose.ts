// Which commands to give for each job: what CI runs, then the project's own entry points, then its tools' convention.
import { type SimpleCommand, simpleCommands } from "./ci/shell.ts";
import { ships } from "./ci/shipping.ts";
import type { CiCommand } from "./ci/steps.ts";
import { type ToolUse, toolUse } from "./ci/tools.ts";
import type { EntryPoints } from "./entry-points.ts";
import type { Facts, ProjectCommand } from "./facts.ts";
import type { Family } from "./languages.ts";
import { needsSecretTest } from "./needs-secret.ts";
import { type NamedRole, ROLES, type Role, roleOfName } from "./roles.ts";

const MAX_OF_A_ROLE = 2;
/** Of a role's candidates, so many are looked into. */
const MAX_WEIGHED = 12;
const MAX_CALLS_LOOKED_INTO = 60;

const TOP_SCRIPT =
  /^(?:bash )?(?:\.\/|\.?(?:bin|scripts?|ci|github|gitlab-ci|tools|hack|build|dev|eng|tests?)\/(?:scripts\/|ci\/)?)?[^/]+$/;

/** Best first. */
const EVIDENCE = [
  "named in CI",
  "run in CI",
  "named",
  "reached from CI",
  "convention",
  "part in CI",
  "variant",
] as const;
type Evidence = (typeof EVIDENCE)[number];

export interface Choice {
  role: Role;
  command: string;
  /** Where it was found, in a word. */
  source: string;
  /** Unset for a command that may serve every language. */
  family?: Family;
  /** It is run in each package, and not at the top. */
  isForPackages?: true;
  /** Its name says that it does only a part of the job, as `test:e2e` does. */
  isPartial?: boolean;
}

interface Candidate extends Choice {
  evidence: Evidence;
  entry?: ProjectCommand;
  tool?: string;
}

function rolesRunBy(command: ProjectCommand, entries: EntryPoints): Set<Role> {
  return new Set(entries.reachOf(command).others.flatMap(({ words }) => toolUse(words)?.role ?? []));
}

/** A name such as `phpstan` or `cs` tells no job, but the one tool that it runs does. */
function roleOfBody(command: ProjectCommand, entries: EntryPoints): NamedRole | undefined {
  if (command.runner === "script" && !/test|lint/i.test(command.name)) return undefined;
  const [role, ...others] = [...rolesRunBy(command, entries)].filter((one) => one !== "Setup" && one !== "Build");
  return role && others.length === 0 && role !== "Format" ? { role, fit: "part" } : undefined;
}

/** `make install` and `npm run setup` are often for the product's users. They count if they fetch dependencies. */
function setsUp(command: ProjectCommand, entries: EntryPoints): boolean {
  const isPlain = /^(?:bootstrap|set-?up)$/.test(command.name) && command.runner !== "npm";
  if (command.name === "install" && command.runner === "npm") return false;
  return isPlain || rolesRunBy(command, entries).has("Setup");
}

/** A `make test` that only says `npm test` adds nothing. */
function isAlias(command: ProjectCommand, entries: EntryPoints): boolean {
  const [only, ...more] = simpleCommands(command.body ?? "");
  const isBare = only !== undefined && more.length === 0 && command.runner !== "npm" && only.words.length <= 3;
  return isBare && entries.calledBy(only.words).some(({ name, runner }) => name === command.name && runner === "npm");
}

function evidenceFor({ role, fit }: NamedRole, name: string, isInCi: boolean): Evidence {
  if (fit === "exact") return isInCi ? "named in CI" : "named";
  if (!isInCi) return "variant";
  // People want the formatter that writes, not the one that only checks.
  if (fit === "whole") return role === "Format" ? "part in CI" : "run in CI";
  return roleOfName(name) ? "part in CI" : "reached from CI";
}

/** CI and package scripts have their tools on the path, where a person needs the project's wrapper or environment. */
function asLaunchedHere({ command, tool, isLaunched }: ToolUse, facts: readonly Facts[]): string {
  if (isLaunched) return command;
  const usual = facts.flatMap(({ toolCommands = [] }) => toolCommands.map(([, line]) => line.split(" ")));
  const isTool = (word: string): boolean => new RegExp(`(?:^|/)${RegExp.escape(tool)}w?$`).test(word);
  const words = usual.find((line) => line.some(isTool));
  if (words) return words.slice(0, words.findIndex(isTool) + 1).join(" ") + command.slice(tool.length);
  const [launcher] = facts.flatMap(({ launcherOf }) => launcherOf?.(tool) ?? []);
  return launcher ? `${launcher} ${command}` : command;
}

/** CI installs with pip to try the package as its users get it, even where the project is managed otherwise. */
function bypassesManager({ command }: ToolUse, facts: readonly Facts[]): boolean {
  return /\bpip3? install/.test(command) && facts.some(({ family, manager }) => family === "python" && manager);
}

function candidates(facts: readonly Facts[], entries: EntryPoints, ci: readonly SimpleCommand[]): Candidate[] {
  const isTool = ({ words }: SimpleCommand): boolean => /^(?:\.\/)?bin\//.test(words[0] ?? "") && !!toolUse(words);
  const calls = ci.map((simple) => ({ simple, called: isTool(simple) ? [] : entries.calledBy(simple.words) }));
  const direct = new Set(calls.flatMap(({ called }) => called));
  const looked = new Set(direct.values().take(MAX_CALLS_LOOKED_INTO));
  const reached = entries.reach([...direct]);
  const families = new Map(facts.flatMap(({ commands = [], family }) => commands.map((one) => [one, family] as const)));
  // A `lib/x/build.sh` builds only what is beside it.
  const isForAll = ({ runner, command }: ProjectCommand): boolean => runner !== "script" || TOP_SCRIPT.test(command);
  const own = [...new Set([...entries.all(), ...[...direct].filter(isForAll)])];
  // Beside a `format:fix`, a plain `format` only checks.
  const checkers = new Set(own.map(({ command }) => /^(.* (?:format|fmt))[-_:](?:fix|write)$/i.exec(command)?.[1]));
  const named = own.flatMap((entry): Candidate[] => {
    if (checkers.has(entry.command)) return [];
    const found = roleOfName(entry.name) ?? (looked.has(entry) ? roleOfBody(entry, entries) : undefined);
    if (!found || (found.role === "Setup" && !setsUp(entry, entries))) return [];
    const isInCi = reached.named.has(entry);
    // The hook that a package manager runs is for staged files only.
    if (entry.runner === "npm" && /commit/.test(entry.name)) return [];
    if (!isInCi && isAlias(entry, entries)) return [];
    const evidence = evidenceFor(found, entry.name, isInCi);
    const source = isInCi ? "CI" : entry.source;
    return [{ role: found.role, command: entry.command, source, family: families.get(entry), evidence, entry }];
  });
  const tools = (commands: SimpleCommand[], evidence: Evidence): Candidate[] =>
    commands
      .flatMap(({ words, folder }) => (folder === "." && !ships(words) && toolUse(words)) || [])
      .map((use) => {
        const command = asLaunchedHere(
          entries.isInstalledByCi(use.command)
            ? { ...use, command: use.command.replace(/^\S*\//, ""), isLaunched: false }
            : use,
          facts,
        );
        return {
          ...use,
          command,
          source: "CI",
          evidence: use.isPartial || bypassesManager(use, facts) ? "part in CI" : evidence,
        };
      })
      // The shortest use of a tool is the most general.
      .sort((a, b) => a.command.split(" ").length - b.command.split(" ").length);
  const conventions = facts.flatMap(({ toolCommands = [], source = "", family }) =>
    toolCommands.map(([role, command]): Candidate => ({ role, command, source, family, evidence: "convention" })),
  );
  const unnamed = calls.flatMap(({ simple, called }) => (called.length === 0 ? simple : []));
  return [...named, ...tools(unnamed, "run in CI"), ...tools(reached.others, "reached from CI"), ...conventions];
}

function runs(outer: Candidate, inner: Candidate, entries: EntryPoints): boolean {
  return !!outer.entry && !!inner.entry && entries.reachOf(outer.entry).named.has(inner.entry);
}

/** Whether a second command tells something that the first does not. */
function addsTo(first: Candidate, other: Candidate, entries: EntryPoints): boolean {
  if (other.command === first.command) return false;
  if (runs(first, other, entries)) return false;
  if (first.family && other.family && first.family !== other.family) return other.evidence !== "variant";
  if (other.evidence === "named in CI") return true;
  // It runs every hook on every file, where the linter alone is quick.
  if (/\b(?:pre-commit|prek) run/.test(first.command))
    return !/pre-commit|prek/.test(other.command) && other.evidence !== "variant";
  if (!first.entry && other.command.startsWith("pre-commit run")) return true;
  // These build a fresh environment for every version, which is slow for a first try.
  if (first.role === "Test" && /\b[tn]ox\b/.test(first.command) && /pytest/.test(other.command)) return true;
  // People type the project's own name for a job, even where CI spells it out.
  if (other.evidence === "named") return first.evidence !== "named in CI";
  const isSecondChecker = (other.role === "Lint" || other.role === "Typecheck") && other.tool !== first.tool;
  return (
    other.evidence === first.evidence &&
    (other.entry ? other.evidence !== "run in CI" : isSecondChecker && other.source === "CI")
  );
}

/** `ci` has the commands that CI runs in this folder. `families` are those of its languages, the main one first. */
export function chooseCommands(
  facts: readonly Facts[],
  entries: EntryPoints,
  ci: readonly CiCommand[],
  families: readonly (Family | undefined)[],
): Choice[] {
  const lateness = ({ evidence, family }: Candidate): number =>
    EVIDENCE.indexOf(evidence) + (family && family !== families[0] ? EVIDENCE.length : 0);
  const needsSecret = needsSecretTest(ci, entries);
  const all = candidates(
    facts,
    entries,
    ci.filter(({ secret }) => !secret),
  ).filter(
    ({ family, role, evidence }) =>
      !family || families.includes(family) || (role === "Lint" && evidence === "named in CI"),
  );
  return ROLES.flatMap((role) => {
    const ranked = all.filter((one) => one.role === role).sort((a, b) => lateness(a) - lateness(b));
    const distinct = [...Map.groupBy(ranked, ({ command }) => command).values()].flatMap((same) => same.slice(0, 1));
    const weighed = distinct
      .filter((one, at) => at < MAX_WEIGHED || one.family !== distinct[at - 1]?.family)
      .slice(0, 2 * MAX_WEIGHED);
    const needy = weighed.filter(({ command }) => needsSecret(command));
    // Where the project's own `test` needs a secret, the usual command would run the same tests.
    const isBarred = (one: Candidate): boolean =>
      needy.includes(one) || (one.evidence === "convention" && needy.some(({ evidence }) => evidence === "named"));
    const safe = weighed.filter((one) => !(one.entry && entries.isUnsafe(one.entry)) && !isBarred(one));
    // `make typecheck` says more than the `make mypy` that it runs.
    const isWithin = (inner: Candidate): boolean =>
      safe.some(
        (outer) => outer.evidence === inner.evidence && runs(outer, inner, entries) && !runs(inner, outer, entries),
      );
    const [first, ...rest] = safe.filter((one) => !isWithin(one));
    const chosen = first ? [first, ...rest.filter((other) => addsTo(first, other, entries))] : [];
    return chosen.slice(0, MAX_OF_A_ROLE).map(({ command, source, family, entry }) => {
      const isPartial = entry && roleOfName(entry.name)?.fit === "part";
      return { role, command, source, family, isPartial };
    });
  });
}
