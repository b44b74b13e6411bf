import { basename, dirname, join } from "node:path";
import type { Context } from "../../../core/context.ts";
import { exists } from "../../../system/files.ts";
import type { Event, Extent } from "../transcript.ts";
import { answer, call, editsAmong, message, result } from "./events.ts";
import { type Fields, fields, gapBefore, list, records, text, texts, timeOf } from "./records.ts";
import { isOpenTodo } from "./tools.ts";

export const NOISE = /^\{"type":"(?:api-request|file-history|progress|call-started)/;
const PLAIN_NAME = /^[\w-]+$/;

interface ReadOptions extends Extent {
  /** Keep the prompts that a script wrote, since there are no others. */
  scripted?: boolean;
  isSubagent?: true;
}

export function isScripted({ entrypoint }: Fields): boolean {
  return entrypoint === "sdk-cli";
}

function isFromPerson({ origin }: Fields): boolean {
  return (fields(origin).kind ?? "human") === "human";
}

/** A command that is sent to the model, as it was typed. One that Claude Code runs itself opens with its name instead. */
function asTyped(part: string): string {
  const name = part.startsWith("<command-message>") && /<command-name>\/?([^<]*)</.exec(part)?.[1];
  return name ? `/${name} ${/<command-args>([\s\S]*)<\/command-args>/.exec(part)?.[1] ?? ""}` : part;
}

/** Follows one file's records. A later record can withdraw earlier ones, so the events are ready only at the end. */
class Timeline {
  readonly events: Event[] = [];
  /** For each record that a prompt followed, how many events came before that prompt. */
  private readonly branchPoints = new Map<unknown, number>();
  private readonly prompts = new Set<unknown>();
  /** Messages typed mid-turn, as the queue recorded them. Most versions follow each with an attachment. */
  private readonly queued: Event[] = [];
  private readonly tasks = new Map<string, Fields>();
  private readonly taskCalls = new Map<unknown, [Extract<Event, { kind: "call" }>, Fields]>();
  private isInherited: boolean | undefined;

  constructor(
    private readonly path: string,
    private readonly options: ReadOptions,
    private readonly ctx: Context,
  ) {}

  add(record: Fields): void {
    if (record.isSidechain && !this.options.isSubagent) return;
    const { content, model } = fields(record.message);
    const time = timeOf(record.timestamp, this.ctx);
    const results = record.type === "user" ? list(content).filter(({ type }) => type === "tool_result") : [];
    const isOwnWords = record.type === "user" && !record.isMeta && !record.isCompactSummary && isFromPerson(record);
    const prompt = isOwnWords ? message("user", texts(content).map(asTyped), time) : [];
    if (prompt.length > 0 && results.length === 0) {
      if (record.uuid && this.prompts.has(record.uuid)) return;
      this.startTurn(record);
    } else if (results.length === 0) this.followBranch(record);
    if (this.isInherited && !this.options.inherited) return;
    for (const block of results) this.addResult(block, fields(record.toolUseResult), time);
    if (this.options.scripted || !isScripted(record)) this.events.push(...prompt);
    if (record.type !== "assistant") this.addQueued(record, time);
    else if (model !== "<synthetic>" && !record.isApiErrorMessage) {
      this.events.push(...message("assistant", texts(content), time));
      for (const block of list(content)) if (block.type === "tool_use") this.addCall(block, time);
    }
  }

  /** After a rewind, the new prompt follows the same record as the one that it replaces. */
  private startTurn(record: Fields): void {
    if (this.isInherited !== false) this.isInherited = this.wasCopied(record);
    if (!record.uuid || record.parentUuid === undefined) return;
    this.prompts.add(record.uuid);
    this.rewindTo(record.parentUuid);
    this.branchPoints.set(record.parentUuid, this.events.length);
  }

  private rewindTo(uuid: unknown): void {
    const length = this.branchPoints.get(uuid);
    if (length === undefined) return;
    this.events.length = length;
    for (const [other, later] of this.branchPoints) if (later > length) this.branchPoints.delete(other);
  }

  private followBranch(record: Fields): void {
    if (record.type === "last-prompt" && record.explicit) this.rewindTo(record.leafUuid ?? null);
    // Bookkeeping can come between the point that was rewound to and the new prompt.
    const length =
      record.parentUuid && record.type !== "assistant" ? this.branchPoints.get(record.parentUuid) : undefined;
    if (length !== undefined) this.branchPoints.set(record.uuid, length);
  }

  /** `/branch` names the parent, and older versions keep its id. `--fork-session` only gives each prompt a new id. */
  private wasCopied({ forkedFrom, sessionId, promptId, turnPromptId }: Fields): boolean {
    if (this.options.isSubagent) return false;
    const parent = `${text(fields(forkedFrom).sessionId ?? sessionId)}.jsonl`;
    if (parent !== ".jsonl" && parent !== basename(this.path))
      return exists(join(dirname(this.path), basename(parent)));
    return Boolean(promptId && turnPromptId) && promptId !== turnPromptId;
  }

  private addQueued(record: Fields, time: number | undefined): void {
    if (record.type === "queue-operation" && record.reason === "absorbed_mid_turn") {
      const typed = message("user", texts(record.content), time);
      this.queued.push(...typed);
      this.events.push(...typed);
    }
    const attached = fields(record.attachment);
    const [event] = attached.type === "queued_command" ? message("user", texts(attached.prompt), time) : [];
    if (event?.kind !== "user") return;
    // The attachment replaces the queue's record, since only it says who wrote the message.
    const twin = this.queued.findLast((one) => one.kind === "user" && one.text === event.text);
    const at = twin ? this.events.lastIndexOf(twin) : -1;
    if (at >= 0) this.events.splice(at, 1);
    if (attached.commandMode === "prompt" && !attached.isMeta && isFromPerson(attached)) this.events.push(event);
  }

  private addCall({ id, name, input }: Fields, time: number | undefined): void {
    const event = call(id, name, fields(input), time);
    this.events.push(event);
    if (name === "TaskCreate" || name === "TaskUpdate") this.taskCalls.set(id, [event, fields(input)]);
  }

  private addResult(block: Fields, details: Fields, time: number | undefined): void {
    const failed = block.is_error === true;
    const [taskCall, change] = (!failed && this.taskCalls.get(block.tool_use_id)) || [];
    if (taskCall && change) {
      const id = String(change.taskId ?? fields(details.task).id ?? this.tasks.size + 1);
      this.tasks.set(id, { ...this.tasks.get(id), ...change });
      taskCall.todos = [...this.tasks.values()].filter(isOpenTodo).flatMap(({ subject }) => text(subject) || []);
    }
    const given = Object.entries(fields(details.answers)).flatMap(([question, words]) => {
      const { notes } = fields(fields(details.annotations)[question]);
      return answer(question, [words, notes], time);
    });
    this.events.push(
      ...result(block.tool_use_id, failed, failed ? texts(block.content).join("\n") : "", time),
      ...given,
    );
    for (const edit of this.subagentEdits(text(details.agentId))) this.events.push(edit);
  }

  private subagentEdits(id: string): Event[] {
    const { head, tail, isSubagent } = this.options;
    if (!PLAIN_NAME.test(id) || head !== undefined || isSubagent) return [];
    const folders = [join(this.path.replace(/\.jsonl$/, ""), "subagents"), dirname(this.path)];
    const path = folders.map((folder) => join(folder, `agent-${id}.jsonl`)).find(exists);
    return path ? editsAmong(claudeEvents(path, { tail, isSubagent: true }, this.ctx)) : [];
  }
}

export function claudeEvents(path: string, options: ReadOptions, ctx: Context): Event[] {
  const timeline = new Timeline(path, options, ctx);
  for (const record of records(path, options, ctx, NOISE)) timeline.add(record);
  return gapBefore(path, options).concat(timeline.events);
}
