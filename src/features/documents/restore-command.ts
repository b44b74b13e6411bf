import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { exists, readBytes, realPath } from "../../system/files.ts";
import { writeFile } from "../../system/writes.ts";
import { plural } from "../../text/markdown.ts";
import { formatMinute, formatTimestamp } from "../../text/time.ts";
import type { restoreCommand } from "./feature.ts";
import { MAX_OUTPUT_BYTES, readCopy, type SavedCopy, saveCopy, savedCopies, wasWrittenByPerseus } from "./store.ts";

function listing(copies: readonly SavedCopy[], ctx: Context): Report {
  return {
    data: { copies: copies.map((copy) => ({ ...copy, saved: formatTimestamp(copy.saved, ctx.zone) })) },
    text: () =>
      copies
        .map(
          ({ number, saved, bytes, path }) =>
            `${number}  ${formatMinute(saved, ctx.zone)}  ${plural(bytes, "byte")}  ${path}`,
        )
        .join("\n"),
  };
}

export function restore(args: ArgsOf<typeof restoreCommand>, ctx: Context): Report {
  const path = realPath(ctx.path(args.file));
  const copies = savedCopies(path, ctx);
  if (copies.length === 0) {
    throw new Failure(`there is no saved copy of ${args.file}`, {
      hint: "One is saved only when a render replaces text that Perseus did not write.",
    });
  }
  if (args.list) return listing(copies, ctx);
  const chosen = args.copy === undefined ? copies.at(-1) : copies.find(({ number }) => number === args.copy);
  if (!chosen)
    throw new Failure(`${args.file} has no copy ${args.copy}`, {
      hint: `See \`perseus restore ${args.file} --list\`.`,
    });

  return ctx.locked(path, () => {
    const content = readCopy(chosen);
    const current = exists(path) ? readBytes(path, MAX_OUTPUT_BYTES) : undefined;
    const changed = !current || Buffer.compare(current, content) !== 0;
    const copy =
      changed && current && !wasWrittenByPerseus(path, current, ctx) ? saveCopy(path, current, ctx) : undefined;
    if (changed) writeFile(path, content);
    const done = changed
      ? `Restored ${args.file} from copy ${chosen.number}.`
      : `${args.file} already matches copy ${chosen.number}.`;
    return {
      data: { path, restored: chosen.number, changed, copy: copy ?? null },
      text: () => (copy ? `${done} What it held is now in ${copy}.` : done),
    };
  });
}
