import { isAbsolute, posix } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { sourcePath } from "../../core/gates.ts";
import { coloursFor, underlinedExcerpt } from "../../core/terminal.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { Failure, formatPlace } from "../../system/failure.ts";
import { isFolder, isInside, realPath } from "../../system/files.ts";
import { looksBinary } from "../../text/decode.ts";
import { plural } from "../../text/markdown.ts";
import { Checkout } from "./checkout.ts";
import { documentOf, roleOf } from "./documents.ts";
import type { verifyCommand } from "./feature.ts";
import type { Document, Finding } from "./finding.ts";
import { applyRenames } from "./fix.ts";
import { githubLine, sarifLog, withoutRepeats } from "./format.ts";
import { allDocuments, verifyDocuments } from "./verify.ts";

const MAX_SHOWN = 200;

/** A folder stands for the files in it that would be checked anyway. */
async function namedDocuments(names: readonly string[], checkout: Checkout): Promise<Document[]> {
  const { ctx } = checkout;
  const documents: Document[] = [];
  for (const name of names) {
    const path = realPath(sourcePath(ctx.path(name), ctx));
    if (isFolder(path)) documents.push(...(await allDocuments(checkout)).filter((one) => isInside(path, one.path)));
    else {
      const text = readText(path);
      if (looksBinary(text)) throw new Failure(`${name} is not text`, { hint: "Name a Markdown file." });
      documents.push(documentOf(path, text, roleOf(checkout.pathOf(path))));
    }
  }
  return [...new Map(documents.map((document) => [document.path, document])).values()];
}

async function inspect(names: readonly string[], ctx: Context) {
  const checkout = new Checkout(ctx);
  const documents = await (names.length > 0 ? namedDocuments(names, checkout) : allDocuments(checkout));
  const byFile = new Map(documents.map((document) => [displayPath(document.path, ctx.workspace), document]));
  const notes = new Set([...byFile].flatMap(([file, { role }]) => (role === "note" ? file : [])));
  const all = verifyDocuments(documents, checkout);
  return { checkout, byFile, notes, all, findings: withoutRepeats(all, notes) };
}

export async function checkEverything(ctx: Context): Promise<{ files: number; findings: Finding[] }> {
  const { byFile, findings } = await inspect([], ctx);
  return { files: byFile.size, findings };
}

export async function verify(
  { file: names, format, fix }: ArgsOf<typeof verifyCommand>,
  ctx: Context,
): Promise<Report> {
  ctx.requireWorkspace();
  const first = await inspect(names, ctx);
  const fixed = fix ? withoutRepeats(applyRenames(first.all, ctx), first.notes) : [];
  const { checkout, byFile, findings } = fixed.length > 0 ? await inspect(names, ctx) : first;
  const colours = await coloursFor(ctx.host, "stdout");

  const placeOf = ({ file, line, column }: Finding): string =>
    formatPlace({ file: displayPath(byFile.get(file)?.path ?? file, ctx.host.cwd), line, column });
  const underlined = (finding: Finding): string => {
    const { file, line, column, reference, message } = finding;
    const lineText = ctx.redact(byFile.get(file)?.text.split("\n", line)[line - 1] ?? "");
    return `${placeOf(finding)}: ${message}\n${underlinedExcerpt(lineText, { line, column, length: reference.length }, colours.red)}`;
  };
  const text = (): string => {
    if (byFile.size === 0) return "No instructions or notes to check.";
    const sure = findings.filter(({ sure }) => sure).length;
    const closing = [
      `${findings.length === 0 ? "Nothing out of date" : plural(findings.length, "finding")} in ${plural(byFile.size, "file")}.`,
      findings.length > MAX_SHOWN ? ` The first ${MAX_SHOWN} are shown.` : "",
      sure > 0 && !fix ? ` \`perseus verify --fix\` mends ${sure}.` : "",
    ].join("");
    const mended = fixed.map((one) => `Mended ${placeOf(one)}: ${one.message}`).join("\n");
    return [mended, ...findings.slice(0, MAX_SHOWN).map(underlined), closing].filter(Boolean).join("\n\n");
  };
  // CI services place a finding from the top of the repository.
  const fromTop = findings.map((one) => ({
    ...one,
    file: isAbsolute(one.file) ? one.file : posix.join(checkout.workspace, one.file),
  }));
  const forms = {
    text,
    github: () => fromTop.map(githubLine).join("\n"),
    sarif: () => JSON.stringify(sarifLog(fromTop), null, 2),
  };
  return { data: { findings, files: byFile.size, fixed }, text: forms[format], exitCode: findings.length > 0 ? 1 : 0 };
}
