// Hermes drops a whole context file for one phrase, so a commit subject could cost a person their own rules.
import { basename, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { exists } from "../../system/files.ts";
import { refusedByHermes, withoutRefused } from "../../text/hermes-scan.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";
import { quotedFiles } from "./readers.ts";
import { DEFAULT_PACK } from "./store.ts";

/** Only the project's own files count, since every clone must render alike. */
function usesHermes(output: string, ctx: Context): boolean {
  const pack = readTextIfPresent(join(ctx.workspace, DEFAULT_PACK)) ?? "";
  return /hermes/i.test(basename(output) + pack) || exists(join(ctx.workspace, ".hermes"));
}

/**
 * The source's own words stay, and so do those of the files that it quotes, unless the project uses Hermes.
 * A phrase is left out, never disguised, since it may be the attack that it looks like.
 */
export function withoutRefusedText(rendered: string, source: string, output: string, ctx: Context): string {
  const isUsed = usesHermes(output, ctx);
  const authored = (isUsed ? [source] : quotedFiles(source, ctx)).map((path) => readTextIfPresent(path) ?? "");
  const isAuthored = (words: string): boolean => authored.some((text) => text.includes(words));
  const { text, leftOut } = withoutRefused(rendered, isAuthored);
  const [file, kept] = [displayPath(output, ctx.workspace), isUsed && refusedByHermes(text, "context")];
  const shown = (words: string): string => ctx.redact(codeSpan(oneLine(words, 60) || "an invisible character"));
  if (leftOut[0]) ctx.warn(`left ${shown(leftOut[0])} out of ${file}, since Hermes would drop the whole file for it.`);
  if (kept)
    ctx.warn(`Hermes drops all of ${file} for ${shown(kept)}. Reword that in ${displayPath(source, ctx.workspace)}.`);
  return text;
}
