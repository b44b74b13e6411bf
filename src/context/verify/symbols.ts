// Whether the functions and types that a text names are still in the code.
import { codeSpan } from "../../text/markdown.ts";
import type { Problem, Subject } from "./finding.ts";
import { locate } from "./readings.ts";
import type { Reference } from "./references.ts";
import { isPlaceholder } from "./tone.ts";

/** A name without a file takes a search of all the code, which in a larger repository is too slow for every run. */
const MAX_SEARCHED_FILES = 3000;
const MAX_SEARCHED_NAMES = 200;
const SOURCE = "c cc cpp cs dart ex exs go h hpp java js jsx kt mjs php py rb rs scala swift ts tsx zig"
  .split(" ")
  .map((extension) => `*.${extension}`);

/** Where to look for a name, and what must stand before it. */
interface Search {
  files: readonly string[];
  lead: string;
  /** The work tree is read in half the time of a commit, which serves for a first sifting. */
  isOnDisk?: true;
}

const ANYWHERE: Search = { files: [":(exclude)*.md", ":(exclude)*.mdc"], lead: "\\b" };
const IN_SOURCE: Search = { files: SOURCE, lead: "\\b", isOnDisk: true };
const DECLARED: Search = {
  files: SOURCE,
  lead: "\\b(?:(?:class|const|defp?|enum|fn|fun|func(?: \\([^)]*\\))?|function|interface|let|module|struct|trait|type|va[lr]) +(?:self\\.)?|(?:public|private|protected|internal|static) [^=(]* )\\K",
};

function holds(code: string, name: string): boolean {
  return code.includes(name) && new RegExp(`\\b${name}\\b`).test(code);
}

function problemAt({ line, column, text }: Reference, says: string): Problem {
  return { line, column, reference: text, kind: "symbol", message: `${codeSpan(text)} ${says}` };
}

/** Those of the names that the code has at a commit. Undefined when git cannot say. */
function namesInCode(
  names: readonly string[],
  commit: string,
  { files, lead, isOnDisk }: Search,
  { history }: Subject,
): Set<string> | undefined {
  const pattern = `${lead}(?:${names.toSorted().join("|")})\\b`;
  const found = history.distinctLines([
    "grep",
    "-I",
    "-h",
    "-o",
    "-P",
    "--threads=1",
    pattern,
    ...(isOnDisk ? [] : [commit]),
    "--",
    ...files,
  ]);
  return found && new Set(found);
}

function inFileProblem(reference: Reference, subject: Subject): Problem | undefined {
  const { checkout, history } = subject;
  const { text: name, within = "", tone } = reference;
  const path = locate({ ...reference, kind: "path", text: within }, subject);
  const code = path === undefined ? undefined : checkout.read(path);
  if (path === undefined || code === undefined || holds(code, name) || tone === "past" || tone === "absent")
    return undefined;
  const heldAt = (revision: string): boolean =>
    history.readAt(revision, path, name, (old) => String(holds(old, name))) === "true";
  const change = heldAt(history.head) ? "" : history.lastChangeOf(name, path, tone === "plain") || undefined;
  if (change !== undefined && heldAt(history.before(change))) return problemAt(reference, `is no longer in ${path}`);
  // "Call `x()` in `a.ts`" may tell what to add there, so a name that the file never had counts only if nothing has it.
  const isClaimed = tone === "plain" && subject.role !== "guide" && !isPlaceholder(name);
  return isClaimed && namesInCode([name], history.head, ANYWHERE, subject)?.size === 0
    ? problemAt(reference, `is not in ${path}`)
    : undefined;
}

/** A variable of the environment is not the code's to define, and a name that a file bears needs no search. */
function isSought(reference: Reference, { checkout }: Subject): boolean {
  const { kind, text, within } = reference;
  if (kind !== "symbol" || within || !/[a-z]/.test(text) || checkout.files.length > MAX_SEARCHED_FILES) return false;
  return checkout.index.withStemOf(text).length === 0 && reference.tone === "plain";
}

/** A name that the code lacks may be a library's, so it counts only if the code declared it when the text first named it. */
function lostNames(subjects: readonly Subject[]): Set<Reference> {
  const own = subjects.filter(({ role, file }) => role !== "guide" && file !== undefined);
  const named = own.flatMap((subject) =>
    subject.references.filter((one) => isSought(one, subject)).map((one) => ({ one, subject })),
  );
  const [first] = own;
  if (!first || named.length === 0) return new Set();
  const having = (isHeld: boolean, group: typeof named, commit: string, search: Search): typeof named => {
    const names = [...new Set(group.map(({ one }) => one.text))].slice(0, MAX_SEARCHED_NAMES);
    const found = names.length > 0 && commit !== "" ? namesInCode(names, commit, search, first) : undefined;
    return group.filter(({ one }) => names.includes(one.text) && found?.has(one.text) === isHeld);
  };
  const { history } = first;
  const missing = having(false, named, history.head, IN_SOURCE);
  const byCommit = Map.groupBy(missing, ({ one, subject }) =>
    history.lastChangeOf(one.text, subject.file ?? "", false),
  );
  const onceHeld = [...byCommit].flatMap(([commit, group]) => having(true, group, commit, DECLARED));
  return new Set(having(false, onceHeld, history.head, ANYWHERE).map(({ one }) => one));
}

/** For each subject in turn. All are taken at once, since one search of the code serves them all. */
export function symbolProblems(subjects: readonly Subject[]): Problem[][] {
  const lost = lostNames(subjects);
  return subjects.map((subject) =>
    subject.references.flatMap((reference) => {
      if (lost.has(reference)) return problemAt(reference, "is no longer in the code");
      return (reference.within && inFileProblem(reference, subject)) || [];
    }),
  );
}
