import { basename, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { pathInside } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { parseAgent, parseCommand, parseRule, parseSkill } from "../../services/assistants/parse-documents.ts";
import { readSettings, type Settings } from "../../services/assistants/settings-sources.ts";
import { type Skill, type SkillFile, SOURCE_ROOTS, type Sources } from "../../services/assistants/sources.ts";
import { catchFailure, Failure } from "../../system/failure.ts";
import { exists, fileFacts, isFolder, listNames, readBytes, realPath } from "../../system/files.ts";
import { foldersUnder, inPathOrder } from "../../system/walk.ts";
import { isTemporaryName } from "../../system/writes.ts";
import { redactBuiltIn } from "../../text/redaction.ts";
import { type LocalTest, NOTHING_LOCAL } from "./local-files.ts";
import { parseServers } from "./parse-servers.ts";
import { withShareableForm } from "./server-secrets.ts";

export const SOURCE_FOLDERS = SOURCE_ROOTS.flatMap((root) =>
  ["agents", "skills", "instructions", "commands"].map((kind) => root + kind),
);
export const SERVER_FILES = [".perseus/mcp.json", ".perseus/mcp.yaml"];
export const MAX_FILE_BYTES = 16 * 1024 * 1024;
export const MAX_SOURCE_BYTES = 1024 * 1024;
const MAX_FILES = 2000;
/** Counts folders and what is left out too. */
const MAX_NAMES = 200_000;
const MAX_DEPTH = 12;
const NEVER_COPIED = /^(?:\.git|\.env|\.env(?:\..+)?\.local|\.DS_Store|__pycache__|node_modules)$/;

export function isNeverCopied(name: string): boolean {
  return NEVER_COPIED.test(name) || isTemporaryName(name);
}

interface Named {
  name: string;
  file: string;
}

/** Sorted paths from the top of the workspace. A link that leaves the project's files is refused. */
export function filesUnder(top: string, ctx: Context, skips?: (file: string, isFile: boolean) => boolean): string[] {
  const refuse = (): never => {
    throw new Failure(`it may hold ${MAX_FILES} files, ${MAX_DEPTH} folders deep`, {
      place: { file: top },
      hint: "Move the rest out.",
    });
  };
  const found: string[] = [];
  pathInside(top, ctx);
  for (const { way, files } of foldersUnder(join(ctx.workspace, top), {
    maxDepth: MAX_DEPTH,
    maxNames: MAX_NAMES,
    overLimit: refuse,
    skips: (entry, way) =>
      isNeverCopied(entry.name) || (skips?.(`${top}/${way}${entry.name}`, entry.isFile()) ?? false),
    follows: (link) => Boolean(pathInside(displayPath(link, ctx.workspace), ctx)),
    repeats: true,
  })) {
    for (const { name } of files) if (found.push(`${top}/${way}${name}`) > MAX_FILES) refuse();
  }
  return found.sort(inPathOrder);
}

/** What a copy of the file has to keep. */
export function readCopy(path: string): { bytes: Uint8Array; mode: number } {
  return { bytes: readBytes(path, MAX_FILE_BYTES), mode: (fileFacts(path)?.mode ?? 0o644) & 0o777 };
}

/** What git ignores in a skill is no part of it, unless git ignores the whole skill. */
function skillFiles(skill: string, ctx: Context, isLocal: LocalTest): SkillFile[] {
  const isWhollyLocal = isLocal(`${skill}/SKILL.md`);
  return filesUnder(skill, ctx, (file) => !isWhollyLocal && isLocal(file))
    .filter((file) => file !== `${skill}/SKILL.md`)
    .map((file) => ({
      path: file.slice(skill.length + 1),
      ...readCopy(join(ctx.workspace, file)),
    }));
}

/** Not every assistant reads subfolders, so `git/fix.md` is named `git-fix.md`. */
function documentsAt(top: Named, suffix: RegExp, ctx: Context): Named[] {
  const isOther = (file: string, isFile: boolean): boolean =>
    /\/\.[^/]*$/.test(file) || (isFile && (!suffix.test(file) || /\/readme\.md$/i.test(file)));
  const files = isFolder(join(ctx.workspace, top.file)) ? filesUnder(top.file, ctx, isOther) : [top.file];
  return files
    .filter((file) => !isOther(file, true))
    .map((file) => ({ file, name: top.name + file.slice(top.file.length).replaceAll("/", "-") }));
}

/** Every source that can be read, unrendered, and a failure for each that cannot. */
export interface Scan {
  sources: Sources;
  settings: Settings;
  problems: Failure[];
}

/** `own` is Perseus's folder from the top of the workspace, which for a person's sources is the workspace itself. */
export function scanSources(
  ctx: Context,
  isLocal: LocalTest = NOTHING_LOCAL,
  own: ".perseus/" | "" = ".perseus/",
): Scan {
  const { workspace } = ctx;
  const problems: Failure[] = [];
  const attempt = <T>(read: () => T[]): T[] => catchFailure(read, (error) => void problems.push(error)) ?? [];
  const text = (file: string): string => {
    pathInside(file, ctx);
    return readText(join(workspace, file), MAX_SOURCE_BYTES);
  };
  const markdown = (file: string): string => {
    if (!isLocal(file) || /\.md$/i.test(realPath(join(workspace, file)))) return text(file);
    throw new Failure("it is a link to a file that git ignores", { place: { file }, hint: "Replace it with a copy." });
  };
  /** What lies directly in the folders of a kind. Each is a source or a folder of them, and fails alone. */
  const listed = (kind: string): Named[] =>
    SOURCE_ROOTS.filter((root) => own.startsWith(root) && exists(join(workspace, root + kind))).flatMap((root) =>
      attempt(() =>
        listNames(pathInside(root + kind, ctx))
          .filter((name) => name[0] !== "." && !isNeverCopied(name))
          .sort()
          .map((name) => ({ name, file: `${root}${kind}/${name}` })),
      ),
    );
  const documents = <T extends Named>(
    kind: string,
    suffix: RegExp,
    parse: (text: string, file: string, stem: string) => T,
  ): T[] =>
    listed(kind)
      .flatMap((entry) => attempt(() => documentsAt(entry, suffix, ctx)))
      .flatMap(({ name, file }) =>
        attempt(() => [{ ...parse(markdown(file), file, name.replace(suffix, "")), isLocal: isLocal(file) }]),
      );
  const skill = ({ name, file: folder }: Named): Skill[] => {
    const file = `${folder}/SKILL.md`;
    if (!exists(join(workspace, file))) return [];
    const files = skillFiles(folder, ctx, isLocal);
    return [{ ...parseSkill(markdown(file), file, name, files), isLocal: isLocal(file) }];
  };
  const distinct = <T extends Named>(items: T[]): T[] => {
    const seen = new Map<string, T>();
    for (const item of items) {
      const first = seen.get(item.name.toLowerCase());
      const details = { place: { file: item.file, line: 1 }, hint: "Rename or remove one of them." };
      if (first) problems.push(new Failure(`the name ${item.name} is taken by ${first.file}`, details));
      else seen.set(item.name.toLowerCase(), item);
    }
    return [...seen.values()];
  };
  const servers = SERVER_FILES.map((file) => own + basename(file))
    .filter((file) => exists(join(workspace, file)))
    .flatMap((file) =>
      attempt(() => {
        const parsed = parseServers(text(file), file);
        return isLocal(file)
          ? parsed.map((server) => withShareableForm(server, (text) => redactBuiltIn(ctx.redact(text))))
          : parsed;
      }),
    );
  const sources = {
    agents: distinct(documents("agents", /\.agent\.md$/i, parseAgent)),
    skills: distinct(listed("skills").flatMap((entry) => attempt(() => skill(entry)))),
    rules: distinct(documents("instructions", /(?:\.instructions)?\.md$/i, parseRule)),
    commands: distinct(documents("commands", /(?:\.prompt)?\.md$/i, parseCommand)),
    servers: distinct(servers),
  };
  return { sources, settings: readSettings(own, problems, ctx), problems };
}
