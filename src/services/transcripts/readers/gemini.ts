import { join } from "node:path";
import type { Context } from "../../../core/context.ts";
import { readTextIfPresent } from "../../../core/text-files.ts";
import { isInside, listNames, realPath } from "../../../system/files.ts";
import { sha256 } from "../../../text/scalars.ts";
import type { Event, Extent, Header, Reader } from "../transcript.ts";
import { call, message, result } from "./events.ts";
import {
  document,
  type Fields,
  fields,
  fileTranscript,
  homeOf,
  list,
  openingFields,
  records,
  text,
  texts,
  timeOf,
} from "./records.ts";

function toolEvents(tool: Fields, time: number | undefined): Event[] {
  const started = call(tool.id, tool.name, fields(tool.args), time);
  if (!["success", "error", "cancelled"].includes(text(tool.status))) return [started];
  const response = fields(fields(list(tool.result)[0]?.functionResponse).response);
  const output = text(response.output ?? response.error);
  // A command that ran counts as a success here, whatever its exit code.
  const exitedBadly = tool.name === "run_shell_command" && /^Exit Code: -?[1-9]/m.test(output.slice(-400));
  return [started, result(tool.id, tool.status !== "success" || exitedBadly, output, time)];
}

function messageEvents(record: Fields, ctx: Context): Event[] {
  const time = timeOf(record.timestamp, ctx);
  const parts = texts(record.displayContent ?? record.content);
  if (record.type === "user") {
    const attached = parts.findIndex((part) => part.trimStart().startsWith("--- Content from referenced files"));
    return message("user", attached < 0 ? parts : parts.slice(0, attached), time);
  }
  if (record.type !== "gemini") return [];
  return [...message("assistant", parts, time), ...list(record.toolCalls).flatMap((tool) => toolEvents(tool, time))];
}

/** A later line can replace or withdraw an earlier message, so events wait, without their records, for the end. */
function* events(path: string, extent: Extent, ctx: Context): Generator<Event> {
  if (path.endsWith(".json")) return yield* list(document(path).messages).flatMap((one) => messageEvents(one, ctx));
  const byId = new Map<unknown, Event[]>();
  for (const record of records(path, extent, ctx)) {
    if (typeof record.$rewindTo === "string") {
      const ids = [...byId.keys()];
      for (const id of ids.slice(Math.max(0, ids.indexOf(record.$rewindTo)))) byId.delete(id);
    } else if (record.$patch) {
      const { removeIds } = fields(record.$patch);
      if (Array.isArray(removeIds)) for (const id of removeIds) byId.delete(id);
    } else {
      for (const one of record.id ? [record] : list(fields(record.$set).messages))
        byId.set(one.id, messageEvents(one, ctx));
    }
  }
  for (const group of byId.values()) yield* group;
}

export const gemini: Reader = (ctx, { roots }) => {
  const projects = join(homeOf(ctx, "GEMINI_CLI_HOME", ""), ".gemini", "tmp");
  return listNames(projects).flatMap((project) => {
    // Older versions name the project only by a hash of its path.
    const folder =
      readTextIfPresent(join(projects, project, ".project_root"))?.trim() ??
      roots?.find((root) => sha256(root) === project);
    if (roots && !(folder && roots.some((root) => isInside(root, realPath(folder))))) return [];
    return listNames(join(projects, project, "chats")).flatMap((name) => {
      const key = /^session-(.+)\.jsonl?$/.exec(name)?.[1];
      if (key === undefined) return [];
      const path = join(projects, project, "chats", name);
      const header = (): Header | undefined => {
        const { sessionId, startTime, kind } = openingFields(path);
        return kind === "subagent" ? undefined : { id: text(sessionId), folder, started: timeOf(startTime, ctx) };
      };
      return fileTranscript({ assistant: "gemini", key, path, header, events }, ctx);
    });
  });
};
