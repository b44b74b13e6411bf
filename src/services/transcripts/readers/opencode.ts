import { join, resolve } from "node:path";
import type { Context } from "../../../core/context.ts";
import { exists } from "../../../system/files.ts";
import { queryForeign, type Row } from "../../../system/foreign-database.ts";
import type { Event, Extent, Reader, Transcript } from "../transcript.ts";
import { answers, call, editsAmong, isFailingCode, message, result } from "./events.ts";
import { type Fields, fields, homeOf, list, parsed, text, timeOf } from "./records.ts";
import { rowWindow } from "./rows.ts";

// Columns vary between releases, so all are taken and the absent ones read as empty.
const SESSIONS = `SELECT *,
  (SELECT time_updated FROM message WHERE session_id = session.id ORDER BY time_created DESC LIMIT 1) AS last
  FROM session WHERE parent_id IS NULL`;
const PARTS = `SELECT message.id, message.data AS info, part.data AS part, message.time_created AS time
  FROM message JOIN part ON part.message_id = message.id WHERE message.session_id = ?
  ORDER BY message.time_created, message.id, part.id LIMIT ? OFFSET ?`;
/** An MCP tool is named `server_tool`. Few of OpenCode's own have an underscore. */
const MCP_TOOL = /^(?!apply_patch$|plan_(?:enter|exit)$).+_/;

function* toolEvents(
  path: string,
  part: Fields,
  time: number | undefined,
  extent: Extent,
  ctx: Context,
): Generator<Event> {
  const { status, input, output, error, metadata } = fields(part.state);
  const { exit, answers: given, sessionId } = fields(metadata);
  const started = call(part.callID, part.tool, fields(input), time);
  yield MCP_TOOL.test(started.tool) ? { ...started, uses: { kind: "mcp", name: started.tool } } : started;
  const failed = status === "error" || isFailingCode(exit);
  if (failed || status === "completed") yield* result(part.callID, failed, text(output ?? error), time);
  if (part.tool === "question") yield* answers(input, (_, index) => fields(given)[index], time);
  // A head is also what keeps a subagent's own subagents from being followed.
  if (part.tool === "task" && sessionId && extent.head === undefined) {
    yield* editsAmong(events(path, { id: sessionId }, { head: Number.MAX_SAFE_INTEGER }, ctx));
  }
}

function* events(path: string, session: Row, extent: Extent, ctx: Context): Generator<Event> {
  const id = text(session.id);
  const [limit, offset] = rowWindow(path, "part", id, extent);
  if (offset > 0) yield { kind: "gap" };
  // Undone messages stay until the next prompt. A fork's copies keep their earlier times.
  const undoneFrom = text(fields(parsed(session.revert)).messageID);
  const since = extent.inherited ? 0 : Number(session.time_created ?? 0);
  for (const row of queryForeign(path, PARTS, id, limit, offset)) {
    if (row.id === undoneFrom) return;
    const part = fields(parsed(row.part));
    const time = timeOf(row.time, ctx);
    if (time !== undefined && time < since) continue;
    if (part.type === "text" && !part.synthetic && !part.ignored) {
      const { role, summary } = fields(parsed(row.info));
      if (role === "user" || (role === "assistant" && summary !== true)) yield* message(role, [text(part.text)], time);
    } else if (part.type === "tool") yield* toolEvents(path, part, time, extent, ctx);
  }
}

/** `opencode run` has nobody to ask, so it withholds the tool for questions. */
function isScripted({ permission }: Row): boolean {
  return list(parsed(permission)).some((rule) => rule.permission === "question" && rule.action === "deny");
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
      header: () => ({
        folder: text(row.directory),
        started: timeOf(row.time_created, ctx),
        scripted: isScripted(row),
      }),
      labels: () => ({ title }),
      events: (extent) => events(path, row, extent, ctx),
    };
  });
};
