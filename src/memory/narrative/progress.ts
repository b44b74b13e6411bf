import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { parseFrontmatter } from "../../text/frontmatter.ts";
import { parseTimestamp } from "../../text/time.ts";
import { textOf, type YamlMap } from "../../text/yaml.ts";
import { byTime, type Checkpoint, compareIds, ID_PATTERN, listCheckpoints } from "../checkpoints/store.ts";
import { isOwn, readLabelled, type Suggestion } from "../suggestion-log/store.ts";

const NEWEST_SCHEMA = 2;

/** How many checkpoints that are not stored here stay known: they are pruned, or still on their way from another machine. */
const MAX_ABSENT_SEEN = 30;

const CHECKPOINT_ID = new RegExp(`^${ID_PATTERN}$`);

/** A narrative file with its frontmatter parsed. A missing file has no fields and no body. */
export interface Stored {
  path: string;
  fields: YamlMap;
  body: string;
}

export function parseStored(text: string, path: string): Stored {
  const stored = { path, ...parseFrontmatter(text, path) };
  if (countIn(stored, "schema") <= NEWEST_SCHEMA) return stored;
  throw new Failure(`the narrative is in format ${stored.fields.schema}`, {
    place: { file: path },
    hint: "Upgrade Perseus.",
  });
}

export function countIn({ fields }: Stored, key: string): number {
  return Math.max(0, Math.floor(Number(fields[key]))) || 0;
}

/** The id of a checkpoint, if the field holds one. */
export function markIn({ fields }: Stored, key: "last_checkpoint" | "summary_checkpoint"): string | undefined {
  const mark = textOf(fields[key]);
  return mark && CHECKPOINT_ID.test(mark) ? mark : undefined;
}

export function ownLabelled(ctx: Context): Suggestion[] {
  return readLabelled(ctx).filter((entry) => isOwn(entry, ctx));
}

/**
 * For a narrative without `checkpoints_seen`. An earlier release kept the highest id. The Python Perseus kept only a count, which
 * pruning made meaningless, so its `updated` time says what it had seen.
 */
function wasSeen({ id, written, task }: Checkpoint, stored: Stored, ctx: Context): boolean {
  const mark = markIn(stored, "last_checkpoint");
  const updated = parseTimestamp(textOf(stored.fields.updated) ?? "", ctx.zone);
  if (mark) return id === mark || (compareIds(id, mark) < 0 && written <= (updated ?? written));
  if (countIn(stored, "checkpoints_processed") === 0) return false;
  if (updated !== undefined && Math.abs(written - updated) >= 1000) return written < updated;
  return stored.body.includes(task);
}

export interface Progress {
  /** The checkpoints that the narrative has not taken in, oldest first. */
  pending: Checkpoint[];
  /** Those that it has taken in, but that were written after a pending one, which arrived late. */
  overtaking: Checkpoint[];
  /** The values of `last_checkpoint` and `checkpoints_seen` once the pending ones are in. */
  mark: string | undefined;
  seen: string;
}

function shortName(id: string): string {
  return Bun.hash.crc32(id).toString(36);
}

/** Each checkpoint is known by name, since one from another machine can arrive after later ones. */
export function findPending(stored: Stored, ctx: Context): Progress {
  const listed = textOf(stored.fields.checkpoints_seen);
  const seen = new Set(listed?.match(/\w+/g));
  const present = new Set<string>();
  const lastMark = markIn(stored, "last_checkpoint");
  const isWanted = (id: string): boolean => {
    if (!seen.has(shortName(id))) return true;
    present.add(shortName(id));
    return id === lastMark;
  };
  const read = listCheckpoints(ctx, { isWanted });
  const marked = read.find(({ id }) => seen.has(shortName(id)));
  const unlisted = read.filter((record) => record !== marked);
  const pending = listed === undefined ? unlisted.filter((record) => !wasSeen(record, stored, ctx)) : unlisted;
  const [oldest] = pending;
  const isNew = new Set(pending.map(({ id }) => id));
  // The mark is the newest that was taken in, so one that follows it follows all, and the others need not be read.
  const mayBeLate = oldest && !(marked && byTime(oldest, marked) > 0);
  const others = mayBeLate ? listCheckpoints(ctx, { since: oldest.written, isWanted: (id) => !isNew.has(id) }) : [];
  const overtaking = others.filter((record) => oldest && byTime(record, oldest) > 0);
  const newest = [...pending, ...overtaking].sort(byTime).at(-1);
  const absent = [...seen].filter((name) => !present.has(name)).slice(-MAX_ABSENT_SEEN);
  const kept = [...seen].filter((name) => present.has(name) || absent.includes(name));
  return {
    pending,
    overtaking,
    mark: newest?.id ?? lastMark ?? unlisted.at(-1)?.id,
    seen: [...kept, ...unlisted.map(({ id }) => shortName(id))].join("."),
  };
}
