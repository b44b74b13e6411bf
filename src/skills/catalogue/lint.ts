import type { Context } from "../../core/context.ts";
import { ASSISTANTS } from "../../services/assistants/store.ts";
import { Failure } from "../../system/failure.ts";
import { parseFrontmatter, splitFrontmatter } from "../../text/frontmatter.ts";
import { plural } from "../../text/markdown.ts";
import { parseYamlDocument, textOf, type YamlMap } from "../../text/yaml.ts";
import { qualifiedName } from "./format.ts";
import { MAX_HEAD_BYTES, readHeadText } from "./head.ts";
import { alikePairs } from "./likeness.ts";
import type { FoundFile } from "./scan.ts";
import { type CatalogueEntry, distinctEntries, readEntry } from "./store.ts";

export interface Finding {
  severity: "error" | "warning";
  rule: "frontmatter" | "description" | "name" | "copies" | "budget" | "alike";
  path?: string;
  line?: number;
  message: string;
  hint: string;
}

const MAX_DESCRIPTION_LENGTH = 1024;
const PORTABLE_NAME = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;

function strictFields({ path, size }: FoundFile): YamlMap {
  const text = readHeadText(path, size);
  const parts = splitFrontmatter(text);
  // Perseus reads past tabs that stand for spaces, but the assistants do not.
  if (parts?.yaml.includes("\t"))
    parseYamlDocument(parts.yaml, { file: path, firstLine: parts.opening.split("\n").length });
  if (parts) return parseFrontmatter(text, path).fields;
  if (!text.trimStart().startsWith("---")) {
    throw new Failure("there is no frontmatter", {
      hint: "Start the file with `name:` and `description:` between two `---` lines.",
    });
  }
  const within = size > MAX_HEAD_BYTES ? ` in the first ${MAX_HEAD_BYTES} bytes` : "";
  throw new Failure(`the frontmatter is not closed${within}`, { hint: "End it with a `---` line." });
}

function fileFindings(found: FoundFile): Finding[] {
  const { path, stem } = found;
  let fields: YamlMap;
  try {
    fields = strictFields(found);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { place, hint = "" } = error.details;
    return [{ severity: "error", rule: "frontmatter", path, line: place?.line, message: error.message, hint }];
  }
  const findings: Finding[] = [];
  const add = (severity: Finding["severity"], rule: Finding["rule"], message: string, hint: string): void => {
    findings.push({ severity, rule, path, message, hint });
  };
  const length = [...(textOf(fields.description)?.trim() ?? "")].length;
  if (length === 0) add("error", "description", "`description` is missing or not text", "Say when to use the skill.");
  if (length > MAX_DESCRIPTION_LENGTH) {
    const message = `the description has ${length} characters, over the limit of ${MAX_DESCRIPTION_LENGTH}`;
    add("error", "description", message, "Move the detail into the body.");
  }
  const name = textOf(fields.name);
  if (!name) add("warning", "name", "`name` is missing, so some assistants skip it", `Add \`name: ${stem}\`.`);
  else if (!PORTABLE_NAME.test(name)) {
    add("warning", "name", "the name is not portable", "Use at most 64 lower-case letters, digits and hyphens.");
  } else if (name !== stem) add("warning", "name", `the name ${name} is not its folder's`, "Rename one of them.");
  return findings;
}

function copyFindings(
  all: readonly CatalogueEntry[],
  used: readonly CatalogueEntry[],
  show: (path: string) => string,
): Finding[] {
  const inUse = new Set(used);
  const winners = new Map(used.map((entry) => [entry.name.toLowerCase(), entry]));
  return all.flatMap((entry): Finding[] => {
    const winner = winners.get(entry.name.toLowerCase());
    if (!winner || inUse.has(entry) || winner.description === entry.description) return [];
    const message = `${show(winner.path)} has the same name and another description, and hides this one`;
    return [
      { severity: "warning", rule: "copies", path: entry.path, message, hint: "Make them equal, or rename one." },
    ];
  });
}

export function budgetFindings(files: readonly FoundFile[], entryOf: (found: FoundFile) => CatalogueEntry): Finding[] {
  return ASSISTANTS.flatMap(({ name, title, skills: { listing } }): Finding[] => {
    if (!listing) return [];
    const seen = files.filter(({ root }) => root.assistants.includes(name));
    const listed = distinctEntries(seen, entryOf).filter(({ manual }) => !manual);
    const total = listed.reduce(
      (sum, entry) => sum + `${entry.name}: `.length + Math.min(entry.description.length, listing.perDescription),
      0,
    );
    if (total <= listing.characters) return [];
    const message = `${title}'s list of ${plural(listed.length, "skill")} takes ${total} characters, over its usual budget of ${listing.characters}`;
    const hint = "It will drop some descriptions: shorten them, or remove skills that are not in use.";
    return [{ severity: "warning", rule: "budget", message, hint }];
  });
}

function alikeFindings(entries: readonly CatalogueEntry[]): Finding[] {
  return alikePairs(entries.map(({ description }) => description)).map(({ earlier, later, shared }) => {
    const [first, second] = [entries[earlier], entries[later]] as [CatalogueEntry, CatalogueEntry];
    const names = `${qualifiedName(second)} and ${qualifiedName(first)}`;
    const message = `${names} are too alike: their descriptions share ${Math.round(shared * 100)}% of their words`;
    const hint = "Say when each applies, or merge them.";
    return { severity: "warning", rule: "alike", path: second.path, message, hint };
  });
}

/** Errors first. `show` writes a path for a message. */
export function lintSkills(files: readonly FoundFile[], show: (path: string) => string, ctx: Context): Finding[] {
  const entries = new Map(files.map((found) => [found, readEntry(found, ctx)]));
  const entryOf = (found: FoundFile): CatalogueEntry => entries.get(found) as CatalogueEntry;
  // A plugin's skills take up the budget, but are not the user's to mend.
  const own = files.filter(({ root }) => !root.plugin);
  const used = distinctEntries(own, entryOf);
  const inFiles = own.flatMap(fileFindings);
  return [
    ...inFiles.filter(({ severity }) => severity === "error"),
    ...budgetFindings(files, entryOf),
    ...alikeFindings(used),
    ...copyFindings(own.map(entryOf), used, show),
    ...inFiles.filter(({ severity }) => severity === "warning"),
  ];
}
