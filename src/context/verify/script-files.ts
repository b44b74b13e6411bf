// The files that define scripts and targets: what they define now, and what became of a name that they once had.
import { jsonTable, type ProjectCommand, tableAt } from "../../services/project/facts.ts";
import { JUSTFILE_NAME, justRecipes, MAKEFILE_NAMES, makeTargets } from "../../services/project/recipes.ts";
import { TASKFILE_NAME, taskfileTasks } from "../../services/project/taskfile.ts";
import type { Checkout } from "./checkout.ts";
import type { Subject } from "./finding.ts";
import { parentOf } from "./tree-paths.ts";

/** What each name does. A rename keeps that and changes the name. */
type Definitions = Map<string, string>;

export interface Runner {
  noun: string;
  file: RegExp;
  read(text: string): Definitions;
  /** The text by which a commit that added or removed the name is found. */
  mark(name: string): string;
  /** Whether the file may define a name in a way that `read` does not see. */
  mayHide(text: string, name: string): boolean;
}

/** One with no body of its own is known by what it runs first. */
function definitionsOf(commands: readonly ProjectCommand[]): Definitions {
  return new Map(commands.map(({ name, body, needs = [] }) => [name, body || needs.join(" ")]));
}

function hasWord(text: string, name: string, before: string, after: string): boolean {
  return new RegExp(`${before}${RegExp.escape(name)}${after}`, "m").test(text);
}

export const PACKAGE: Runner = {
  noun: "script",
  file: /^package\.json$/,
  read: (text) =>
    new Map(Object.entries(tableAt(jsonTable(text), "scripts")).map(([name, body]) => [name, String(body)])),
  mark: (name) => `"${name}"`,
  mayHide: () => false,
};

export const RUNNERS: Record<string, Runner> = {
  make: {
    noun: "target",
    file: new RegExp(`^(?:${MAKEFILE_NAMES.join("|")})$`),
    read: (text) => definitionsOf(makeTargets(text, "")),
    mark: (name) => `${name}:`,
    mayHide: (text, name) =>
      name.includes(".") ||
      /^(?:-?s?include\s|\.DEFAULT:|\$\((?:eval|foreach)|(?:[\w-]*%[\w-]*|[\w-]*\$[({]\w+[)}])\s*:(?!=))/m.test(text),
  },
  just: {
    noun: "recipe",
    file: JUSTFILE_NAME,
    read: (text) => definitionsOf(justRecipes(text, "")),
    mark: (name) => name,
    mayHide: (text, name) =>
      /^(?:import|mod|set fallback)\b/m.test(text) || hasWord(text, name, "^(?:alias +|@)?", "[ :]"),
  },
  task: {
    noun: "task",
    file: TASKFILE_NAME,
    read: (text) => definitionsOf(taskfileTasks(text, "")),
    mark: (name) => `${name}:`,
    mayHide: (text, name) =>
      /^includes:|^ +\S*\*\S*:$/m.test(text) ||
      hasWord(text, name, "(?:^ +(?:- )?[\"']?|aliases:.*\\b)", "[\"']?(?::\\s|[,\\]]|$)"),
  },
};

/** Undefined for a file that cannot be read, which says nothing against any name. */
function parsed(runner: Runner, text: string | undefined): Definitions | undefined {
  try {
    return text === undefined ? undefined : runner.read(text);
  } catch {
    return undefined;
  }
}

/** The files that define scripts, each read once. */
export class Manifests {
  private readonly byRunner = new Map<Runner, Map<string, string>>();
  private readonly read = new Map<string, Definitions | undefined>();

  constructor(private readonly checkout: Checkout) {}

  /** By their folders. */
  of(runner: Runner): Map<string, string> {
    return this.byRunner.getOrInsertComputed(runner, () => {
      const paths = this.checkout.files.filter((path) => runner.file.test(path.slice(path.lastIndexOf("/") + 1)));
      return new Map(paths.map((path) => [parentOf(path), path]));
    });
  }

  definitions(runner: Runner, path: string): Definitions | undefined {
    return this.read.getOrInsertComputed(path, () => parsed(runner, this.checkout.read(path)));
  }
}

/** Undefined when the file is not known to have had the name. Otherwise its new name, or "" for none. */
export function fateOfScript(
  name: string,
  runner: Runner,
  path: string,
  isDeep: boolean,
  subject: Subject,
): string | undefined {
  const { history, checkout } = subject;
  const digests = (revision: string): Definitions => {
    const digest = (text: string): string =>
      JSON.stringify([...(parsed(runner, text) ?? [])].map(([name, body]) => [name, body && String(Bun.hash(body))]));
    return new Map(
      JSON.parse(
        (revision ? history.readAt(revision, path, "names", digest) : digest(checkout.read(path) ?? "")) || "[]",
      ),
    );
  };
  const now = digests("");
  for (let [current, hops] = [name, 0]; hops < 5; hops++) {
    const isUncommitted = digests(history.head).has(current);
    const commit = isUncommitted ? "" : history.lastChangeOf(runner.mark(current), path, isDeep);
    const before = isUncommitted || commit ? digests(history.before(commit)) : undefined;
    const body = before?.get(current);
    if (body === undefined) return hops === 0 ? undefined : "";
    const heirs = [...digests(commit)].filter(([other, text]) => text === body && body !== "" && !before?.has(other));
    // Names with one body that were renamed together are paired in their order.
    const twins = [...(before ?? [])]
      .filter(([other, text]) => text === body && !now.has(other))
      .map(([other]) => other);
    const heir = heirs.length === twins.length ? heirs[twins.indexOf(current)]?.[0] : undefined;
    if (heir === undefined || now.has(heir)) return heir ?? "";
    current = heir;
  }
  return "";
}
