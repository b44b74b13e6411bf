import type { Context } from "../../core/context.ts";
import { DAY_MS } from "../../text/time.ts";
import { type Activity, summariseActivity } from "./activity.ts";
import { recordStay } from "./stays.ts";
import { type Conversation, conversations, HEAD_BYTES, readEvents, requireConversation } from "./store.ts";
import type { Assistant, Event, Transcript } from "./transcript.ts";

export interface HandoffRequest {
  assistant?: Assistant;
  /** This conversation alone, of any project. */
  session?: string;
  /** The id of a conversation to pass over, such as the one that is starting. */
  leaveOut?: string;
}

export interface Handoff extends Activity {
  conversation: Conversation;
  /** Other recent conversations of the repository, newest first. */
  threads: Conversation[];
  /** All that were weighed, newest first. */
  recent: Conversation[];
}

/** The second is read only when the first holds no prompt. */
const TAIL_BYTES = [2 * 1024 * 1024, 8 * 1024 * 1024];
const MAX_THREADS = 3;
/** How many conversations are weighed, and how far back from the newest. */
const MAX_WEIGHED = 8;
const WEIGHED_MS = 30 * DAY_MS;

function endsOf({ transcript }: Conversation, ctx: Context): Event[] {
  let end: Event[] = [];
  for (const tail of TAIL_BYTES) {
    end = readEvents(transcript, ctx, { tail, inherited: true }).toArray();
    if (end[0]?.kind !== "gap") return end;
    if (end.some(({ kind }) => kind === "user")) break;
  }
  const start = readEvents(transcript, ctx, { head: HEAD_BYTES, inherited: true }).toArray();
  // The two may overlap.
  const opening = JSON.stringify(end.slice(1).find(({ kind }) => kind !== "result"));
  const shared = start.findLastIndex(
    (event) => event.kind !== "gap" && event.time && JSON.stringify(event) === opening,
  );
  return shared < 0 ? [...start, ...end] : [...start.slice(0, shared), ...end.slice(1)];
}

function activityOf(conversation: Conversation, ctx: Context): Activity {
  return summariseActivity(endsOf(conversation, ctx));
}

/** The newest of each branch comes before a second of any. */
function otherThreads(recent: readonly Conversation[], main: Conversation): Conversation[] {
  const others = recent.filter((conversation) => conversation !== main && conversation.hasSubstance);
  const lineOf = ({ branch, folder }: Conversation): string | undefined => branch ?? folder;
  const lines = new Set([lineOf(main)]);
  const firsts = others.filter((one) => !lines.has(lineOf(one)) && lines.add(lineOf(one)));
  const chosen = [...new Set([...firsts, ...others])].slice(0, MAX_THREADS);
  return others.filter((one) => chosen.includes(one));
}

/** This worktree's last piece of work, else a sibling's, else the last conversation of any kind. */
export function findHandoff(ctx: Context, { session, assistant, leaveOut }: HandoffRequest = {}): Handoff | undefined {
  recordStay(ctx);
  if (session !== undefined) {
    const conversation = requireConversation(ctx, session, assistant);
    return { ...activityOf(conversation, ctx), conversation, threads: [], recent: [] };
  }
  const recent: Conversation[] = [];
  let main: Omit<Handoff, "threads" | "recent"> | undefined;
  let weighed = 0;
  const goesOn = ({ updated }: Transcript): boolean => {
    if (!main) return weighed < MAX_WEIGHED;
    return recent.length < MAX_WEIGHED && updated > (recent[0] as Conversation).transcript.updated - WEIGHED_MS;
  };
  for (const conversation of conversations(ctx, { assistant, recentOnly: true, goesOn })) {
    if (conversation.id === leaveOut) continue;
    const isHere = conversation.placement === "here";
    if (isHere || recent.length < MAX_WEIGHED) recent.push(conversation);
    if (main || !isHere) continue;
    weighed++;
    const activity = activityOf(conversation, ctx);
    if (activity.isWork) main = { ...activity, conversation };
  }
  const summarised = (conversation: Conversation): typeof main => ({ ...activityOf(conversation, ctx), conversation });
  const siblings = recent.values().filter(({ placement }) => placement === "sibling");
  main ??= siblings.map(summarised).find((one) => one?.isWork);
  const last = recent.find(({ placement }) => placement === "here") ?? recent[0];
  main ??= last && summarised(last);
  return main && { ...main, recent, threads: otherThreads(recent, main.conversation) };
}
