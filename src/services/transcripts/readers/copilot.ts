import { dirname, join, sep } from "node:path";
import type { Context } from "../../../core/context.ts";
import { readTextIfPresent } from "../../../core/text-files.ts";
import { exists, listNames } from "../../../system/files.ts";
import { queryForeign } from "../../../system/foreign-database.ts";
import type { Event, Extent, Header, Labels, Reader, Transcript } from "../transcript.ts";
import { answer, call, isFailingCode, message, result } from "./events.ts";
import { newestFiles } from "./listing.ts";
import {
  type Fields,
  fields,
  gapBefore,
  homeOf,
  list,
  openingFields,
  parsed,
  records,
  text,
  timeOf,
} from "./records.ts";

const NOISE = /^\{"type":"(?:system\.message|session\.|assistant\.(?:turn|reasoning))/;
const OPEN_TODOS = "SELECT title FROM todos WHERE status != 'done' ORDER BY rowid";

function header(path: string, ctx: Context): Header {
  const { cwd, startTime } = openingFields(path);
  return { folder: text(cwd), started: timeOf(startTime, ctx) };
}

/** `workspace.yaml` is flat, so a line is enough, and no YAML parser has to load. */
function labels(path: string): Labels {
  const settings = readTextIfPresent(join(dirname(path), "workspace.yaml")) ?? "";
  const value = (name: string): string => {
    const written = new RegExp(`^${name}: ([^|>].*)$`, "m").exec(settings)?.[1]?.trim() ?? "";
    return text(parsed(written)) || written.replace(/^'(.*)'$/, (_, inner: string) => inner.replaceAll("''", "'"));
  };
  return { title: value("name") || value("summary"), branch: value("branch") };
}

function callOf(request: Fields, time: number | undefined): Extract<Event, { kind: "call" }> {
  const input = typeof request.arguments === "string" ? { input: request.arguments } : fields(request.arguments);
  const event = call(request.toolCallId, request.name, input, time);
  const server = text(request.mcpServerName);
  if (server) event.uses = { kind: "mcp", name: `${server}/${text(request.mcpToolName) || event.tool}` };
  return event;
}

/** Copilot CLI takes rewound turns out of the file itself. */
function* events(path: string, extent: Extent, ctx: Context): Generator<Event> {
  yield* gapBefore(path, extent);
  // A fork's copies keep their times, which are before its own start.
  const since = extent.inherited ? 0 : (header(path, ctx).started ?? 0);
  const todoStore = join(dirname(path), "session.db");
  let todos: string[] | undefined;
  for (const record of records(path, extent, ctx, NOISE)) {
    const data = fields(record.data);
    const time = timeOf(record.timestamp, ctx);
    if (time !== undefined && time < since) continue;
    const isSubagent = Boolean(record.agentId ?? data.parentToolCallId);
    if (record.type === "user.message") {
      // Prompts that Copilot writes for itself name a source.
      if (!isSubagent && (data.source ?? "user") === "user") yield* message("user", [text(data.content)], time);
    } else if (record.type === "assistant.message") {
      if (!isSubagent) yield* message("assistant", [text(data.content)], time);
      for (const request of list(data.toolRequests)) {
        const event = callOf(request, time);
        // The to-do list is a table, of which only the last state is kept.
        if (event.tool === "sql" && /\btodos\b/.test(text(fields(request.arguments).query)) && exists(todoStore)) {
          todos ??= Array.from(queryForeign(todoStore, OPEN_TODOS), ({ title }) => text(title));
          event.todos = todos;
        }
        if (!isSubagent || event.files.length > 0) yield event;
      }
    } else if (record.type === "tool.execution_complete") {
      const failed = data.success === false || isFailingCode(fields(data.shellExecution).exitCode);
      yield* result(data.toolCallId, failed, text(fields(data.error).message ?? fields(data.result).content), time);
    } else if (record.type === "human_response.recorded") {
      const { responseKind, message: question, content } = fields(data.response);
      if (responseKind === "ask_user") yield* answer(question, Object.values(fields(content)).flat().map(String), time);
    }
  }
}

export const copilot: Reader = (ctx, { newest }) => {
  const folder = join(homeOf(ctx, "COPILOT_HOME", ".copilot"), "session-state");
  const names = listNames(folder).map((id) => `${id}${sep}events.jsonl`);
  return newestFiles(folder, names, newest, ctx).map(
    ({ name, ...file }): Transcript => ({
      ...file,
      assistant: "copilot",
      key: dirname(name),
      header: () => header(file.path, ctx),
      labels: () => labels(file.path),
      events: (extent) => events(file.path, extent, ctx),
    }),
  );
};
