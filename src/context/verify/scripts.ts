// Whether the package scripts and the Make, just and Task targets that a text runs are defined.
import { posix } from "node:path";
import { tableAt } from "../../services/project/facts.ts";
import { JUSTFILE_NAME, justRecipes, MAKEFILE_NAMES, makeTargets } from "../../services/project/recipes.ts";
import { TASKFILE_NAME, taskfileTasks } from "../../services/project/task-files.ts";
import { codeSpan } from "../../text/markdown.ts";
import { nearMiss } from "../../text/near-miss.ts";
import { joined, parentOf, upFrom } from "./checkout.ts";
import type { Problem, Subject } from "./finding.ts";
import { nearbyFolders, ownFolders } from "./paths.ts";
import type { Reference } from "./references.ts";
import { type RunnerCall, runnerCalls, type Word } from "./shell-calls.ts";
import { isPlaceholder } from "./tone.ts";

/** What each name does. A rename keeps that and changes the name. */
type Definitions = Map<string, string>;

interface Runner {
  noun: string;
  file: RegExp;
  read(text: string): Definitions;
  /** Whether the file may define a name in a way that `read` does not see. */
  mayHide(text: string, name: string): boolean;
}

/** So usual for a script that `yarn NAME` does not mean a program. */
const USUAL_SCRIPT = /:|^(?:build|check|clean|dev|fmt|format|lint|start|test|type-?check|watch)(?:-|$)/;

