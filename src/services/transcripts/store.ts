import type { Context } from "../../core/context.ts";
import { describeError, Failure, warnOnFailure } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";
import type { Redactor } from "../../text/redaction.ts";
import { type Activity, summariseActivity } from "./activity.ts";
import { currentProject, type Placement, type Project } from "./project.ts";
import { claudeCode } from "./readers/claude-code.ts";
import { codex } from "./readers/codex.ts";
import { gemini } from "./readers/gemini.ts";
import { hermesDatabase, hermesFiles } from "./readers/hermes.ts";
import { opencode } from "./readers/opencode.ts";
import type { Assistant, Event, Extent, Header, Narrowing, Reader, Transcript } from "./transcript.ts";

export { formatHandoff } from "./handoff.ts";
export type { Assistant, Event, Transcript } from "./transcript.ts";

/** A transcript in which the person said something. */
export interface Conversation {
  transcript: Transcript;
  id: string;
  /** Masked, on one line. */
  title: string;
  /** The first thing that the person typed, not masked. */
  opening: string;
  folder: string | undefined;
  placement: Placement;
  started: number;
  /** Masks its text, by the rules of its own project as well as this one's. */
  redact: Redactor;
}

export interface Selection {
  assistant?: Assistant;
  /** Of every project, not only this one. */
  everywhere?: boolean;
  /** Also those that name no folder, and so may be any project's. */
  withUnplaced?: boolean;
  /** Opens only each assistant's newest transcripts, for callers that someone waits on. */
  recentOnly?: boolean;
}

export interface HandoffRequest {
  assistant?: Assistant;
  /** This conversation, of any project. */
  session?: string;
  /** The id of a conversation to pass over, such as the one that is starting. */
  leaveOut?: string;
}

export type Handoff = Activity & { conversation: Conversation };

/** Where two hold the same conversation, the earlier reader wins. */
const READERS: readonly [Assistant, Reader][] = [
  ["claude-code", claudeCode],
  ["codex", codex],
  ["gemini", gemini],
  ["opencode", opencode],
  ["hermes", hermesDatabase],
  ["hermes", hermesFiles],
];

export const HEAD: Extent = { head: 1024 * 1024 };
/** The second is read only when the first holds no request. */
const TAIL_BYTES = [512 * 1024, 4 * 1024 * 1024];
const MAX_RECENT_LISTED = 600;
const MAX_RECENT_OPENED = 300;
const MAX_TITLE_LENGTH = 100;

/** Newest first, from names, sizes and times: no transcript file is opened. */
export function findTranscripts(ctx: Context, assistant?: Assistant, narrowing: Narrowing = {}): Transcript[] {
  const found = new Map<string, Transcript>();
  for (const [name, reader] of READERS) {
    if (assistant && assistant !== name) continue;
    for (const transcript of warnOnFailure(ctx, () => reader(ctx, narrowing)) ?? []) {
      const key = `${name}:${transcript.key}`;
      if (!found.has(key)) found.set(key, transcript);
    }
  }
  return [...found.values()].sort((a, b) => b.updated - a.updated || (a.key < b.key ? 1 : -1));
}

/** Streams events in order. A failure to read ends them with a warning; `transcript.events` throws it instead. */
export function* readEvents(transcript: Transcript, ctx: Context, extent: Extent = {}): Generator<Event> {
  try {
    yield* transcript.events(extent);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    ctx.warn(describeError(error));
  }
}

interface Located {
  transcript: Transcript;
  header: Header;
  id: string;
  placement: Placement;
}

function locate(transcript: Transcript, project: Project, ctx: Context): Located | undefined {
  const header = warnOnFailure(ctx, () => transcript.header());
  return header && { transcript, header, id: header.id || transcript.key, placement: project.place(header.folder) };
}

function open({ transcript, header, id, placement }: Located, ctx: Context): Conversation | undefined {
  for (const event of readEvents(transcript, ctx, HEAD)) {
    if (event.kind !== "user") continue;
    const redact = ctx.redactorFor(header.folder);
    const title = oneLine(redact(header.title || event.text), MAX_TITLE_LENGTH);
    const started = header.started ?? event.time ?? transcript.updated;
    const folder = header.folder || undefined;
    return { transcript, id, title, opening: event.text, folder, placement, started, redact };
  }
  return undefined;
}

