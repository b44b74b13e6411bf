import type { Context } from "../../../core/context.ts";
import { fileFacts } from "../../../system/files.ts";
import type { Event, Extent } from "../transcript.ts";
import { answers, call, editsAmong, isFailingCode, message, result } from "./events.ts";
import { type Fields, fields, list, parsed, records, text, texts, timeOf } from "./records.ts";

const NOISE =
  /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?!response_item"|event_msg","payload":\{"type":"thread_rolled_back")/;
const EDITOR_REQUEST = "## My request for Codex:";
/** Older versions copy a parent's records into a fork, and date them all to about the moment of the fork. */
const COPYING_MS = 1000;

/** Finds a file by the id at the end of its name. */
type PathOf = (fileId: string) => string | undefined;

export function metaOf(path: string, ctx: Context): Fields {
  const [first] = records(path, { head: 1 }, ctx);
  return { writtenAt: first?.timestamp, ...fields(first?.payload) };
}

/** The first `size` bytes of a file. */
interface Piece {
  path: string;
  size: number;
  /** Records up to this time came from a fork's parent. */
  copiedUntil: number;
}

/** After a rewind or a fork, a file starts by pointing at the part of an earlier file that still counts. */
function piecesOf(last: string, { inherited }: Extent, pathOf: PathOf, ctx: Context): Piece[] {
  const pieces: Piece[] = [];
  let path: string | undefined = last;
  let limit = Number.POSITIVE_INFINITY;
  let id: unknown;
  while (path && !pieces.some((piece) => piece.path === path)) {
    const meta = metaOf(path, ctx);
    id ??= meta.id;
    if (meta.id !== id && !inherited) break;
    const isCopy = meta.forked_from_id && !meta.history_base && !inherited;
    const copiedUntil = isCopy ? (timeOf(meta.writtenAt, ctx) ?? 0) + COPYING_MS : 0;
    pieces.unshift({ path, size: Math.min(limit, fileFacts(path)?.size ?? 0), copiedUntil });
    const { thread_id, end_byte_offset } = fields(meta.history_base);
    limit = Number(end_byte_offset);
    path = limit > 0 ? pathOf(text(thread_id)) : undefined;
  }
  return pieces;
}

function typedTexts(item: Fields): string[] {
  // Newer versions label each part with where it came from.
  const kinds = fields(fields(item.internal_chat_message_metadata_passthrough).content_item_kinds);
  const own = list(item.content).filter((_, index) => /^(?:user\.|unknown$|$)/.test(text(kinds[index])));
  return texts(own).map((part) =>
    part.startsWith("# Context from my IDE") ? (part.split(EDITOR_REQUEST)[1] ?? "") : part,
  );
}

function outcome(id: unknown, whole: string, time: number | undefined): Event[] {
  const older = whole.startsWith('{"output"') ? fields(parsed(whole)) : undefined;
  if (older) return result(id, isFailingCode(fields(older.metadata).exit_code), text(older.output), time);
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(whole.slice(0, 200))?.[1];
  const wasRefused = /^(?:apply_patch verification failed|(?:patch|exec command) rejected|\w+ failed|failed )/.test(
    whole,
  );
  return result(id, code === undefined ? wasRefused : code !== "0", whole, time);
}

function callOf(item: Fields, time: number | undefined): Event {
  if (item.type === "local_shell_call") return call(item.call_id, "local_shell", fields(item.action), time);
  const server = text(item.namespace).startsWith("mcp__") ? `${text(item.namespace).replace(/_+$/, "")}__` : "";
  const input = item.type === "custom_tool_call" ? item : fields(parsed(item.arguments));
  return call(item.call_id, server + text(item.name), input, time);
}

function rollBack(events: Event[], turns: number): void {
  for (let left = turns; left > 0 && events.length > 0; ) {
    const event = events.pop();
    if (event?.kind === "user" && !event.via) left--;
  }
}

/** A later record can withdraw earlier turns, so the events are ready only at the end. */
export function codexEvents(path: string, extent: Extent, pathOf: PathOf, ctx: Context): Event[] {
  const events: Event[] = [];
  const awaited = new Map<unknown, Fields>();
  const subagents = new Set<string>();
  const addOutput = ({ call_id, output }: Fields, time: number | undefined): void => {
    const whole = texts(output).join("\n");
    events.push(...outcome(call_id, whole, time));
    const asked = awaited.get(call_id);
    if (!asked) return;
    const { answers: given, agent_id } = fields(parsed(whole));
    events.push(...answers(asked.arguments, ({ id }) => fields(fields(given)[text(id)]).answers, time));
    if (agent_id && extent.head === undefined) subagents.add(text(agent_id));
  };
  const addItem = (item: Fields, time: number | undefined): void => {
    const type = text(item.type);
    if (type === "message" && item.role === "user") {
      const skill = /^<skill>\s*<name>([^<]+)</.exec(texts(item.content)[0] ?? "")?.[1];
      const last = events.at(-1);
      if (skill && last?.kind === "user") last.uses = { kind: "skill", name: skill };
      events.push(...message("user", typedTexts(item), time));
    } else if (type === "message" && item.role === "assistant") {
      events.push(...message("assistant", texts(item.content), time));
    } else if (/^(?:function|custom_tool|local_shell)_call$/.test(type)) {
      events.push(callOf(item, time));
      if (item.name === "request_user_input" || item.name === "spawn_agent") awaited.set(item.call_id, item);
    } else if (type.endsWith("_call_output")) addOutput(item, time);
  };
  const pieces = piecesOf(path, extent, pathOf, ctx);
  const total = pieces.reduce((sum, { size }) => sum + size, 0);
  const [from, to] = [total - (extent.tail ?? total), extent.head ?? total];
  let offset = 0;
  for (const piece of pieces) {
    const window = { start: Math.max(0, from - offset), head: Math.min(piece.size, to - offset) };
    offset += piece.size;
    for (const record of window.start < window.head ? records(piece.path, window, ctx, NOISE) : []) {
      const item = fields(record.payload);
      const time = timeOf(record.timestamp, ctx);
      if (time !== undefined && time <= piece.copiedUntil) continue;
      if (item.type === "thread_rolled_back") rollBack(events, Number(item.num_turns));
      else if (record.type === "response_item") addItem(item, time);
    }
  }
  const edits = [...subagents].flatMap((id) => {
    const found = pathOf(id);
    // With no way to find further files, a subagent's own subagents are not followed.
    return found && found !== path ? editsAmong(codexEvents(found, { tail: extent.tail }, () => undefined, ctx)) : [];
  });
  return [...(from > 0 ? [{ kind: "gap" } as const] : []), ...placedByTime(events, edits)];
}

/** Codex's subagents work alongside their parent, so their edits go where they fell in time. */
function placedByTime(events: Event[], edits: readonly Event[]): Event[] {
  const timeOfEvent = (event: Event): number => (event.kind === "gap" ? 0 : (event.time ?? 0));
  return edits.length === 0 ? events : [...events, ...edits].sort((a, b) => timeOfEvent(a) - timeOfEvent(b));
}
