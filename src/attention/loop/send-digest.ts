import { join } from "node:path";
import * as z from "zod/mini";
import { StoredJson } from "../../core/stored-json.ts";
import { Failure } from "../../system/failure.ts";
import { DAY_MS, formatDay, wallClock } from "../../text/time.ts";
import { WAITING } from "../board/board.ts";
import { keryxFolder } from "../board/places.ts";
import { type DigestItem, digestItems, digestText } from "../cards/digest.ts";
import { isQuiet } from "../cards/pushes.ts";
import { type Inbox, listRecords } from "../cards/store.ts";
import { KERYX } from "../settings.ts";
import { inboxUrl } from "./push.ts";
import { asOnlySender, type Subject, sendOnce, wasAttempted } from "./send-once.ts";
import { LOOP } from "./settings.ts";
import { configuredTarget } from "./targets.ts";

/** ntfy turns a longer message into an attachment, and Telegram refuses it. */
const MAX_MESSAGE_BYTES = 3800;
/** Fewer than `digestText` lists of one group, so that no item is marked as sent without being shown. */
const MAX_MESSAGE_ITEMS = 50;
const MAX_MESSAGES = 10;

export type Cadence = "daily" | "weekly";
type UnsentItem = DigestItem & Subject;

export interface Digest {
  cadence: Cadence;
  items: DigestItem[];
  text: string;
  sent: boolean;
  /** Items that did not fit, and wait for the next digest. */
  left: number;
}

async function unsentItems(inbox: Inbox, cadence: Cadence): Promise<UnsentItem[]> {
  const records = await listRecords(inbox, { statuses: [...WAITING, "done"] });
  return records
    .flatMap((record) => digestItems([record], cadence).map((item) => ({ ...item, record, key: item.dedupe_key })))
    .filter((entry) => !wasAttempted(entry));
}

function inMessages(entries: readonly UnsentItem[]): UnsentItem[][] {
  const messages: UnsentItem[][] = [];
  const isHeld = (entry: UnsentItem): boolean => entry.record.task.status !== "done";
  for (const entry of [...entries.filter(isHeld), ...entries.filter((each) => !isHeld(each))]) {
    const last = messages.at(-1);
    if (last && last.length < MAX_MESSAGE_ITEMS && Buffer.byteLength(digestText([...last, entry])) <= MAX_MESSAGE_BYTES)
      last.push(entry);
    else if (messages.length < MAX_MESSAGES) messages.push([entry]);
    else break;
  }
  return messages;
}

async function sendMessage(inbox: Inbox, cadence: Cadence, items: readonly UnsentItem[]): Promise<void> {
  const target = configuredTarget(inbox.ctx);
  if (!target)
    throw new Failure("there is a digest to send, and no target", {
      hint: `Set \`${KERYX.notifyTarget.key}\`, or read it with --preview.`,
    });
  const [title, text, link] = [`Keryx ${cadence} digest`, digestText(items), inboxUrl(inbox.ctx)];
  const error = await sendOnce(inbox, target, { kind: "digest", title, text, link, isUrgent: false }, items);
  if (error) throw new Failure(`sending the digest failed: ${error}`);
}

async function makeDigest(inbox: Inbox, cadence: Cadence, { send }: { send: boolean }): Promise<Digest> {
  const entries = await unsentItems(inbox, cadence);
  const messages = inMessages(entries);
  if (send) for (const message of messages) await sendMessage(inbox, cadence, message);
  const items = messages.flat().map(({ record, key, ...item }) => item);
  const text = messages.map(digestText).join("\n\n") || digestText([]);
  return { cadence, items, text, sent: send && messages.length > 0, left: entries.length - items.length };
}

export function sendDigest(inbox: Inbox, cadence: Cadence, preview: boolean): Promise<Digest> {
  const make = (): Promise<Digest> => makeDigest(inbox, cadence, { send: !preview });
  return preview ? make() : asOnlySender(inbox, make);
}

/** The local day of each last digest. Losing it only brings a digest forward, since the cards say what was sent. */
const CLOCK = new StoredJson({ version: 1, shape: z.partial(z.object({ daily: z.string(), weekly: z.string() })) });

/** Each cadence once in its period, from `keryx.digest_hour`, outside quiet hours, and only with a target. */
export async function sendDueDigests(inbox: Inbox): Promise<Digest[]> {
  const { ctx } = inbox;
  const now = ctx.now();
  const isEarly = Number(wallClock(now, ctx.zone).slice(11, 13)) < ctx.setting(LOOP.digestHour);
  if (isEarly || isQuiet(ctx.setting(KERYX.quietHours), now, ctx.zone) || !configuredTarget(ctx)) return [];
  return asOnlySender(inbox, async () => {
    const path = join(keryxFolder(ctx), "digest.json");
    const clock = CLOCK.read(path) ?? {};
    const today = formatDay(now, ctx.zone);
    const digests: Digest[] = [];
    for (const cadence of ["daily", "weekly"] as const) {
      const days = (Date.parse(today) - Date.parse(clock[cadence] ?? "")) / DAY_MS;
      if (days >= 0 && days < (cadence === "daily" ? 1 : 7)) continue;
      digests.push(await makeDigest(inbox, cadence, { send: true }));
      clock[cadence] = today;
      CLOCK.write(path, clock);
    }
    return digests;
  });
}
