// Gathers what there is to say of a folder. `remembered.ts` calls this when it has no result that still holds.
import { resolve } from "node:path";
import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { catchFailure } from "../../system/failure.ts";
import type { Repository } from "../git/repository.ts";
import { trackedUnder } from "../git/tracked.ts";
import { type Choice, chooseCommands } from "./choose.ts";
import { type CiCommand, ciCommands } from "./ci/steps.ts";
import { EntryPoints } from "./entry-points.ts";
import type { Facts } from "./facts.ts";
import { formatOverview, type Overview, type Part } from "./format.ts";
import { familyOf } from "./languages.ts";
import { layoutLines } from "./layout.ts";
import { includedMiseTasks } from "./mise.ts";
import type { ProjectFiles } from "./project-files.ts";
import { readManifests } from "./read-manifests.ts";
import { withIncluded } from "./recipe-includes.ts";
import { ROLES, type Role } from "./roles.ts";
import { type Survey, surveyPaths } from "./survey.ts";
import { warningLines } from "./warnings.ts";

/** With more packages than this, only the commands that most of them share are given. */
const MAX_PARTS = 3;

/** Undefined when git tracks nothing there, or cannot say. */
export function surveyTracked(folder: string, repository: Repository, ctx: Context): Survey | undefined {
  const paths = catchFailure(() => trackedUnder(displayPath(folder, repository.workTree), repository, ctx));
  return paths?.length ? surveyPaths(paths) : undefined;
}

type FolderFindings = Omit<Part, "path">;

type SourceSummary = Pick<Survey, "languages" | "scarce" | "packages">;

/** The main one first. Files of a language that nothing builds, such as plug-ins or data, do not make it that. */
function languagesOf({ languages, scarce, packages }: SourceSummary, manifests: readonly Facts[]): string[] {
  const built = [...manifests.map(({ family }) => family), ...packages.map(([, language]) => familyOf(language))];
  const isBuilt = (language: string): boolean => familyOf(language) !== "other" && built.includes(familyOf(language));
  const declared = [...new Set(manifests.flatMap((facts) => facts.languages ?? []))];
  const others = languages.filter((one) => !isBuilt(one) && (declared.length === 0 || !scarce.includes(one)));
  const found = [...languages.filter(isBuilt), ...others];
  return found.length > 0 ? found : declared;
}

function readFolder(
  folder: string,
  source: SourceSummary,
  ci: readonly CiCommand[],
  files: ProjectFiles,
): FolderFindings {
  const all = readManifests(files.folder(folder));
  const languages = languagesOf(source, all);
  // A manifest for a language that the project is not written in only brings tools, as for its documentation.
  const written = languages.map(familyOf);
  const withManifest = all.flatMap(({ family }) => family ?? []);
  const own = withManifest.filter((family) => written.includes(family));
  const families = [written[0], ...(own.length > 0 ? own : withManifest)];
  const place = displayPath(folder, files.ctx.workspace);
  const here = ci.filter((simple) => simple.folder === place).map((simple) => ({ ...simple, folder: "." }));
  const entries = new EntryPoints(
    folder,
    [...all.flatMap((facts) => withIncluded(facts, folder, files)), ...includedMiseTasks(folder, all, files)],
    files,
  );
  const facts = all.filter(({ family }) => !family || families.includes(family));
  return { languages, facts, choices: chooseCommands(all, entries, here, families) };
}

function doesWhole(job: Role, { role, isPartial }: Choice): boolean {
  return role === job && !isPartial;
}

/** For each job that the top does not do in whole, the command that most packages have. */
function sharedBy(parts: readonly Part[], top: readonly Choice[]): Choice[] {
  return ROLES.filter((role) => !top.some((choice) => doesWhole(role, choice))).flatMap((role) => {
    const offered = parts.flatMap(({ choices }) => choices.filter((choice) => choice.role === role));
    const common = [...Map.groupBy(offered, ({ command }) => command).values()].find(
      (same) => same.length > parts.length / 2,
    );
    return common?.[0] ? [{ ...common[0], source: "in each package", isForPackages: true as const }] : [];
  });
}

/** A test command that names no language, such as `make test`, is taken to be for the main one. */
function isTested(language: string, { choices, facts, languages }: FolderFindings): boolean {
  const wanted = familyOf(language);
  const isMain = wanted === familyOf(languages[0] ?? "") && facts.some(({ family }) => family === wanted);
  return choices.some((choice) => doesWhole("Test", choice) && (choice.family ? choice.family === wanted : isMain));
}

export function overviewOf(folder: string, survey: Survey, files: ProjectFiles): Overview {
  const ci = ciCommands(files);
  const top = readFolder(folder, survey, ci, files);
  const parts = survey.packages.flatMap(([path, found]): Part[] => {
    if (found !== "" && isTested(found, top)) return [];
    const part = readFolder(
      resolve(folder, path),
      { languages: found ? [found] : [], scarce: [], packages: [] },
      ci,
      files,
    );
    const [language = ""] = part.languages;
    const isBuilt = part.facts.some(({ family }) => family && family === familyOf(language));
    const matters = survey.languages.length === 0 || top.languages.map(familyOf).includes(familyOf(language));
    return isBuilt && matters && !isTested(language, top) ? [{ path, ...part }] : [];
  });
  const languages = top.languages.length > 0 ? top.languages : parts.flatMap((part) => part.languages);
  if (parts.length <= MAX_PARTS) return { ...top, languages, parts };
  const managers = parts.flatMap(({ facts }) => facts.map(({ manager }) => ({ manager })));
  const facts = top.facts.some(({ manager }) => manager) ? top.facts : [...top.facts, ...managers];
  return { languages, facts, choices: [...top.choices, ...sharedBy(parts, top.choices)], parts: [] };
}

export function describe(view: "commands" | "layout", folder: string, survey: Survey, files: ProjectFiles): string[] {
  if (view === "layout") return layoutLines(folder, survey, files);
  const overview = overviewOf(folder, survey, files);
  return formatOverview(overview, warningLines([...files.problems]));
}