/** Each name with the indented lines under it. */
function withBodies(commands: readonly { name: string }[], text: string): Definitions {
  const names = new Set(commands.map(({ name }) => name));
  const definitions: Definitions = new Map([...names].map((name) => [name, ""]));
  let open: { name: string; indent: number } | undefined;
  for (const line of text.split("\n").filter((line) => line.trim() !== "")) {
    const indent = line.search(/\S/);
    if (open && indent > open.indent) {
      definitions.set(open.name, definitions.get(open.name) + line);
      continue;
    }
    const name = /^\s*[@"']?([\w.-]+(?::[\w.-]+)*)/.exec(line)?.[1] ?? "";
    open = names.has(name) ? { name, indent } : undefined;
  }
  return definitions;
}

function hasWord(text: string, name: string, before: string, after: string): boolean {
  return new RegExp(`${before}${RegExp.escape(name)}${after}`, "m").test(text);
}

const PACKAGE: Runner = {
  noun: "script",
  file: /^package\.json$/,
  read: (text) =>
    new Map(Object.entries(tableAt(Bun.JSONC.parse(text), "scripts")).map(([name, body]) => [name, String(body)])),
  mayHide: () => false,
};

const RUNNERS: Record<string, Runner> = {
  make: {
    noun: "target",
    file: new RegExp(`^(?:${MAKEFILE_NAMES.join("|")})$`),
    read: (text) => withBodies(makeTargets(text, ""), text),
    mayHide: (text, name) =>
      name.includes(".") ||
      /^(?:-?s?include\s|\.DEFAULT:|\$\((?:eval|foreach)|(?:[\w-]*%[\w-]*|[\w-]*\$[({]\w+[)}])\s*:(?!=))/m.test(text),
  },
  just: {
    noun: "recipe",
    file: JUSTFILE_NAME,
    read: (text) => withBodies(justRecipes(text, ""), text),
    mayHide: (text, name) =>
      /^(?:import|mod|set fallback)\b/m.test(text) || hasWord(text, name, "^(?:alias +|@)?", "[ :]"),
  },
  task: {
    noun: "task",
    file: TASKFILE_NAME,
    read: (text) => withBodies(taskfileTasks(text, ""), text),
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

  constructor(private readonly checkout: Subject["checkout"]) {}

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
function fateOf(name: string, runner: Runner, path: string, isDeep: boolean, subject: Subject): string | undefined {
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
    const commit = isUncommitted
      ? ""
      : history.lastChangeOf(runner === PACKAGE ? `"${current}"` : current, path, isDeep);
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

/** Where a call runs. Undefined when it names a folder that is not here. */
export function folderOfCall({ folder }: RunnerCall, reference: Reference, subject: Subject): string | undefined {
  if (folder === undefined) return subject.folder;
  const bases = [...ownFolders(subject), ...nearbyFolders(reference, subject)];
  return bases
    .map((base) => joined(base, folder))
    .find((path) => path !== undefined && subject.checkout.isFolder(path));
}

function nameProblem(
  word: Word,
  call: RunnerCall,
  reference: Reference,
  subject: Subject,
  manifests: Manifests,
): Problem | undefined {
  const { checkout } = subject;
  const name = word.text;
  const runner = RUNNERS[call.program.text] ?? PACKAGE;
  const all = manifests.of(runner);
  const folder = folderOfCall(call, reference, subject);
  if (folder === undefined) return undefined;
  const mayDefine = (path: string | undefined): boolean =>
    path !== undefined && (manifests.definitions(runner, path)?.has(name) ?? true);
  const above = upFrom(folder).flatMap((one) => all.get(one) ?? []);
  const nearby = nearbyFolders(reference, subject).flatMap(
    (one) =>
      upFrom(one)
        .map((up) => all.get(up))
        .find(Boolean) ?? [],
  );
  const isExact = call.folder !== undefined && !call.isElsewhere && all.has(folder);
  if ((isExact ? above.slice(0, 1) : above).some(mayDefine) || all.size === 0 || reference.tone === "past")
    return undefined;
  if (runner === RUNNERS.make && checkout.has(posix.join(folder, name))) return undefined;
  if (name === "start" && checkout.has(posix.join(folder, "server.js"))) return undefined;
  const isElsewhere = !isExact && [...nearby, ...all.values()].some(mayDefine);
  if (isElsewhere && (call.isElsewhere || above.length === 0)) return undefined;
  const own = above[0] ?? nearby[0] ?? (all.size === 1 ? [...all.values()][0] : undefined);
  if (own === undefined || (call.isElsewhere && runner !== PACKAGE)) return undefined;

  const text = checkout.read(own) ?? "";
  const isClaimed =
    !isElsewhere &&
    reference.tone === "plain" &&
    !isPlaceholder(name) &&
    !runner.mayHide(text, name) &&
    (!call.mayBeProgram || USUAL_SCRIPT.test(name));
  const homes = [...new Set([own, ...above, ...nearby])]
    .filter((path) => !mayDefine(path))
    .slice(0, isElsewhere ? 1 : 3);
  const [home, heir] = homes
    .values()
    .map((path) => [path, fateOf(name, runner, path, isClaimed, subject)] as const)
    .find(([, fate]) => fate !== undefined) ?? [own];
  const at = {
    line: reference.line,
    column: reference.column + word.at,
    reference: name,
    kind: runner === PACKAGE ? "script" : "target",
  } as const;
  const lead = `the ${runner.noun} ${codeSpan(name)}`;
  if (heir)
    return {
      ...at,
      message: `${lead} is now ${codeSpan(heir)}`,
      suggestion: heir,
      sure: (/^[\w:.-]+$/.test(heir) && isNamedFreely(call, reference, word)) || undefined,
    };
  const wasRemoved =
    heir === "" && reference.tone !== "absent" && !runner.mayHide(text, name) && !nearby.some(mayDefine);
  if (!isClaimed && !(wasRemoved && !isElsewhere && (!call.mayBeProgram || USUAL_SCRIPT.test(name)))) return undefined;
  const suggestion = nearMiss(name, manifests.definitions(runner, home)?.keys() ?? []);
  const guess = suggestion ? `. Did you mean ${codeSpan(suggestion)}?` : "";
  return { ...at, message: `${lead} is ${heir === "" ? "no longer" : "not"} in ${home}${guess}`, suggestion };
}

/** `npm test` works for that one name, so another cannot simply take its place. */
function isNamedFreely({ program }: RunnerCall, { text }: Reference, { at }: Word): boolean {
  return program.text !== "npm" || /\brun\b/.test(text.slice(program.at, at));
}

/** Each call with its line. A `cd` on a line of its own holds for the lines that follow it directly. */
export function callsIn({ references }: Subject): [RunnerCall, Reference][] {
  let entered: { folder: string; line: number } | undefined;
  return references.flatMap((reference) => {
    if (reference.kind !== "command") return [];
    const inherited = entered && reference.line === entered.line + 1 ? entered.folder : undefined;
    const folder = /^(?:\$ )?cd +(\S+)$/.exec(reference.text)?.[1] ?? inherited;
    entered = folder === undefined ? undefined : { folder, line: reference.line };
    return runnerCalls(reference.text).map((call): [RunnerCall, Reference] => [
      { ...call, folder: call.folder ?? inherited },
      reference,
    ]);
  });
}

export function scriptProblems(subject: Subject, manifests: Manifests): Problem[] {
  return callsIn(subject).flatMap(([call, reference]) => {
    // "make sure that…" in a block of plain text is no command.
    if (call.program.text === "make" && call.names.some(({ text }) => /^(?:sure|an?|the|it)$/.test(text))) return [];
    return call.names.flatMap((word) => nameProblem(word, call, reference, subject, manifests) ?? []);
  });
}
