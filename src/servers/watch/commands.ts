import type { Context } from "../../core/context.ts";
import type { Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { untilStopped } from "../../system/signals.ts";
import { INTERVAL_LIMITS } from "./settings.ts";
import { readHealth } from "./store.ts";
import type { WatchArgs } from "./targets.ts";

function reportHealth(ctx: Context): Report {
  const health = readHealth(ctx);
  const healthy = health.state === "healthy";
  return {
    data: { workspace: ctx.workspace, healthy, ...health },
    text: () => (healthy ? "healthy\n" : `unhealthy: ${health.cause}. ${health.remedy}\n`),
    exitCode: healthy ? 0 : 1,
    // The watcher masked the cause, which may be that the config with its masking rules cannot be read.
    verbatim: true,
  };
}

function checkFlags(args: WatchArgs): void {
  const { min, max } = INTERVAL_LIMITS;
  for (const flag of ["interval", "refresh"] as const) {
    const seconds = args[flag] ?? min;
    if (seconds >= min && seconds <= max) continue;
    throw new Failure(`--${flag} cannot be ${seconds}`, { hint: `Give from ${min} to ${max} seconds.` });
  }
  if (args.manifest !== undefined && (args.source ?? args.output) !== undefined) {
    throw new Failure("--manifest does not go with --source or --output", { hint: "Drop one.", exitCode: 2 });
  }
  if (args.output === "-") throw new Failure("watch writes files", { hint: "Name one with --output." });
}

export async function watch(args: WatchArgs, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  if (args.health) return reportHealth(ctx);
  checkFlags(args);
  // Bad targets end the command at its start. Once it is watching, they only fail a pass, since an edit may mend them.
  (await import("./targets.ts")).chooseTargets(args, ctx);
  const stopped = untilStopped();
  const { Watcher } = await import("./watcher.ts");
  const wasStopped = await new Watcher(args, ctx).run(stopped);
  return { data: { stopped: wasStopped ? "signal" : "error" }, text: () => "", exitCode: wasStopped ? 0 : 1 };
}
