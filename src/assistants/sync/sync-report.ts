import { basename } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Report } from "../../core/definitions.ts";
import { SYNC_MANIFEST } from "../../services/assistants/sources.ts";
import { describeError } from "../../system/failure.ts";
import { plural } from "../../text/markdown.ts";
import {
  actionOf,
  changeLines,
  conflictLines,
  diffLines,
  diffOf,
  leftBehindLine,
  localLines,
  lossLines,
  originLines,
  problemLines,
  tokensLine,
  wideningLines,
} from "./format.ts";
import type { SyncArgs, SyncOutcome } from "./plan-sync.ts";

export function syncReport(args: SyncArgs, outcome: SyncOutcome, ctx: Context): Report {
  const { changes, conflicts, targets = [], losses = [], released = [], unchanged = 0, copies = new Map() } = outcome;
  const isPreview = args["dry-run"] || args.check;
  const hasDrift = changes.length + conflicts.length > 0;
  for (const line of wideningLines(losses)) ctx.warn(line);
  const { strays = [], steps = [], problems = [], loading: { tokens = [], warnings = [] } = {} } = outcome;
  for (const line of [...localLines(losses), ...steps, ...warnings, ...problemLines(problems)]) ctx.warn(line);
  if (strays.length > 0) ctx.warn(leftBehindLine(strays));
  const data = {
    targets,
    dry_run: isPreview,
    drift: hasDrift,
    changes: changes.map((change) => ({
      action: actionOf(change),
      path: change.path,
      saved_copy: copies.get(change.path),
      diff: args["dry-run"] ? diffOf(change) : undefined,
    })),
    unchanged,
    conflicts,
    released,
    left_behind: strays,
    losses,
    steps,
    tokens,
    warnings,
    problems: problems.map(describeError),
  };
  const count = plural(changes.length, "file");
  const summary = args.undo
    ? `${isPreview ? "Would restore" : "Restored"} ${count}.`
    : `${targets.join(", ") || "No targets"}: ${hasDrift ? `${count} ${isPreview ? "to change" : "changed"}, ${unchanged} up to date` : "up to date"}.`;
  const text = (): string =>
    [
      ...changeLines(changes, !isPreview),
      ...(args["dry-run"] ? diffLines(changes.filter(({ path }) => !path.endsWith(basename(SYNC_MANIFEST)))) : []),
      ...originLines(outcome.origins ?? new Map(), changes),
      ...[...copies].map(([path, copy]) => `The old ${path} is kept at ${copy}`),
      ...released.map((path) => `Kept ${path}: its source or target is gone, but it was edited by hand.`),
      ...(args.check || !hasDrift ? [] : lossLines(losses)),
      ...(args.check || tokens.length === 0 ? [] : [tokensLine(tokens)]),
      ...conflictLines(conflicts),
      problems.length > 0 ? `${summary} ${plural(problems.length, "problem")} in the sources.` : summary,
    ].join("\n");
  const hasFailed = problems.length > 0 || (args.check ? hasDrift : conflicts.length > 0 && !isPreview);
  return { data, text, exitCode: hasFailed ? 1 : 0 };
}
