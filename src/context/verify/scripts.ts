// Whether the package scripts and the Make, just and Task targets that a text runs are defined.
import { posix } from "node:path";
import { codeSpan } from "../../text/markdown.ts";
import { nearMiss } from "../../text/near-miss.ts";
import type { ShellWord } from "../../text/shell-commands.ts";
import type { Problem, Subject } from "./finding.ts";
import { nearbyFolders, ownFolders } from "./readings.ts";
import type { Reference } from "./references.ts";
import { fateOfScript, type Manifests, PACKAGE, RUNNERS } from "./script-files.ts";
import { type RunnerCall, runnerCalls } from "./shell-calls.ts";
import { isPlaceholder } from "./tone.ts";
import { joined, upFrom } from "./tree-paths.ts";

/** So usual for a script that `yarn NAME` does not mean a program. */
const USUAL_SCRIPT = /:|^(?:build|check|clean|dev|fmt|format|lint|start|test|type-?check|watch)(?:-|$)/;

/** Where a call runs. Undefined when it names a folder that is not here. */
export function folderOfCall({ folder }: RunnerCall, reference: Reference, subject: Subject): string | undefined {
  if (folder === undefined) return subject.folder;
  const bases = [...ownFolders(subject), ...nearbyFolders(reference, subject)];
  return bases
    .map((base) => joined(base, folder))
    .find((path) => path !== undefined && subject.checkout.isFolder(path));
}

function nameProblem(
  word: ShellWord,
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

  const isOwnName = !runner.mayHide(checkout.read(own) ?? "", name) && (!call.mayBeProgram || USUAL_SCRIPT.test(name));
  const isClaimed = isOwnName && !isElsewhere && reference.tone === "plain" && !isPlaceholder(name);
  const homes = [...new Set([own, ...above, ...nearby])]
    .filter((path) => !mayDefine(path))
    .slice(0, isElsewhere ? 1 : 3);
  const [home, heir] = homes
    .values()
    .map((path) => [path, fateOfScript(name, runner, path, isClaimed, subject)] as const)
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
  const isStillMeant = isElsewhere
    ? reference.tone === "plain" && !nearby.some(mayDefine)
    : reference.tone !== "absent";
  if (!isClaimed && !(heir === "" && isOwnName && isStillMeant)) return undefined;
  // The call picks a package by name, so the nearest manifest is not the one to guess from.
  if (call.isElsewhere && heir === undefined) return { ...at, message: `${lead} is in no ${posix.basename(home)}` };
  const suggestion = nearMiss(name, manifests.definitions(runner, home)?.keys() ?? []);
  const guess = suggestion ? `. Did you mean ${codeSpan(suggestion)}?` : "";
  return { ...at, message: `${lead} is ${heir === "" ? "no longer" : "not"} in ${home}${guess}`, suggestion };
}

/** `npm test` works for that one name, so another cannot simply take its place. */
function isNamedFreely({ program }: RunnerCall, { text }: Reference, { at }: ShellWord): boolean {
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
