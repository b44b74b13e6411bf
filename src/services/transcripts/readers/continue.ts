import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { listNames } from "../../../system/files.ts";
import type { Event, Header, Reader, Transcript } from "../transcript.ts";
import { answer, call, message, result } from "./events.ts";
import { newestFiles } from "./listing.ts";
import {
  document,
  type Fields,
  fields,
  homeOf,
  list,
  openingFields,
  sideFile,
  text,
  texts,
  timeOf,
} from "./records.ts";

const UNTITLED = /^(?:Untitled|New) Session$/;
const INDEX = "sessions.json";

function toolEvents({ toolCallId: id, toolCall, parsedArgs, status, output }: Fields): Event[] {
  const started = call(id, fields(fields(toolCall).function).name, fields(parsedArgs), undefined);
  if (!["done", "errored", "canceled"].includes(text(status))) return [started];
  const said = text(list(output)[0]?.content);
  const given = started.tool === "AskQuestion" && /^User [^:]*: "([\s\S]*)"$/.exec(said)?.[1];
  return [
    started,
    ...result(id, status !== "done", said, undefined),
    ...answer(fields(parsedArgs).question, given, undefined),
  ];
}

/** Continue records no time for a message. */
function* events(path: string): Generator<Event> {
  for (const item of list(document(path).history)) {
    const { role, content } = fields(item.message);
    // After a compaction, a summary stands as a message of its own.
    if ((role !== "user" && role !== "assistant") || (content && content === item.conversationSummary)) continue;
    yield* message(role, texts(content), undefined);
    yield* list(item.toolCallStates).flatMap(toolEvents);
  }
}

/** The editor extensions write a URI, and the CLI a path. */
function folderOf(written: string): string {
  const uri = written.startsWith("file:///") && !/%(?![0-9a-f]{2})|%2f/i.test(written) && URL.parse(written);
  return uri ? fileURLToPath(uri) : written;
}

export const continueSessions: Reader = (ctx, { newest }) => {
  const folder = join(homeOf(ctx, "CONTINUE_GLOBAL_DIR", ".continue"), "sessions");
  const names = listNames(folder).filter((name) => name.endsWith(".json") && name !== INDEX);
  let index: Map<unknown, Fields> | undefined;
  const header = (path: string, key: string): Header => {
    index ??= new Map(list(sideFile(join(folder, INDEX))).map((entry) => [entry.sessionId, entry]));
    const listed = index.get(key);
    const written = (listed ?? openingFields(path)).workspaceDirectory ?? document(path).workspaceDirectory;
    return { folder: folderOf(text(written)), started: timeOf(Number(listed?.dateCreated), ctx) };
  };
  return newestFiles(folder, names, newest, ctx).map(({ name, ...file }): Transcript => {
    const key = name.slice(0, -".json".length);
    return {
      ...file,
      assistant: "continue",
      key,
      header: () => header(file.path, key),
      labels: () => ({ title: text(openingFields(file.path).title).replace(UNTITLED, "") }),
      events: () => events(file.path),
    };
  });
};
