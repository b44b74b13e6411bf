import { join } from "node:path";
import samples from "../../../templates/web/demo.yaml" with { type: "text" };
import { Context } from "../../core/context.ts";
import { writeFile } from "../../system/writes.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../text/time.ts";
import { parseYaml } from "../../text/yaml.ts";
import { isValid } from "../board/record.ts";
import { createCard } from "../cards/create.ts";
import { dismissCard, executeCard, markReviewed, recordRegret } from "../cards/decisions.ts";
import { claimCard, finishRun, flagForReview, mayRun } from "../cards/runs.ts";
import type { Card } from "../cards/schemas.ts";
import { type Desk, getRecord, withDesk } from "../cards/store.ts";
import { stamp } from "../cards/vocabulary.ts";
import { listCollectors, readState, writeState } from "../loop/store.ts";
import { scanPolicy } from "../policy/policy.ts";

const HISTORY_DAYS = 13;
const SOURCES = { deploys: 5, mail: 15, ci: 30, repo: 360, billing: 720, calendar: 60 };

/** One kind of card. `{}` in any text stands for the subject. */
interface Sample {
  card: Pick<Card, "source" | "options"> & Partial<Card>;
  result?: string;
  /** `SUBJECT: ACT`, oldest first, spread over the days of history. */
  past?: Record<string, string>[];
  waiting?: { subject: string; minutes_ago: number; due_in_hours?: number; failed?: string }[];
}

async function runCard(desk: Desk, id: string, summary: string): Promise<void> {
  const record = await getRecord(desk, id);
  const grant = await mayRun(desk, record);
  if (!grant.allowed) await flagForReview(desk, record.task, grant.reason);
  else if (isValid(record) && (await claimCard(desk, record.task))) await finishRun(desk, record, grant, { summary });
}

/** Stands in for a worker, so that an approval can be followed to its outcome. */
export async function pretendToWork(desk: Desk): Promise<void> {
  for (const { id } of await desk.board.list({ statuses: ["ready"] }))
    await runCard(desk, id, "The demo marked this as done, and ran nothing. A real worker reports here what it did.");
}

function addCard(desk: Desk, { card }: Sample, subject: string, deadline?: string): ReturnType<typeof createCard> {
  const id = `${card.class}:${subject}`;
  const whole = {
    schema: "keryx.action_item.v2",
    collector: `keryx-${card.source}`,
    external_id: id,
    idempotency_key: `keryx:${card.source}:${id}`,
    urgency: "normal",
    ui: { primary_option_id: card.options[0]?.id },
    created_at: stamp(desk.ctx.now()),
    ...card,
    options: card.options.map((option) => ({ ...option, requires_input: Boolean(option.input_hint) })),
    deadline,
  };
  return createCard(desk, JSON.parse(JSON.stringify(whole).replaceAll("{}", subject)));
}

async function playOut(desk: Desk, sample: Sample, subject: string, act: string): Promise<void> {
  const { id, status, created_by } = await addCard(desk, sample, subject);
  if (act === "dismiss") return void (await dismissCard(desk, id, "Not worth a card."));
  if (status !== "ready") await executeCard(desk, id, sample.card.options[act === "override" ? 1 : 0]?.id ?? "");
  await runCard(desk, id, (sample.result ?? "").replaceAll("{}", subject));
  if (act === "regret") await recordRegret(desk, id, "should_have_asked", "That one was still in use.");
  if (act !== "unreviewed") await markReviewed(desk, id);
  if (act !== "promote") return;
  for (const proposal of (await scanPolicy(desk, created_by ?? "", false)).created ?? []) {
    await executeCard(desk, proposal.id, "apply_scan_proposal");
    await markReviewed(desk, proposal.id);
  }
}

async function leaveWaiting(desk: Desk, sample: Sample, card: NonNullable<Sample["waiting"]>[number]): Promise<void> {
  const deadline = card.due_in_hours ? stamp(desk.ctx.now() + Number(card.due_in_hours) * HOUR_MS) : undefined;
  const task = await addCard(desk, sample, card.subject, deadline);
  if (!card.failed) return;
  await executeCard(desk, task.id, sample.card.options[0]?.id ?? "");
  await claimCard(desk, task);
  await flagForReview(desk, task, card.failed);
}

/** Only their status is shown: nothing in the demo runs a collector. */
function addSources(ctx: Context, now: number): void {
  const collectors = Object.entries(SOURCES).map(([name, every_minutes]) => ({
    name,
    command: ["true"],
    every_minutes,
    enabled: name !== "calendar",
  }));
  writeFile(join(ctx.stateDir, "config.yaml"), JSON.stringify({ keryx: { collectors } }), { private: true });
  for (const collector of listCollectors(ctx)) {
    const diagnostic_metadata = {
      last_run_at: stamp(now - (collector.everyMinutes / 3 + 1) * MINUTE_MS),
      last_status: collector.source === "billing" ? "exit 1: the registrar's token has expired" : "ok",
    };
    writeState(collector, { ...readState(collector), diagnostic_metadata });
  }
}

/** A context that knows only `folder`, with a board whose history was played through the real operations. */
export async function openDemo(real: Context, folder: string): Promise<Context> {
  const { TZ, PERSEUS_NOW } = real.host.env;
  const env: Record<string, string | undefined> = { HOME: folder, USERPROFILE: folder, TZ };
  const ctx = new Context({ ...real.host, cwd: folder, env }, real.features, folder);
  const now = real.now();
  addSources(ctx, now);
  const steps = (parseYaml(samples, { file: "demo.yaml" }) as unknown as Sample[]).flatMap((sample, offset) => [
    ...(sample.past ?? []).flatMap((entry, index, all) =>
      Object.entries(entry).map(([subject, act]) => ({
        at: now - HISTORY_DAYS * DAY_MS * (1 - (index + 1) / all.length) - (offset + 1) * 2 * HOUR_MS,
        play: (desk: Desk) => playOut(desk, sample, subject, act),
      })),
    ),
    ...(sample.waiting ?? []).map((card) => ({
      at: now - Number(card.minutes_ago) * MINUTE_MS,
      play: (desk: Desk) => leaveWaiting(desk, sample, card),
    })),
  ]);
  await withDesk(ctx, async (desk) => {
    for (const { at, play } of steps.sort((a, b) => a.at - b.at)) {
      env.PERSEUS_NOW = stamp(at);
      await play(desk);
    }
    env.PERSEUS_NOW = PERSEUS_NOW;
    await scanPolicy(desk, "keryx-mail", false);
  });
  return ctx;
}
