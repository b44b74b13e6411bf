import { type Check, firstFew, ok, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { HEALTH } from "./settings.ts";
import { listFindings } from "./store.ts";

function upkeep(ctx: Context): Verdict {
  // A broken config would otherwise be one finding for each heuristic.
  ctx.setting(HEALTH.staleDays);
  const found = listFindings(ctx).map(({ title, items }) => `${title}: ${items.length}`);
  return found.length === 0 ? ok("nothing to tidy") : warn(firstFew(found, "; "), "Run `perseus health` for each one.");
}

export const CHECKS: readonly Check[] = [{ id: "workspace_health", label: "health", run: upkeep }];
