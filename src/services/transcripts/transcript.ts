import type { Context } from "../../core/context.ts";
import type { ASSISTANTS } from "./settings.ts";

export type Assistant = (typeof ASSISTANTS)[number];

/** Something that a request or a call invoked by name. An MCP tool is `server/tool` where the format tells them apart. */
export interface Use {
  kind: "skill" | "agent" | "command" | "mcp";
  name: string;
}

/** Where the person's words were no prompt: an answer to the assistant's question, or the reason for refusing a tool. */
export type Via = "answer" | "refusal";

/** Times are epoch milliseconds. No text is masked yet. */
export type Event =
  /** Only ever the person's own words. A slash command reads as it was typed. */
  | { kind: "user"; time: number | undefined; text: string; via?: Via; uses?: Use }
  /** `asks` marks a question put through a tool. The answer follows it at once. */
  | { kind: "assistant"; time: number | undefined; text: string; asks?: true }
  | {
      kind: "call";
      time: number | undefined;
      id: string;
      tool: string;
      command: string | undefined;
      /** Those that the call changes, as the assistant spelled them. */
      files: string[];
      uses?: Use;
      /** What is open on the assistant's to-do list, if the call changed that list. */
      todos?: string[];
    }
  /** `text` is the start of a failure's output. A call that the person `refused` failed without running. */
  | { kind: "result"; time: number | undefined; id: string; failed: boolean; refused?: true; text: string }
  /** Comes first when a tail left something out. */
  | { kind: "gap" };

export interface Extent {
  /** `head` and `tail` bound the reading to about that many bytes, where the format allows it. */
  head?: number;
  tail?: number;
  /** Also the history that a fork took from its parent, which is otherwise the parent's alone. */
  inherited?: boolean;
}

export interface Header {
  id?: string;
  folder?: string;
  started?: number;
  /** A program wrote its prompts, as with `claude -p`. */
  scripted?: boolean;
}

export interface Labels {
  /** As the person or the assistant named it. */
  title?: string;
  branch?: string;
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
  /** Apart from the header, since they can cost more to find. */
  labels?(): Labels;
  events(extent: Extent): Iterable<Event>;
}

/** What a reader may leave out, where it can tell without opening anything. */
export interface Narrowing {
  /** Transcripts that lie outside these folders. */
  roots?: readonly string[];
  /** All but this many of the newest. */
  newest?: number;
  /** Those whose name shows that they do not have an id that starts so. */
  idStart?: string;
}

export type Reader = (ctx: Context, narrowing: Narrowing) => Transcript[];
