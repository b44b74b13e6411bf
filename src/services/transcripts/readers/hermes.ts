import { join } from "node:path";
import type { Context } from "../../../core/context.ts";
import { hermesHome } from "../../../core/hermes-home.ts";
import { exists, listNames } from "../../../system/files.ts";
import { queryForeign } from "../../../system/foreign-database.ts";
import { TRANSCRIPTS, UNATTENDED_SOURCES } from "../settings.ts";
import type { Event, Extent, Header, Reader, Transcript } from "../transcript.ts";
import { call, isFailingCode, message, result } from "./events.ts";
import {
  document,
  type Fields,
  fields,
  fileTranscript,
  list,
  openingFields,
  parsed,
  records,
  text,
  texts,
  timeOf,
} from "./records.ts";
import { rowWindow } from "./rows.ts";

// Columns vary between releases, so all are taken and the absent ones read as empty.
const SESSIONS = "SELECT *, (SELECT max(timestamp) FROM messages WHERE session_id = sessions.id) AS last FROM sessions";
const MESSAGES = "SELECT * FROM messages WHERE session_id = ? ORDER BY id LIMIT ? OFFSET ?";
const PARTS_MARK = "\0json:";

function secondsOrText(value: unknown, ctx: Context): number | undefined {
  return timeOf(typeof value === "number" ? Math.round(value * 1000) : value, ctx);
}

function messageEvents(row: Fields, ctx: Context): Event[] {
  const time = secondsOrText(row.timestamp, ctx);
  const stored = text(row.content);
  const parts = texts(stored.startsWith(PARTS_MARK) ? parsed(stored.slice(PARTS_MARK.length)) : row.content);
  if (row.role === "user") return row.observed ? [] : message("user", parts, time);
  if (row.role === "tool") {
    const output = parts.join("\n");
    const { exit_code, error, success } = fields(output.startsWith("{") ? parsed(output) : undefined);
    return [result(row.tool_call_id, isFailingCode(exit_code) || Boolean(error) || success === false, output, time)];
  }
  if (row.role !== "assistant" || stored.startsWith("[CONTEXT ")) return [];
  const calls = list(parsed(row.tool_calls)).map(({ id, function: invoked }) =>
    call(id, fields(invoked).name, fields(parsed(fields(invoked).arguments)), time),
  );
  return [...message("assistant", parts, time), ...calls];
}

function* databaseEvents(path: string, id: string, extent: Extent, ctx: Context): Generator<Event> {
  const [limit, offset] = rowWindow(path, "messages", id, extent);
  if (offset > 0) yield { kind: "gap" };
  // Compaction retires rows and may write them again. A row retired without compaction was undone.
  const retired = new Set<number | bigint>();
  for (const row of queryForeign(path, MESSAGES, id, limit, offset)) {
    if (row.active === 0 && row.compacted === 0) continue;
    if (row.active === 0 || retired.size > 0) {
      const mark = Bun.hash(`${row.role}:${row.tool_call_id}:${row.tool_calls}:${row.content}`);
      if (row.active === 0) retired.add(mark);
      else if (retired.delete(mark)) continue;
    }
    yield* messageEvents(row, ctx);
  }
}

export const hermesDatabase: Reader = (ctx) => {
  const path = join(hermesHome(ctx), "state.db");
  if (!exists(path)) return [];
  return Array.from(queryForeign(path, SESSIONS), (row): Transcript => {
    const header = { title: text(row.title), folder: text(row.cwd), started: secondsOrText(row.started_at, ctx) };
    return {
      assistant: "hermes",
      key: text(row.id),
      path,
      updated: secondsOrText(row.last, ctx) ?? header.started ?? 0,
      signature: `${row.last}:${row.message_count}:${Bun.hash(header.title)}`,
      header: () => (UNATTENDED_SOURCES.includes(text(row.source)) ? undefined : header),
      events: (extent) => databaseEvents(path, text(row.id), extent, ctx),
    };
  });
};

function* fileEvents(path: string, extent: Extent, ctx: Context): Generator<Event> {
  const rows = path.endsWith(".jsonl") ? records(path, extent, ctx) : list(document(path).messages);
  for (const row of rows) yield* messageEvents(row, ctx);
}

function fromFile(path: string, key: string, ctx: Context): Transcript[] {
  const header = (): Header | undefined => {
    const { session_id, session_start, platform } = openingFields(path);
    if (UNATTENDED_SOURCES.includes(text(platform))) return undefined;
    return { id: text(session_id), started: timeOf(session_start, ctx) };
  };
  return fileTranscript({ assistant: "hermes", key, path, header, events: fileEvents }, ctx);
}

export const hermesFiles: Reader = (ctx) => {
  const folder = ctx.setting(TRANSCRIPTS.sessionsDir) ?? join(hermesHome(ctx), "sessions");
  return listNames(folder)
    .sort()
    .reverse()
    .flatMap((name) => {
      const match = /^(?:session_(.+)\.json|(.+)\.jsonl)$/.exec(name);
      return match ? fromFile(join(folder, name), match[1] ?? match[2] ?? "", ctx) : [];
    });
};
