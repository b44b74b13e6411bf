import { basename, dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { guardedPath } from "../../services/owned-files/guard.ts";
import { knownCopies, restoreCopy } from "../../services/owned-files/restore.ts";
import { type NumberedCopy, savedCopies } from "../../services/owned-files/store.ts";
import { Failure } from "../../system/failure.ts";
import { realPath } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import { formatMinute, formatTimestamp } from "../../text/time.ts";
import type { restoreCommand } from "./feature.ts";

function listing(copies: readonly NumberedCopy[], ctx: Context): Report {
  const rows = copies.map(({ number, path, saved, bytes }) => ({
    number,
    path,
    saved: formatTimestamp(saved, ctx.zone),
    bytes,
  }));
  const line = ({ number, saved, bytes, path }: NumberedCopy): string =>
    `${number}  ${formatMinute(saved, ctx.zone)}  ${plural(bytes, "byte")}  ${path}`;
  return { data: { copies: rows }, text: () => copies.map(line).join("\n") };
}

export function restore(args: ArgsOf<typeof restoreCommand>, ctx: Context): Report {
  const typed = ctx.path(args.file);
  // A link is followed, unless it is the link's own place that has copies.
  const place = join(realPath(dirname(typed)), basename(typed));
  const isLinkSaved = place !== realPath(typed) && savedCopies(place, ctx).length > 0;
  const path = isLinkSaved ? place : guardedPath(typed, "person", ctx);
  const { copies, usual } = knownCopies(path, ctx);
  if (copies.length === 0) {
    throw new Failure(`there is no saved copy of ${args.file}`, {
      hint: "One is saved only when Perseus changes a file that it did not write.",
    });
  }
  if (args.list) return listing(copies, ctx);
  const chosen = args.copy === undefined ? usual : copies.find(({ number }) => number === args.copy);
  if (!chosen)
    throw new Failure(`${args.file} has no copy ${args.copy}`, {
      hint: `See \`perseus restore ${args.file} --list\`.`,
    });

  const { changed, copy } = restoreCopy(path, chosen, ctx);
  const done = changed
    ? `Restored ${args.file} from copy ${chosen.number}.`
    : `${args.file} already matches copy ${chosen.number}.`;
  return {
    data: { path, restored: chosen.number, changed, copy: copy ?? null },
    text: () => (copy ? `${done} What it held is now in ${copy}.` : done),
  };
}
