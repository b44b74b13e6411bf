import { basename, join, sep } from "node:path";
import type { Context } from "../../../core/context.ts";
import { exists, listNames } from "../../../system/files.ts";
import type { Header, Labels, Reader, Transcript } from "../transcript.ts";
import { claudeEvents, isScripted, NOISE } from "./claude-events.ts";
import { newestFiles } from "./listing.ts";
import { type Fields, homeOf, records, sideFile, text, timeOf } from "./records.ts";

const HEADER_BYTES = 1024 * 1024;
/** Claude Code writes a title again as the file grows, so that it stays near the end. */
const END_BYTES = 64 * 1024;
/** Claude Code cuts a longer folder name here and adds a hash. */
const MAX_SLUG_LENGTH = 200;
const EXTENSION = ".jsonl";
const TRANSCRIPT = /^(?!agent-).*\.jsonl$/;

/** In lower case, since Windows spells one drive both ways. The folder in a transcript has the last word. */
function slug(path: string): string {
  return path
    .replace(/[^A-Za-z0-9]/g, "-")
    .slice(0, MAX_SLUG_LENGTH)
    .toLowerCase();
}

function lastRecords(path: string, ctx: Context): Fields[] {
  return records(path, { tail: END_BYTES }, ctx, NOISE).toArray();
}

/** `fallback` stands for the folder when no record names one. */
function readHeader(path: string, fallback: () => string, ctx: Context): Header {
  const first = records(path, { head: HEADER_BYTES }, ctx, NOISE).find(({ cwd }) => typeof cwd === "string");
  if (!first) return { folder: fallback() };
  // A person may take up a run that a script began.
  const scripted = isScripted(first) && lastRecords(path, ctx).every((last) => !last.entrypoint || isScripted(last));
  return { folder: text(first.cwd), started: timeOf(first.timestamp, ctx), scripted };
}

function readLabels(path: string, ctx: Context): Labels {
  const end = lastRecords(path, ctx);
  const last = (name: string): string => text(end.findLast((record) => record[name])?.[name]);
  const kept = (): string => text(sideFile(join(path.slice(0, -EXTENSION.length), "custom-title.json")).customTitle);
  return { title: last("customTitle") || kept() || last("aiTitle"), branch: last("gitBranch") };
}

export const claudeCode: Reader = (ctx, { roots, newest, idStart }) => {
  const projects = join(homeOf(ctx, "CLAUDE_CONFIG_DIR", ".claude"), "projects");
  // The history of typed prompts shows at once that an old conversation has been taken up again.
  const resumed = (): string[] => {
    const history = join(projects, "..", "history.jsonl");
    const prompts = exists(history) ? lastRecords(history, ctx) : [];
    return prompts.map(({ sessionId }) => basename(text(sessionId)) + EXTENSION);
  };
  const slugs = roots?.map(slug);
  const namesIn = (folder: string): string[] =>
    listNames(folder).filter((name) => TRANSCRIPT.test(name) && (!idStart || name.startsWith(idStart)));
  return listNames(projects)
    .filter((project) => slugs?.some((start) => slug(project).startsWith(start)) ?? true)
    .flatMap((project) => {
      const folder = projects + sep + project;
      const fallback = (): string => roots?.find((root) => slug(root) === slug(project)) ?? project;
      return newestFiles(folder, namesIn(folder), newest, ctx, resumed).map(
        ({ name, path, updated, signature }): Transcript => {
          let known: Header | undefined;
          const header = (): Header => (known ??= readHeader(path, fallback, ctx));
          return {
            assistant: "claude-code",
            key: name.slice(0, -EXTENSION.length),
            path,
            updated,
            signature,
            header,
            labels: () => readLabels(path, ctx),
            events: (extent) => claudeEvents(path, { ...extent, scripted: header().scripted }, ctx),
          };
        },
      );
    });
};
