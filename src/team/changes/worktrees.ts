import { join, relative } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { shownLine } from "../../core/records.ts";
import { latestCheckpoint } from "../../memory/checkpoints/store.ts";
import { findRepository, type Repository, readHead, readStatus, shortId } from "../../services/git/store.ts";
import { siblingWorktrees, wayToWorktree } from "../../services/git/worktrees.ts";
import { Failure } from "../../system/failure.ts";
import { capLines, codeSpan, noteLine, table } from "../../text/markdown.ts";
import { formatMinute } from "../../text/time.ts";
import type { worktreesDirective } from "./feature.ts";

const MAX_FILES = 3;
const MAX_CELL_LENGTH = 160;

/** One worktree that cannot be read must not hide the others. */
async function orUnknown(describe: () => string | Promise<string>, ctx: Context): Promise<string> {
  try {
    return await describe();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return `unknown (${shownLine(error.message, MAX_CELL_LENGTH, ctx)})`;
  }
}

async function changesCell(sibling: Repository, outputs: readonly string[], ctx: Context): Promise<string> {
  const { changes } = await readStatus(sibling, outputs, ctx);
  const files = changes.map(({ path }, index) => (index < MAX_FILES ? codeSpan(path) : ""));
  return capLines(files, MAX_FILES, "").join(", ") || "none";
}

function checkpointCell(ctx: Context): string {
  const record = latestCheckpoint(ctx);
  if (!record) return "none";
  const text = record.status ? `${record.task} (${record.status})` : record.task;
  return `${formatMinute(record.written, ctx.zone)}: ${shownLine(text, MAX_CELL_LENGTH, ctx)}`;
}

export async function worktrees(args: ArgsOf<typeof worktreesDirective>, ctx: Context, call: Call): Promise<string> {
  const repository = findRepository(ctx);
  const siblings = repository ? siblingWorktrees(repository, ctx) : [];
  if (!repository || siblings.length === 0) return args.quiet ? "" : noteLine("No other worktrees.");
  const row = async (sibling: Repository): Promise<string[]> => {
    const counterpart = (path: string): string => join(sibling.workTree, relative(repository.workTree, path));
    const { branch, commit } = await readHead(sibling, ctx);
    return [
      codeSpan(wayToWorktree(repository, sibling)),
      branch ? codeSpan(branch) : `detached${commit ? ` at ${shortId(commit)}` : ""}`,
      // Its copies of our outputs are left out, or two worktrees' renders would keep outdating each other.
      await orUnknown(() => changesCell(sibling, call.outputs.map(counterpart), ctx), ctx),
      await orUnknown(() => checkpointCell(ctx.inWorkspace(counterpart(ctx.workspace))), ctx),
    ];
  };
  const rows = await Promise.all(siblings.slice(0, args.limit).map(row));
  const omitted = siblings.length - rows.length;
  return (
    table(["Worktree", "Branch", "Changes", "Latest checkpoint"], rows) +
    (omitted > 0 ? `\n\n… and ${omitted} more` : "")
  );
}
