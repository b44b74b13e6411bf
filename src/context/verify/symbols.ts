// Whether the functions and types that a text names are still in the code.
import { codeSpan } from "../../text/markdown.ts";
import type { Problem, Subject } from "./finding.ts";
import { locate } from "./paths.ts";
import type { Reference } from "./references.ts";
import { isPlaceholder } from "./tone.ts";

/** A name without a file takes a search of all the code, which in a larger repository is too slow for every run. */
const MAX_SEARCHED_FILES = 3000;
const MAX_SEARCHED_NAMES = 200;
const NOT_CODE = [":(exclude)*.md", ":(exclude)*.mdc", ":(exclude)*.lock", ":(exclude)*-lock.*"];

function holds(code: string, name: string): boolean {
  return code.includes(name) && new RegExp(`\\b${name}\\b`).test(code);
}

function problemAt({ line, column, text }: Reference, says: string): Problem {
  return { line, column, reference: text, kind: "symbol", message: `${codeSpan(text)} ${says}` };
}

/** Those of the names that the code has at a commit. Undefined when git cannot say. */
function namesInCode(names: readonly string[], commit: string, { history }: Subject): Set<string> | undefined {
  const pattern = `\\b(?:${names.toSorted().join("|")})\\b`;
  const found = history.distinctLines(["grep", "-I", "-h", "-o", "-P", pattern, commit, "--", ...NOT_CODE]);
  return found && new Set(found);
}

function inFileProblem(reference: Reference, subject: Subject): Problem | undefined {
  const { checkout, history } = subject;
  const { text: name, within = "", tone } = reference;
  const path = locate({ ...reference, kind: "path", text: within }, subject);
  const code = path === undefined ? undefined : checkout.read(path);
  if (path === undefined || code === undefined || holds(code, name)) return undefined;
  const heldAt = (revision: string): boolean =>
    history.readAt(revision, path, name, (old) => String(holds(old, name))) === "true";
  const change = heldAt(history.head) ? "" : history.lastChangeOf(name, path, tone === "plain") || undefined;
  if (change !== undefined && heldAt(history.before(change))) return problemAt(reference, `is no longer in ${path}`);
  // "Call `x()` in `a.ts`" may tell what to add there, so a name that the file never had counts only if nothing has it.
  const isClaimed = tone === "plain" && subject.role !== "guide" && !isPlaceholder(name);
  return isClaimed && namesInCode([name], history.head, subject)?.size === 0
    ? problemAt(reference, `is not in ${path}`)
    : undefined;
}

/** A name that the code lacks may be a library's, so it counts only if the code had it when the text first did. */
function looseProblems(subjects: readonly Subject[]): Map<Reference, Problem> {
  const problems = new Map<Reference, Problem>();
  const named = subjects.flatMap((subject) =>
    subject.role === "guide" || subject.file === undefined
      ? []
      : subject.references
          .filter(({ kind, within, tone }) => kind === "symbol" && !within && tone === "plain")
          .map((one) => [one, subject] as const),
  );
  const [[, first] = []] = named;
  if (!first || first.checkout.files.length > MAX_SEARCHED_FILES) return problems;
  const names = [...new Set(named.map(([{ text }]) => text))].slice(0, MAX_SEARCHED_NAMES);
  const present = namesInCode(names, first.history.head, first);
  const missing = named.filter(([{ text }]) => present && names.includes(text) && !present.has(text));
  const written = Map.groupBy(missing, ([{ text }, { history, file = "" }]) => history.lastChangeOf(text, file, false));
  for (const [commit, group] of written) {
    const then = commit === "" ? undefined : namesInCode([...new Set(group.map(([{ text }]) => text))], commit, first);
    for (const [one] of group) if (then?.has(one.text)) problems.set(one, problemAt(one, "is no longer in the code"));
  }
  return problems;
}

/** For each subject in turn. All are taken at once, since one search of the code serves them all. */
export function symbolProblems(subjects: readonly Subject[]): Problem[][] {
  const loose = looseProblems(subjects);
  return subjects.map((subject) =>
    subject.references.flatMap((reference) => {
      if (reference.kind !== "symbol" || reference.tone === "past" || reference.tone === "absent") return [];
      return (reference.within ? inFileProblem(reference, subject) : loose.get(reference)) ?? [];
    }),
  );
}
