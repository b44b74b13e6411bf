import { join, sep } from "node:path";
import type { Context } from "../../../core/context.ts";
import { exists, listNames } from "../../../system/files.ts";
import type { Header, Reader, Transcript } from "../transcript.ts";
import { codexEvents, metaOf } from "./codex-events.ts";
import { storedFiles } from "./listing.ts";
import { fields, homeOf, openingFields, records, text, timeOf } from "./records.ts";

/** Year, month and day. */
const MAX_DEPTH = 3;
const TITLES_BYTES = 1024 * 1024;
/** A rewind starts a new file, whose name adds an id of its own to the conversation's. */
const ROLLOUT = /^rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?(.+?)(?:_([0-9a-f-]{36}))?\.jsonl$/;

function header(path: string, ctx: Context): Header | undefined {
  let meta = openingFields(path);
  if (meta.cwd === undefined) meta = metaOf(path, ctx);
  if (typeof meta.source === "object" || meta.thread_source === "subagent") return undefined;
  const started = timeOf(meta.timestamp, ctx);
  return { id: text(meta.id), folder: text(meta.cwd), started, scripted: meta.source === "exec" };
}

interface Rollout {
  folder: string;
  name: string;
  key: string;
  fileId: string;
}

/** Folders and files are named by start time, so a walk in falling order of name meets the newest first. */
function* rollouts(folder: string, depth: number): Generator<Rollout> {
  for (const name of listNames(folder).sort().reverse()) {
    const [, key, fileId] = ROLLOUT.exec(name) ?? [];
    if (key !== undefined) yield { folder, name, key, fileId: fileId ?? key };
    else if (depth < MAX_DEPTH && !name.includes(".")) yield* rollouts(folder + sep + name, depth + 1);
  }
}

function readTitles(path: string, ctx: Context): Map<unknown, string> {
  const lines = exists(path) ? records(path, { tail: TITLES_BYTES }, ctx).toArray() : [];
  return new Map(lines.map(({ id, thread_name }) => [id, text(thread_name)]));
}

export const codex: Reader = (ctx, { newest = Number.POSITIVE_INFINITY }) => {
  const home = homeOf(ctx, "CODEX_HOME", ".codex");
  const tops = ["sessions", "archived_sessions"].map((name) => join(home, name));
  const paths = new Map<string, string>();
  const unwalked = tops.values().flatMap((top) => rollouts(top, 0));
  const pathOf = (fileId: string): string | undefined => {
    while (!paths.has(fileId)) {
      const { value } = unwalked.next();
      if (!value) break;
      paths.set(value.fileId, value.folder + sep + value.name);
    }
    return paths.get(fileId);
  };
  let titles: Map<unknown, string> | undefined;
  // A conversation's newest file comes first, and stands for it. The last to start need not be the last to change.
  return tops
    .flatMap((top) =>
      rollouts(top, 0)
        .take(newest * 2)
        .toArray(),
    )
    .flatMap(({ folder, name, key }) =>
      storedFiles(folder, [name]).map(
        ({ path, updated, signature }): Transcript => ({
          assistant: "codex",
          key,
          path,
          updated,
          signature,
          header: () => header(path, ctx),
          labels() {
            titles ??= readTitles(join(home, "session_index.jsonl"), ctx);
            return { title: titles.get(key), branch: text(fields(metaOf(path, ctx).git).branch) };
          },
          events: (extent) => codexEvents(path, extent, pathOf, ctx),
        }),
      ),
    );
};
