import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import type { CardDraft, Comment, NewComment, Task } from "../board/board.ts";
import { KERYX } from "../settings.ts";
import { readHermesConfig } from "./config.ts";
import { askHermes, jsonIn, operand, option, type Reply, succeeded } from "./program.ts";

/** No profile has this name, so Hermes starts no worker for it, and `kanban.default_assignee` passes it by. */
const NOBODY = "keryx-hold";
const WORKER_SKILL = "keryx:keryx-worker";
/** Longer than any run: Hermes hands a card whose claim has lapsed to a second worker. */
const CLAIM_SECONDS = 2 * 86_400;

/** A task as Hermes prints it. */
export type Row = Omit<Task, "body"> & { body: string | null; assignee: string | null };

export interface Shown {
  task: Row;
  comments: Comment[];
  events?: { kind: string; payload?: { kind?: string } | null }[];
}

function isRow(row: Row): boolean {
  return typeof row.id === "string" && typeof row.status === "string";
}

export function isAssigned({ assignee }: Row): boolean {
  return Boolean(assignee) && assignee !== NOBODY;
}

/** True of a task whose creation was interrupted: nothing will run it, and nothing marks it as waiting. */
export function isHalfMade(row: Row): boolean {
  return row.status === "ready" && !isAssigned(row);
}

export function boardSlug(ctx: Context): string {
  const slug = ctx.setting(KERYX.board).toLowerCase();
  if (/^[a-z0-9][a-z0-9_-]{0,63}$/.test(slug)) return slug;
  throw new Failure(`"${slug}" cannot name a Hermes board`, {
    hint: "Set `keryx.board` to at most 64 letters, digits, `-` and `_`, starting with a letter or digit.",
  });
}

/** The single steps of `hermes kanban`, one process each. */
export class Kanban {
  readonly slug: string;
  private readonly ctx: Context;

  constructor(ctx: Context) {
    this.ctx = ctx;
    this.slug = boardSlug(ctx);
  }

  /** Oldest first, archived tasks included. */
  async list(): Promise<Row[]> {
    const rows = jsonIn<Row[]>(await this.ask("list", "--archived", "--json"), (all) => all.every(isRow));
    return rows.sort((a, b) => a.created_at - b.created_at);
  }

  async show(id: string): Promise<Shown | undefined> {
    const reply = await this.ask("show", operand(id), "--json");
    if (reply.exitCode === 1 && reply.stderr.includes("no such task")) return undefined;
    return jsonIn<Shown>(reply, ({ task, comments }) => isRow(task) && Array.isArray(comments));
  }

  /** Hermes creates a task as `ready`, so it is left with no assignee, or with one that never runs it. */
  async create(draft: Omit<CardDraft, "class" | "status" | "comments">): Promise<Row> {
    const reply = await this.ask(
      "create",
      operand(draft.title),
      ...option("--body", draft.body),
      ...option("--tenant", draft.source),
      ...option("--idempotency-key", draft.key),
      ...option("--created-by", draft.collector),
      ...option("--skill", WORKER_SKILL),
      ...(readHermesConfig(this.ctx).defaultAssignee ? option("--assignee", NOBODY) : []),
      "--json",
    );
    return jsonIn(reply, isRow);
  }

  async comment(id: string, comments: readonly NewComment[]): Promise<void> {
    for (const { author, body } of comments)
      await this.run("comment", id, operand(body), ...option("--author", author));
  }

  /** Hermes sends a task to triage when it is blocked twice with one kind of block, so this alternates between two. */
  async block({ task, events = [] }: Shown): Promise<void> {
    const last = events.findLast(({ kind }) => kind === "blocked")?.payload?.kind;
    const words = ["block", task.id, "waiting for a decision in the Keryx inbox"];
    const reply = await this.ask(...words, "--kind", last === "capability" ? "needs_input" : "capability");
    // An older Hermes has no kinds, and stops at the flag before it changes anything.
    succeeded(reply.exitCode === 2 ? await this.ask(...words) : reply);
  }

  assign(id: string): Promise<void> {
    return this.run("assign", id, operand(this.ctx.setting(KERYX.assignee)));
  }

  promote(id: string): Promise<void> {
    return this.run("promote", id, "approved in the Keryx inbox", "--json");
  }

  async canPromote(id: string): Promise<boolean> {
    return (await this.ask("promote", id, "--dry-run", "--json")).exitCode === 0;
  }

  /** False when Hermes's dispatcher was quicker. */
  async claim(id: string): Promise<boolean> {
    const reply = await this.ask("claim", id, "--ttl", String(CLAIM_SECONDS));
    return !reply.stderr.includes("cannot claim") && Boolean(succeeded(reply));
  }

  complete(id: string, result: string): Promise<void> {
    return this.run("complete", id, ...option("--summary", result), ...option("--result", result));
  }

  archive(id: string): Promise<void> {
    return this.run("archive", id);
  }

  dispatch(): Promise<void> {
    return this.run("dispatch", "--json");
  }

  private async run(...args: string[]): Promise<void> {
    succeeded(await this.ask(...args));
  }

  private async ask(...args: string[]): Promise<Reply> {
    const reply = await askHermes(this.ctx, ["kanban", "--board", this.slug, ...args]);
    if (reply.exitCode === 1 && /board \S+ does not exist/.test(reply.stderr))
      throw new Failure(`Hermes has no board "${this.slug}"`, { hint: "Run `perseus keryx setup`." });
    return reply;
  }
}
