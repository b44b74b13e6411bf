import type { Context } from "../../core/context.ts";
import { describeError, Failure, warnOnFailure } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";
import type { Redactor } from "../../text/redaction.ts";
import { type Place, type Placement, Project } from "./project.ts";
import { claudeCode } from "./readers/claude-code.ts";
import { cline } from "./readers/cline.ts";
import { codex } from "./readers/codex.ts";
import { continueSessions } from "./readers/continue.ts";
import { copilot } from "./readers/copilot.ts";
import { cursor } from "./readers/cursor.ts";
import { gemini } from "./readers/gemini.ts";
import { hermesDatabase, hermesFiles } from "./readers/hermes.ts";
import { opencode } from "./readers/opencode.ts";
import { hasSubstance } from "./remarks.ts";
import type { Assistant, Event, Extent, Header, Labels, Narrowing, Reader, Transcript } from "./transcript.ts";

export type { Assistant, Event, Transcript } from "./transcript.ts";

/** A transcript in which the person said something. Its title and branch are read on first use. */
export interface Conversation extends Place {
  transcript: Transcript;
  id: string;
  /** Masked, on one line. */
  readonly title: string;
  /** Not masked. */
  readonly branch: string | undefined;
  /** The first thing of substance that the person typed, not masked. */
  readonly opening: string;
  /** The person said more than greetings and the like. */
  readonly hasSubstance: boolean;
  started: number;
  /** A program wrote its prompts. Only `requireConversation` gives such a one. */
  scripted: boolean;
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
  /** Asked before each transcript is opened, newest first. False ends the search. */
  goesOn?(transcript: Transcript): boolean;
}

/** Where two hold the same conversation, the earlier reader wins. */
const READERS: readonly [Assistant, Reader][] = [
  ["claude-code", claudeCode],
  ["codex", codex],
  ["gemini", gemini],
  ["opencode", opencode],
  ["hermes", hermesDatabase],
  ["hermes", hermesFiles],
  ["copilot", copilot],
  ["cline", cline],
  ["continue", continueSessions],
  ["cursor", cursor],
];

export const HEAD_BYTES = 1024 * 1024;
/** Most conversations open with a request, so a little is tried first. */
const HEADS = [8 * 1024, HEAD_BYTES];
const MAX_RECENT = 300;
const MAX_TITLE_LENGTH = 100;

/** Whether `assistant.exclude_projects` leaves this project's conversations out. */
export function isExcluded(ctx: Context): boolean {
  return new Project(ctx).excludes({ placement: "here", folder: ctx.workspace, root: ctx.workspace }, 0);
}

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

interface Located extends Place {
  transcript: Transcript;
  header: Header;
  id: string;
}

export function locate(transcript: Transcript, project: Project, ctx: Context): Located | undefined {
  const header = warnOnFailure(ctx, () => transcript.header());
  if (!header) return undefined;
  const place = project.place(header.folder, header.started ?? transcript.updated);
  return { transcript, header, id: header.id || transcript.key, ...place };
}

function promptsIn(transcript: Transcript, head: number, ctx: Context): IteratorObject<Event & { kind: "user" }> {
  const events = readEvents(transcript, ctx, { head, inherited: true });
  return events.filter((event): event is Event & { kind: "user" } => event.kind === "user" && !event.via);
}

function firstPrompt(transcript: Transcript, ctx: Context): (Event & { kind: "user" }) | undefined {
  return HEADS.values()
    .flatMap((head) => promptsIn(transcript, head, ctx))
    .find(() => true);
}

export function open(located: Located, project: Project, ctx: Context): Conversation | undefined {
  const { transcript, header, ...place } = located;
  if (project.excludes(place, header.started ?? transcript.updated)) return undefined;
  const first = firstPrompt(transcript, ctx);
  if (!first) return undefined;
  const redact = ctx.redactorFor(place.folder);
  let labels: Labels | undefined;
  let opening: string | undefined;
  const labelled = (): Labels => (labels ??= warnOnFailure(ctx, () => transcript.labels?.()) ?? {});
  return {
    ...place,
    transcript,
    started: header.started ?? first.time ?? transcript.updated,
    scripted: header.scripted === true,
    redact,
    get opening() {
      // The first prompt may have been rewound further on.
      opening ??= (promptsIn(transcript, HEAD_BYTES, ctx).find(({ text }) => hasSubstance(text)) ?? first).text;
      return opening;
    },
    get hasSubstance() {
      return hasSubstance(first.text) || hasSubstance(this.opening);
    },
    get title() {
      return oneLine(redact(labelled().title || this.opening), MAX_TITLE_LENGTH);
    },
    get branch() {
      const { branch } = labelled();
      return branch && branch !== "HEAD" ? branch : undefined;
    },
  };
}

/** Gives a function that opens a transcript. That gives undefined for one that is not the person's, is empty or is excluded. */
export function conversationOpener(ctx: Context): (transcript: Transcript) => Conversation | undefined {
  const project = new Project(ctx);
  return (transcript) => {
    const located = locate(transcript, project, ctx);
    return located && !located.header.scripted ? open(located, project, ctx) : undefined;
  };
}

/** Newest first. Each is opened only when asked for. */
export function* conversations(ctx: Context, selection: Selection = {}): Generator<Conversation> {
  const { assistant, everywhere, withUnplaced, recentOnly, goesOn } = selection;
  const wanted: Placement[] = withUnplaced ? ["here", "sibling", "unknown"] : ["here", "sibling"];
  const project = new Project(ctx);
  const opened = new Map<Assistant, number>();
  const narrowing = {
    roots: everywhere ? undefined : project.roots,
    newest: recentOnly ? MAX_RECENT : undefined,
  };
  for (const transcript of findTranscripts(ctx, assistant, narrowing)) {
    if (goesOn?.(transcript) === false) return;
    const count = opened.get(transcript.assistant) ?? 0;
    if (recentOnly && count >= MAX_RECENT) continue;
    // A database's rows came with their headers, and cost nothing more.
    if (!transcript.path.endsWith(".db")) opened.set(transcript.assistant, count + 1);
    const located = locate(transcript, project, ctx);
    if (!located || located.header.scripted || !(everywhere || wanted.includes(located.placement))) continue;
    // One project's unusable masking rule holds back that project's conversations, and no others.
    const opening = (): Conversation | undefined => open(located, project, ctx);
    const conversation = located.placement === "here" ? opening() : warnOnFailure(ctx, opening);
    if (conversation) yield conversation;
  }
}

/** By its id, or a part from the start that no other id shares, in any project. */
export function requireConversation(ctx: Context, id: string, assistant?: Assistant): Conversation {
  const project = new Project(ctx);
  const matches: Conversation[] = [];
  const all = id === "" ? [] : findTranscripts(ctx, assistant, { idStart: id });
  // A name is nearly always the id, which spares opening the others.
  for (const transcript of [...all.filter(({ key }) => key === id), ...all.filter(({ key }) => key !== id)]) {
    const located = locate(transcript, project, ctx);
    const conversation = located?.id.startsWith(id) ? open(located, project, ctx) : undefined;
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
