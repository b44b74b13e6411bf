// Whether a path that a text names is there, and if not, what became of it.
import { posix } from "node:path";
import { shortId } from "../../services/git/store.ts";
import { catchFailure } from "../../system/failure.ts";
import { codeSpan } from "../../text/markdown.ts";
import { nearMiss } from "../../text/near-miss.ts";
import type { Problem, Subject } from "./finding.ts";
import { hasExtension } from "./line-references.ts";
import type { Fate } from "./path-history.ts";
import {
  directReadings,
  isGlob,
  isShortForOne,
  locate,
  namesPath,
  nearbyFolders,
  ownFolders,
  type Reading,
  readings,
  tailOf,
  wanted,
} from "./readings.ts";
import type { Reference } from "./references.ts";
import { isPlaceholder } from "./tone.ts";
import { joined, parentOf } from "./tree-paths.ts";

const NEVER_THERE = "does not exist";
const MAX_UNKNOWN_IN_GUIDE = 5;
/** No package, host or branch starts like this, so such a path is the project's even when the folder is not there. */
const USUAL_FOLDER = /^(?:\.\/)?(?:src|lib|apps?|docs?|scripts?|tests?|config|packages|cmd|pkg|internal|tools)\//;

/** Whether another mention shows the path to be part of an illustration. */
function isSampleOf(path: string, other: Reference): boolean {
  return other.kind === "path" && other.text !== path && other.text.includes(path) && other.tone !== "plain";
}

