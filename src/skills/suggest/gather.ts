// Takes in the uses of the conversations that changed, a bounded piece at a time.

import type { Context } from "../../core/context.ts";
import { isMap, StoredJson } from "../../core/stored-json.ts";
import type { Effort } from "../../search/vector-store.ts";
import type { Look } from "../../services/transcripts/changes.ts";
import { fileFacts } from "../../system/files.ts";
import { MINUTE_MS } from "../../text/time.ts";
import { cachePath } from "./cache-files.ts";
import { hintsGiven } from "./hints-given.ts";
import { knownUses, type RequestUse, reviseUses } from "./uses.ts";

/** How many changed conversations a call reads, and how many bytes from the end of each. */
const READING: Record<Effort, { conversations: number; tail: number }> = {
  hook: { conversations: 2, tail: 1024 * 1024 },
  write: { conversations: 0, tail: 0 },
  call: { conversations: 20, tail: 4 * 1024 * 1024 },
  all: { conversations: Infinity, tail: 256 * 1024 * 1024 },
};
const HOOK_PAUSE_MS = 5 * MINUTE_MS;

/** Which conversations have been read, and whether any uses were known after that. */
const LAST_LOOK = new StoredJson<{ look: Look; hadUses: boolean }>({ version: 1, shape: { look: isMap } });

/** A prompt waits for its hook, so hooks look at the conversations only now and then. */
export function isLookDue(ctx: Context): boolean {
  return Math.abs(Date.now() - (fileFacts(cachePath("look", ctx))?.mtimeMs ?? 0)) >= HOOK_PAUSE_MS;
}

/** What a deleted conversation taught is kept, and what an excluded one taught is forgotten. */
export function gatherUses(ctx: Context, effort: Effort): RequestUse[] {
  const { conversationChanges, conversationName } =
    require("../../services/transcripts/changes.ts") as typeof import("../../services/transcripts/changes.ts");
  const { isExcluded } =
    require("../../services/transcripts/store.ts") as typeof import("../../services/transcripts/store.ts");
  const known = knownUses(ctx);
  const last = LAST_LOOK.read(cachePath("look", ctx));
  // A full reading makes up for what earlier calls left out, and for a file of uses that was lost.
  const startsAgain = effort === "all" || (last?.hadUses && known.length === 0);
  const { conversations, tail } = READING[effort];
  const { changed, look } = conversationChanges(ctx, startsAgain ? undefined : last?.look, conversations);
  const hintedFor = changed.length > 0 ? hintsGiven(ctx) : () => [];
  const readings = new Map(
    changed.map((conversation) => {
      const { usesIn } = require("./requests.ts") as typeof import("./requests.ts");
      return [conversationName(conversation.transcript), usesIn(conversation, tail, hintedFor, ctx)];
    }),
  );
  const found = [...readings].flatMap(([conversation, read]) => read.found.map((use) => ({ ...use, conversation })));
  const forgetsAll = known.length > 0 && isExcluded(ctx);
  const stillHolds = ({ conversation, time }: RequestUse): boolean =>
    !forgetsAll && !(conversation in look.passed) && time < (readings.get(conversation)?.since ?? Infinity);
  const uses = reviseUses(ctx, known, (earlier) => [...earlier.filter(stillHolds), ...found]);
  const seen = { look, hadUses: uses.length > 0 };
  // The file's time is that of a hook's last look.
  const isWorthKeeping = effort === "hook" || !Bun.deepEquals(seen, last);
  if (isWorthKeeping && !ctx.leavesNoTrace) LAST_LOOK.write(cachePath("look", ctx), seen);
  return uses;
}
