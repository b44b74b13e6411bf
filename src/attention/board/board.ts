import { CANCELLED_MARKER } from "../cards/vocabulary.ts";

export type Status = "triage" | "todo" | "scheduled" | "ready" | "running" | "blocked" | "review" | "done" | "archived";

/** A card in one of these waits for a person. Hermes sends a card that is blocked twice to `triage`. */
export const WAITING: readonly Status[] = ["blocked", "todo", "triage"];

export const UNARCHIVED: readonly Status[] = [...WAITING, "scheduled", "ready", "running", "review", "done"];

/** A status that no card has is left out. */
export type Counts = Partial<Record<Status, number>>;

export function total(counts: Counts, statuses: readonly Status[]): number {
  return statuses.reduce((sum, status) => sum + (counts[status] ?? 0), 0);
}

const DECISION_IDS = [
  "keryx.execution_decision.v1",
  "keryx.dismissal_decision.v1",
  "keryx.regret.v1",
  CANCELLED_MARKER,
];

/** A quick test that passes every comment which could affect confidence in a class of cards. */
export function mayBeDecision(body: string): boolean {
  return DECISION_IDS.some((id) => body.includes(id));
}

/** Named as Hermes Kanban names them. Times on a board are Unix seconds. */
export interface Task {
  id: string;
  title: string;
  /** The card as compact JSON. */
  body: string;
  status: Status;
  /** The card's source. */
  tenant: string | null;
  /** The card's collector. */
  created_by: string | null;
  created_at: number;
  started_at: number | null;
  completed_at: number | null;
  result: string | null;
}

/** What a card's body contains when the text of one of its fields starts so. */
export function fieldStart(name: string, start: string): string {
  return `"${name}":${JSON.stringify(start).slice(0, -1)}`;
}

/** `author` carries the comment's signature, so a board must store both fields exactly. */
export interface NewComment {
  author: string;
  body: string;
}

export interface Comment extends NewComment {
  created_at: number;
}

/** Comments are in the order they were written. */
export interface Thread {
  task: Task;
  comments: Comment[];
}

export interface CardDraft {
  key: string;
  title: string;
  body: string;
  source: string;
  collector: string;
  class: string;
  status: "blocked" | "ready";
  /** The card's first comments, which a board must store before the card can run. */
  comments(id: string): NewComment[];
}

export interface Filter {
  /** All of them by default, `archived` included. */
  statuses?: readonly Status[];
  source?: string;
  /** Text that the body has. It spares parsing the other cards and checking their seals, which is most of the cost. */
  containing?: string;
  /** Keeps the newest. */
  limit?: number;
}

export interface Move {
  from: readonly Status[];
  /** Without it the card keeps its status, and the comments are added only if that status is in `from`. */
  to?: "ready" | "blocked" | "done" | "archived";
  comments?: readonly NewComment[];
  result?: string;
}

export interface Replacement {
  onCopy: NewComment[];
  onOriginal: NewComment[];
}

/** Where cards are kept. Listings give the oldest card first. */
export interface Board {
  readonly kind: "embedded" | "hermes";
  /** The most that a worker is sure to see of a card, and of a person's note. */
  readonly limits: { cardBytes: number; noteBytes: number };
  /** Makes no card when one with the draft's key exists, archived or not: that one is returned unchanged. */
  create(draft: CardDraft): Promise<{ task: Task; created: boolean }>;
  get(id: string): Promise<Thread | undefined>;
  list(filter?: Filter): Promise<Task[]>;
  /** Like `list`, with the comments. */
  threads(filter?: Filter): Promise<Thread[]>;
  counts(source?: string): Promise<Counts>;
  comment(id: string, comments: readonly NewComment[]): Promise<void>;
  /** False, with nothing written, when the card is not in one of `from`. */
  move(id: string, move: Move): Promise<boolean>;
  /** From `ready` to `running`. True for one caller only. */
  claim(id: string, comments: readonly NewComment[]): Promise<boolean>;
  /**
   * At least the collector's cards that were approved, dismissed or regretted, archived ones included.
   * With `recent`, a board may keep to that class and to that many of the cards last decided.
   */
  history(collector: string, recent?: { class: string; limit: number }): Promise<Thread[]>;
  /** Cheap, and different after any change. */
  signature(): Promise<string>;
  /** For a board that can tell cheaply: each card's id, and text that is different after any change to that card. */
  versions?(statuses?: readonly Status[]): Promise<[id: string, version: string][]>;
  /** For a board that can tell cheaply: each collector with a decided card, and a number that grows with its decisions. */
  lastDecisions?(): Promise<Map<string, number>>;
  /** For a board that can tell cheaply: the ids of the archived cards, the last one archived first. */
  archiveOrder?(): Promise<string[]>;
  /**
   * For a board that may hold a card where nothing can make it ready. Archives such a card for a ready copy, and gives
   * the copy's id. Undefined, with nothing written, for a card that `move` can handle.
   */
  replaceIfStuck?(id: string, comments: (copy: string) => Replacement): Promise<string | undefined>;
  /** For a board that runs cards itself: asks it to start now. */
  dispatch?(): Promise<boolean>;
  close(): void;
}
