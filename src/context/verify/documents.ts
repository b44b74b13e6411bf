// Which files of a project assistants are given.
import { join, posix } from "node:path";
import { DEFAULT_SOURCE, isProjectFile, PERSEUS_FOLDER } from "../../core/workspace.ts";
import { isSource } from "../../language/parse.ts";
import { ASSISTANTS } from "../../services/assistants/store.ts";
import { warnOnFailure } from "../../system/failure.ts";
import { isInside, realPath } from "../../system/files.ts";
import { foldersUnder } from "../../system/walk.ts";
import { looksBinary } from "../../text/decode.ts";
import { findImports, withoutClosingPunctuation } from "../../text/host-imports.ts";
import { DEFAULT_PACK, readRenderTargets } from "../documents/store.ts";
import type { Checkout } from "./checkout.ts";
import type { Document } from "./finding.ts";
import { joined, parentOf } from "./tree-paths.ts";

const MAX_DOCUMENTS = 5000;
const WALK = { maxDepth: 8, maxNames: 20_000 };
/** Files there belong to other projects, or to none. */
const FOREIGN = /(?:^|\/)(?:node_modules|vendor|third[_-]party|testdata|_*fixtures_*)\//;
const TEMPLATE = /(?:^|\/)[\w-]*templates?[\w-]*\//;

const NAMES = new Set(ASSISTANTS.flatMap(({ context }) => context.kinds.flatMap(({ files }) => files)));
const RULE_FOLDERS = new Set([
  ...ASSISTANTS.flatMap(({ context }) => context.rules ?? []).map(parentOf),
  `${PERSEUS_FOLDER}/instructions`,
]);
const GUIDE_FOLDERS = new Set([
  ...ASSISTANTS.flatMap(({ skills, agents, commands }) =>
    [skills, agents, commands].flatMap((kind) => kind?.project ?? []),
  ),
  ...["skills", "agents", "commands"].map((kind) => `${PERSEUS_FOLDER}/${kind}`),
]);

function anyOf(names: Iterable<string>): string {
  return `(?:^|/)(?:${[...names].map(RegExp.escape).join("|")})`;
}

const INSTRUCTIONS = new RegExp(`${anyOf(NAMES)}$|${anyOf(RULE_FOLDERS)}/.*\\.(?:mdc?|txt)$`);
const GUIDES = new RegExp(`${anyOf(GUIDE_FOLDERS)}/.*\\.md$`);

/** Undefined for a file that no assistant loads by its name. */
export function roleOf(path: string): Document["role"] | undefined {
  if (!/(?:\.mdc?|\.txt|rules)$/.test(path)) return undefined;
  if (GUIDES.test(path)) return /(?:^|\/)skills\//.test(path) && !path.endsWith("/SKILL.md") ? undefined : "guide";
  return INSTRUCTIONS.test(path) ? (TEMPLATE.test(path) ? "guide" : "instructions") : undefined;
}

/** From the top of the work tree. */
export function sourcePaths(checkout: Checkout): string[] {
  const { ctx, workspace } = checkout;
  checkout.stamps.watchText(posix.join(workspace, DEFAULT_PACK));
  const listed = warnOnFailure(ctx, () => readRenderTargets(ctx))?.map(({ source }) => checkout.pathOf(source));
  return listed ?? [posix.join(workspace, DEFAULT_SOURCE)];
}

/** The workspace's instructions, rules, skills, agents, commands and sources, whether or not git ignores them. */
export function givenPaths(checkout: Checkout): string[] {
  const { root, workspace } = checkout;
  const prefix = workspace === "" ? "" : `${workspace}/`;
  const folders = [...RULE_FOLDERS, ...GUIDE_FOLDERS].filter((folder) => checkout.has(prefix + folder));
  const onDisk = folders.flatMap((folder) => {
    const follows = (link: string): boolean => isProjectFile(realPath(link), root);
    const found = foldersUnder(join(root, prefix, folder), { ...WALK, follows, unreadable() {} });
    return [...found].flatMap(({ way, files }) => files.map(({ name }) => `${prefix}${folder}/${way}${name}`));
  });
  const paths = [...[...NAMES].map((name) => prefix + name), ...onDisk, ...checkout.files];
  const given = paths.filter(
    (path) => roleOf(path) && path.startsWith(prefix) && !FOREIGN.test(path.slice(prefix.length)),
  );
  return [...sourcePaths(checkout), ...new Set(given)];
}

export function documentOf(path: string, text: string, role: Document["role"] = "instructions"): Document {
  return { path, text, role: isSource(text) ? "source" : role };
}

/** Each file once, under its real path, with the documents that it imports. One that cannot be read is left out. */
export function readDocuments(paths: readonly string[], checkout: Checkout): Document[] {
  const documents = new Map<string, Document>();
  const queue = new Map(paths.map((path) => [path, roleOf(path)]));
  for (const [path, role] of queue) {
    const text = checkout.read(path, ({ message }) => checkout.ctx.warn(`${path} is not checked: ${message}`));
    if (text === undefined) continue;
    if (looksBinary(text)) {
      checkout.ctx.warn(`${path} is not checked: it holds a NUL byte. Save it again as text.`);
      continue;
    }
    const real = realPath(join(checkout.root, path));
    if (documents.has(real) || !isInside(checkout.ctx.workspace, real)) continue;
    if (documents.size === MAX_DOCUMENTS) {
      checkout.ctx.warn(`only the first ${MAX_DOCUMENTS} files are checked. Name the others.`);
      break;
    }
    documents.set(real, documentOf(real, text, role));
    for (const { word } of findImports(text)) {
      const imported = joined(parentOf(path), withoutClosingPunctuation(word));
      if (imported?.endsWith(".md") && !queue.has(imported)) queue.set(imported, role);
    }
  }
  return [...documents.values()];
}
