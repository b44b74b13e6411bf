import { basename, dirname, join, relative, sep } from "node:path";
import type { Context } from "../../core/context.ts";
import { confinedPath } from "../../core/gates.ts";
import { MAX_TEXT_BYTES } from "../../core/text-files.ts";
import { DEFAULT_SOURCE, displayPath, expandPath } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { exists, isFolder, isInside, readBytes, realPath } from "../../system/files.ts";
import { createFile, writeFile } from "../../system/writes.ts";
import { formatYaml } from "../../text/yaml-write.ts";
import { ignoreLine, withIgnoreLines } from "./ignore-file.ts";
import { checkedOutput } from "./outputs.ts";
import { PACK_VERSION } from "./pack.ts";
import { DEFAULT_PACK } from "./store.ts";

/** People write in these and commit them, so they are never replaced or ignored. */
const SHARED_FILES = ["agents.md", "claude.md"];
const ALWAYS_IGNORED = ".perseus/cache/";
const HERMES_FILE = ".hermes.md";

export interface Scaffold {
  source: string;
  outputs: string[];
  pack: { profile: string | undefined; trustProfile: string } | undefined;
  force: boolean;
}

export interface Output {
  /** From the workspace, with forward slashes. */
  path: string;
  block: boolean;
}

export interface Scaffolded {
  written: { path: string; backup: string | null }[];
  ignored: string[];
  outputs: Output[];
}

function requireRoomFor(path: string): void {
  let parent = dirname(path);
  while (!exists(parent) && dirname(parent) !== parent) parent = dirname(parent);
  if (!isFolder(parent)) throw new Failure(`${parent} is not a folder`, { hint: "Move it, or choose another path." });
}

function planOutput(typed: string, ctx: Context): Output {
  const real = checkedOutput(typed, ctx);
  requireRoomFor(real);
  if (real === realPath(join(ctx.workspace, DEFAULT_SOURCE))) {
    throw new Failure(`the output ${typed} is the source itself`, { hint: "Name another file, such as AGENTS.md." });
  }
  const named = expandPath(typed, ctx.workspace, ctx.home);
  const path = relative(ctx.workspace, isInside(ctx.workspace, named) ? named : real).replaceAll(sep, "/");
  return { path, block: exists(real) || SHARED_FILES.includes(basename(path).toLowerCase()) };
}

function packText({ profile, trustProfile }: NonNullable<Scaffold["pack"]>, outputs: readonly Output[]): string {
  return formatYaml({
    version: PACK_VERSION,
    name: `${profile ?? "project"}-context`,
    profile,
    trust_profile: trustProfile,
    renders: outputs.map(({ path, block }, index) => ({
      name: index === 0 ? "default" : basename(path, ".md").toLowerCase(),
      source: DEFAULT_SOURCE,
      output: path,
      assistant: profile,
      block: block || undefined,
    })),
  });
}

function bytesIfPresent(path: string): Uint8Array | undefined {
  return exists(path) ? readBytes(path, MAX_TEXT_BYTES) : undefined;
}

function keepCopy(path: string, content: Uint8Array): string {
  for (let number = 1; ; number++) {
    const copy = `${path}.bak${number === 1 ? "" : `.${number}`}`;
    if (createFile(copy, content)) return copy;
  }
}

/** Makes every check first, so that a refusal leaves the folder as it was. */
export function writeScaffold({ source, outputs: typedOutputs, pack, force }: Scaffold, ctx: Context): Scaffolded {
  const outputs = typedOutputs.map((typed) => planOutput(typed, ctx));
  const texts = new Map([[DEFAULT_SOURCE, source]]);
  if (pack) texts.set(DEFAULT_PACK, packText(pack, outputs));
  const files = Array.from(texts, ([name, text]) => {
    const path = confinedPath(name, ctx.workspace, ctx);
    requireRoomFor(path);
    if (exists(path) && !force) {
      const hint = "Run `perseus render` to use it, or add --force to start again and keep it as a .bak file.";
      throw new Failure(`${name} already exists`, { hint });
    }
    return { name, path, content: Buffer.from(text), old: bytesIfPresent(path) };
  });
  const ignoreFile = confinedPath(".gitignore", ctx.workspace, ctx);
  const hermes = { path: HERMES_FILE, block: exists(join(ctx.workspace, HERMES_FILE)) };
  const generated = [hermes, ...outputs].filter(({ path, block }) => !block && !path.startsWith("../"));
  const lines = [ALWAYS_IGNORED, ...generated.map(({ path }) => ignoreLine(path))];
  const ignore = withIgnoreLines(bytesIfPresent(ignoreFile) ?? new Uint8Array(), lines);

  const written = files.map(({ name, path, content, old }) => {
    const backup = old && !content.equals(old) ? displayPath(keepCopy(path, old), ctx.workspace) : null;
    writeFile(path, content);
    return { path: name, backup };
  });
  if (ignore.added.length > 0) writeFile(ignoreFile, ignore.content);
  return { written, ignored: ignore.added, outputs };
}
