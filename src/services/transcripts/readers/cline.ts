import { dirname, join, sep } from "node:path";
import type { Context } from "../../../core/context.ts";
import { listNames } from "../../../system/files.ts";
import type { Event, Header, Labels, Reader, Transcript } from "../transcript.ts";
import { answer, call, message, result } from "./events.ts";
import { newestFiles } from "./listing.ts";
import { document, type Fields, fields, homeOf, list, parsed, sideFile, text, texts, timeOf } from "./records.ts";

const ENDING = ".messages.json";

/** Cline wraps what the person typed. Text with no wrapper is its own prompting of the model. */
function typedTexts(content: unknown): string[] {
  return texts(content).flatMap((part) => {
    const [, tag, attributes = "", words = ""] = /<(user_input|user_command)([^>]*)>([\s\S]*)<\/\1>/.exec(part) ?? [];
    const command = /\bslash="([^"]+)"/.exec(attributes)?.[1];
    return tag ? [command ? `/${command} ${words}` : words] : [];
  });
}

/** One call can run several commands, each with its own outcome. */
function callEvents({ id, name, input }: Fields, time: number | undefined): Event[] {
  const { commands } = fields(input);
  if (name !== "run_commands" || !Array.isArray(commands)) return [call(id, name, fields(input), time)];
  return commands.map((command, index) => ({ ...call(`${id}:${index}`, "shell", { command }, time), tool: name }));
}

function resultEvents(block: Fields, asked: Fields, time: number | undefined): Event[] {
  const { tool_use_id: id, content } = block;
  const outcome = (callId: unknown, { success, error, result: output }: Fields): Event[] =>
    result(callId, block.is_error === true || success === false, text(output) || text(error) || text(content), time);
  if (asked.name === "run_commands") return list(content).flatMap((one, index) => outcome(`${id}:${index}`, one));
  const given = asked.name === "ask_question" && !block.is_error ? texts(content) : [];
  return [...outcome(id, fields(parsed(content))), ...answer(fields(asked.input).question, given, time)];
}

function* events(path: string, ctx: Context): Generator<Event> {
  const calls = new Map<unknown, Fields>();
  for (const { role, content, ts } of list(document(path).messages)) {
    const time = timeOf(ts, ctx);
    if (role === "user") yield* message(role, typedTexts(content), time);
    else if (role === "assistant") yield* message(role, texts(content), time);
    for (const block of list(content)) {
      if (block.type === "tool_use") {
        calls.set(block.id, block);
        yield* callEvents(block, time);
      } else if (block.type === "tool_result") yield* resultEvents(block, fields(calls.get(block.tool_use_id)), time);
    }
  }
}

function manifestOf(path: string): Fields {
  return sideFile(`${path.slice(0, -ENDING.length)}.json`);
}

function header(path: string, ctx: Context): Header | undefined {
  const { cwd, workspace_root, started_at, source, interactive } = manifestOf(path);
  if (source === "subagent") return undefined;
  const scripted = source === "cli" && interactive === false;
  return { folder: text(cwd ?? workspace_root), started: timeOf(started_at, ctx), scripted };
}

function labels(path: string): Labels {
  const { title, git } = fields(manifestOf(path).metadata);
  return { title: text(title), branch: text(fields(git).branch) };
}

export const cline: Reader = (ctx, { newest }) => {
  const folder = join(homeOf(ctx, "CLINE_DIR", ".cline"), "data", "sessions");
  const names = listNames(folder).map((id) => id + sep + id + ENDING);
  return newestFiles(folder, names, newest, ctx).map(
    ({ name, ...file }): Transcript => ({
      ...file,
      assistant: "cline",
      key: dirname(name),
      header: () => header(file.path, ctx),
      labels: () => labels(file.path),
      events: () => events(file.path, ctx),
    }),
  );
};
