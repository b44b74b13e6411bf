import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isNumber, StoredJson } from "../../core/stored-json.ts";
import { workspaceHash } from "../../core/workspace.ts";
import { removeFile } from "../../system/writes.ts";
import { formatDuration } from "../../text/time.ts";

const HEARTBEAT = new StoredJson<{ workspace: string; beat: number; rendered: boolean; error: string | null }>({
  version: 1,
  shape: { beat: isNumber },
});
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
  const outcome = { rendered: last !== undefined, error: last?.error ?? null };
  HEARTBEAT.write(heartbeatPath(ctx), { workspace: ctx.workspace, beat: ctx.now(), ...outcome });
}

export function removeHeartbeat(ctx: Context): void {
  removeFile(heartbeatPath(ctx));
}

/** Goes by time and not by process id, which means nothing outside the watch's own container. */
export function readHealth(ctx: Context): Health {
  const { beat, rendered, error } = HEARTBEAT.read(heartbeatPath(ctx)) ?? {};
  const remedy = "Start `perseus watch` there.";
  if (beat === undefined) return { state: "absent", cause: `no watch is running in ${ctx.workspace}`, remedy };
  const silence = Math.abs(ctx.now() - beat);
  if (silence > SILENCE_MS) {
    const cause = `the watch in ${ctx.workspace} has been silent for ${formatDuration(silence)}`;
    return { state: "silent", cause, remedy };
  }
  if (!rendered) return { state: "starting", cause: "the first render has not ended", remedy: "Ask again shortly." };
  if (!error) return { state: "healthy" };
  return { state: "failing", cause: "the last render failed", remedy: String(error) };
}
