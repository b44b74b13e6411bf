import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { isNumber, isTexts, StoredJson } from "../../core/stored-json.ts";
import { catchFailure } from "../../system/failure.ts";
import { fileFacts, listNames } from "../../system/files.ts";
import { COARSE_TICK_MS, isSettled, visitFacts } from "../../system/folder-facts.ts";
import { idOfFile } from "./ids.ts";

// All projects share one checkpoint folder. Where it is crowded, each keeps a list of the files that may be its own,
// so that it reads another project's file only once, and does not list the folder until that changes.

const CROWDED = 100;

interface Shortlist {
  /** The folder's path and inode. */
  folder: string;
  /** When the folder had last changed. */
  changed: number;
  /** False when a further change could have fallen in the same tick of the disk's clock. */
  isSettled: boolean;
  names: string[];
}

const SHORTLIST = new StoredJson<Shortlist>({ version: 1, shape: { changed: isNumber, names: isTexts } });

/** The names in the folder, less the checkpoints that are known to be another workspace's. */
export function shortlistedNames(store: string, isForeign: (id: string) => boolean, ctx: Context): string[] {
  const facts = fileFacts(store);
  const path = join(ctx.setting(CORE.cacheDir), "checkpoints", `${ctx.identity.key}.json`);
  const [folder, changed] = [`${store} ${facts?.ino}`, facts?.ctimeMs ?? 0];
  const stored = SHORTLIST.read(path);
  const kept = stored?.folder === folder ? stored : undefined;
  if (kept?.isSettled && kept.changed === changed) return kept.names;
  const state = { folder, changed, isSettled: isSettled(changed, Date.now()) };
  const listed = listNames(store);
  if (listed.length < CROWDED) return listed;
  const earlier = new Set(kept?.names);
  // A file that is copied in or edited gets a new change time, whatever its other times say.
  const judgedUntil = kept && kept.changed <= changed ? kept.changed - COARSE_TICK_MS : 0;
  const names = listed.filter((name) => name.endsWith(".tmp"));
  visitFacts(store, listed, (name, { ctimeMs }) => {
    const id = ctimeMs >= judgedUntil ? idOfFile(name) : undefined;
    // A file that cannot be read stays on the list, so that its damage is reported.
    if (id === undefined ? earlier.has(name) : !catchFailure(() => isForeign(id))) names.push(name);
  });
  // The list only saves time, so a failure to write it is ignored.
  catchFailure(() => SHORTLIST.write(path, { ...state, names }, { mayBeMissed: true }));
  return names;
}
