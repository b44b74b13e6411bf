import { type Check, ok, unused, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { readHealth } from "./store.ts";

function watch(ctx: Context): Verdict {
  const health = readHealth(ctx);
  if (health.state === "failing" || health.state === "silent") return warn(health.cause, health.remedy);
  return health.state === "absent" ? unused("not running") : ok("running");
}

export const CHECKS: readonly Check[] = [{ id: "watch_health", label: "watch", run: watch }];
