import type { Context } from "../../core/context.ts";
import { oneLine } from "../../text/markdown.ts";
import { Checkout } from "./checkout.ts";
import { readDocuments, sourcePaths } from "./documents.ts";
import { PathHistory } from "./path-history.ts";
import type { Outdated } from "./store.ts";
import { verifyDocuments } from "./verify.ts";

const MAX_LINES = 5;
const MAX_LINE_LENGTH = 240;

/** One line for each thing that is wrong, with those first that say what is right. */
export function checkLoaded(loaded: readonly string[], ctx: Context): Outdated {
  const checkout = new Checkout(ctx);
  const documents = readDocuments([...sourcePaths(checkout), ...loaded.map((path) => checkout.pathOf(path))], checkout);
  const findings = verifyDocuments(documents, checkout, PathHistory.hurried(checkout));
  const distinct = [...Map.groupBy(findings, ({ message }) => message).values()].flatMap((same) => same.slice(0, 1));
  distinct.sort((a, b) => Number(!a.suggestion) - Number(!b.suggestion));
  const lines = distinct
    .slice(0, MAX_LINES)
    .map(({ file, line, message }) => oneLine(ctx.redact(`- ${file}:${line}: ${message}`), MAX_LINE_LENGTH));
  if (distinct.length > MAX_LINES) lines.push(`- … and ${distinct.length - MAX_LINES} more: \`perseus verify\``);
  return { lines, stamps: [...checkout.stamps.taken] };
}
