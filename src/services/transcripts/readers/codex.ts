import { join, sep } from "node:path";
import type { Context } from "../../../core/context.ts";
import { listNames } from "../../../system/files.ts";
import type { Event, Extent, Header, Reader, Transcript } from "../transcript.ts";
import { call, isFailingCode, message, result } from "./events.ts";
import {
  type Fields,
  fields,
  fileTranscript,
  homeOf,
  list,
  openingFields,
  parsed,
  records,
  text,
  texts,
  timeOf,
} from "./records.ts";

const NOISE = /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?!response_item")/;
/** Year, month and day. */
const MAX_DEPTH = 3;
const EDITOR_REQUEST = "## My request for Codex:";

function header(path: string, ctx: Context): Header | undefined {
  let meta = openingFields(path);
  if (meta.cwd === undefined) for (const first of records(path, { head: 1 }, ctx)) meta = fields(first.payload);
  const isSubagent = typeof meta.source === "object" || meta.thread_source === "subagent";
  return isSubagent ? undefined : { id: text(meta.id), folder: text(meta.cwd), started: timeOf(meta.timestamp, ctx) };
}

function typedTexts(item: Fields): string[] {
  // Newer versions label each part with where it came from.
  const kinds = fields(fields(item.internal_chat_message_metadata_passthrough).content_item_kinds);
  const own = list(item.content).filter((_, index) => /^(?:user\.|unknown$|$)/.test(text(kinds[index])));
  return texts(own).map((part) =>
    part.startsWith("# Context from my IDE") ? (part.split(EDITOR_REQUEST)[1] ?? "") : part,
  );
}

function outcome(item: Fields, time: number | undefined): Event {
  const whole = texts(item.output).join("\n");
  const older = whole.startsWith('{"output"') ? fields(parsed(whole)) : undefined;
  if (older) return result(item.call_id, isFailingCode(fields(older.metadata).exit_code), text(older.output), time);
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(whole.slice(0, 200))?.[1];
  const wasRefused = /^(?:apply_patch verification failed|(?:patch|exec command) rejected|\w+ failed|failed )/.test(
    whole,
  );
  return result(item.call_id, code === undefined ? wasRefused : code !== "0", whole, time);
}

function* events(path: string, extent: Extent, ctx: Context): Generator<Event> {
  for (const record of records(path, extent, ctx, NOISE)) {
    if (record.type !== "response_item") continue;
    const item = fields(record.payload);
    const time = timeOf(record.timestamp, ctx);
    if (item.type === "message" && item.role === "user") yield* message("user", typedTexts(item), time);
    else if (item.type === "message" && item.role === "assistant")
      yield* message("assistant", texts(item.content), time);
    else if (item.type === "function_call") yield call(item.call_id, item.name, fields(parsed(item.arguments)), time);
    else if (item.type === "custom_tool_call") yield call(item.call_id, item.name, item, time);
    else if (item.type === "local_shell_call") yield call(item.call_id, "local_shell", fields(item.action), time);
    else if (text(item.type).endsWith("_call_output")) yield outcome(item, time);
  }
}

/** Folders and files are named by start time, so a walk in falling order of name meets the newest first. */
function* rollouts(folder: string, depth: number, ctx: Context): Generator<Transcript> {
  for (const name of listNames(folder).sort().reverse()) {
    const path = folder + sep + name;
    const key = /^rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?(.+)\.jsonl$/.exec(name)?.[1];
    if (key !== undefined) {
      yield* fileTranscript({ assistant: "codex", key, path, header: () => header(path, ctx), events }, ctx);
    } else if (depth < MAX_DEPTH && !name.includes(".")) yield* rollouts(path, depth + 1, ctx);
  }
}

export const codex: Reader = (ctx, { newest = Number.POSITIVE_INFINITY }) => {
  const home = homeOf(ctx, "CODEX_HOME", ".codex");
  return ["sessions", "archived_sessions"].flatMap((name) => rollouts(join(home, name), 0, ctx).take(newest).toArray());
};
