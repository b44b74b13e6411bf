import { join } from "node:path";
import type { Context } from "../../../core/context.ts";
import { everyHermesHome } from "../../../core/hermes-home.ts";
import { warnOnFailure } from "../../../system/failure.ts";
import { exists, listNames } from "../../../system/files.ts";
import { queryForeign } from "../../../system/foreign-database.ts";
import { TRANSCRIPTS, UNATTENDED_SOURCES } from "../settings.ts";
import type { Event, Extent, Header, Reader, Transcript } from "../transcript.ts";
import { answer, call, isFailingCode, message, result } from "./events.ts";
import { newestFiles } from "./listing.ts";
import {
  document,
  type Fields,
  fields,
  gapBefore,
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

const INVOKED_SKILL = /^\[(?:IMPORTANT|SYSTEM): The user has invoked the "\/?([^"]+)"( skill bundle)?/;
const AUTO_LOADED_SKILL = /^\[IMPORTANT: The "[^"]*" skill is auto-loaded/;

/** A skill's whole text goes into the person's turn. Their own words come before a bundle, and after a single skill. */
function personEvents(parts: string[], time: number | undefined): Event[] {
  const whole = parts.join("\n\n");
  const after = (mark: string): string => (whole.includes(mark) ? (whole.split(mark).at(-1) as string) : "");
  if (AUTO_LOADED_SKILL.test(whole))
    return message("user", [after("with the terminal tool using the absolute path.")], time);
  const [, name, isBundle] = INVOKED_SKILL.exec(whole) ?? [];
  if (!name) return message("user", parts, time);
  const words = isBundle
    ? /\nUser instruction: ([\s\S]*)/.exec(whole.split("\n\n[Loaded as part of the ")[0] as string)?.[1]
    : after("alongside the skill invocation: ").split("\n\n[Runtime note:")[0];
  return message("user", [`/${name} ${words ?? ""}`], time, { kind: "skill", name });
}

function messageEvents(row: Fields, ctx: Context): Event[] {
  const time = secondsOrText(row.timestamp, ctx);
  const stored = text(row.content);
  const parts = texts(stored.startsWith(PARTS_MARK) ? parsed(stored.slice(PARTS_MARK.length)) : row.content);
  if (row.role === "user") return row.observed ? [] : personEvents(parts, time);
  if (row.role === "tool") {
    const output = parts.join("\n");
    const { exit_code, error, success, question, user_response } = fields(
      output.startsWith("{") ? parsed(output) : undefined,
    );
    const failed = isFailingCode(exit_code) || Boolean(error) || success === false;
    return [
      ...result(row.tool_call_id, failed, output, time),
      ...(question ? answer(question, user_response, time) : []),
    ];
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

function fromDatabase(path: string, ctx: Context): Transcript[] {
  if (!exists(path)) return [];
  return Array.from(queryForeign(path, SESSIONS), (row): Transcript => {
    const header = { folder: text(row.cwd), started: secondsOrText(row.started_at, ctx) };
    return {
      assistant: "hermes",
      key: text(row.id),
      path,
      updated: secondsOrText(row.last, ctx) ?? header.started ?? 0,
      signature: `${row.last}:${row.message_count}:${Bun.hash(text(row.title))}`,
      header: () => (UNATTENDED_SOURCES.includes(text(row.source)) ? undefined : header),
      labels: () => ({ title: text(row.title), branch: text(row.git_branch) }),
      events: (extent) => databaseEvents(path, text(row.id), extent, ctx),
    };
  });
}

export const hermesDatabase: Reader = (ctx) =>
  everyHermesHome(ctx).flatMap((home) => warnOnFailure(ctx, () => fromDatabase(join(home, "state.db"), ctx)) ?? []);

function* fileEvents(path: string, extent: Extent, ctx: Context): Generator<Event> {
  if (path.endsWith(".jsonl")) yield* gapBefore(path, extent);
  const rows = path.endsWith(".jsonl") ? records(path, extent, ctx) : list(document(path).messages);
  for (const row of rows) yield* messageEvents(row, ctx);
}

function fileHeader(path: string, ctx: Context): Header | undefined {
  const { session_id, session_start, platform } = openingFields(path);
  if (UNATTENDED_SOURCES.includes(text(platform))) return undefined;
  return { id: text(session_id), started: timeOf(session_start, ctx) };
}

export const hermesFiles: Reader = (ctx, { newest }) => {
  const named = ctx.setting(TRANSCRIPTS.sessionsDir);
  return (named ? [named] : everyHermesHome(ctx).map((home) => join(home, "sessions"))).flatMap((folder) => {
    const names = listNames(folder).filter((name) => /^session_.+\.json$|.\.jsonl$/.test(name));
    return newestFiles(folder, names.sort().reverse(), newest, ctx).map(
      ({ name, ...file }): Transcript => ({
        ...file,
        assistant: "hermes",
        key: name.replace(/^session_(.+)\.json$|\.jsonl$/, "$1"),
        header: () => fileHeader(file.path, ctx),
        events: (extent) => fileEvents(file.path, extent, ctx),
      }),
    );
  });
};
