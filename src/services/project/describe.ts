// Gathers what there is to say of a folder. `remembered.ts` calls this when it has no result that still holds.
import { join, resolve } from "node:path";
import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { catchFailure } from "../../system/failure.ts";
import { foldersUnder } from "../../system/walk.ts";
import type { Repository } from "../git/repository.ts";
import { trackedUnder } from "../git/tracked.ts";
import { type Choice, chooseCommands } from "./choose.ts";
import type { SimpleCommand } from "./ci/shell.ts";
import { ciCommands } from "./ci/steps.ts";
import { EntryPoints } from "./entry-points.ts";
import type { Facts } from "./facts.ts";
import { formatOverview, type Overview, type Part } from "./format.ts";
import { familyOf } from "./languages.ts";
import { layoutLines } from "./layout.ts";
import type { Asker, ProjectFiles } from "./project-files.ts";
import { readManifests } from "./read-manifests.ts";
import { ROLES } from "./roles.ts";
import { isForeignFolder, type Survey, surveyPaths } from "./survey.ts";

/** With more packages than this, only the commands that most of them share are given. */
const MAX_PARTS = 3;
const UNTRACKED_LIMITS = { maxDepth: 6, maxNames: 2000 };

/** Undefined when git tracks nothing there, or cannot say. */
export function surveyTracked(folder: string, repository: Repository, ctx: Context): Survey | undefined {
  const paths = catchFailure(() => trackedUnder(displayPath(folder, repository.workTree), repository, ctx));
  return paths?.length ? surveyPaths(paths) : undefined;
}

export function surveyUntracked(folder: string, ctx: Context, { dependOn, isCommitted }: Asker): Survey {
  const paths: string[] = [];
  const skips = ({ name }: { name: string }, way: string): boolean =>
    isForeignFolder(name) || /^(?:target|build|obj)$/.test(name) || isCommitted?.(join(folder, way, name)) === false;
  // The folders of a home are not the parts of one project.
  const limits = folder === ctx.home ? { maxDepth: 0 } : UNTRACKED_LIMITS;
  for (const { path, way, files } of foldersUnder(folder, { ...limits, skips, unreadable() {} })) {
    dependOn?.("directory", path);
    for (const { name } of files) paths.push(way + name);
  }
  return surveyPaths(paths);
}

interface Reading {
  languages: string[];
  facts: Facts[];
  choices: Choice[];
}

function readFolder(
  folder: string,
  found: string[],
  ci: readonly SimpleCommand[],
  files: ProjectFiles,
  packaged: string[] = [],
): Reading {
  const all = readManifests(files.folder(folder));
  const declared = all.flatMap(({ languages = [] }) => languages);
  const withManifest = all.map(({ family }) => family);
  // Files of a language that nothing builds, such as plug-ins or data, do not make it the main one.
  const isBuilt = (language: string): boolean =>
    withManifest.includes(familyOf(language)) || packaged.includes(language);
  const languages =
    found.length > 0 ? [...found.filter(isBuilt), ...found.filter((one) => !isBuilt(one))] : [...new Set(declared)];
  // A manifest for a language that the project is not written in only brings tools, as for its documentation.
  const written = languages.map(familyOf);
  const hasOwnManifest = all.some(({ family }) => family && written.includes(family));
  const families = [written[0], ...withManifest.filter((family) => !hasOwnManifest || written.includes(family))];
  const place = displayPath(folder, files.ctx.workspace);
  const here = ci.filter((simple) => simple.folder === place).map(({ words }) => ({ words, folder: "." }));
  const entries = new EntryPoints(
    folder,
    all.flatMap(({ commands = [] }) => commands),
    files,
  );
  const facts = all.filter(({ family }) => !family || families.includes(family));
  return { languages, facts, choices: chooseCommands(facts, entries, here, families) };
}

/** For each job that the top has no command for, the one that most packages have. */
function sharedBy(parts: readonly Part[], top: readonly Choice[]): Choice[] {
  return ROLES.filter((role) => !top.some((choice) => choice.role === role)).flatMap((role) => {
    const offered = parts.flatMap(({ choices }) => choices.filter((choice) => choice.role === role));
    const common = [...Map.groupBy(offered, ({ command }) => command).values()].find(
      (same) => same.length > parts.length / 2,
    );
    return common?.[0] ? [{ ...common[0], source: "in each package", isForPackages: true as const }] : [];
  });
}

export function overviewOf(folder: string, survey: Survey, files: ProjectFiles): Overview {
  const ci = ciCommands(files);
  const packaged = survey.packages.map(([, language]) => language).filter((language) => familyOf(language) !== "other");
  const top = readFolder(folder, survey.languages, ci, files, packaged);
  const tests = top.choices.filter(({ role }) => role === "Test");
  const isCovered = (language: string): boolean =>
    tests.some(
      ({ family }) =>
        family === familyOf(language) ||
        (!family &&
          familyOf(language) === familyOf(top.languages[0] ?? "") &&
          top.facts.some((one) => one.family === familyOf(language))),
    );
  const parts = survey.packages
    .filter(([, language]) => top.languages.includes(language) && !isCovered(language))
    .map(([path, language]): Part => ({ path, ...readFolder(resolve(folder, path), [language], ci, files) }))
    .filter(({ languages: [language = ""], facts }) => facts.some(({ family }) => family === familyOf(language)));
  if (parts.length <= MAX_PARTS) return { ...top, parts };
  const managers = parts.flatMap(({ facts }) => facts.map(({ manager }) => ({ manager: manager?.split(" ")[0] })));
  return {
    ...top,
    facts: top.facts.some(({ manager }) => manager) ? top.facts : [...top.facts, ...managers],
    choices: [...top.choices, ...sharedBy(parts, top.choices)],
    parts: [],
  };
}

export function describe(view: "commands" | "layout", folder: string, survey: Survey, files: ProjectFiles): string[] {
  return view === "layout" ? layoutLines(folder, survey, files) : formatOverview(overviewOf(folder, survey, files));
}
