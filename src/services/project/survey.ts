// What the paths of a project's files say: its languages, and the packages or folders that hold its source.
import { languageOf, mainLanguages } from "./languages.ts";
import { PACKAGE_MANIFEST } from "./manifests.ts";

const NOT_OURS =
  /^(?:\..*|node_modules|_?vendor(?:ed)?|(?:third|3rd)[-_]?party|externals?|deps|dist|_*generated_*|venv)$/i;
const ASIDE =
  /^_*(?:docs?|website|examples?|samples?|demos?|playgrounds?|templates?|bench(?:es|marks?)?|fixtures?|testdata|scripts?|fuzz)_*$/i;
const TOOLING = /^(?:tools|support|ci|hack|contrib|build)\//i;
const TESTS = /^_*(?:.+[-_.])?(?:tests?|specs?|e2e)_*$|^(?:tests?|e2e)[-_]/i;
/** Below these, folders are the parts of a package's name, as in `com/example`. */
const NAMESPACE_ROOT = /^(?:java|kotlin|scala)$/;

const MAX_LISTED = 8;
const MIN_FOLDER_SHARE = 0.03;
/** Fewer files are no main folder and no language of the project, unless a README or manifest says so. */
const MIN_FILES = 3;
/** A folder with this share of the source is described by the folders in it. */
const DOMINANT_SHARE = 0.6;

/** It holds no count of files, so that ordinary commits leave it as it is. */
export interface Survey {
  languages: string[];
  /** Those of them that have only a file or two. */
  scarce: string[];
  /** The largest packages below the top, by name, each with its main language. */
  packages: [path: string, language: string][];
  morePackages: number;
  /** The main folders of the source that is in no package, by name. */
  folders: string[];
  testFolders: string[];
}

type Tally = Map<string, number>;
type Kind = "source" | "tests" | "aside" | "foreign";

function kindOf(folder: string): Kind {
  let kind: Kind = TOOLING.test(folder) ? "aside" : "source";
  for (const name of folder.split("/")) {
    if (NAMESPACE_ROOT.test(name)) break;
    if (NOT_OURS.test(name)) return "foreign";
    if (kind === "source") kind = ASIDE.test(name) ? "aside" : TESTS.test(name) ? "tests" : kind;
  }
  return kind;
}

function add(tally: Tally, key: string, count: number): void {
  tally.set(key, (tally.get(key) ?? 0) + count);
}

function total(tally: Tally): number {
  return [...tally.values()].reduce((sum, count) => sum + count, 0);
}

function merged(tallies: Tally[]): Tally {
  const all: Tally = new Map();
  for (const tally of tallies) for (const [language, count] of tally) add(all, language, count);
  return all;
}

/** Sizes are compared by their power of two, so that two folders of about one size do not keep changing places. */
function largest(sizes: Tally): string[] {
  const magnitude = (name: string): number => Math.floor(Math.log2(sizes.get(name) ?? 1));
  const ranked = [...sizes.keys()].sort((a, b) => magnitude(b) - magnitude(a) || (a < b ? -1 : 1));
  return ranked.slice(0, MAX_LISTED).sort();
}

/** `sizes` has the files directly in each folder. Every folder here ends in a slash, but the top, which is empty. */
function mainFolders(sizes: Tally, all: number, explained: Set<string>): string[] {
  const inside = (parent: string): Tally => {
    const children: Tally = new Map();
    for (const [folder, count] of sizes) {
      if (folder === parent || !folder.startsWith(parent)) continue;
      add(children, folder.slice(0, folder.indexOf("/", parent.length) + 1), count);
    }
    return children;
  };
  const chosen = inside("");
  for (;;) {
    const [dominant, size = 0] = [...chosen].find(([, count]) => count >= all * DOMINANT_SHARE) ?? [];
    if (!dominant || (sizes.get(dominant) ?? 0) > size * (1 - DOMINANT_SHARE)) break;
    const children = inside(dominant);
    if (![...children].some(([child, count]) => count >= MIN_FILES || explained.has(child))) break;
    // It still stands for the files that lie directly in it.
    chosen.set(dominant, sizes.get(dominant) ?? 0);
    for (const [child, count] of children) chosen.set(child, count);
  }
  if (chosen.size > 0 && (sizes.get("") ?? 0) > all * (1 - DOMINANT_SHARE)) chosen.set("./", sizes.get("") ?? 0);
  return largest(
    new Map(
      [...chosen].filter(
        ([folder, count]) => count >= Math.max(all * MIN_FOLDER_SHARE, explained.has(folder) ? 1 : MIN_FILES),
      ),
    ),
  );
}

