import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { allSettings, type Report } from "../../core/definitions.ts";
import { environmentRefusal } from "../../core/gates.ts";
import { approve, keyStanding, withdrawApproval } from "../../core/trust.ts";
import { requestedGrants } from "../../services/assistants/settings-sources.ts";
import { isSecretName, redactBuiltIn, redactDeep, redactionMark } from "../../text/redaction.ts";
import { formatApproval, formatTrust, type RequestedKey, type TrustView } from "./format.ts";

/** Masked by the built-in rules alone: a workspace's own patterns could rewrite what its user is asked to approve. */
function unalterableReport<T>(data: T, format: (data: T) => string): Report {
  const masked = redactDeep(data, redactBuiltIn);
  return { data: masked, text: () => `${format(masked)}\n`, verbatim: true };
}

function requestedKeys(ctx: Context): RequestedKey[] {
  // The config and the sources of a sync each count once all of their own keys are approved.
  return [ctx.config.trustRequest(), requestedGrants(ctx)].flatMap((request) =>
    Object.entries(request).map(([key, value]) => ({
      key,
      value: isSecretName(key) ? redactionMark("secret") : value,
      ...keyStanding(key, request, ctx),
    })),
  );
}

export function show(_args: unknown, ctx: Context): Report {
  ctx.requireWorkspace();
  // The report itself says which keys wait for trust, so a warning for each would only repeat it.
  ctx.config.silenceTrustWarnings();
  const switches = allSettings(ctx.features).filter(({ guard }) => guard === "when-on" || guard === "when-off");
  const view: TrustView = {
    workspace: ctx.workspace,
    profile: ctx.setting(CORE.profile),
    environment_gate: environmentRefusal(ctx) === undefined,
    gates: Object.fromEntries(switches.map((setting) => [setting.key, ctx.setting(setting) === true])),
    requests: requestedKeys(ctx),
  };
  return unalterableReport(view, formatTrust);
}

export function allow(_args: unknown, ctx: Context): Report {
  ctx.requireWorkspace();
  const request = { ...ctx.config.trustRequest(), ...requestedGrants(ctx) };
  if (Object.keys(request).length > 0) approve(request, ctx);
  return unalterableReport({ workspace: ctx.workspace, approved: requestedKeys(ctx) }, formatApproval);
}

/** It reads no config, so it works on a workspace that is broken or gone. */
export function deny(_args: unknown, ctx: Context): Report {
  const data = { workspace: ctx.workspace, withdrawn: withdrawApproval(ctx) };
  return unalterableReport(data, ({ workspace, withdrawn }) =>
    withdrawn ? `Withdrew the approval of ${workspace}.` : `${workspace} had no approval.`,
  );
}
