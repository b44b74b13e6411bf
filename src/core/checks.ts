// The engine behind `perseus doctor` and `perseus keryx doctor`.
import { describeError, Failure, formatPlace } from "../system/failure.ts";
import { oneLine } from "../text/markdown.ts";
import type { Context } from "./context.ts";

const MAX_VALUE_LENGTH = 600;
const MAX_NAMED = 3;

export interface Verdict {
  status: "ok" | "warn" | "error";
  value: string;
  remediation?: string;
  /** There was nothing to try, so it earns no tick. */
  unused?: true;
}

export interface Check {
  id: string;
  /** In plain words; by default the id. */
  label?: string;
  /** The config's own warnings, such as unknown keys, are evidence for this check and for no later one. */
  judgesConfig?: true;
  /** Perseus can do without what it checks, so a thrown failure only warns. */
  optional?: true;
  /** `warnings` fills with what the stores skip as they are read. A thrown failure is an error. */
  run(ctx: Context, warnings: readonly string[]): Verdict | Promise<Verdict>;
}

export interface CheckResult extends Verdict {
  id: string;
  label: string;
}

/** Only for something that was tried and worked. */
export function ok(value: string): Verdict {
  return { status: "ok", value };
}

export function unused(value: string): Verdict {
  return { status: "ok", value, unused: true };
}

export function warn(value: string, remediation?: string): Verdict {
  return { status: "warn", value, remediation };
}

export function error(value: string, remediation?: string): Verdict {
  return { status: "error", value, remediation };
}

export function firstFew(items: readonly string[], separator: string = ", "): string {
  const more = items.length > MAX_NAMED ? ` (and ${items.length - MAX_NAMED} more)` : "";
  return items.slice(0, MAX_NAMED).join(separator) + more;
}

function verdictOn(thrown: unknown, { optional }: Check): Verdict {
  if (!(thrown instanceof Failure))
    return error(describeError(thrown), "This is a fault in Perseus: please report it.");
  const { place, hint = "Correct it and check again." } = thrown.details;
  return (optional ? warn : error)(`${place ? `${formatPlace(place)}: ` : ""}${thrown.message}`, hint);
}

/** Each check has a context of its own, whose warnings are evidence and are not printed. */
async function runAlone(
  check: Check,
  outer: Context,
  ofConfig: Set<string>,
): Promise<{ verdict: Verdict; threw?: true }> {
  const warnings: string[] = [];
  const stderr = (text: string): void => {
    if (check.judgesConfig) ofConfig.add(text);
    else if (ofConfig.has(text)) return;
    warnings.push(text.replace(/^perseus: /, "").trim());
  };
  const ctx = outer.derive({ host: { stderr }, isLook: true });
  try {
    if (!check.judgesConfig) ctx.config.silenceTrustWarnings();
  } catch {
    // A check that needs the config meets the failure again.
  }
  if (!check.judgesConfig) warnings.length = 0;
  try {
    return { verdict: await check.run(ctx, warnings) };
  } catch (thrown) {
    return { verdict: verdictOn(thrown, check), threw: true };
  }
}

/** Runs every check, whatever is broken, and changes nothing. */
export async function runChecks(checks: readonly Check[], ctx: Context): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  const firstToMeet = new Map<string, string>();
  const ofConfig = new Set<string>();
  for (const check of checks) {
    const { id, label = id } = check;
    let { verdict, threw } = await runAlone(check, ctx, ofConfig);
    // One broken file is one error, however many checks it stops.
    const blocker = threw && firstToMeet.get(verdict.value);
    if (blocker) verdict = warn("not checked", `Mend the ${blocker} first.`);
    else if (threw) firstToMeet.set(verdict.value, label);
    results.push({ id, label, ...verdict, value: oneLine(verdict.value, MAX_VALUE_LENGTH) });
  }
  return results;
}