/** Gives a function that reads a transcript's head. That is undefined for an empty conversation or a subagent's. */
export function conversationOpener(ctx: Context): (transcript: Transcript) => Conversation | undefined {
  const project = currentProject(ctx);
  return (transcript) => {
    const located = locate(transcript, project, ctx);
    return located && open(located, ctx);
  };
}

function* locateAll(ctx: Context, selection: Selection): Generator<Located> {
  const { assistant, everywhere, withUnplaced, recentOnly } = selection;
  const wanted: Placement[] = withUnplaced ? ["here", "sibling", "unknown"] : ["here", "sibling"];
  const project = currentProject(ctx);
  const opened = new Map<Assistant, number>();
  const narrowing = {
    roots: everywhere ? undefined : project.roots,
    newest: recentOnly ? MAX_RECENT_LISTED : undefined,
  };
  for (const transcript of findTranscripts(ctx, assistant, narrowing)) {
    const count = opened.get(transcript.assistant) ?? 0;
    if (recentOnly && count >= MAX_RECENT_OPENED) continue;
    // A database's rows came with their headers, and cost nothing more.
    if (!transcript.path.endsWith(".db")) opened.set(transcript.assistant, count + 1);
    const located = locate(transcript, project, ctx);
    if (located && (everywhere || wanted.includes(located.placement))) yield located;
  }
}

/** Newest first. Each is opened only when asked for. */
export function* conversations(ctx: Context, selection: Selection = {}): Generator<Conversation> {
  for (const located of locateAll(ctx, selection)) {
    // One project's unusable masking rule holds back that project's conversations, and no others.
    const conversation =
      located.placement === "here" ? open(located, ctx) : warnOnFailure(ctx, () => open(located, ctx));
    if (conversation) yield conversation;
  }
}

/** By its id, or a part from the start that no other id shares, in any project. */
export function requireConversation(ctx: Context, id: string, assistant?: Assistant): Conversation {
  const matches: Conversation[] = [];
  for (const located of id === "" ? [] : locateAll(ctx, { assistant, everywhere: true })) {
    const conversation = located.id.startsWith(id) ? open(located, ctx) : undefined;
    if (conversation?.id === id) return conversation;
    if (conversation) matches.push(conversation);
  }
  if (matches[0] && matches.length === 1) return matches[0];
  if (matches.length > 1) {
    throw new Failure(`${matches.length} conversations have an id that starts with "${id}"`, {
      hint: "Give more of it.",
    });
  }
  throw new Failure(`no conversation has the id "${id}"`, { hint: "`perseus sessions list --all` shows the ids." });
}

function lastConversation(ctx: Context, { assistant, leaveOut }: HandoffRequest): Conversation | undefined {
  const siblings: Located[] = [];
  for (const located of locateAll(ctx, { assistant, recentOnly: true })) {
    if (located.id === leaveOut) continue;
    const conversation = located.placement === "here" ? open(located, ctx) : undefined;
    if (conversation) return conversation;
    if (located.placement === "sibling") siblings.push(located);
  }
  for (const located of siblings) {
    const conversation = open(located, ctx);
    if (conversation) return conversation;
  }
  return undefined;
}

/** This worktree's last conversation, else a sibling's. `formatHandoff` words it. */
export function findHandoff(ctx: Context, request: HandoffRequest = {}): Handoff | undefined {
  const { session, assistant } = request;
  const conversation =
    session === undefined ? lastConversation(ctx, request) : requireConversation(ctx, session, assistant);
  if (!conversation) return undefined;
  let activity: Activity | undefined;
  for (const tail of TAIL_BYTES) {
    activity = summariseActivity(readEvents(conversation.transcript, ctx, { tail }));
    if (!activity.partial || activity.latestRequest !== undefined) break;
  }
  return activity && { ...activity, conversation };
}
