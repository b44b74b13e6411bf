import { resolve } from "node:path";
import type { Context } from "../../core/context.ts";
import { editFile } from "../../services/owned-files/edit.ts";
import { guardedPath } from "../../services/owned-files/guard.ts";
import { warnOnFailure } from "../../system/failure.ts";
import { splice } from "../../text/splice.ts";
import type { Finding } from "./finding.ts";

/** Applies the sure renames, and gives those that it made. One whose line has changed meanwhile is left. */
export function applyRenames(findings: readonly Finding[], ctx: Context): Finding[] {
  const byFile = Map.groupBy(
    findings.filter(({ sure }) => sure),
    ({ file }) => file,
  );
  return [...byFile].flatMap(([file, renames]) => {
    let made: Finding[] = [];
    const edit = (text: string): string => {
      const lines = text.split("\n");
      made = [];
      // From the right, so that the columns of the rest still hold.
      for (const rename of renames.toReversed()) {
        const { line, column, reference, suggestion } = rename;
        const old = lines[line - 1] ?? "";
        if (!old.startsWith(reference, column - 1)) continue;
        lines[line - 1] = splice(old, column - 1, column - 1 + reference.length, suggestion);
        made.unshift(rename);
      }
      return lines.join("\n");
    };
    const path = resolve(ctx.workspace, file);
    return warnOnFailure(ctx, () => editFile(guardedPath(path, "person", ctx), edit, ctx)) ? made : [];
  });
}
