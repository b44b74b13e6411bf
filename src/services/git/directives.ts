import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { displayPath } from "../../core/workspace.ts";
import { noteLine } from "../../text/markdown.ts";
import type { gitDirective } from "./feature.ts";
import { branchLine, changeLines, commitLines, operationLines } from "./format.ts";
import { unfinishedOperations } from "./repository.ts";
import { findGit } from "./run-git.ts";
import { findRepository, readCommits, readHead, readStatus } from "./store.ts";

export async function git(args: ArgsOf<typeof gitDirective>, ctx: Context, call: Call): Promise<string> {
  const repository = findRepository(ctx);
  if (!repository) return noteLine("Not a git repository.");
  if (!findGit(repository, ctx)) return noteLine("Git is not installed.");
  const head = await readHead(repository, ctx);
  const [status, commits] = await Promise.all([
    readStatus(repository, call.outputs, ctx),
    head.commit ? readCommits(repository, head.commit, args.commits, ctx) : [],
  ]);
  const folder = ctx.workspace === repository.workTree ? "" : `${displayPath(ctx.workspace, repository.workTree)}/`;
  return [
    branchLine(head, status),
    ...operationLines(unfinishedOperations(repository)),
    ...changeLines(status, folder, args.files),
    ...commitLines(commits),
  ].join("\n");
}
