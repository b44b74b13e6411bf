import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Call } from "../../core/definitions.ts";
import { projectSignature } from "../../services/project/manifests.ts";
import { describeError } from "../../system/failure.ts";
import { fileFacts } from "../../system/files.ts";
import { oneLine, openingLine } from "../../text/markdown.ts";
import { DAY_MS } from "../../text/time.ts";
import { type Head, parseHead, readHeadText } from "./head.ts";
import { isManual, policyStamp } from "./manual.ts";
import { declaredNeeds, declaringTables, type Needs, namesIn, noNeeds } from "./needs.ts";
import { type FileKind, pluginRoots, rootsOf, type Scope } from "./roots.ts";
import { type FoundFile, scanRoot } from "./scan.ts";
import { SKILLS } from "./settings.ts";

export { selectEntries, skillTable } from "./format.ts";
export { skillFolder } from "./roots.ts";

export type Kind = FileKind | "script" | "mcp";

/** One thing that an assistant can use. It is plain data, and no text in it is masked yet. */
export interface CatalogueEntry {
  kind: Kind;
  /** Bare: no category and no `/`. */
  name: string;
  /** Empty when it has none. A plugin's name is the category of its entries. */
  category: string;
  /** On one line. */
  description: string;
  tags: string[];
  scope: Scope;
  /** Absolute. */
  path: string;
  /** Epoch milliseconds. */
  mtime: number;
  /** Bytes that using it adds to a conversation. */
  size: number;
  /** `skill:NAME`, `agent:NAME`, `mcp:NAME`, a slash command or a shell command. A plugin's NAME is `PLUGIN:NAME`. */
  usage: string;
  needs: Needs;
  /** Only a person may start it, so it is never offered to a model. */
  manual?: true;
}

/** The catalogue as found from names, sizes and times. No file has been opened. */
export interface Survey {
  /** Changes whenever `entries()` would. */
  signature: string;
  /** Whether there is any skill, agent or command. */
  hasFiles: boolean;
  /** Skills, agents, commands and scripts, each with the project's first. */
  entries(): CatalogueEntry[];
}

const FILE_KINDS: readonly FileKind[] = ["skill", "agent", "command"];
const MAX_NAME_LENGTH = 128;
const MAX_DESCRIPTION_LENGTH = 4096;

/** Every copy, in order of precedence. */
export function findFiles(kind: FileKind, ctx: Context, dependOn?: Call["dependOn"]): FoundFile[] {
  return [...rootsOf(kind, ctx), ...pluginRoots(kind, ctx, dependOn)].flatMap((root) => scanRoot(root, ctx, dependOn));
}

function headOf({ path, size }: FoundFile, ctx: Context): Head {
  try {
    return parseHead(readHeadText(path, size), path.endsWith(".toml") ? "toml" : "markdown");
  } catch (error) {
    ctx.warn(describeError(error));
    return { fields: {}, body: "" };
  }
}

function lineOf(value: unknown, maxLength: number, ctx: Context): string {
  if (typeof value !== "string") return "";
  // A secret that is folded or cut would match no rule later.
  return oneLine(value.length > maxLength || value.trimEnd().includes("\n") ? ctx.redact(value) : value, maxLength);
}

export function readEntry(found: FoundFile, ctx: Context): CatalogueEntry {
  const { root, stem, path, mtime, size } = found;
  const { kind, scope, plugin } = root;
  const { fields, body } = headOf(found, ctx);
  const tables = declaringTables(fields);
  const name = (kind !== "command" && lineOf(fields.name, MAX_NAME_LENGTH, ctx)) || oneLine(stem);
  const folders = [plugin, found.category].filter(Boolean).join("/");
  return {
    kind,
    name,
    category: folders || lineOf(tables.find((table) => table.category)?.category, MAX_NAME_LENGTH, ctx),
    description:
      lineOf(fields.description, MAX_DESCRIPTION_LENGTH, ctx) || lineOf(openingLine(body), MAX_DESCRIPTION_LENGTH, ctx),
    tags: namesIn(...tables.map((table) => table.tags)),
    scope,
    path,
    mtime,
    size,
    usage:
      kind === "command"
        ? root.prefix + [...folders.split("/"), name].filter(Boolean).join(":")
        : [kind, plugin, name].filter(Boolean).join(":"),
    needs: declaredNeeds(fields),
    ...(isManual(found, fields) && { manual: true }),
  };
}

