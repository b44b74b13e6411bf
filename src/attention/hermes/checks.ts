import {
  type Check,
  type CheckResult,
  error,
  firstFew,
  ok,
  runChecks,
  unused,
  type Verdict,
  warn,
} from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { hasWorker, workerLaunch } from "../../services/workers/store.ts";
import { exists } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import { type Counts, total, UNARCHIVED, WAITING } from "../board/board.ts";
import { checkBoardFile } from "../board/board-file.ts";
import { EmbeddedBoard } from "../board/embedded-board.ts";
import { embeddedBoardPath, keryxFolder, usesHermes } from "../board/places.ts";
import { loadSeal, sealPath } from "../board/seal.ts";
import { LOOP } from "../loop/settings.ts";
import { troubleWith } from "../loop/sources.ts";
import { OWN_SOURCE } from "../loop/store.ts";
import { configuredTarget } from "../loop/targets.ts";
import { collectorsWithPolicy, readPolicy } from "../policy/policy-file.ts";
import { KERYX } from "../settings.ts";
import { allSources } from "./cron.ts";
import { HERMES_CHECKS } from "./hermes-checks.ts";

function configCheck(ctx: Context, complaints: readonly string[]): Verdict {
  for (const setting of [...Object.values(KERYX), ...Object.values(LOOP)]) ctx.setting<unknown>(setting);
  if (complaints.length > 0) return warn(firstFew(complaints, " "));
  return ok(usesHermes(ctx) ? `the Hermes board ${ctx.setting(KERYX.board)}` : "the embedded board");
}

/** Without making a board where there is none. */
export async function embeddedCounts(ctx: Context): Promise<Counts> {
  if (!exists(embeddedBoardPath(ctx))) return {};
  const board = new EmbeddedBoard(embeddedBoardPath(ctx), () => ctx.now());
  return board.counts().finally(() => board.close());
}

async function boardCheck(ctx: Context): Promise<Verdict> {
  if (exists(embeddedBoardPath(ctx))) checkBoardFile(embeddedBoardPath(ctx));
  const counts = await embeddedCounts(ctx);
  const all = total(counts, [...UNARCHIVED, "archived"]);
  return ok(`${plural(all, "card")}, ${total(counts, WAITING)} waiting, in ${embeddedBoardPath(ctx)}`);
}

function workerCheck(ctx: Context): Verdict {
  if (!hasWorker(ctx)) return warn("nothing runs approved cards. Set `worker.command` to claude, codex or opencode.");
  return ok(workerLaunch("write", ctx).argv[0] ?? "");
}

async function cronCheck(ctx: Context): Promise<Verdict> {
  const sources = await allSources(ctx);
  const failures = sources.filter(troubleWith).map((job) => `${job.name} ${troubleWith(job)}`);
  if (failures.length > 0) return warn(firstFew(failures, "; "));
  // On Hermes nothing need be running `keryx tick`, which the built-in collector depends on.
  const counted = sources.filter(({ source }) => source !== OWN_SOURCE || !usesHermes(ctx));
  if (counted.length === 0)
    return warn("no keryx-* collector cron jobs configured. Ask Hermes for /keryx-collector-creator.");
  const enabled = counted.filter((job) => job.enabled).length;
  return (enabled > 0 ? ok : warn)(`${plural(counted.length, "collector")}, ${enabled} enabled`);
}

async function notifyCheck(ctx: Context): Promise<Verdict> {
  const target = configuredTarget(ctx);
  if (!target) return warn("interrupts wait in the inbox and are not pushed. Set `keryx.notify_target`.");
  await target.requireReady();
  return ok(`ready to push to ${target.label}; nothing was sent`);
}

function policiesCheck(ctx: Context): Verdict {
  const files = collectorsWithPolicy(ctx).map((collector) => readPolicy(ctx, collector));
  const problems = files.flatMap(({ problem }) => problem ?? []);
  if (problems.length > 0)
    return error(`${firstFew(problems, "; ")}. Its rules count for nothing until it is corrected.`);
  return ok(plural(files.flatMap(({ policy }) => policy.rules).length, "rule"));
}

function sealCheck(ctx: Context): Verdict {
  if (!exists(sealPath(ctx))) return ok("the key is made on first use");
  loadSeal(ctx);
  return ok("the key that proves decisions is sound");
}

const EMBEDDED_CHECKS: readonly Check[] = [
  { id: "board", run: boardCheck },
  { id: "worker", run: workerCheck },
];

const COMMON_CHECKS: readonly Check[] = [
  { id: "cron", optional: true, run: cronCheck },
  { id: "notify", optional: true, run: notifyCheck },
  { id: "policies", run: policiesCheck },
  { id: "seal", run: sealCheck },
];

function checkBoard(ctx: Context): Promise<CheckResult[]> {
  return runChecks([...(usesHermes(ctx) ? HERMES_CHECKS : EMBEDDED_CHECKS), ...COMMON_CHECKS], ctx);
}

/** The config says which board to check, so nothing follows when it cannot be read. */
export async function diagnose(ctx: Context): Promise<CheckResult[]> {
  const config = await runChecks([{ id: "config", judgesConfig: true, run: configCheck }], ctx);
  return config[0]?.status === "error" ? config : [...config, ...(await checkBoard(ctx))];
}

async function summary(ctx: Context): Promise<Verdict> {
  if (!usesHermes(ctx) && !exists(keryxFolder(ctx))) return unused("no board yet");
  const results = await checkBoard(ctx);
  const errors = results.filter(({ status }) => status === "error");
  const faults = errors.length > 0 ? errors : results.filter(({ status }) => status === "warn");
  if (faults.length === 0) return ok(`${plural(results.length, "check")} passed`);
  const lines = faults.map(({ id, value }) => `${id}: ${value}`);
  return (errors.length > 0 ? error : warn)(firstFew(lines, " "), "Run `perseus keryx doctor` for every check.");
}

export const CHECKS: readonly Check[] = [{ id: "attention", run: summary }];
