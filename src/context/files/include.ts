import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call, Resolved } from "../../core/definitions.ts";
import { expandPath } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { fileFacts, realPath } from "../../system/files.ts";
import { fenced, warningLine, withoutFinalNewlines } from "../../text/markdown.ts";
import { formatDay } from "../../text/time.ts";
import { type Contents, fenceLanguage, readEnd, readStart, truncationWarning } from "./contents.ts";
import { parseSpan } from "./dates.ts";
import { lastLines, sectionsSince, withinBytes, withWholeFences } from "./excerpts.ts";
import type { includeDirective } from "./feature.ts";
import { FILES } from "./settings.ts";

type IncludeArgs = ArgsOf<typeof includeDirective>;

export function isHostLoaded(file: string, ctx: Context, call: Call): boolean {
  const located = (typed: string, base: string): string => realPath(expandPath(typed, base, ctx.home));
  return ctx
    .setting(FILES.hostLoadedPaths)
    .some((loaded) => located(loaded, ctx.workspace) === located(file, call.base));
}

function firstDay(since: string, ctx: Context): string {
  const span = /^\d.*[hdw]$/i.test(since) ? parseSpan(since) : undefined;
  if (span !== undefined) return formatDay(Math.max(0, ctx.now() - span), ctx.zone);
  throw new Failure(`\`since=\` must be a number of hours, days or weeks, not "${since}"`, {
    hint: "Write it as `24h`, `14d` or `2w`.",
  });
}

function mayBeSource(markdown: string): boolean {
  return /^[ \t]*@perseus(?:\s|$)/im.test(markdown);
}

/** Reads no more than the result can come from. Sections, fences and directives need the whole file. */
function readNeeded(path: string, { last, since }: IncludeArgs, isMarkdown: boolean, ctx: Context): Contents {
  const maxBytes = ctx.setting(FILES.maxIncludeBytes);
  if (since !== undefined) return readStart(path, ctx);
  if (last === undefined) {
    const start = readStart(path, ctx, maxBytes);
    return start.isCut && isMarkdown && mayBeSource(start.text) ? readStart(path, ctx) : start;
  }
  if (isMarkdown && (fileFacts(path)?.size ?? 0) <= ctx.setting(FILES.maxSafeBytes)) return readStart(path, ctx);
  const { text, isCut } = readEnd(path, maxBytes);
  return { text, isCut: isCut && lastLines(text, last) === withoutFinalNewlines(text) };
}

function sizeWarning(file: string, text: string, ctx: Context): string | undefined {
  const limit = ctx.setting(FILES.includeWarnBytes);
  const size = Buffer.byteLength(text);
  if (!limit || size <= limit) return undefined;
  return warningLine(
    `${file} adds ${size} bytes, over the ${limit} of \`${FILES.includeWarnBytes.key}\`. Bound it with \`last=\` or \`since=\`.`,
  );
}

export async function includeContents(path: string, args: IncludeArgs, ctx: Context, call: Call): Promise<Resolved> {
  const { file, last, since } = args;
  const day = since === undefined ? undefined : firstDay(since, ctx);
  const isMarkdown = /\.(?:md|markdown|mdx|mdc)$/i.test(file);
  const contents = readNeeded(path, args, isMarkdown, ctx);
  const isSource = isMarkdown && !contents.isCut && mayBeSource(contents.text);
  const rendered = isSource ? await call.renderSource(contents.text, path) : contents.text;
  const { text: whole, status } = typeof rendered === "string" ? { text: rendered, status: undefined } : rendered;

  // A key is known by its first line, which `last=` may drop.
  const masked = whole.includes("PRIVATE KEY") ? ctx.redact(whole) : whole;
  const recent = withoutFinalNewlines(day === undefined ? masked : sectionsSince(masked, day));
  const wanted = last === undefined ? recent : lastLines(recent, last);
  const kept = withinBytes(wanted, ctx.setting(FILES.maxIncludeBytes), last === undefined ? "start" : "end");
  const dropped = last === undefined ? "" : recent.slice(0, recent.length - kept.length);
  const text = isMarkdown ? withWholeFences(kept, dropped) : fenced(kept, fenceLanguage(file));

  const isCut = contents.isCut || kept !== wanted;
  const warning = isCut ? truncationWarning(file, FILES.maxIncludeBytes, ctx) : sizeWarning(file, kept, ctx);
  if (warning) return { text: `${text}\n\n${warning}`, status: "warning" };
  return status ? { text, status } : text;
}
