import type { Context } from "../../core/context.ts";
import type { ASSISTANTS } from "./settings.ts";

export type Assistant = (typeof ASSISTANTS)[number];

/** Times are epoch milliseconds. No text is masked yet. */
export type Event =
  /** `user` is only ever what the person typed. */
  | { kind: "user" | "assistant"; time: number | undefined; text: string }
  /** `files` are those that the call changes, as the assistant spelled them. */
  | { kind: "call"; time: number | undefined; id: string; tool: string; command: string | undefined; files: string[] }
  /** `text` is the start of the output. */
  | { kind: "result"; time: number | undefined; id: string; failed: boolean; text: string }
  /** Comes first when a tail left something out. */
  | { kind: "gap" };

/** `head` and `tail` bound the reading to about that many bytes, where the format allows it. */
export interface Extent {
  head?: number;
  tail?: number;
}

export interface Header {
  id?: string;
  title?: string;
  folder?: string;
  started?: number;
}

/** One stored conversation, found without opening it. */
export interface Transcript {
  assistant: Assistant;
  /** Unique among its assistant's transcripts. The header may hold a fuller id. */
  key: string;
  path: string;
  updated: number;
  /** Changes whenever the conversation does. */
  signature: string;
  /** Undefined for a subagent's side conversation. */
  header(): Header | undefined;
  events(extent: Extent): Iterable<Event>;
}

/** What a reader may leave out, where it can tell without opening anything. */
export interface Narrowing {
  /** Transcripts that lie outside these folders. */
  roots?: readonly string[];
  /** All but this many, the last to have started. */
  newest?: number;
}

export type Reader = (ctx: Context, narrowing: Narrowing) => Transcript[];
