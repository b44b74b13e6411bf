export interface ChangedPath {
  /** The two letters of `git status --short`: the index, then the work tree. */
  code: string;
  /** From the top of the work tree. An untracked folder ends in a slash. */
  path: string;
  renamedFrom?: string;
  conflicted: boolean;
}

export interface Status {
  /** No counts mean that the upstream branch is gone. */
  upstream?: { name: string; ahead?: number; behind?: number };
  changes: ChangedPath[];
  /** There are more changes than these. */
  truncated: boolean;
}

/** By the kind of entry: changed, renamed, unmerged, untracked. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, "2": 9, u: 10, "?": 1 };

/** Reads the output of `git status --porcelain=v2 --branch -z`. */
export function parseStatus(output: string, truncated: boolean): Status {
  const status: Status = { changes: [], truncated };
  const entries = output.split("\0").slice(0, -1);
  for (let index = 0; index < entries.length; index++) {
    const fields = (entries[index] ?? "").split(" ");
    const [kind = "", second = "", third = "", fourth = ""] = fields;
    const pathStart = FIELDS_BEFORE_PATH[kind];
    if (pathStart !== undefined) {
      status.changes.push({
        code: kind === "?" ? "??" : second.replaceAll(".", " "),
        path: fields.slice(pathStart).join(" "),
        renamedFrom: kind === "2" ? entries[++index] : undefined,
        conflicted: kind === "u",
      });
    } else if (second === "branch.upstream") status.upstream = { name: third };
    else if (second === "branch.ab" && status.upstream) {
      status.upstream.ahead = Number(third.slice(1));
      status.upstream.behind = Number(fourth.slice(1));
    }
  }
  return status;
}
