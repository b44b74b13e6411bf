import { join } from "node:path";
import builtIn from "../../../templates/starters/hook.md" with { type: "text" };
import { fitOutput, printCommand } from "../../context/documents/fitting.ts";
import { BLOCK_NAME } from "../../context/documents/outputs.ts";
import type { RenderTarget } from "../../context/documents/pack.ts";
import { withoutAccidentalImports } from "../../context/documents/readers.ts";
import { readRenderTargets } from "../../context/documents/store.ts";
import { TargetRenders } from "../../context/documents/target-renders.ts";
import type { Target } from "../../context/documents/targets.ts";
import type { Context } from "../../core/context.ts";
import { readText } from "../../core/text-files.ts";
import { baseOfSource, DEFAULT_SOURCE, displayPath } from "../../core/workspace.ts";
import { Renderer } from "../../language/render.ts";
import { superprojectOf } from "../../memory/notes/superproject.ts";
import type { Assistant } from "../../services/assistants/store.ts";
import { currentPackageText } from "../../services/project/current-package.ts";
import { exists, isInside, realPath } from "../../system/files.ts";
import { HALF_A_PRIORITY, type Section, splitSections } from "../../text/budget.ts";
import { neutraliseImports } from "../../text/host-imports.ts";
import { splitManagedBlock } from "../../text/managed-block.ts";
import { capLines, codeSpan, oneLine } from "../../text/markdown.ts";
import { sectionsBeyond } from "../../text/section-difference.ts";
import { hookContext } from "./confinement.ts";
import type { HostFile, HostFiles } from "./host-files.ts";
import { leadingNote, sectionsLess } from "./repeats.ts";

const MAX_GONE_NAMED = 8;
const SIZE_NOTICE = /^> (?:Cut short or left|Left) out for size: .*$/m;

export interface ProjectContext {
  /** What the assistant does not have from its own files. */
  sections: Section[];
  /** The names of the directives that ran, such as `@handoff`. */
  used: Set<string>;
}

type Pack = RenderTarget[] | undefined;

/** A source, and the file that the assistant loads an earlier render of it from. */
interface Delivery {
  target: Target;
  copy?: HostFile;
}

/** The outputs of `pack` have their links resolved. */
function deliveries({ name }: Assistant, files: HostFile[], pack: Pack, ctx: Context): Delivery[] {
  const source = join(ctx.workspace, DEFAULT_SOURCE);
  if (!pack && !exists(source)) return [];
  const loaded = files.filter(({ seen }) => seen !== "");
  if (!pack) {
    const copy = loaded.find(
      ({ path, origin, text }) =>
        origin !== "user" && isInside(ctx.workspace, path) && splitManagedBlock(text, BLOCK_NAME),
    );
    return [{ target: { source, output: copy?.path, block: true }, copy }];
  }
  const all = pack.map((target) => ({ target, copy: loaded.find(({ path }) => realPath(path) === target.output) }));
  const chosen =
    [
      all.filter(({ copy }) => copy),
      all.filter(({ target }) => target.assistant === name),
      all.filter(({ target }) => target.source === source),
    ].find((some) => some.length > 0) ?? all.slice(0, 1);
  return chosen.filter(({ target }, index) => chosen.findIndex((one) => one.target.source === target.source) === index);
}

function ownDelivery(
  { ownFile }: Assistant,
  source: string,
  files: HostFile[],
  pack: Pack,
  ctx: Context,
): Delivery | undefined {
  const path = ownFile && realPath(join(ctx.workspace, ownFile.path));
  const target = path ? pack?.find((each) => each.output === path && each.source === source) : undefined;
  return target && { target, copy: files.find((file) => file.seen !== "" && realPath(file.path) === path) };
}

function comparable(text: string): string {
  return neutraliseImports(text.replace(SIZE_NOTICE, "")).trim();
}

/**
 * The sections that an assistant's loaded file lacks. `due` is what a render would write there now, and `fresh` is
 * that with the personal results. A file that lacks only those is not reported as out of date.
 */
async function updatesTo(
  copy: HostFile,
  due: string,
  fresh: Section[],
  target: Target,
  ctx: Context,
): Promise<Section[]> {
  const whole = splitManagedBlock(copy.text, BLOCK_NAME)?.inner ?? (target.block ? "" : copy.text);
  if (whole.trim() === "") return fresh;
  const fitted = await fitOutput(due, target, ctx);
  const dueSections = splitSections(due, "");
  if (copy.state === "loaded" && fitted.text.trim() === whole.trim()) return sectionsBeyond(fresh, dueSections);
  const old = splitSections(whole, "");
  const arrived = old.filter(({ text }) => copy.state === "loaded" || copy.seen.includes(text.trim()));
  const known = new Set([...arrived, ...fitted.leftOut].map(({ text }) => comparable(text)));
  const isNew = ({ text }: Section): boolean => !known.has(comparable(text));
  const changed = fresh.filter(isNew);
  const titles = new Set([...fresh, ...dueSections].map(({ title }) => title));
  const gone = old.filter(({ title, text }) => !titles.has(title) && text.trim() !== "");
  const stillDue = new Set(dueSections.map(({ text }) => comparable(text)));
  const superseded = new Set(changed.map(({ title }) => title));
  const holdsOldResults = old.some(({ title, text }) => superseded.has(title) && !stillDue.has(comparable(text)));
  // What a render would leave out for size is not sent either, so the model must at least hear of it.
  const notice = SIZE_NOTICE.exec(fitted.text)?.[0];
  const lacksNotice = notice !== undefined && !whole.includes(notice);
  if (!dueSections.some(isNew) && !holdsOldResults && gone.length === 0 && !lacksNotice)
    return sectionsBeyond(changed, dueSections);
  const goneTitles = gone.map(({ title }) => codeSpan(oneLine(title, 40)));
  const names = capLines(goneTitles, MAX_GONE_NAMED, "");
  const text = [
    `> The generated text in ${codeSpan(displayPath(copy.path, ctx.workspace))} is ${copy.state === "cut" ? "cut off" : "stale"}.`,
    changed.length > 0 && "The sections below supersede those of the same name; its others still hold.",
    gone.length > 0 && `No longer true: ${names.join(", ")}.`,
    lacksNotice && notice.slice("> ".length),
  ];
  return [leadingNote(text.filter(Boolean).join(" "), printCommand(target.source, ctx)), ...changed];
}

