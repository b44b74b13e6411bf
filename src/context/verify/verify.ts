// Checks documents against the repository.
import { posix } from "node:path";
import { baseOfSource, displayPath } from "../../core/workspace.ts";
import { SYNC_MANIFEST } from "../../services/assistants/sources.ts";
import { actualBytes } from "../../services/owned-files/apply.ts";
import { wasWrittenByPerseus } from "../../services/owned-files/store.ts";
import { isInside } from "../../system/files.ts";
import type { Checkout } from "./checkout.ts";
import { givenPaths, readDocuments } from "./documents.ts";
import type { Document, Finding, Subject } from "./finding.ts";
import { PathHistory } from "./path-history.ts";
import { pathProblems, soughtPaths } from "./paths.ts";
import { findReferences } from "./references.ts";
import { Manifests } from "./script-files.ts";
import { scriptProblems } from "./scripts.ts";
import { symbolProblems } from "./symbols.ts";
import { Toolchains, toolProblems } from "./tools.ts";
import { parentOf } from "./tree-paths.ts";

const MAX_REFERENCES = 5000;

/** Every file that an assistant is given, and the project's notes. */
export async function allDocuments(checkout: Checkout): Promise<Document[]> {
  const { ctx } = checkout;
  const loaders = await Promise.all(ctx.features.flatMap((feature) => feature.notes?.() ?? []));
  const notes = loaders.flatMap((load) => load(ctx)).map((note): Document => ({ ...note, role: "note" }));
  return [...readDocuments(givenPaths(checkout), checkout), ...notes];
}

function subjectOf({ path, text, role }: Document, checkout: Checkout, history: PathHistory): Subject {
  const file = isInside(checkout.root, path) ? checkout.pathOf(path) : undefined;
  const own = file === undefined ? checkout.workspace : parentOf(file);
  const folder = role === "source" && file !== undefined ? checkout.pathOf(baseOfSource(path)) : own;
  // A source's directives are for `perseus check`.
  const prose = role === "source" ? text.replace(/^[ \t]*@[a-z][\w-]*(?: .*)?$/gm, "") : text;
  const all = findReferences(prose);
  const end = all.filter(({ kind }) => kind !== "prose")[MAX_REFERENCES];
  if (end)
    checkout.ctx.warn(
      `${file ?? path}:${end.line}: the rest is not checked, after ${MAX_REFERENCES} references. Split the file.`,
    );
  return { checkout, history, role, file, folder, references: end ? all.slice(0, all.indexOf(end)) : all };
}

/** Whether `render` or `agents sync` wrote the file, so that it is mended at its source. */
function isGenerated(path: string, checkout: Checkout): boolean {
  const { ctx } = checkout;
  const manifest = checkout.read(posix.join(checkout.workspace, SYNC_MANIFEST));
  const bytes = actualBytes(path);
  const isSynced = manifest?.includes(`${JSON.stringify(displayPath(path, ctx.workspace))}:`) ?? false;
  return isSynced || (bytes !== undefined && wasWrittenByPerseus(path, bytes, ctx));
}

/** In the order of the documents and their lines. */
export function verifyDocuments(
  documents: readonly Document[],
  checkout: Checkout,
  history: PathHistory = new PathHistory(checkout),
): Finding[] {
  const subjects = documents.map((document) => subjectOf(document, checkout, history));
  const [manifests, toolchains] = [new Manifests(checkout), new Toolchains(checkout)];
  const sought = subjects.flatMap(soughtPaths);
  if (sought.length > 0) history.search(sought);
  const symbols = symbolProblems(subjects);
  const results = subjects.map((subject, index) => {
    const { path } = documents[index] as Document;
    const problems = [
      pathProblems(subject),
      scriptProblems(subject, manifests),
      toolProblems(subject, toolchains),
      symbols[index] ?? [],
    ].flat();
    const file = displayPath(path, checkout.ctx.workspace);
    const findings = problems
      .sort((a, b) => a.line - b.line || a.column - b.column)
      .map((problem): Finding => ({ file, ...problem }));
    return { findings, isCopy: findings.length > 0 && isGenerated(path, checkout) };
  });
  history.save();
  const atSource = new Set(
    results.flatMap(({ findings, isCopy }) => (isCopy ? [] : findings.map(({ message }) => message))),
  );
  return results.flatMap(({ findings, isCopy }) =>
    isCopy
      ? findings.filter(({ message }) => !atSource.has(message)).map((one) => ({ ...one, sure: undefined }))
      : findings,
  );
}