/** The reading under which the text claims a path of this repository, even if git never saw one. */
function claimed(reference: Reference, subject: Subject): Reading | undefined {
  const { checkout, role } = subject;
  const text = wanted(reference);
  const direct = directReadings(reference, subject);
  const isPointer = reference.kind === "link" || (reference.kind === "import" && /\.(?:mdc?|txt)$/.test(text));
  if (isPlaceholder(text) || /[[(]|^\//.test(text)) return undefined;
  if (isPointer && hasExtension(text) && reference.tone !== "example") {
    if (reference.tone === "plain" || role !== "guide") return direct[0];
  }
  const tail = tailOf(text);
  if (reference.tone !== "plain" || !tail.includes("/") || !(hasExtension(text) || text.endsWith("/")))
    return undefined;
  if (subject.references.some((other) => other.text === reference.text && other.tone === "absent")) return undefined;
  // A skill may describe any project, and files that its own work leaves, so more has to fit.
  if (role === "guide") {
    if (subject.references.some((other) => isSampleOf(text, other))) return undefined;
    const isSource = hasExtension(text) && !/\.(?:csv|jsonl?|log|txt)$/.test(text);
    return direct.find(({ path }) => isSource && checkout.isFolder(parentOf(path)));
  }
  return (
    direct.find((reading) => isAnchored(text, reading, subject)) ??
    (hasExtension(text) && USUAL_FOLDER.test(text) ? direct.at(-1) : undefined)
  );
}

/** Whether the first folder that the text names is there. */
function isAnchored(text: string, { base }: Reading, { checkout }: Subject): boolean {
  return checkout.isFolder(joined(base, /^(?:\.{0,2}\/)*[^/]*/.exec(text)?.[0] ?? "") ?? "");
}

/** A document may itself lie in an ignored folder, which says nothing of the paths that it names. */
function mayBeGenerated(all: readonly Reading[], { checkout }: Subject): boolean {
  return all.some(({ base, path }) => checkout.mayLack(path) && !checkout.mayLack(base));
}

/** The missing paths that are worth a search of the whole history. */
export function soughtPaths(subject: Subject): string[] {
  return subject.references.filter(namesPath).flatMap((reference) => {
    const { text, kind } = reference;
    const isSpecific = kind !== "path" || (tailOf(text).includes("/") && /\/$|\.\w+$/.test(text));
    if (!isSpecific || isGlob(text) || text.startsWith("/")) return [];
    const direct = directReadings(reference, subject);
    if (direct.some(({ path }) => subject.checkout.has(path)) || reference.tone !== "plain" || isPlaceholder(text))
      return [];
    if (subject.role === "guide" && !claimed(reference, subject)) return [];
    if (locate(reference, subject) !== undefined || isShortForOne(text, subject) || mayBeGenerated(direct, subject))
      return [];
    const anchored = direct.filter((reading) => isAnchored(text, reading, subject));
    return (anchored.length > 0 ? anchored : direct).map(({ path }) => path);
  });
}

/** The new path, written the way the old one was. */
function respelled(text: string, { base }: Reading, now: string, kind: Reference["kind"]): string {
  const relative = posix.relative(`/${base}`, `/${now}`);
  const isRelative = kind === "link" || kind === "import" || text.startsWith(".") || !relative.startsWith("../");
  const lead = relative.startsWith("../") ? "" : (/^\.?\//.exec(text)?.[0] ?? "");
  const path = isRelative ? lead + relative : now;
  return (kind === "link" ? path.replaceAll(" ", "%20") : path) + (text.endsWith("/") ? "/" : "");
}

export function removalOf({ commit }: Fate): string {
  return commit ? `was removed in ${shortId(commit)}` : "was removed";
}

function problemAt({ line, column, text, kind }: Reference, says: string): Problem {
  const own = kind === "link" || kind === "import" ? kind : isGlob(text) ? "glob" : "path";
  return { line, column, reference: text, kind: own, message: `${codeSpan(text)} ${says}` };
}

function renamed(reference: Reference, suggestion: string, isSure: boolean): Problem {
  // A name with a space or a backtick in it would not be read as one path where the old one stands.
  const sure = (isSure && !/[\s`"'<>|;&]/.test(suggestion)) || undefined;
  return { ...problemAt(reference, `is now ${codeSpan(suggestion)}`), suggestion, sure };
}

function guessed(reference: Reference, says: string, suggestion: string): Problem {
  return { ...problemAt(reference, `${says}. Did you mean ${codeSpan(suggestion)}?`), suggestion };
}

/** The reading that git once had, with what became of it. */
function formerly(reference: Reference, subject: Subject): (Reading & Fate & { isDirect: boolean }) | undefined {
  const { history, checkout } = subject;
  const text = wanted(reference);
  const direct = [...directReadings(reference, subject), ...readings(text, nearbyFolders(reference, subject))];
  const tail = tailOf(text);
  const ends = hasExtension(tail) || tail.includes("/") ? history.index.endingIn(tail) : [];
  const inScope = ends.filter(
    (path) => subject.role !== "guide" && path.startsWith(subject.folder) && !checkout.has(path),
  );
  const short = inScope.length === 1 ? inScope.map((path) => ({ path, base: path.slice(0, -tail.length - 1) })) : [];
  for (const reading of [...direct, ...short]) {
    const fate = history.fateOf(reading.path);
    if (fate) return { ...reading, ...fate, isDirect: direct.includes(reading) };
  }
  return undefined;
}

/** With a guess at what was meant: a file of nearly that name beside it, or the one file of that name elsewhere. */
function missing(reference: Reference, reading: Reading, says: string, { checkout }: Subject): Problem {
  const folder = parentOf(reading.path);
  const siblings = checkout.files.filter(
    (path) => path.startsWith(folder) && parentOf(path) === folder && path !== reading.path,
  );
  // The folder of one tool, such as `.vscode`, holds nothing that came from another's.
  const toolOf = (path: string): string | undefined => /^\.[^/]+(?=\/)/.exec(path)?.[0];
  const namesakes = checkout.index
    .endingIn(posix.basename(reading.path))
    .filter((path) => path !== reading.path && toolOf(path) === toolOf(reading.path));
  const near = nearMiss(reading.path, siblings) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  if (near === undefined || !checkout.has(near) || !hasExtension(near)) return problemAt(reference, says);
  return guessed(reference, says, respelled(reference.text, reading, near, reference.kind));
}

/** Whether the text already held the reference while the path was there. */
function wasNamed({ text }: Reference, { commit }: Fate, { history, file }: Subject): boolean {
  return (
    file !== undefined &&
    history.readAt(history.before(commit), file, text, (old) => String(old.includes(text))) === "true"
  );
}

function pathProblem(reference: Reference, subject: Subject): Problem | undefined {
  const { checkout, references, role } = subject;
  const { kind, line } = reference;
  const text = wanted(reference);
  const isThere = ({ path }: Reading): boolean => checkout.has(path);
  const direct = directReadings(reference, subject);
  if (direct.length === 0 || direct.some(isThere) || reference.tone === "past") return undefined;
  // `/login` is a route or a command far more often than a path.
  if (text.startsWith("/") && !hasExtension(text)) return undefined;
  const isPointer = kind === "link" || kind === "import";
  const isBare = !isPointer && !tailOf(text).includes("/") && !text.startsWith("./");
  const isShort = !isPointer && isShortForOne(text, subject);
  if (isBare && (isShort || reference.tone === "example")) return undefined;
  if (!isPointer && readings(text, nearbyFolders(reference, subject)).some(isThere)) return undefined;
  const former = formerly(reference, subject);
  if (!former) {
    const reading = isShort ? undefined : claimed(reference, subject);
    return reading && !mayBeGenerated(direct, subject) ? missing(reference, reading, NEVER_THERE, subject) : undefined;
  }
  if (checkout.mayLack(former.path) || (isShort && !former.isDirect)) return undefined;
  // Many words were once the name of a file, so an unclear one needs more proof that this file was meant.
  const signs = [!isBare && hasExtension(text), reference.tone === "plain" && /\.\w+$|\/$/.test(text)];
  const isClear =
    former.isDirect && !isShort && (isPointer || (role === "guide" ? signs.every(Boolean) : signs.some(Boolean)));
  if (!isClear && !wasNamed(reference, former, subject)) return undefined;
  if (former.now === undefined) {
    if (reference.tone === "absent") return undefined;
    // A module that has grown is often split into a folder of its name.
    const folder = former.path.replace(/\.\w+$/, "");
    if (hasExtension(former.path) && checkout.isFolder(folder))
      return guessed(reference, removalOf(former), `${respelled(reference.text, former, folder, kind)}/`);
    // Git has not yet looked for a rename in what is not staged.
    return former.commit
      ? problemAt(reference, removalOf(former))
      : missing(reference, former, removalOf(former), subject);
  }
  const suggestion = respelled(reference.text, former, former.now, kind);
  const tellsOfBoth =
    reference.nearby.includes(suggestion) && references.some((one) => one.line === line && one.text === suggestion);
  return tellsOfBoth ? undefined : renamed(reference, suggestion, former.isDirect);
}

function globProblem(reference: Reference, subject: Subject): Problem | undefined {
  const { checkout, history } = subject;
  const { text, tone, kind } = reference;
  const tail = tailOf(text);
  // Matching tries each way to share a path among the stars.
  if (/^[/@]|\$/.test(text) || text.split(/\*+|\{/).length > 6) return undefined;
  const folder = /^[^*{]*\//.exec(text)?.[0];
  if (folder === undefined && kind !== "scope") return undefined;
  const glob = new Bun.Glob(`**/${tail.replace(/[[\]]/g, "\\$&")}{,/**}`);
  const fixed = tailOf(folder ?? "");
  const matches = (path: string): boolean => path.includes(fixed) && glob.match(path);
  if (checkout.files.some(matches) || tone === "past") return undefined;
  const ofFolder = folder === undefined ? undefined : pathProblem({ ...reference, text: folder }, subject);
  if (ofFolder?.sure) return renamed(reference, ofFolder.suggestion + text.slice(folder?.length), true);
  if (tone === "absent" || mayBeGenerated(readings(text.replace(/\*+/g, "x"), ownFolders(subject)), subject))
    return undefined;
  const onceMatched = subject.role !== "guide" && [...history.removals.keys()].some(matches);
  return ofFolder || onceMatched ? problemAt(reference, "matches no file") : undefined;
}

export function pathProblems(subject: Subject): Problem[] {
  const named = subject.references.filter(namesPath);
  const problems = named.flatMap(
    (one) => catchFailure(() => (isGlob(one.text) ? globProblem : pathProblem)(one, subject)) ?? [],
  );
  // A skill most of whose paths were never here is about another project.
  const unknown = problems.filter(({ message }) => message.includes(NEVER_THERE));
  const isForeign =
    subject.role === "guide" && unknown.length > MAX_UNKNOWN_IN_GUIDE && unknown.length * 2 > named.length;
  return isForeign ? problems.filter((problem) => !unknown.includes(problem)) : problems;
}
