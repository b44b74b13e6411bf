import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { exists, isFolder, isLink } from "../../system/files.ts";
import { moveAnywhere } from "../../system/replace.ts";
import { actualBytes, applyPlan, type FilePlan, isSameContent, withOwnedFiles } from "./apply.ts";
import type { Edited } from "./edit.ts";
import { journalPath, readJournal } from "./journal.ts";
import { oldCopies } from "./old-formats.ts";
import { originalPath } from "./originals.ts";
import { copyAt, type NumberedCopy, type SavedCopy, savedCopies, setAside, wasWrittenByPerseus } from "./store.ts";

function beforeLastSync(file: string, ctx: Context): SavedCopy | undefined {
  const name = exists(journalPath("pending", ctx)) ? "pending" : "last";
  const before = readJournal(name, ctx)?.steps[displayPath(file, ctx.workspace)]?.before;
  const journal = copyAt(journalPath(name, ctx));
  if (before === undefined || !journal) return undefined;
  const content = Buffer.from(before, "base64");
  return { ...journal, bytes: content.length, read: () => content };
}

/**
 * Every earlier state of a file that Perseus holds. The copies of a person's replaced work come first, and the
 * newest of them is `usual`. The rest are states that Perseus only added to, or that an earlier release saved.
 */
export function knownCopies(file: string, ctx: Context): { copies: NumberedCopy[]; usual: NumberedCopy | undefined } {
  const copies = savedCopies(file, ctx);
  const newest = copies.at(-1);
  const others = [...oldCopies(file, ctx), copyAt(originalPath(file, ctx)), beforeLastSync(file, ctx.forSource(file))];
  for (const other of others) {
    const content = other?.read?.();
    const isListed =
      content && copies.some((copy) => copy.bytes === content.length && isSameContent(copy.read?.(), content));
    if (other && !isListed) copies.push({ number: (copies.at(-1)?.number ?? 0) + 1, ...other });
  }
  return { copies, usual: newest ?? copies.at(-1) };
}

/** What the file holds is saved first, unless Perseus wrote it. */
export function restoreCopy(path: string, { path: source, read }: SavedCopy, ctx: Context): Edited {
  return withOwnedFiles(ctx, () => {
    const isInTheWay = isLink(path) || isFolder(path) || (!read && exists(path));
    const aside = isInTheWay ? setAside(path, ctx) : undefined;
    if (!read) {
      moveAnywhere(source, path);
      return { changed: true, copy: aside };
    }
    const after = read();
    const plan = (): FilePlan => {
      const before = actualBytes(path);
      const savesCopy = before && !wasWrittenByPerseus(path, before, ctx);
      return { changes: isSameContent(before, after) ? [] : [{ path, before, after, savesCopy }] };
    };
    const { changes, copies } = applyPlan(plan, ctx);
    return { changed: changes.length > 0, copy: aside ?? copies.get(path) };
  });
}
