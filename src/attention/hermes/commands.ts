import { ok, type Verdict } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { capLines, oneLine } from "../../text/markdown.ts";
import { usesHermes } from "../board/places.ts";
import { KERYX } from "../settings.ts";
import { diagnose } from "./checks.ts";
import { allSources } from "./cron.ts";
import type { setupCommand } from "./declarations.ts";
import { findHermes, requireHermes } from "./program.ts";
import { setUp } from "./setup.ts";

const MAX_LISTED_JOBS = 200;
const NO_HERMES = "no Hermes was found, and the embedded board needs no set-up";
const MAX_DETAIL_LENGTH = 600;
const LEVELS = { ok: "OK", warn: "WARN", error: "FAIL" } as const;

/** In Keryx's own format. A verdict without an id is a step of the set-up. */
function report(verdicts: readonly (Verdict & { id?: string })[]): Report {
  const checks = verdicts.map(({ id = "setup", status, value, remediation }) => {
    // Sending the reader to this very report would not help.
    const remedy = remediation && !remediation.includes("keryx doctor") ? `. ${remediation}` : "";
    return { level: LEVELS[status], check: id, detail: oneLine(value + remedy, MAX_DETAIL_LENGTH) };
  });
  const passed = verdicts.every(({ status }) => status !== "error");
  const lines = checks.map(({ level, check, detail }) => `${level} ${check}: ${detail}`);
  return { data: { ok: passed, checks }, text: () => lines.join("\n"), exitCode: passed ? 0 : 1 };
}

export async function doctor(_args: unknown, ctx: Context): Promise<Report> {
  return report(await diagnose(ctx));
}

export async function setup(args: ArgsOf<typeof setupCommand>, outer: Context): Promise<Report> {
  const { "hermes-home": home, "notify-target": notifyTarget } = args;
  if (home?.trim() === "" || notifyTarget?.trim() === "")
    throw new Failure("--hermes-home and --notify-target cannot be empty", { hint: "Give a value.", exitCode: 2 });
  const env = { ...outer.host.env, ...(home && { HERMES_HOME: outer.path(home) }) };
  const ctx = outer.derive({ host: { env } });
  const isWanted = home !== undefined || usesHermes(ctx) || ctx.setting(KERYX.hermesBin) !== KERYX.hermesBin.fallback;
  if (!isWanted && !findHermes(ctx)) {
    if (notifyTarget) throw new Failure(NO_HERMES, { hint: "Set `keryx.notify_target` in the config." });
    return report([ok(`${NO_HERMES}. Open it with \`perseus keryx serve\`.`)]);
  }
  requireHermes(ctx);
  const dryRun = Boolean(args["dry-run"]);
  const steps = await setUp(ctx, {
    dryRun,
    force: Boolean(args.force),
    rememberHome: home !== undefined,
    notifyTarget,
  });
  return report(dryRun ? steps : [...steps, ...(await diagnose(ctx))]);
}

export async function cronStatus(_args: unknown, ctx: Context): Promise<Report> {
  const jobs = await allSources(ctx);
  const lines = jobs.map(({ enabled, name, schedule }) =>
    [enabled ? "enabled" : "disabled", oneLine(name), oneLine(schedule ?? "")].join("\t"),
  );
  return { data: jobs, text: () => capLines(lines, MAX_LISTED_JOBS, "").join("\n") };
}
