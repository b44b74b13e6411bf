import type { Context } from "../../core/context.ts";
import { type Distance, distanceFrom, findRepository, type Head, readHead, shortId } from "../../services/git/store.ts";
import { codeSpan, plural } from "../../text/markdown.ts";

function describeDistance(distance: Distance | undefined, from: string): string[] {
  const commit = codeSpan(shortId(from));
  if (distance === undefined) return [`HEAD has moved from ${commit}`];
  if (distance === "gone") return [`commit ${commit} is gone`];
  return [
    ...(distance.added > 0 ? [plural(distance.added, "new commit")] : []),
    ...(distance.dropped > 0 ? [`commit ${commit} is not in the current history`] : []),
  ];
}

/** What has moved in this workspace's repository since the checkpoint. Git starts only when the commit differs. */
export async function movementSince({ branch, commit }: Head, ctx: Context): Promise<string | undefined> {
  const repository = branch || commit ? findRepository(ctx) : undefined;
  if (!repository) return undefined;
  const head = await readHead(repository, ctx);
  if (!head.branch && !head.commit) return undefined;
  const name = (named: string | undefined): string => (named ? codeSpan(named) : "a detached head");
  const moves = head.branch === branch ? [] : [`branch changed from ${name(branch)} to ${name(head.branch)}`];
  if (head.commit && head.commit !== commit) {
    if (commit) moves.push(...describeDistance(await distanceFrom(repository, commit, ctx), commit));
    else moves.push("the first commit was made");
  }
  return moves.join("; ") || undefined;
}
