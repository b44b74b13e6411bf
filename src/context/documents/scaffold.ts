import { basename, join, relative, sep } from "node:path";
import type { Context } from "../../core/context.ts";
import { MAX_TEXT_BYTES } from "../../core/text-files.ts";
import { DEFAULT_SOURCE, expandPath } from "../../core/workspace.ts";
import { actualBytes, applyPlan, type FileChange, isSameContent } from "../../services/owned-files/apply.ts";
import { isForeignFile } from "../../services/owned-files/foreign.ts";
import { guardedPath, requireRoomFor } from "../../services/owned-files/guard.ts";
import { recordChosen } from "../../services/owned-files/store.ts";
import { Failure } from "../../system/failure.ts";
import { exists, isInside, realPath } from "../../system/files.ts";
import { formatYaml } from "../../text/yaml-write.ts";
import { ignoreLine, withIgnoreLines } from "./ignore-file.ts";
import { checkedOutput, PACK_VERSION } from "./pack.ts";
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

function openFile(name: string, ctx: Context): Pick<FileChange, "path" | "before"> {
  const path = guardedPath(join(ctx.workspace, name), "perseus", ctx);
  requireRoomFor(path);
  return { path, before: actualBytes(path, MAX_TEXT_BYTES) };
}

function planText(name: string, text: string, force: boolean, ctx: Context): FileChange & { name: string } {
  const file = openFile(name, ctx);
  if (!file.before || force) return { ...file, name, after: Buffer.from(text), savesCopy: true };
  throw new Failure(`${name} already exists`, {
    hint: "Run `perseus render` to use it, or add --force to start again, which saves a copy.",
  });
}

/** Makes every check first, so that a refusal leaves the folder as it was. */
export function writeScaffold({ source, outputs: typedOutputs, pack, force }: Scaffold, ctx: Context): Scaffolded {
  const outputs = typedOutputs.map((typed) => planOutput(typed, ctx));
  const texts = new Map([[DEFAULT_SOURCE, source]]);
  if (pack) texts.set(DEFAULT_PACK, packText(pack, outputs));
  const hermes = { path: HERMES_FILE, block: exists(join(ctx.workspace, HERMES_FILE)) };
  const generated = [hermes, ...outputs].filter(({ path, block }) => !block && !path.startsWith("../"));
  const lines = [ALWAYS_IGNORED, ...generated.map(({ path }) => ignoreLine(path))];
  const makePlan = () => {
    const files = Array.from(texts, ([name, text]) => planText(name, text, force, ctx));
    const ignoreFile = openFile(".gitignore", ctx);
    const { content, added } = withIgnoreLines(ignoreFile.before ?? new Uint8Array(), lines);
    const all: FileChange[] = [...(added.length > 0 ? [{ ...ignoreFile, after: content }] : []), ...files];
    return { files, added, changes: all.filter(({ before, after }) => !isSameContent(before, after)) };
  };
  const { plan, copies } = applyPlan(makePlan, ctx);
  for (const { path, block } of outputs) {
    const real = checkedOutput(path, ctx);
    if (isForeignFile(real, { keepsText: block }, ctx)) recordChosen(real, ctx);
  }
  const written = plan.files.map(({ name, path }) => ({ path: name, backup: copies.get(path) ?? null }));
  return { written, ignored: plan.added, outputs };
}
