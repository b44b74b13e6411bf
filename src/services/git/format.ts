import { posix } from "node:path";
import { capLines, codeSpan, fenced, oneLine } from "../../text/markdown.ts";
import type { Head, Operation } from "./repository.ts";
import type { ChangedPath, Status } from "./status.ts";
import { type Commit, shortId } from "./store.ts";

const MAX_SUBJECT_LENGTH = 120;

function upstreamText({ upstream }: Status): string {
  if (!upstream) return "";
  const name = codeSpan(upstream.name);
  if (upstream.ahead === undefined) return `, upstream ${name} is gone`;
  const gaps = [upstream.ahead && `${upstream.ahead} ahead of`, upstream.behind && `${upstream.behind} behind`];
  return `, ${gaps.filter(Boolean).join(" and ") || "level with"} ${name}`;
}

export function branchLine({ branch, commit }: Head, status: Status): string {
  if (!branch) return `**Branch:** none, detached${commit ? ` at ${shortId(commit)}` : ""}`;
  return `**Branch:** ${codeSpan(branch)}${commit ? upstreamText(status) : ", no commits yet"}`;
}

export function operationLines(operations: readonly Operation[]): string[] {
  const names = operations.map(({ name, branch }) => (branch ? `${name} of ${codeSpan(branch)}` : name));
  return names.length === 0 ? [] : [`**Unfinished:** ${names.join(", ")}`];
}

/** From the workspace, and quoted where it could be misread. */
function fileName(path: string, folder: string): string {
  const name = (posix.relative(`/${folder}`, `/${path}`) || ".") + (path.endsWith("/") ? "/" : "");
  return oneLine(name) === name && !name.includes('"') && !name.includes(" -> ") ? name : JSON.stringify(name);
}

function fileList(label: string, changes: readonly ChangedPath[], folder: string, limit: number): string[] {
  if (limit === 0 || changes.length === 0) return [label];
  const lines = changes.map(({ code, path, renamedFrom }, index) => {
    if (index >= limit) return "";
    return `${code} ${renamedFrom ? `${fileName(renamedFrom, folder)} -> ` : ""}${fileName(path, folder)}`;
  });
  return [label, fenced(capLines(lines, limit, "").join("\n"))];
}

/** `folder` is the workspace from the top of the work tree: empty, or ending in a slash. */
export function changeLines(status: Status, folder: string, limit: number): string[] {
  // A conflict anywhere blocks the whole repository, so those outside the workspace are listed too.
  const conflicts = status.changes.filter(({ conflicted }) => conflicted);
  const others = status.changes.filter(({ conflicted }) => !conflicted);
  const inside = others.filter(
    ({ path }) => path.startsWith(folder) || (path.endsWith("/") && folder.startsWith(path)),
  );
  const outside = others.length - inside.length;
  const count = `${status.truncated ? "at least " : ""}${inside.length || "none"}`;
  const where = outside > 0 ? ` here, ${outside} elsewhere in the repository` : "";
  const label = `**${conflicts.length > 0 ? "Other changes" : "Changes"}:** ${count}${where}`;
  return [
    ...(conflicts.length > 0 ? fileList(`**Conflicts:** ${conflicts.length}`, conflicts, folder, limit) : []),
    ...fileList(label, inside, folder, limit),
  ];
}

export function commitLines(commits: readonly Commit[]): string[] {
  const lines = commits.map(({ id, day, subject }) => `${shortId(id)} ${day} ${oneLine(subject, MAX_SUBJECT_LENGTH)}`);
  return lines.length === 0 ? [] : ["**Recent commits:**", fenced(lines.join("\n"))];
}
