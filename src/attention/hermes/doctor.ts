import { firstFew } from "../../cli/doctor/verdict.ts";
import type { Context } from "../../core/context.ts";
import { hasWorker, workerLaunch } from "../../services/workers/store.ts";
import { describeError } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import { type Status, WAITING } from "../board/board.ts";
import { checkBoardFile } from "../board/board-file.ts";
import { EmbeddedBoard } from "../board/embedded-board.ts";
import { embeddedBoardPath, usesHermes } from "../board/places.ts";
import { loadSeal, sealPath } from "../board/seal.ts";
import { LOOP } from "../loop/settings.ts";
import { OWN_SOURCE } from "../loop/store.ts";
import { collectorsWithPolicy, readPolicy } from "../policy/policy-file.ts";
import { KERYX } from "../settings.ts";
import { type Checks, type Finding, finding, type Result } from "./finding.ts";
import { HERMES_CHECKS } from "./hermes-checks.ts";
import { allSources } from "./store.ts";

/** Checks of what Keryx can do without: their failures only warn. */
const OPTIONAL = ["delivery-targets", "cron"];

function configCheck(outer: Context): Result {
  const complaints: string[] = [];
  const stderr = (text: string): void => void complaints.push(text.replace(/^perseus: /, "").trim());
  const ctx = outer.derive({ host: { stderr } });
  for (const setting of [...Object.values(KERYX), ...Object.values(LOOP)]) ctx.setting<unknown>(setting);
  if (complaints.length > 0) return ["WARN", firstFew(complaints, " ")];
  return ["OK", usesHermes(ctx) ? `the Hermes board ${ctx.setting(KERYX.board)}` : "the embedded board"];
}

/** Without making a board where there is none. */
export async function embeddedCount(ctx: Context, statuses?: readonly Status[]): Promise<number> {
  if (!exists(embeddedBoardPath(ctx))) return 0;
  const board = new EmbeddedBoard(embeddedBoardPath(ctx), () => ctx.now());
  try {
    const counts = Object.entries(await board.counts());
    return counts.reduce(
      (sum, [status, count]) => sum + ((statuses?.includes(status as Status) ?? true) ? count : 0),
      0,
    );
  } finally {
    board.close();
  }
}

const EMBEDDED_CHECKS: Checks = {
  async board(ctx) {
    if (exists(embeddedBoardPath(ctx))) checkBoardFile(embeddedBoardPath(ctx));
    const [all, waiting] = [await embeddedCount(ctx), await embeddedCount(ctx, WAITING)];
    return ["OK", `${plural(all, "card")}, ${waiting} waiting, in ${embeddedBoardPath(ctx)}`];
  },
  worker(ctx) {
    if (!hasWorker(ctx))
      return ["WARN", "nothing runs approved cards. Set `worker.command` to claude, codex or opencode."];
    return ["OK", workerLaunch("write", ctx).argv[0] ?? ""];
  },
};

const COMMON_CHECKS: Checks = {
  async cron(ctx) {
    const sources = await allSources(ctx);
    const failed = sources.filter(({ status }) => status === "FAILED");
    if (failed.length > 0)
      return [
        "WARN",
        firstFew(
          failed.map((job) => `${job.name} failed: ${job.last_status}`),
          "; ",
        ),
      ];
    // On Hermes nothing need be running `keryx tick`, which the built-in collector depends on.
    const counted = sources.filter(({ source }) => source !== OWN_SOURCE || !usesHermes(ctx));
    if (counted.length === 0)
      return ["WARN", "no keryx-* collector cron jobs configured. Ask Hermes for /keryx-collector-creator."];
    const enabled = counted.filter((job) => job.enabled).length;
    return [enabled > 0 ? "OK" : "WARN", `${plural(counted.length, "collector")}, ${enabled} enabled`];
  },
  notify(ctx) {
    if (ctx.setting(KERYX.notifyTarget) !== null) return ["OK", "`keryx.notify_target` is set"];
    if (ctx.setting(LOOP.notifyCommand).length > 0) return ["OK", "`keryx.notify_command` is set"];
    return ["WARN", "interrupts wait in the inbox and are not pushed. Set `keryx.notify_target`."];
  },
  policies(ctx) {
    const files = collectorsWithPolicy(ctx).map((collector) => readPolicy(ctx, collector));
    const problems = files.flatMap(({ problem }) => problem ?? []);
    if (problems.length > 0)
      return ["FAIL", `${firstFew(problems, "; ")}. Its rules count for nothing until it is corrected.`];
    return ["OK", plural(files.flatMap(({ policy }) => policy.rules).length, "rule")];
  },
  seal(ctx) {
    if (!exists(sealPath(ctx))) return ["OK", "the key is made on first use"];
    loadSeal(ctx);
    return ["OK", "the key that proves decisions is sound"];
  },
};

/** Changes nothing. Each complaint is a finding, so none goes to stderr too. */
export async function diagnose(outer: Context): Promise<Finding[]> {
  const ctx = outer.derive({ host: { stderr() {} } });
  const failures = new Map<string, string>();
  const run = async ([name, check]: [string, Checks[string]]): Promise<Finding> => {
    try {
      return finding(name, await check(ctx));
    } catch (error) {
      const detail = describeError(error).replace(" Run `perseus keryx doctor`.", "");
      // One fault is one failure, however many checks it stops.
      if (failures.has(detail)) return finding(name, ["WARN", `not checked: see ${failures.get(detail)}`]);
      failures.set(detail, name);
      return finding(name, [OPTIONAL.includes(name) ? "WARN" : "FAIL", detail]);
    }
  };
  const findings = [await run(["config", configCheck])];
  if (findings[0]?.level === "FAIL") return findings;
  for (const entry of Object.entries({ ...(usesHermes(ctx) ? HERMES_CHECKS : EMBEDDED_CHECKS), ...COMMON_CHECKS }))
    findings.push(await run(entry));
  return findings;
}
