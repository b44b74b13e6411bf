// The packages or main folders of a project, each with the purpose that its manifest or README states.
import { join, resolve } from "node:path";
import { neutraliseImports } from "../../text/host-imports.ts";
import { codeSpan, oneLine, plural } from "../../text/markdown.ts";
import type { ProjectFiles } from "./project-files.ts";
import { readManifests } from "./read-manifests.ts";
import type { Survey } from "./survey.ts";

const MAX_PURPOSE_LENGTH = 100;
const MAX_PATH_LENGTH = 100;
const README_START = 4000;
/** What project generators write, and what only points elsewhere. */
const SAYS_NOTHING =
  /^(?:add your description|a new flutter|todo|this (?:template|is a next\.js|project was (?:bootstrapped|generated))|see |please )|\$[{(]|(?::|such as)$/i;

/** The paragraph that a README opens with, past its title and badges. Text under a later heading is about that. */
export function openingOf(readme: string): string | undefined {
  const text = readme.slice(0, README_START).replace(/^---\n[\s\S]*?\n---\n|<!--[\s\S]*?-->/g, "");
  const [intro = ""] = text.replace(/^\s*(?:#.*|.+\n[=-]{3,})\n/, "").split(/^(?:#{2,}|```|.+\n-{3,}$)/m);
  return intro
    .split(/\n\s*\n/)
    .find(
      (paragraph) => /^\s*(?:\*\*|\[(?!!)|`)?[\p{L}@]/u.test(paragraph) && paragraph.trim().split(/\s+/).length > 2,
    );
}

function firstSentence(text: string): string {
  const plain = oneLine(text.slice(0, README_START))
    .replace(/!?\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])/g, "$1")
    .replace(/<[^<>]*>|[*`<>[\]]/g, "");
  return plain.split(/(?<!\b(?:e\.g|i\.e|etc|vs))\.(?: |$)/, 1)[0] ?? "";
}

function purposeOf(folder: string, files: ProjectFiles): string | undefined {
  const stated = readManifests(files.folder(folder)).flatMap(({ purpose }) => purpose ?? []);
  const useful = (texts: string[]): string | undefined =>
    texts.map(firstSentence).find((text) => text.includes(" ") && !SAYS_NOTHING.test(text));
  const opening = (name: string): string => files.read(join(folder, name), openingOf) ?? "";
  const purpose = useful(stated) ?? useful(files.matching(folder, /^readme(?:\.md|\.txt)?$/i).map(opening));
  return purpose && neutraliseImports(oneLine(purpose, MAX_PURPOSE_LENGTH));
}

export function layoutLines(folder: string, survey: Survey, files: ProjectFiles): string[] {
  const span = (path: string): string => codeSpan(oneLine(path, MAX_PATH_LENGTH));
  const paths = [...survey.packages.map(([path]) => path), ...survey.folders].sort();
  const purposes = paths.map((path) => (path === "./" ? undefined : purposeOf(resolve(folder, path), files)));
  const unexplained = paths.filter((_, at) => !purposes[at]).map(span);
  const more = survey.morePackages > 0 ? [plural(survey.morePackages, "smaller package")] : [];
  const line = (label: string, items: string[]): string[] =>
    items.length > 0 ? [`- ${label}: ${items.join(", ")}`] : [];
  const explained = paths.flatMap((path, at) => (purposes[at] ? `- ${span(path)}: ${purposes[at]}` : []));
  return [
    ...explained,
    ...line(explained.length > 0 ? "Other source" : "Source", [...unexplained, ...more]),
    ...line("Tests", survey.testFolders.map(span)),
  ];
}
