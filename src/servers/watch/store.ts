import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { parseRecord } from "../../core/json-lines.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { workspaceHash } from "../../core/workspace.ts";
import { removeFile, writeFile } from "../../system/writes.ts";
import { formatDuration } from "../../text/time.ts";

const HEARTBEAT_FORMAT = 1;
export const BEAT_MS = 10_000;
const SILENCE_MS = 3 * BEAT_MS;

export type Health =
  { state: "healthy" } | { state: "absent" | "silent" | "starting" | "failing"; cause: string; remedy: string };

/** Undefined until the first render ends. */
export type LastRender = { error: string | null } | undefined;

export function heartbeatFolder(ctx: Context): string {
  return join(ctx.stateDir, "watch");
}

function heartbeatPath(ctx: Context): string {
  return join(heartbeatFolder(ctx), `${workspaceHash(ctx.workspace)}.json`);
}

export function writeHeartbeat(last: LastRender, ctx: Context): void {
  const record = {
    version: HEARTBEAT_FORMAT,
    workspace: ctx.workspace,
    beat: ctx.now(),
    rendered: last !== undefined,
    error: last?.error ?? null,
  };
  writeFile(heartbeatPath(ctx), `${JSON.stringify(record)}\n`, { private: true, disposable: true });
}

export function removeHeartbeat(ctx: Context): void {
  removeFile(heartbeatPath(ctx));
}

/** Goes by time and not by process id, which means nothing outside the watch's own container. */
export function readHealth(ctx: Context): Health {
  const { version, beat, rendered, error } = parseRecord(readTextIfPresent(heartbeatPath(ctx)) ?? "") ?? {};
  const remedy = "Start `perseus watch` there.";
  if (version !== HEARTBEAT_FORMAT || typeof beat !== "number") {
    return { state: "absent", cause: `no watch is running in ${ctx.workspace}`, remedy };
  }
  const silence = Math.abs(ctx.now() - beat);
  if (silence > SILENCE_MS) {
    return {
      state: "silent",
      cause: `the watch in ${ctx.workspace} has been silent for ${formatDuration(silence)}`,
      remedy,
    };
  }
  if (!rendered) return { state: "starting", cause: "the first render has not ended", remedy: "Ask again shortly." };
  if (!error) return { state: "healthy" };
  return { state: "failing", cause: "the last render failed", remedy: String(error) };
}
