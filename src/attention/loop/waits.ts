// A conversation that waits for the person is one card, for as long as it waits.
import { basename, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isText, optional, StoredJson } from "../../core/stored-json.ts";
import { findRepository, readHead } from "../../services/git/store.ts";
import { exists, listNames } from "../../system/files.ts";
import { inTurn } from "../../system/locks.ts";
import { ownCommand } from "../../system/own-command.ts";
import { startDetached } from "../../system/processes.ts";
import { removeEmptyFolder, removeFile } from "../../system/writes.ts";
import { oneLine } from "../../text/markdown.ts";
import { randomHex, sha256 } from "../../text/scalars.ts";
import { DAY_MS } from "../../text/time.ts";
import { createCard } from "../cards/create.ts";
import type { Card } from "../cards/schemas.ts";
import { type Inbox, withInbox } from "../cards/store.ts";
import { stamp, WAIT_CLASS } from "../cards/vocabulary.ts";
import { withdrawCard } from "../cards/withdrawal.ts";
import { workspaceRef } from "./scope.ts";
import { hasNotifyTarget, LOOP } from "./settings.ts";
import { ASSISTANT_SOURCE } from "./store.ts";
import { waitPath, waitsFolder } from "./wait-file.ts";

const LOCK_WAIT_MS = 5000;
/** An assistant that is killed never says that its wait is over. */
const MAX_WAIT_MS = DAY_MS;
const MAX_DETAIL_LENGTH = 300;

export interface Wait {
  /** As people call it. */
  assistant: string;
  conversation: string;
  need: "permission" | "input";
  detail: string;
}

/** `wording` is a digest that tells a second report of one wait from a new wait. */
const WAIT_FILE = new StoredJson<{ since: string; wording: string; card?: string }>({
  version: 1,
  shape: { since: isText, wording: isText, card: optional(isText) },
});

async function cardFor({ assistant, conversation, need, detail }: Wait, ctx: Context): Promise<Card> {
  const repository = findRepository(ctx);
  const branch = repository && (await readHead(repository, ctx)).branch;
  const place = `${basename(ctx.workspace)}${branch ? ` (${branch})` : ""}`;
  const id = oneLine(conversation, 200);
  return {
    schema: "keryx.action_item.v2",
    source: ASSISTANT_SOURCE,
    collector: `keryx-${ASSISTANT_SOURCE}`,
    class: WAIT_CLASS,
    external_id: id,
    idempotency_key: `keryx:${ASSISTANT_SOURCE}:wait:${randomHex(8)}`,
    origin_descriptor: assistant,
    title: `${assistant} waits for your ${need} in ${place}`,
    // Masked before it is cut, or half a secret would get through.
    summary: `${oneLine(ctx.redact(detail), MAX_DETAIL_LENGTH)}\nConversation ${id}, in ${ctx.host.cwd}`.trim(),
    urgency: "soon",
    result_delivery: "log_only",
    source_refs: [workspaceRef(ctx)],
    options: [
      {
        id: "answer-seen",
        label: "I have seen it",
        execution_prompt: "Nothing runs, and nothing is allowed. Answer in the assistant's own window.",
        requires_input: false,
        reversibility: "read_only",
        blast_radius: "self",
      },
    ],
    ui: { display_group: "Waiting assistants" },
    created_at: stamp(ctx.now()),
  };
}

/** Hooks overlap, and an end must not overtake its beginning. */
function changeWaits(ctx: Context, work: () => Promise<void>): Promise<void> {
  return inTurn(`${waitsFolder(ctx)}.lock`, LOCK_WAIT_MS, work);
}

async function end(inbox: Inbox, path: string, reason: string): Promise<void> {
  const id = WAIT_FILE.read(path)?.card;
  const thread = id === undefined ? undefined : await inbox.board.get(id);
  if (thread) await withdrawCard(inbox, thread.task, reason);
  removeFile(path);
}

async function endStale(inbox: Inbox): Promise<void> {
  const { ctx } = inbox;
  for (const name of listNames(waitsFolder(ctx)).filter((each) => each.endsWith(".json"))) {
    const path = join(waitsFolder(ctx), name);
    const isRecent = ctx.now() - Date.parse(WAIT_FILE.read(path)?.since ?? "") < MAX_WAIT_MS;
    if (!isRecent) await end(inbox, path, "nothing was heard of the conversation for a day");
  }
}

export async function endStaleWaits(inbox: Inbox): Promise<void> {
  if (exists(waitsFolder(inbox.ctx))) await changeWaits(inbox.ctx, () => endStale(inbox));
}

/** Leaves a process behind to push the card after the delay, so that the person needs no schedule or server. */
export async function beginWait(wait: Wait, ctx: Context): Promise<void> {
  if (!ctx.setting(LOOP.ownSignals)) return;
  const path = waitPath(wait.conversation, ctx);
  const noted = { since: stamp(ctx.now()), wording: sha256(`${wait.need} ${wait.detail}`).slice(0, 16) };
  const begin = async (inbox: Inbox): Promise<void> => {
    const earlier = WAIT_FILE.read(path);
    if (earlier?.card && earlier.wording === noted.wording) return;
    if (earlier) await end(inbox, path, "the conversation now waits for something else");
    // Before the card, so that a hook which comes meanwhile waits its turn and ends it.
    WAIT_FILE.write(path, noted);
    WAIT_FILE.write(path, { ...noted, card: (await createCard(inbox, await cardFor(wait, ctx))).id });
    const push = ["keryx", "push", "--after", String(ctx.setting(LOOP.waitDelay)), "--workspace", ctx.workspace];
    if (hasNotifyTarget(ctx))
      startDetached([...ownCommand(ctx.env), ...push], ctx.stateDir, { ...ctx.env, PERSEUS_HOME: ctx.stateDir });
    await endStale(inbox);
  };
  await changeWaits(ctx, () => withInbox(ctx, begin));
}

export async function endWait(conversation: string, ctx: Context): Promise<void> {
  await changeWaits(ctx, async () => {
    await withInbox(ctx, (inbox) => end(inbox, waitPath(conversation, ctx), "the conversation went on"));
    removeEmptyFolder(waitsFolder(ctx));
  });
}
