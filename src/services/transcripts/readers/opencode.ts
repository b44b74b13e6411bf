import { join, resolve } from "node:path";
import type { Context } from "../../../core/context.ts";
import { exists } from "../../../system/files.ts";
import { queryForeign } from "../../../system/foreign-database.ts";
import type { Event, Extent, Reader, Transcript } from "../transcript.ts";
import { call, isFailingCode, message, result } from "./events.ts";
import { fields, homeOf, parsed, text, timeOf } from "./records.ts";
import { rowWindow } from "./rows.ts";

const SESSIONS = `SELECT id, directory, title, time_created, time_updated,
  (SELECT time_updated FROM message WHERE session_id = session.id ORDER BY time_created DESC LIMIT 1) AS last
  FROM session WHERE parent_id IS NULL`;
const PARTS = `SELECT message.data AS info, part.data AS part, message.time_created AS time
  FROM message JOIN part ON part.message_id = message.id WHERE message.session_id = ?
  ORDER BY message.time_created, message.id, part.id LIMIT ? OFFSET ?`;

function* events(path: string, id: string, extent: Extent, ctx: Context): Generator<Event> {
  const [limit, offset] = rowWindow(path, "part", id, extent);
  if (offset > 0) yield { kind: "gap" };
  for (const row of queryForeign(path, PARTS, id, limit, offset)) {
    const part = fields(parsed(row.part));
    const time = timeOf(row.time, ctx);
    if (part.type === "text" && !part.synthetic && !part.ignored) {
      const { role, summary } = fields(parsed(row.info));
      if (role === "user" || (role === "assistant" && summary !== true)) yield* message(role, [text(part.text)], time);
    } else if (part.type === "tool") {
      const { status, input, output, error, metadata } = fields(part.state);
      yield call(part.callID, part.tool, fields(input), time);
      const failed = status === "error" || isFailingCode(fields(metadata).exit);
      if (failed || status === "completed") yield result(part.callID, failed, text(output ?? error), time);
    }
  }
}

export const opencode: Reader = (ctx) => {
  const data = join(homeOf(ctx, "XDG_DATA_HOME", ".local/share"), "opencode");
  const path = resolve(data, ctx.host.env.OPENCODE_DB || "opencode.db");
  if (!exists(path)) return [];
  return Array.from(queryForeign(path, SESSIONS), (row): Transcript => {
    const title = text(row.title).startsWith("New session - ") ? "" : text(row.title);
    return {
      assistant: "opencode",
      key: text(row.id),
      path,
      updated: Math.max(timeOf(row.time_updated, ctx) ?? 0, timeOf(row.last, ctx) ?? 0),
      signature: `${row.time_updated}:${row.last}:${Bun.hash(title)}`,
      header: () => ({ title, folder: text(row.directory), started: timeOf(row.time_created, ctx) }),
      events: (extent) => events(path, text(row.id), extent, ctx),
    };
  });
};
