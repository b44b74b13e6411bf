import { join } from "node:path";
import type { Context } from "../core/context.ts";
import { CORE } from "../core/core-settings.ts";
import { warnOnFailure } from "../system/failure.ts";
import { fileFacts } from "../system/files.ts";
import { ownCommand } from "../system/own-command.ts";
import { startDetached } from "../system/processes.ts";
import { writeFile } from "../system/writes.ts";

/** Far longer than a call's piece of a backlog takes, so that two of a kind never run at once. */
const PAUSE_MS = 60_000;

/** Ordinary searches, which keep nothing but the vectors and the indexes that they bring up to date. */
const SEARCHES = {
  skills: ["suggest", "--quick", "--no-log", "encode the texts that wait"],
  notes: ["vault", "search", "encode the texts that wait"],
};
export type Backlog = keyof typeof SEARCHES;

/** Has another process encode a piece of the backlog, so that meaning also reaches those who only ever run hooks. */
export function encodeInBackground(backlog: Backlog, ctx: Context): void {
  const lastStart = join(ctx.setting(CORE.cacheDir), `vectors.${backlog}`);
  if (ctx.leavesNoTrace || Math.abs(Date.now() - (fileFacts(lastStart)?.mtimeMs ?? 0)) < PAUSE_MS) return;
  const start = (): void => {
    writeFile(lastStart, "", { private: true, disposable: true });
    const argv = [...ownCommand(ctx.env), ...SEARCHES[backlog], "--workspace", ctx.workspace];
    startDetached(argv, ctx.stateDir, { ...ctx.env, PERSEUS_HOME: ctx.stateDir });
  };
  warnOnFailure(ctx, start, "some texts are still ranked by their words alone: ");
}
