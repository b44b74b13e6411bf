// What the machine, the services and recent work say about one entry: the signals of its score, and their wording.

import type { ServiceHealth } from "../../context/probes/services.ts";
import type { Checkpoint } from "../../memory/checkpoints/store.ts";
import type { CatalogueEntry } from "../catalogue/store.ts";
import type { Hint } from "./hints.ts";
import type { Recurrence, ServiceCondition } from "./score.ts";

const RECURRING =
  /\b(?:(?:every|each) (?:\d+ )?(?:second|minute|hour|day|night|morning|evening|week|weekday|month|time|commit|push|[a-z]+day)s?|hourly|daily|nightly|weekly|monthly|recurring|periodic(?:ally)?|regularly|whenever|cron(?:job|tab)?|on a schedule|scheduled|automat(?:e|es|ed|ion))\b/i;
const AUTOMATING = /\b(?:recurring|periodic(?:ally)?|cron(?:job|tab)?|on a schedule|scheduled|scheduler|pipelines?)\b/i;
const FAILED = /\b(?:fail(?:ed|ing|ure|s)?|error|blocked|broken|abandoned)\b/i;
const COMPLETED = /^(?!.*\bnot\b).*\b(?:completed?|done|shipped|merged|closed|resolved)\b/i;
const NAME_CHARACTER = /[\w-]/;

export interface Machine {
  platform: string;
  hasProgram(name: string): boolean;
  hasVariable(name: string): boolean;
}

export function rhythmOf(task: string): Recurrence {
  return RECURRING.test(task) ? "recurring" : "one-off";
}

export function automates({ name, description }: CatalogueEntry): boolean {
  return AUTOMATING.test(`${name} ${description}`);
}

/** As a whole word, in any letter case. */
export function mentions(text: string, name: string): boolean {
  const [haystack, needle] = [text.toLowerCase(), name.toLowerCase()];
  for (let at = needle ? haystack.indexOf(needle) : -1; at >= 0; at = haystack.indexOf(needle, at + 1)) {
    if (!NAME_CHARACTER.test(haystack.charAt(at - 1) + haystack.charAt(at + needle.length))) return true;
  }
  return false;
}

/** One phrase for each need that is not met. */
export function unmetNeeds({ needs }: CatalogueEntry, machine: Machine): string[] {
  const { programs, anyProgram, variables, platforms } = needs;
  const unmet = [
    ...programs.filter((name) => !machine.hasProgram(name)).map((name) => `program ${name} is not installed`),
    ...variables.filter((name) => !machine.hasVariable(name)).map((name) => `variable ${name} is not set`),
  ];
  if (anyProgram.length > 0 && !anyProgram.some(machine.hasProgram)) {
    unmet.push(`none of ${anyProgram.join(", ")} is installed`);
  }
  if (platforms.length > 0 && !platforms.includes(machine.platform)) unmet.push(`runs only on ${platforms.join(", ")}`);
  return unmet;
}

export interface ServiceFindings {
  condition: ServiceCondition;
  /** One phrase for each service that lowers the score. */
  troubles: string[];
  /** Declared services of which nothing is known. */
  unchecked: string[];
}

/** A service that a skill mentions without declaring may be what it repairs, so its failure never rules the skill out. */
export function serviceFindings(entry: CatalogueEntry, services: readonly ServiceHealth[]): ServiceFindings {
  const known = services.filter(({ state }) => state !== "blocked" && state !== "invalid");
  const isDeclared = ({ name }: ServiceHealth): boolean => entry.needs.services.some((need) => mentions(name, need));
  const about = `${entry.name.replaceAll("-", " ")} ${entry.name} ${entry.description}`;
  const ailing = known.filter((one) => one.state !== "up" && (isDeclared(one) || mentions(about, one.name)));
  const isDown = ailing.some((one) => one.state === "down" && isDeclared(one));
  return {
    condition: isDown ? "down" : ailing.length > 0 ? "doubtful" : "fine",
    troubles: ailing.map(({ name, state, detail }) => `service ${name} is ${state} (${detail})`),
    unchecked: entry.needs.services.filter((need) => !known.some(({ name }) => mentions(name, need))),
  };
}

export function isNamedBy({ name, category, usage }: CatalogueEntry, token: string): boolean {
  return [name, `${category}/${name}`, usage].some((spelling) => spelling.toLowerCase() === token);
}

export interface TrackRecord {
  /** From -1 to 1. */
  success: number;
  notes: string[];
}

/** `checkpoints` are oldest first, and the newest that names the entry speaks for them. */
export function trackRecord(
  entry: CatalogueEntry,
  checkpoints: readonly Checkpoint[],
  hints: readonly Hint[],
): TrackRecord {
  // A script's bare name, such as `test`, is in half of all checkpoints.
  const called = entry.kind === "skill" || entry.kind === "agent" ? entry.name : entry.usage;
  const latest = checkpoints.findLast(({ task, status, notes }) => mentions([task, status, notes].join("\n"), called));
  const hint = hints.find(({ token }) => isNamedBy(entry, token));
  const findings: [success: number, note: string][] = [];
  if (latest) {
    const { status = "" } = latest;
    if (FAILED.test(status)) findings.push([-1, "recent work with it ran into trouble"]);
    else findings.push(COMPLETED.test(status) ? [1, "recent work with it was completed"] : [0.5, "in recent use"]);
  }
  if (hint) findings.push([hint.weight, `earlier uses: ${hint.reason}`]);
  return {
    success: findings.reduce((sum, [success]) => sum + success / findings.length, 0),
    notes: findings.map(([, note]) => note),
  };
}
