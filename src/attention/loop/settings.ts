import type { Context } from "../../core/context.ts";
import { booleanSetting, integerSetting, listSetting, recordsSetting, textSetting } from "../../core/settings.ts";
import { KERYX } from "../settings.ts";

const guarded = { guard: "always" } as const;

export const LOOP = {
  collectors: recordsSetting(
    "keryx.collectors",
    "Programs that make cards: each has `name` and `command`, and may have `every_minutes`, `timeout_s` and `enabled`.",
    guarded,
  ),
  ownSignals: booleanSetting(
    "keryx.collect_own_signals",
    true,
    "Make cards of waiting assistants, blocked tasks, unread messages, skill candidates, memories to review and health findings.",
  ),
  waitDelay: integerSetting(
    "keryx.wait_push_delay_s",
    30,
    "How long an assistant waits for you before its card is pushed.",
    { max: 3600 },
  ),
  github: booleanSetting(
    "keryx.github",
    false,
    "Make cards of your failed checks and of requests for your review, through your own `gh`.",
    guarded,
  ),
  notifyCommand: listSetting(
    "keryx.notify_command",
    [],
    "A program and its arguments, given each push on standard input when `keryx.notify_target` is unset or `command`.",
    guarded,
  ),
  tokenVariable: textSetting(
    "keryx.notify_token_env",
    null,
    "The environment variable that holds a webhook's bearer token.",
    guarded,
  ),
  inboxUrl: textSetting("keryx.inbox_url", "http://127.0.0.1:4173", "The inbox address that pushes link to.", guarded),
  digestHour: integerSetting("keryx.digest_hour", 8, "The local hour from which `keryx tick` sends the digest.", {
    max: 23,
  }),
};

export function hasNotifyTarget(ctx: Context): boolean {
  return Boolean(ctx.setting(KERYX.notifyTarget)?.trim()) || ctx.setting(LOOP.notifyCommand).length > 0;
}