/** The text above and below a file's rendered block, or the whole of it. */
function aroundBlock(text: string): string[] {
  const block = splitManagedBlock(text, BLOCK_NAME);
  return block ? [block.above, block.below] : [text];
}

/**
 * The project's own rules that the assistant would import, had the conversation started nearer the root. A budget cuts
 * them before the live state, since the assistant can open their file.
 */
export function unimportedRules({ failedImports }: HostFiles, ctx: Context): Section[] {
  const paths = failedImports.flatMap(({ reason, path }) => (reason === "needs-approval" ? realPath(path) : []));
  return [...new Set(paths)]
    .filter((path) => isInside(ctx.workspace, path) && path.endsWith(".md"))
    .flatMap((path) => {
      const text = ctx.redact(aroundBlock(readText(path)).join("\n"));
      return splitSections(text, displayPath(path, ctx.workspace));
    })
    .map((section) => ({ ...section, priority: section.priority - HALF_A_PRIORITY }));
}

/** The text that the assistant loads itself, apart from earlier renders: the managed blocks and a `wholeRender`. */
function handWritten(files: readonly HostFile[], wholeRender: HostFile | undefined): string[] {
  return files
    .filter((file) => file.state === "loaded" && file !== wholeRender)
    .map(({ text }) => aroundBlock(text))
    .flatMap((parts) => [parts.join("\n"), ...parts]);
}

async function builtInContext(ctx: Context): Promise<ProjectContext> {
  const { text, directives } = await new Renderer(ctx).source(builtIn, join(ctx.workspace, DEFAULT_SOURCE));
  const used = new Set(directives.map(({ directive }) => directive));
  return { sections: splitSections(neutraliseImports(text), "perseus init"), used };
}

/** What `@project` says is the same wherever a conversation starts, so a package's own commands come on top. */
export async function projectContext(assistant: Assistant, files: HostFile[], ctx: Context): Promise<ProjectContext> {
  const { sections, used } = await renderedContext(assistant, files, ctx);
  const text = used.has("@project") ? currentPackageText(ctx) : undefined;
  return {
    sections: text ? [...sections, ...splitSections(neutraliseImports(text), "perseus render")] : sections,
    used,
  };
}

async function renderedContext(assistant: Assistant, files: HostFile[], ctx: Context): Promise<ProjectContext> {
  const pack = readRenderTargets(ctx)?.map((target) => ({ ...target, output: realPath(target.output) }));
  const chosen = deliveries(assistant, files, pack, ctx);
  if (chosen.length === 0) {
    const above = superprojectOf(ctx);
    const outer = above && hookContext(ctx.inWorkspace(above), above);
    const hasSource = outer && (exists(join(outer.workspace, DEFAULT_SOURCE)) || readRenderTargets(outer));
    return hasSource ? renderedContext(assistant, files, outer) : builtInContext(ctx);
  }
  const result: ProjectContext = { sections: [], used: new Set() };
  for (const { target, copy } of chosen) {
    const { source } = target;
    const renders = new TargetRenders(pack ?? [target], ctx, { base: baseOfSource(source) });
    const [{ text, directives }, due] = await Promise.all([renders.whole(source), copy && renders.of(target)]);
    for (const { directive } of directives) result.used.add(directive);
    const rendered = withoutAccidentalImports(text, source, ctx);
    const written = handWritten(files, target.block ? undefined : copy).flatMap((own) => [
      own,
      withoutAccidentalImports(own, source, ctx),
    ]);
    const fresh = sectionsLess(rendered, written, printCommand(source, ctx));
    let lacking = copy && due ? await updatesTo(copy, due.text, fresh, target, ctx) : fresh;
    // Its own file, which git ignores, holds the part that a committed copy lacks.
    const own = ownDelivery(assistant, source, files, pack, ctx);
    if (own?.copy && own.copy !== copy) {
      lacking = await updatesTo(own.copy, (await renders.of(own.target)).text, lacking, own.target, ctx);
    }
    result.sections = result.sections.concat(lacking);
  }
  return result;
}
