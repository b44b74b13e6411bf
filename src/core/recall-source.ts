// What `perseus recall` searches. A feature above it offers its own records by declaring `recalls`.
import type { Context } from "./context.ts";

/** One thing that can be found. */
export interface Passage {
  /** Who spoke, for a message. A `command` or a `title` is found by its words alone. */
  role?: "user" | "assistant" | "command" | "title";
  /** A message's place in its conversation, from 0. A command has that of the message before it. */
  place?: number;
  /** Where it has one of its own, as a note does. */
  id?: string;
  /** Epoch milliseconds, or 0 when it is not known. */
  time: number;
  title?: string;
  keywords?: string;
  /** Not masked. */
  text: string;
}

/** Passages that are read together, such as a conversation's. */
export interface Thread {
  id: string;
  assistant?: string;
  /** Where it took place. That project's rules mask it. */
  folder?: string;
  /** The conversation that it is a copy of, as `conversationName` gives it. While that exists, the copy is left out. */
  original?: string;
  passages(): Iterable<Passage>;
}

export interface StoredThread {
  /** Unique, and the same from one call to the next. */
  name: string;
  /** Changes whenever the thread does. */
  signature: string;
  /** Undefined for one that is not wanted, such as another project's. */
  open(): Thread | undefined;
}

/** Lists the archived conversations without reading them. With `everywhere`, every project's are wanted. */
export type RecallSource = (everywhere: boolean, ctx: Context) => StoredThread[];
