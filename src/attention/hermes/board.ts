// Hermes has no transactions across commands. Each sequence here writes the decision first and takes the step that lets
// the card run last, so one that is cut short leaves the card waiting in the inbox, and can be repeated.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { configuredHermesHome } from "../../core/hermes-home.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { inTurn } from "../../system/locks.ts";
import { sha256 } from "../../text/scalars.ts";
import type { Board, CardDraft, Filter, Move, NewComment, Replacement, Status, Task, Thread } from "../board/board.ts";
import { keryxFolder } from "../board/places.ts";
import { sourceOf } from "../cards/vocabulary.ts";
import { CommentCache } from "./comment-cache.ts";
import { isAssigned, isHalfMade, Kanban, type Row, type Shown } from "./kanban.ts";
import { fingerprintOf, holdsKey, select, taskOf, threadOf, withComments } from "./listing.ts";

/** However often a page asks whether the board has changed, Hermes is asked once in this time. */
const POLL_MS = 5000;
const lastPolls = new Map<string, { at: number; revision: number; signature: string }>();
const LOCK_WAIT_MS = 5 * 60_000;
/** Subjects share this many lock files, so that the folder does not grow with the board. */
const LOCKS_PER_KIND = 64;

export class HermesBoard implements Board {
  readonly kind = "hermes";
  // Hermes shows a worker about 8 KB of a body and 2 KB of a comment.
  readonly limits = { cardBytes: 8000, noteBytes: 1500 };
  private readonly ctx: Context;
  private readonly kanban: Kanban;
  private readonly cachePath: string;
  private readonly cache: CommentCache;

  constructor(ctx: Context) {
    this.ctx = ctx;
    this.kanban = new Kanban(ctx);
    const homeTag = sha256(configuredHermesHome(ctx)).slice(0, 12);
    this.cachePath = join(keryxFolder(ctx), "hermes", `${this.kanban.slug}-${homeTag}.db`);
    this.cache = new CommentCache(ctx, this.cachePath);
  }

  create(draft: CardDraft): Promise<{ task: Task; created: boolean }> {
    return this.inTurn("key", draft.key, async () => {
      // Hermes's own check passes over archived tasks, so a dismissed item would come back.
      const held = (await this.kanban.list()).find((row) => holdsKey(row, draft.key));
      if (held && !isHalfMade(held)) return { task: taskOf(held), created: false };
      if (draft.status === "blocked" && this.ctx.host.env.HERMES_KANBAN_TASK)
        throw new Failure(
          "a Hermes worker may not block another task, so it cannot make a card that waits for review",
          { hint: "Run this from a cron job or a terminal." },
        );
      const { id } = held ?? (await this.kanban.create(draft));
      return this.onCard(id, (shown) => {
        if (shown) return this.finishMaking(draft, shown);
        throw new Failure(`Hermes made the card ${id} but cannot show it`, { hint: "Run `perseus keryx doctor`." });
      });
    });
  }

  async get(id: string): Promise<Thread | undefined> {
    const shown = await this.kanban.show(id);
    return shown && threadOf(shown);
  }

  async list(filter: Filter = {}): Promise<Task[]> {
    return select((await this.kanban.list()).map(taskOf), filter);
  }

  async threads(filter: Filter = {}): Promise<Thread[]> {
    return withComments(await this.list(filter), this.kanban, this.cache, this.ctx.now());
  }

  async counts(source?: string): Promise<Partial<Record<Status, number>>> {
    const counts: Partial<Record<Status, number>> = {};
    for (const { status } of await this.list({ source })) counts[status] = (counts[status] ?? 0) + 1;
    return counts;
  }

  comment(id: string, comments: readonly NewComment[]): Promise<void> {
    return this.inTurn("card", id, () => this.writing(id, () => this.kanban.comment(id, comments)));
  }

  move(id: string, move: Move): Promise<boolean> {
    return this.onCard(id, async (shown) => {
      if (!shown || !move.from.includes(taskOf(shown.task).status)) return false;
      await this.refuseIfStuck(shown.task, move);
      await this.writing(id, () => this.shift(shown, move));
      return true;
    });
  }

  claim(id: string, comments: readonly NewComment[]): Promise<boolean> {
    return this.onCard(id, async (shown) => {
      if (!shown || taskOf(shown.task).status !== "ready" || !(await this.kanban.claim(id))) return false;
      await this.writing(id, () => this.kanban.comment(id, comments));
      return true;
    });
  }

