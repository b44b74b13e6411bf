import { basename, join, sep } from "node:path";
import type { Context } from "../../../core/context.ts";
import { catchFailure } from "../../../system/failure.ts";
import { listNames } from "../../../system/files.ts";
import { MINUTE_MS } from "../../../text/time.ts";
import type { Event, Extent, Header, Reader, Transcript } from "../transcript.ts";
import { call, message, result } from "./events.ts";
import { newestFiles } from "./listing.ts";
import { fields, gapBefore, list, records, texts } from "./records.ts";

function slug(path: string): string {
  return path
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .toLowerCase();
}

/** Only the name of its folder tells a transcript's project, so the disk is searched for a path with that name. */
function folderNamed(rest: string, folder: string): string | undefined {
  for (const name of catchFailure(
    () => listNames(folder),
    () => [],
  ) ?? []) {
    const part = slug(name);
    if (part === rest) return join(folder, name);
    const found = part && rest.startsWith(`${part}-`) && folderNamed(rest.slice(part.length + 1), join(folder, name));
    if (found) return found;
  }
  return undefined;
}

function projectFolder(name: string): string | undefined {
  return process.platform === "win32"
    ? folderNamed(name.slice(2), `${name[0]?.toUpperCase()}:\\`)
    : folderNamed(name, sep);
}

/** From a prompt's `<timestamp>Monday, Jul 20, 2026, 3:04 PM (UTC+2)</timestamp>`. */
function promptTime(part: string): number | undefined {
  const [, local, sign, hours, minutes = 0] = /<timestamp>([^<(]+)\(UTC(?:([+-])(\d+)(?::(\d+))?)?\)/.exec(part) ?? [];
  const offset = (sign === "-" ? -1 : 1) * (Number(hours ?? 0) * 60 + Number(minutes)) * MINUTE_MS;
  return Date.parse(`${local} UTC`) - offset || undefined;
}

function* events(path: string, extent: Extent, ctx: Context): Generator<Event> {
  yield* gapBefore(path, extent);
  let time: number | undefined;
  for (const record of records(path, extent, ctx)) {
    const { content } = fields(record.message);
    if (record.role === "user") {
      const whole = texts(content).join("\n");
      time = promptTime(whole) ?? time;
      yield* message("user", [/<user_query>([\s\S]*)<\/user_query>/.exec(whole)?.[1] ?? whole], time);
    } else if (record.role === "assistant") {
      yield* message("assistant", [texts(content).join("\n\n").replaceAll("[REDACTED]", "")], time);
      for (const { type, name, input } of list(content)) {
        if (type !== "tool_use") continue;
        const event = call("", name, typeof input === "string" ? { input } : fields(input), time);
        yield event;
        // Cursor keeps no results. An edit is taken to have worked, and nothing is said of a command.
        if (event.files.length > 0) yield* result("", false, "", time);
      }
    }
  }
}

export const cursor: Reader = (ctx, { roots, newest }) => {
  const projects = join(ctx.home, ".cursor", "projects");
  return listNames(projects).flatMap((project) => {
    const name = slug(project);
    if (roots && !roots.some((root) => name.startsWith(slug(root)))) return [];
    const folder = join(projects, project, "agent-transcripts");
    const names = listNames(folder).map((id) => (id.endsWith(".jsonl") ? id : `${id}${sep}${id}.jsonl`));
    let place: Header | undefined;
    return newestFiles(folder, names, newest, ctx).map(
      ({ name: file, ...facts }): Transcript => ({
        ...facts,
        assistant: "cursor",
        key: basename(file, ".jsonl"),
        header: () =>
          (place ??= { folder: projectFolder(name) ?? roots?.find((root) => slug(root) === name) ?? project }),
        events: (extent) => events(facts.path, extent, ctx),
      }),
    );
  });
};
