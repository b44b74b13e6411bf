import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { parseRecord } from "../../core/json-lines.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { fileFacts, listNames } from "../../system/files.ts";
import { visitFacts } from "../../system/folder-facts.ts";
import { writeFile } from "../../system/writes.ts";
import { idOfFile } from "./ids.ts";

// All projects share one checkpoint folder. Where it is crowded, each keeps a list of the files that may be its own,
// so that it reads another project's file only once, and does not list the folder until that changes.

const FORMAT_VERSION = 1;
const CROWDED = 100;
/** The coarsest tick of a disk's clock. */
const COARSE_TICK_MS = 2050;

interface Shortlist {
  version: number;
  /** The folder's path and inode. */
  folder: string;
  /** When the folder had last changed. */
  changed: number;
  /** False when a further change could have fallen in the same tick of the disk's clock. */
  isSettled: boolean;
  names: string[];
}

/** Without its list, a workspace only reads more. */
function optionally<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

function readShortlist(path: string, folder: string): Shortlist | undefined {
  const kept = parseRecord(optionally(() => readTextIfPresent(path)) ?? "");
  const holds = kept?.version === FORMAT_VERSION && kept.folder === folder && typeof kept.changed === "number";
  return holds && Array.isArray(kept.names) ? (kept as unknown as Shortlist) : undefined;
}

/** The names in the folder, less the checkpoints that are known to be another workspace's. */
export function shortlistedNames(store: string, isForeign: (id: string) => boolean, ctx: Context): string[] {
  const facts = fileFacts(store);
  const path = join(ctx.setting(CORE.cacheDir), "checkpoints", `${ctx.identity.key}.json`);
  const [folder, changed] = [`${store} ${facts?.ino}`, facts?.ctimeMs ?? 0];
  const kept = readShortlist(path, folder);
  if (kept?.isSettled && kept.changed === changed) return kept.names;
  const isSettled = Date.now() - changed > (changed % 1000 === 0 ? COARSE_TICK_MS : 25);
  const listed = listNames(store);
  if (listed.length < CROWDED) return listed;
  const earlier = new Set(kept?.names);
  // A file that is copied in or edited gets a new change time, whatever its other times say.
  const judgedUntil = kept && kept.changed <= changed ? kept.changed - COARSE_TICK_MS : 0;
  const names = listed.filter((name) => name.endsWith(".tmp"));
  visitFacts(store, listed, (name, { ctimeMs }) => {
    const id = ctimeMs >= judgedUntil ? idOfFile(name) : undefined;
    if (id === undefined ? earlier.has(name) : !isForeign(id)) names.push(name);
  });
  const shortlist: Shortlist = { version: FORMAT_VERSION, folder, changed, isSettled, names };
  optionally(() => writeFile(path, JSON.stringify(shortlist), { private: true, disposable: true, mayBeMissed: true }));
  return names;
}
