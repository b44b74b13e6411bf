// Vectors by the content of their texts, for all projects. Encoding is slow, so each call does only so much of it.
import { join } from "node:path";
import type { Context } from "../core/context.ts";
import { CORE } from "../core/core-settings.ts";
import { withProgress } from "../core/terminal.ts";
import { type Database, withRebuildable, writeIfPossible } from "../system/database.ts";
import type { Backlog } from "./background.ts";
import { ENCODER_VERSION } from "./encoder/layout.ts";
import { MAX_TEXT_LENGTH, piecesOf } from "./encoder/pieces.ts";
import { encodePieces, type Vector } from "./meaning.ts";

/**
 * How many word pieces a call may encode, before it finishes the text in hand. A sentence has about 20, and each
 * takes about a millisecond. So a hook encodes nothing unless that leaves no backlog.
 */
const ALLOWANCES = { hook: 64, write: 1, call: 4000, all: Infinity };
export type Effort = keyof typeof ALLOWANCES;

/** About 100 MB. Past it the oldest go, to be made again if they are wanted. */
const MAX_VECTORS = 200_000;
/** So that a long run keeps its work when it is stopped. */
const SAVED_AT_ONCE = 32;
const BACKLOG_WARNING =
  "some texts are still ranked by their words alone. Each search encodes more; `perseus vault reindex` does them all.";
const SCHEMA = "CREATE TABLE vectors (id INTEGER PRIMARY KEY, hash INTEGER NOT NULL UNIQUE, vector BLOB NOT NULL)";

/** Gives each text's vector, or undefined for one that must wait for another call. Earlier texts are encoded first. */
export type VectorSource = (texts: readonly string[]) => (Vector | undefined)[];

export function asVector(blob: unknown): Vector | undefined {
  return blob instanceof Uint8Array ? new Int8Array(blob.buffer, blob.byteOffset, blob.length) : undefined;
}

function keyOf(text: string): bigint {
  return BigInt.asIntN(64, Bun.hash.wyhash(text.slice(0, MAX_TEXT_LENGTH)));
}

function save(database: Database, made: [bigint, Vector][]): void {
  if (made.length === 0) return;
  writeIfPossible(database, () => {
    for (const row of made) database.query("INSERT OR IGNORE INTO vectors (hash, vector) VALUES (?, ?)").run(...row);
    database.run("DELETE FROM vectors WHERE id <= (SELECT max(id) FROM vectors) - ?", [MAX_VECTORS]);
  });
}

function fitWithin(allowance: number, texts: Iterable<string>): boolean {
  let pieces = 0;
  for (const text of texts) {
    pieces += piecesOf(text).length;
    if (pieces > allowance) return false;
  }
  return true;
}

/**
 * Make one for a whole call, since all its uses share one allowance. Nothing is opened until it is used.
 * A hook that names the `backlog` has it worked off in the background.
 */
export function storedVectors(ctx: Context, effort: Effort, backlog?: Backlog): VectorSource {
  let allowance = ALLOWANCES[effort];
  let hasWarned = effort !== "call";
  const fill = (texts: readonly string[], database: Database): (Vector | undefined)[] => {
    const find = database.query("SELECT vector FROM vectors WHERE hash = ?");
    const vectors = database.transaction(() => texts.map((text) => asVector(find.values(keyOf(text))[0]?.[0])))();
    const missing = Map.groupBy(
      texts.keys().filter((at) => !vectors[at]),
      (at) => texts[at] as string,
    );
    if (effort === "hook" && !fitWithin(allowance, missing.keys())) {
      allowance = 0;
      if (backlog) (require("./background.ts") as typeof import("./background.ts")).encodeInBackground(backlog, ctx);
    }
    const made: [bigint, Vector][] = [];
    for (const [text, places] of effort === "all" ? withProgress([...missing], "Encoding", ctx.host) : missing) {
      if (allowance <= 0) break;
      const pieces = piecesOf(text);
      const vector = encodePieces(pieces);
      allowance -= pieces.length;
      for (const at of places) vectors[at] = vector;
      if (made.push([keyOf(text), vector]) < SAVED_AT_ONCE) continue;
      save(database, made.splice(0));
      // Left to itself, the collector lets 40 MB of garbage pile up.
      Bun.gc(true);
    }
    save(database, made);
    if (!hasWarned && vectors.includes(undefined)) {
      hasWarned = true;
      ctx.warn(BACKLOG_WARNING);
    }
    return vectors;
  };
  return (texts) => {
    if (texts.length === 0) return [];
    const path = join(ctx.setting(CORE.cacheDir), "vectors.db");
    return withRebuildable({ path, schema: SCHEMA, version: String(ENCODER_VERSION) }, ctx, (database) =>
      fill(texts, database),
    );
  };
}
