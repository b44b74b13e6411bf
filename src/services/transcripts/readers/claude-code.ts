import { join, sep } from "node:path";
import type { Context } from "../../../core/context.ts";
import { listNames } from "../../../system/files.ts";
import type { Event, Extent, Header, Reader } from "../transcript.ts";
import { call, message, result } from "./events.ts";
import { type Fields, fields, fileTranscript, homeOf, list, records, text, texts, timeOf } from "./records.ts";

const NOISE = /^\{"type":"(?:api-request|file-history|queue-operation|last-prompt|progress)/;
const HEADER_BYTES = 1024 * 1024;
/** Claude Code cuts a longer folder name here and adds a hash. */
const MAX_SLUG_LENGTH = 200;

/** In lower case, since Windows spells one drive both ways. The folder in a transcript has the last word. */
function slug(path: string): string {
  return path
    .replace(/[^A-Za-z0-9]/g, "-")
    .slice(0, MAX_SLUG_LENGTH)
    .toLowerCase();
}

/** `fallback` stands for the folder when no record names one. */
function readHeader(path: string, fallback: () => string, ctx: Context): Header {
  for (const record of records(path, { head: HEADER_BYTES }, ctx, NOISE)) {
    if (typeof record.cwd === "string") return { folder: record.cwd, started: timeOf(record.timestamp, ctx) };
  }
  return { folder: fallback() };
}

function isFromPerson({ origin }: Fields): boolean {
  return (fields(origin).kind ?? "human") === "human";
}

function* events(path: string, extent: Extent, ctx: Context): Generator<Event> {
  for (const record of records(path, extent, ctx, NOISE)) {
    if (record.isSidechain || record.isMeta || record.isCompactSummary || record.isApiErrorMessage) continue;
    const { content, model } = fields(record.message);
    const time = timeOf(record.timestamp, ctx);
    if (record.type === "user") {
      const results = list(content).filter((block) => block.type === "tool_result");
      for (const block of results) {
        yield result(block.tool_use_id, block.is_error === true, texts(block.content).join("\n"), time);
      }
      if (isFromPerson(record)) yield* message("user", texts(content), time);
    } else if (record.type === "assistant" && model !== "<synthetic>") {
      yield* message("assistant", texts(content), time);
      for (const block of list(content)) {
        if (block.type === "tool_use") yield call(block.id, block.name, fields(block.input), time);
      }
    } else if (record.type === "attachment") {
      // What the person types while the assistant is at work.
      const queued = fields(record.attachment);
      const isPrompt = queued.type === "queued_command" && text(queued.commandMode) === "prompt" && !queued.isMeta;
      if (isPrompt && isFromPerson(queued)) yield* message("user", texts(queued.prompt), time);
    }
  }
}

export const claudeCode: Reader = (ctx, { roots }) => {
  const projects = join(homeOf(ctx, "CLAUDE_CONFIG_DIR", ".claude"), "projects");
  const slugs = roots?.map(slug);
  return listNames(projects)
    .filter((project) => slugs?.some((start) => slug(project).startsWith(start)) ?? true)
    .flatMap((project) =>
      listNames(projects + sep + project).flatMap((name) => {
        if (!name.endsWith(".jsonl") || name.startsWith("agent-")) return [];
        const path = projects + sep + project + sep + name;
        const folder = (): string => roots?.find((root) => slug(root) === slug(project)) ?? project;
        const header = (): Header => readHeader(path, folder, ctx);
        const key = name.slice(0, -".jsonl".length);
        return fileTranscript({ assistant: "claude-code", key, path, header, events }, ctx);
      }),
    );
};
