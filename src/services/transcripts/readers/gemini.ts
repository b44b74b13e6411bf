import { dirname, join } from "node:path";
import type { Context } from "../../../core/context.ts";
import { readTextIfPresent } from "../../../core/text-files.ts";
import { exists, isInside, listNames, realPath } from "../../../system/files.ts";
import { sha256 } from "../../../text/scalars.ts";
import type { Event, Extent, Header, Labels, Reader, Transcript } from "../transcript.ts";
import { answers, call, editsAmong, message, result } from "./events.ts";
import { newestFiles } from "./listing.ts";
import {
  document,
  type Fields,
  fields,
  gapBefore,
  homeOf,
  list,
  openingFields,
  parsed,
  records,
  text,
  texts,
  timeOf,
} from "./records.ts";

/** A summary is written when a conversation has ended. */
const END_BYTES = 16 * 1024;

/** Gives the edits of the subagent with this id. */
type SubagentEdits = (id: string) => Event[];

function toolEvents(tool: Fields, time: number | undefined, subagentEdits: SubagentEdits): Event[] {
  const started = call(tool.id, tool.name, fields(tool.args), time);
  if (!["success", "error", "cancelled"].includes(text(tool.status))) return [started];
  const response = fields(fields(list(tool.result)[0]?.functionResponse).response);
  const output = text(response.output ?? response.error);
  // A command that ran counts as a success here, whatever its exit code.
  const exitedBadly = tool.name === "run_shell_command" && /^Exit Code: -?[1-9]/m.test(output.slice(-400));
  const given = fields(tool.name === "ask_user" ? fields(parsed(output)).answers : undefined);
  return [
    started,
    ...result(tool.id, tool.status !== "success" || exitedBadly, output, time),
    ...answers(tool.args, (_, index) => given[index], time),
    ...subagentEdits(text(tool.agentId)),
  ];
}

function messageEvents(record: Fields, subagentEdits: SubagentEdits, ctx: Context): Event[] {
  const time = timeOf(record.timestamp, ctx);
  const parts = texts(record.displayContent ?? record.content);
  if (record.type === "user") {
    const attached = parts.findIndex((part) => part.trimStart().startsWith("--- Content from referenced files"));
    return message("user", attached < 0 ? parts : parts.slice(0, attached), time);
  }
  if (record.type !== "gemini") return [];
  return [
    ...message("assistant", parts, time),
    ...list(record.toolCalls).flatMap((tool) => toolEvents(tool, time, subagentEdits)),
  ];
}

/** A later line can replace or withdraw an earlier message, so events wait, without their records, for the end. */
function* events(path: string, extent: Extent, ctx: Context): Generator<Event> {
  const subagentEdits: SubagentEdits = (id) => {
    if (!/^[\w-]+$/.test(id) || extent.head !== undefined) return [];
    const file = join(dirname(path), text(openingFields(path).sessionId).replace(/[^\w-]/g, "_"), `${id}.jsonl`);
    return file !== path && exists(file) ? editsAmong(events(file, extent, ctx)) : [];
  };
  const eventsOf = (record: Fields): Event[] => messageEvents(record, subagentEdits, ctx);
  if (path.endsWith(".json")) return yield* list(document(path).messages).flatMap(eventsOf);
  yield* gapBefore(path, extent);
  const byId = new Map<unknown, Event[]>();
  for (const record of records(path, extent, ctx)) {
    if (typeof record.$rewindTo === "string") {
      const ids = [...byId.keys()];
      for (const id of ids.slice(Math.max(0, ids.indexOf(record.$rewindTo)))) byId.delete(id);
    } else if (record.$patch) {
      const { removeIds } = fields(record.$patch);
      if (Array.isArray(removeIds)) for (const id of removeIds) byId.delete(id);
    } else {
      for (const one of record.id ? [record] : list(fields(record.$set).messages)) byId.set(one.id, eventsOf(one));
    }
  }
  for (const group of byId.values()) yield* group;
}

function labels(path: string, ctx: Context): Labels {
  if (path.endsWith(".json")) return { title: text(document(path).summary) };
  const summaries = records(path, { tail: END_BYTES }, ctx).map(({ $set }) => text(fields($set).summary));
  return { title: summaries.toArray().findLast(Boolean) };
}

export const gemini: Reader = (ctx, { roots, newest }) => {
  const projects = join(homeOf(ctx, "GEMINI_CLI_HOME", ""), ".gemini", "tmp");
  return listNames(projects).flatMap((project) => {
    // Older versions name the project only by a hash of its path.
    const folder =
      readTextIfPresent(join(projects, project, ".project_root"))?.trim() ??
      roots?.find((root) => sha256(root) === project);
    if (roots && !(folder && roots.some((root) => isInside(root, realPath(folder))))) return [];
    const chats = join(projects, project, "chats");
    const names = listNames(chats).filter((name) => /^session-.+\.jsonl?$/.test(name));
    return newestFiles(chats, names, newest, ctx).map(({ name, ...file }): Transcript => {
      const header = (): Header | undefined => {
        const { sessionId, startTime, kind } = openingFields(file.path);
        return kind === "subagent" ? undefined : { id: text(sessionId), folder, started: timeOf(startTime, ctx) };
      };
      return {
        ...file,
        assistant: "gemini",
        key: name.replace(/^session-|\.jsonl?$/g, ""),
        header,
        labels: () => labels(file.path, ctx),
        events: (extent) => events(file.path, extent, ctx),
      };
    });
  });
};