  /** Hermes has no command that takes a card out of triage with its words intact. */
  replaceIfStuck(id: string, comments: (copy: string) => Replacement): Promise<string | undefined> {
    return this.onCard(id, async (shown) => {
      if (shown?.task.status !== "triage" || (await this.kanban.canPromote(id))) return undefined;
      const { title, body, tenant, created_by } = taskOf(shown.task);
      const key = `keryx:copy:${id}`;
      const copy = await this.kanban.create({ key, title, body, source: tenant ?? "", collector: created_by ?? "" });
      const { onCopy, onOriginal } = comments(copy.id);
      // An interrupted attempt may have made the copy already, and that copy may have been approved since.
      if (isHalfMade(copy)) await this.writing(copy.id, () => this.kanban.comment(copy.id, onCopy));
      await this.writing(id, () => this.shift(shown, { from: ["triage"], to: "archived", comments: onOriginal }));
      if (isHalfMade(copy)) await this.writing(copy.id, () => this.kanban.assign(copy.id));
      return copy.id;
    });
  }

  async history(collector: string): Promise<Thread[]> {
    const own = (await this.list()).filter(
      (task) => task.created_by === collector || task.tenant === sourceOf(collector),
    );
    return withComments(own, this.kanban, this.cache, this.ctx.now());
  }

  async signature(): Promise<string> {
    const [revision, last] = [this.cache.revision(), lastPolls.get(this.cachePath)];
    if (last?.revision === revision && performance.now() - last.at < POLL_MS) return last.signature;
    const signature = `${revision}:${fingerprintOf(await this.list())}`;
    lastPolls.set(this.cachePath, { at: performance.now(), revision, signature });
    return signature;
  }

  /** The approval stands even if this fails: Hermes's gateway dispatches by itself. */
  async dispatch(): Promise<boolean> {
    try {
      await this.kanban.dispatch();
      return true;
    } catch (error) {
      this.ctx.warn(describeError(error));
      return false;
    }
  }

  close(): void {}

  private async finishMaking(draft: CardDraft, shown: Shown): Promise<{ task: Task; created: boolean }> {
    const { task, comments } = threadOf(shown);
    if (!isHalfMade(shown.task)) return { task, created: false };
    // The draft's decision applies only to the draft's text. If the stored card differs or was dismissed, a person decides.
    const isSame = task.body === draft.body && !comments.some(({ body }) => body.includes("keryx.dismissal_decision"));
    const status = isSame ? draft.status : "blocked";
    await this.writing(task.id, async () => {
      if (isSame) await this.kanban.comment(task.id, draft.comments(task.id));
      if (status === "blocked") await this.kanban.block(shown);
      await this.kanban.assign(task.id);
    });
    return { task: { ...task, status }, created: isSame };
  }

  private async refuseIfStuck({ id, status }: Row, { to }: Move): Promise<void> {
    if (status !== "triage" || (to !== "ready" && to !== "done")) return;
    if (to === "ready" && (await this.kanban.canPromote(id))) return;
    throw new Failure(`Hermes holds the card ${id} in triage after repeated blocks, and no command takes it out`, {
      hint: "Dismiss it, or move it on the Hermes dashboard.",
    });
  }

  private async shift(shown: Shown, { to, comments = [], result }: Move): Promise<void> {
    const { id, status } = shown.task;
    // The card is blocked before the reason is added, so that an interruption cannot leave it running.
    if (to === "blocked" && (status === "ready" || status === "running")) await this.kanban.block(shown);
    await this.kanban.comment(id, comments);
    if (to === "ready" && !isAssigned(shown.task)) await this.kanban.assign(id);
    if (to === status) return;
    if (to === "ready") await this.kanban.promote(id);
    if (to === "done") await this.kanban.complete(id, result ?? "Done.");
    if (to === "archived") await this.kanban.archive(id);
  }

  /**
   * Runs Hermes calls under a machine-wide lock, which binds neither Hermes's dashboard nor another machine.
   * To avoid deadlock, the only nesting allowed is a `card` inside a `key`.
   */
  private inTurn<T>(kind: "key" | "card", subject: string, work: () => Promise<T>): Promise<T> {
    const path = join(this.ctx.stateDir, "locks", `hermes-${kind}-${Bun.hash.crc32(subject) % LOCKS_PER_KIND}`);
    return inTurn(path, LOCK_WAIT_MS, work);
  }

  private onCard<T>(id: string, work: (shown: Shown | undefined) => Promise<T>): Promise<T> {
    return this.inTurn("card", id, async () => work(await this.kanban.show(id)));
  }

  /** Drops the card's cached comments before a write, in case of a kill, and after it, in case a reader cached them midway. */
  private async writing(id: string, work: () => Promise<void>): Promise<void> {
    this.cache.forget(id);
    try {
      await work();
    } finally {
      this.cache.forget(id);
    }
  }
}
