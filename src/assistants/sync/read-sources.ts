import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { pathInside } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { exists, type FolderEntry, fileFacts, listFolder, readBytes, realPath } from "../../system/files.ts";
import { isTemporaryName } from "../../system/writes.ts";
import { redactBuiltIn } from "../../text/redaction.ts";
import { type LocalTest, NOTHING_LOCAL } from "./local-files.ts";
import { parseAgent, parseRule, parseSkill, parseSource } from "./parse-documents.ts";
import { parseServers } from "./parse-servers.ts";
import { withShareableForm } from "./server-secrets.ts";
import type { Skill, SkillFile, Sources } from "./sources.ts";

const ROOTS = ["", ".perseus/"];
export const SOURCE_FOLDERS = ROOTS.flatMap((root) =>
  ["agents", "skills", "instructions", "commands"].map((kind) => root + kind),
);
export const SERVER_FILES = [".perseus/mcp.json", ".perseus/mcp.yaml"];
export const MAX_FILE_BYTES = 16 * 1024 * 1024;
export const MAX_SOURCE_BYTES = 1024 * 1024;
const MAX_SKILL_FILES = 2000;
const MAX_DEPTH = 12;
const NEVER_COPIED = /^(?:\.git|\.env|\.env(?:\..+)?\.local|\.DS_Store|__pycache__|node_modules)$/;

export function isNeverCopied(name: string): boolean {
  return NEVER_COPIED.test(name) || isTemporaryName(name);
}

interface Named {
  name: string;
  file: string;
}

interface SourceEntry extends Named {
  isFolder: boolean;
}

function entriesOf(folder: string, ctx: Context, wanted: (entry: FolderEntry) => boolean): SourceEntry[] {
  const { workspace } = ctx;
  const entries = listFolder(join(workspace, folder)).filter(wanted);
  return entries
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((entry) => {
      const file = `${folder}/${entry.name}`;
      if (!entry.isSymbolicLink()) return { name: entry.name, file, isFolder: entry.isDirectory() };
      pathInside(file, ctx);
      return { name: entry.name, file, isFolder: fileFacts(join(workspace, file))?.isDirectory() ?? false };
    });
}

/** What git ignores in a skill is no part of it, unless git ignores the whole skill. */
function skillFiles(skill: string, ctx: Context, isLocal: LocalTest): SkillFile[] {
  const { workspace } = ctx;
  const isWhollyLocal = isLocal(`${skill}/SKILL.md`);
  const files: SkillFile[] = [];
  const visit = (folder: string, depth: number): void => {
    for (const { file, isFolder } of entriesOf(
      folder,
      ctx,
      ({ name }) => !isNeverCopied(name) && (isWhollyLocal || !isLocal(`${folder}/${name}`)),
    )) {
      if (depth > MAX_DEPTH || files.length >= MAX_SKILL_FILES) {
        throw new Failure(`a skill may hold ${MAX_SKILL_FILES} files, ${MAX_DEPTH} folders deep`, {
          place: { file: skill },
          hint: "Move the rest out.",
        });
      }
      const [path, absolute] = [file.slice(skill.length + 1), join(workspace, file)];
      if (isFolder) visit(file, depth + 1);
      else if (path !== "SKILL.md") {
        files.push({
          path,
          bytes: readBytes(absolute, MAX_FILE_BYTES),
          mode: (fileFacts(absolute)?.mode ?? 0o644) & 0o777,
          isLocal: isWhollyLocal,
        });
      }
    }
  };
  visit(skill, 0);
  return files;
}

function mayHoldDocument(entry: FolderEntry, suffix: RegExp): boolean {
  const { name } = entry;
  if (name.startsWith(".") || isNeverCopied(name)) return false;
  return !entry.isFile() || (suffix.test(name) && !/^readme\.md$/i.test(name));
}

/** Not every assistant reads subfolders, so `git/fix.md` is named `git-fix.md`. */
function documentsAt({ name, file, isFolder }: SourceEntry, suffix: RegExp, ctx: Context, depth = 1): Named[] {
  if (!isFolder) return suffix.test(name) ? [{ name, file }] : [];
  if (depth > MAX_DEPTH) {
    throw new Failure(`sources may lie ${MAX_DEPTH} folders deep`, { place: { file }, hint: "Move them up." });
  }
  return entriesOf(file, ctx, (entry) => mayHoldDocument(entry, suffix)).flatMap((entry) =>
    documentsAt({ ...entry, name: `${name}-${entry.name}` }, suffix, ctx, depth + 1),
  );
}

/** Every source that can be read, unrendered, and a failure for each that cannot. */
export function scanSources(
  ctx: Context,
  isLocal: LocalTest = NOTHING_LOCAL,
): { sources: Sources; problems: Failure[] } {
  const { workspace } = ctx;
  const problems: Failure[] = [];
  function attempt<T>(read: () => T[]): T[] {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      problems.push(error);
      return [];
    }
  }
  const text = (file: string): string => readText(join(workspace, file), MAX_SOURCE_BYTES);
  const markdown = (file: string): string => {
    if (!isLocal(file) || /\.md$/i.test(realPath(join(workspace, file)))) return text(file);
    throw new Failure("it is a link to a file that git ignores", { place: { file }, hint: "Replace it with a copy." });
  };
  const listed = (kind: string, wanted: (entry: FolderEntry) => boolean): SourceEntry[] =>
    ROOTS.filter((root) => exists(join(workspace, root + kind))).flatMap((root) =>
      attempt(() => {
        pathInside(root + kind, ctx);
        return entriesOf(root + kind, ctx, (entry) => !entry.name.startsWith(".") && wanted(entry));
      }),
    );
  const documents = <T extends Named>(
    kind: string,
    suffix: RegExp,
    parse: (text: string, file: string, stem: string) => T,
  ): T[] =>
    listed(kind, (entry) => mayHoldDocument(entry, suffix))
      .flatMap((entry) => attempt(() => documentsAt(entry, suffix, ctx)))
      .flatMap(({ name, file }) => attempt(() => [parse(markdown(file), file, name.replace(suffix, ""))]));
  const skill = ({ name, file: folder }: SourceEntry): Skill[] => {
    const file = `${folder}/SKILL.md`;
    if (!exists(join(workspace, file))) return [];
    const files = skillFiles(folder, ctx, isLocal);
    return [parseSkill(markdown(file), file, name, files)];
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
  const servers = SERVER_FILES.filter((file) => exists(join(workspace, file))).flatMap((file) =>
    attempt(() => {
      pathInside(file, ctx);
      const parsed = parseServers(text(file), file);
      return isLocal(file)
        ? parsed.map((server) => withShareableForm(server, (text) => redactBuiltIn(ctx.redact(text))))
        : parsed;
    }),
  );
  const sources = {
    agents: distinct(documents("agents", /\.agent\.md$/i, parseAgent)),
    skills: distinct(listed("skills", (entry) => !entry.isFile()).flatMap((entry) => attempt(() => skill(entry)))),
    rules: distinct(documents("instructions", /(?:\.instructions)?\.md$/i, parseRule)),
    commands: distinct(documents("commands", /(?:\.prompt)?\.md$/i, parseSource)),
    servers: distinct(servers),
  };
  return { sources, problems };
}

/** Throws at the first invalid source. */
export function readSources(ctx: Context, isLocal: LocalTest): Sources {
  const { sources, problems } = scanSources(ctx, isLocal);
  if (problems[0]) throw problems[0];
  return sources;
}
