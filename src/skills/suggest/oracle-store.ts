import type { Context } from "../../core/context.ts";
import { readRecentLabelled } from "../../memory/suggestion-log/store.ts";
import { type Hint, type HintSettings, outcomeHints } from "./hints.ts";
import { ORACLE } from "./settings.ts";

export { type AbTest, abTest, type Hint, outcomeWeight } from "./hints.ts";

export function hintSettings(ctx: Context): HintSettings {
  return {
    enabled: ctx.setting(ORACLE.hintsEnabled),
    recentEntries: ctx.setting(ORACLE.hintEntries),
    minWeight: ctx.setting(ORACLE.hintMinWeight),
    abEnabled: ctx.setting(ORACLE.abEnabled),
    abRate: ctx.setting(ORACLE.abRate),
  };
}

/** The hints that the end of the log gives now. */
export function currentHints(ctx: Context): Hint[] {
  const settings = hintSettings(ctx);
  return settings.enabled ? outcomeHints(readRecentLabelled(settings.recentEntries, ctx), settings) : [];
}
