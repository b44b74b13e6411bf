import { basename, join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { readText } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import { formatDuration, formatTimestamp } from "../../text/time.ts";
import type { diffCommand } from "./feature.ts";
import { MAX_RECORD_BYTES } from "./folder.ts";
import { type Checkpoint, parseCheckpoint } from "./record.ts";
import { CHECKPOINTS } from "./settings.ts";
import { listCheckpoints, stemOf } from "./store.ts";

const COMPARED = ["task", "status", "next", "notes", "workspace", "branch", "commit"] as const;

function isNumber(selector: string): boolean {
  return /^\d+$/.test(selector);
}

function select(selector: string, newestFirst: readonly Checkpoint[], ctx: Context): Checkpoint {
  if (isNumber(selector)) {
    const record = newestFirst[Number(selector)];
    if (record) return record;
    throw new Failure(`there is no checkpoint ${selector}: this workspace has ${newestFirst.length}`, {
      hint: "Count from 0, the newest.",
    });
  }
  const stored = join(ctx.setting(CHECKPOINTS.store), selector);
  const path = [ctx.path(selector), stored, `${stored}.yaml`].find(exists);
  if (path) return parseCheckpoint(readText(path, MAX_RECORD_BYTES), basename(path, ".yaml"), path, ctx.zone);
  // An id may be given without its random digits.
  const [only, second] = listCheckpoints(ctx, {
    scope: "all",
    isWanted: (id) => stemOf(id) === basename(selector, ".yaml"),
  });
  if (only && !second) return only;
  throw new Failure(`there is no checkpoint ${selector}`, {
    hint: "Give a number (0 is the newest), an id or a file.",
  });
}

function marked(sign: string, text: string | null): string[] {
  return text === null ? [] : text.split("\n").map((line) => `${sign} ${line}`);
}

export function diff(args: ArgsOf<typeof diffCommand>, ctx: Context): Report {
  const listed = [args.old, args.new].some(isNumber) ? listCheckpoints(ctx) : [];
  const newestFirst = listed.filter(({ automatic }) => !automatic).reverse();
  if (args.old === "1" && args.new === "0" && newestFirst.length < 2) {
    ctx.requireWorkspace();
    const count = plural(newestFirst.length, "checkpoint");
    return { data: null, text: () => `Nothing to compare: this workspace has ${count}, and it takes two.` };
  }
  const [older, newer] = [select(args.old, newestFirst, ctx), select(args.new, newestFirst, ctx)];
  // Two numbered checkpoints are of this workspace, however each one spells it.
  const sameWorkspace = isNumber(args.old) && isNumber(args.new);
  const shown = (text: string | undefined): string | null => (text === undefined ? null : ctx.redact(text));
  const changes = COMPARED.filter(
    (field) => older[field] !== newer[field] && !(field === "workspace" && sameWorkspace),
  ).map((field) => ({ field, old: shown(older[field]), new: shown(newer[field]) }));
  const gap = newer.written - older.written;
  const summary = ({ id, written }: Checkpoint): object => ({ id, written: formatTimestamp(written, ctx.zone) });
  const lines = changes.flatMap((change) => [
    `${change.field}:`,
    ...marked("-", change.old),
    ...marked("+", change.new),
  ]);
  const heading = `${older.id} → ${newer.id} (${formatDuration(gap)} ${gap < 0 ? "earlier" : "later"})`;
  return {
    data: { old: summary(older), new: summary(newer), changes },
    text: () => [heading, ...(lines.length > 0 ? lines : ["No changes."])].join("\n"),
  };
}