/** Paths are relative, with forward slashes. */
export function surveyPaths(paths: Iterable<string>): Survey {
  const byFolder = new Map<string, Tally>();
  const withManifest = new Set<string>();
  const withReadme = new Set<string>();
  let last: { folder: string; tally: Tally } | undefined;
  for (const path of paths) {
    const cut = path.lastIndexOf("/") + 1;
    const name = path.slice(cut);
    if (cut > 0 && PACKAGE_MANIFEST.test(name)) withManifest.add(path.slice(0, cut));
    else if (/^readme/i.test(name)) withReadme.add(path.slice(0, cut));
    const language = languageOf(name);
    if (!language) continue;
    // The files of a folder mostly come together.
    if (last?.folder.length !== cut || !path.startsWith(last.folder)) {
      const folder = path.slice(0, cut);
      last = { folder, tally: byFolder.getOrInsertComputed(folder, () => new Map()) };
    }
    add(last.tally, language, 1);
  }
  // A package that has no source yet is a package all the same.
  for (const folder of withManifest)
    if (!byFolder.has(folder) && kindOf(folder) === "source") byFolder.set(folder, new Map());
  const folders = Map.groupBy(byFolder, ([folder]) => kindOf(folder));
  const groups = (["source", "aside", "tests"] as const).map((kind) => folders.get(kind) ?? []);
  const source = groups.find((group) => group.some(([, tally]) => tally.size > 0)) ?? groups.flat();
  const counts = merged(source.map(([, tally]) => tally));
  const packageOf = (folder: string): string => {
    for (let end = folder.indexOf("/") + 1; end > 0; end = folder.indexOf("/", end) + 1) {
      if (withManifest.has(folder.slice(0, end))) return folder.slice(0, end);
    }
    return "";
  };
  const owned = Map.groupBy(source, ([folder]) => packageOf(folder));
  const loose: Tally = new Map(owned.get("")?.map(([folder, tally]) => [folder, total(tally)]));
  owned.delete("");
  const packages = new Map(Array.from(owned, ([path, held]) => [path, merged(held.map(([, tally]) => tally))]));
  // Beside a main body of source that is in no package, a small package matters no more than a small folder.
  const least = total(loose) > total(counts) / 2 ? total(counts) * MIN_FOLDER_SHARE : 0;
  const sizes = Array.from(packages, ([path, tally]) => [path, total(tally)] as const);
  const listed = largest(new Map(sizes.filter(([, size]) => size >= least)));
  const tests: Tally = new Map();
  for (const [folder, tally] of folders.get("tests") ?? [])
    add(tests, folder.slice(0, folder.indexOf("/") + 1), total(tally));
  const languages = mainLanguages(counts);
  return {
    languages,
    scarce: languages.filter((language) => (counts.get(language) ?? MIN_FILES) < MIN_FILES),
    packages: listed.map((path) => [path, mainLanguages(packages.get(path) ?? new Map())[0] ?? ""]),
    morePackages: packages.size - listed.length,
    folders: mainFolders(loose, total(counts), withReadme).filter(
      (folder) => !listed.some((path) => path.startsWith(folder)),
    ),
    testFolders: largest(
      new Map([...tests].filter(([name, count]) => count >= MIN_FILES && TESTS.test(name.slice(0, -1)))),
    ),
  };
}

export function isForeignFolder(name: string): boolean {
  return NOT_OURS.test(name);
}
