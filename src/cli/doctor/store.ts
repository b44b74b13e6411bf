import type { Context } from "../../core/context.ts";
import { VERSION } from "../../core/version.ts";
import { describeError, Failure, formatPlace } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";
import { SERVICE_CHECKS } from "./service-checks.ts";
import { STORE_CHECKS } from "./store-checks.ts";
import { type Check, error, type Verdict, warn } from "./verdict.ts";
import { CONFIG_CHECK, WORKSPACE_CHECKS } from "./workspace-checks.ts";

const MAX_VALUE_LENGTH = 600;

export interface Diagnosis {
  perseus_version: string;
  workspace: string;
  checks: ({ id: string; label: string } & Verdict)[];
  summary: Record<Verdict["status"], number>;
  exit: 0 | 1;
}

function verdictOn(thrown: unknown): Verdict {
  if (!(thrown instanceof Failure))
    return error(describeError(thrown), "This is a fault in Perseus: please report it.");
  const { place, hint = "Correct it and run `perseus doctor` again." } = thrown.details;
  return error(`${place ? `${formatPlace(place)}: ` : ""}${thrown.message}`, hint);
}

/** Each check has a context of its own, whose warnings are evidence and are not printed. */
async function runAlone(check: Check, outer: Context): Promise<{ verdict: Verdict; threw?: true }> {
  const warnings: string[] = [];
  const stderr = (text: string): void => void warnings.push(text.replace(/^perseus: /, "").trim());
  const ctx = outer.derive({ host: { stderr }, isLook: true });
  try {
    ctx.config.silenceTrustWarnings();
  } catch {
    // A check that needs the config meets the failure again.
  }
  // Loading the config names its unknown keys, which are evidence for one check only.
  if (check.id !== CONFIG_CHECK) warnings.length = 0;
  try {
    return { verdict: await check.run(ctx, warnings) };
  } catch (thrown) {
    return { verdict: verdictOn(thrown), threw: true };
  }
}

/** Runs every check, whatever is broken, and changes nothing. */
export async function diagnose(ctx: Context): Promise<Diagnosis> {
  const checks: Diagnosis["checks"] = [];
  const summary = { ok: 0, warn: 0, error: 0 };
  const firstToMeet = new Map<string, string>();
  for (const check of [...WORKSPACE_CHECKS, ...STORE_CHECKS, ...SERVICE_CHECKS]) {
    let { verdict, threw } = await runAlone(check, ctx);
    // One broken file is one error, however many checks it stops.
    const blocker = threw && firstToMeet.get(verdict.value);
    if (blocker) verdict = warn("not checked", `Mend the ${blocker} first.`);
    else if (threw) firstToMeet.set(verdict.value, check.label);
    checks.push({ id: check.id, label: check.label, ...verdict, value: oneLine(verdict.value, MAX_VALUE_LENGTH) });
    summary[verdict.status]++;
  }
  return { perseus_version: VERSION, workspace: ctx.workspace, checks, summary, exit: summary.error > 0 ? 1 : 0 };
}