/**
 * The first folder to hold a name hides it in later ones. Within a folder, categories tell namesakes apart. A plugin
 * has names of its own, so only a copy with the same description hides one of its entries.
 */
export function distinctEntries(
  files: readonly FoundFile[],
  read: (found: FoundFile) => CatalogueEntry,
): CatalogueEntry[] {
  const holders = new Map<string, FoundFile["root"]>();
  const seen = new Set<string>();
  const described = new Set<string>();
  const entries: CatalogueEntry[] = [];
  for (const found of files) {
    const entry = read(found);
    const key = entry.usage.toLowerCase();
    const likeness = `${entry.name}\n${entry.description}`;
    if (found.root.plugin && described.has(likeness)) continue;
    if ((holders.get(key) ?? found.root) !== found.root || seen.has(`${entry.category}/${key}`)) continue;
    holders.set(key, found.root);
    seen.add(`${entry.category}/${key}`);
    described.add(likeness);
    entries.push(entry);
  }
  return entries;
}

function scriptEntries(ctx: Context): CatalogueEntry[] {
  const { projectCommands } =
    require("../../services/project/store.ts") as typeof import("../../services/project/store.ts");
  return projectCommands(ctx).map(({ name, command, source, description = "" }): CatalogueEntry => {
    const path = join(ctx.workspace, source);
    return {
      kind: "script",
      name,
      category: "",
      description: lineOf(description, MAX_DESCRIPTION_LENGTH, ctx),
      tags: [],
      scope: "project",
      path,
      mtime: fileFacts(path)?.mtimeMs ?? 0,
      size: 0,
      usage: command,
      needs: { ...noNeeds(), programs: command.split(" ", 1) },
    };
  });
}

/** Apart from the survey, since the files that name them change all the time for other reasons. */
export function serverEntries(ctx: Context): CatalogueEntry[] {
  const { configuredServers } = require("./servers.ts") as typeof import("./servers.ts");
  return configuredServers(ctx).map(({ program, scope, path, ...server }): CatalogueEntry => {
    const name = lineOf(server.name, MAX_NAME_LENGTH, ctx);
    const description = lineOf(server.description, MAX_DESCRIPTION_LENGTH, ctx);
    const needs = { ...noNeeds(), programs: program ? [program] : [] };
    const usage = `mcp:${name}`;
    return { kind: "mcp", name, category: "", description, tags: [], scope, path, mtime: 0, size: 0, usage, needs };
  });
}

export function listSkills(ctx: Context, dependOn?: Call["dependOn"]): CatalogueEntry[] {
  return distinctEntries(findFiles("skill", ctx, dependOn), (found) => readEntry(found, ctx));
}

export function surveyCatalogue(ctx: Context): Survey {
  const files = FILE_KINDS.map((kind) => findFiles(kind, ctx));
  const facts = files
    .flat()
    .map((found) => `${found.root.scope} ${found.mtime} ${found.size} ${policyStamp(found)} ${found.path}`);
  return {
    signature: Bun.hash(`${facts.join("\n")}\n${projectSignature(ctx.workspace)}`).toString(16),
    hasFiles: facts.length > 0,
    entries: () => [
      ...files.flatMap((ofKind) => distinctEntries(ofKind, (found) => readEntry(found, ctx))),
      ...scriptEntries(ctx),
    ],
  };
}

/** Gives the test of whether a time of change is older than `stale_skill_days`. */
export function staleTest(ctx: Context): (mtime: number) => boolean {
  const newestStale = ctx.now() - (ctx.setting(SKILLS.staleDays) + 1) * DAY_MS;
  return (mtime) => mtime <= newestStale;
}
