import { join } from "node:path";
import samples from "../../../templates/web/demo.yaml" with { type: "text" };
import type { Context } from "../../core/context.ts";
import { writeFile } from "../../system/writes.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../text/time.ts";
import { parseYaml } from "../../text/yaml.ts";
import { isValid } from "../board/record.ts";
import { createCard } from "../cards/create.ts";
import { dismissCard } from "../cards/dismiss.ts";
import { executeCard } from "../cards/execute.ts";
import { markReviewed, recordRegret } from "../cards/review.ts";
import { claimCard, finishRun, flagForReview, mayRun } from "../cards/runs.ts";
import type { Card } from "../cards/schemas.ts";
import { getRecord, type Inbox, withInbox } from "../cards/store.ts";
import { NOT_RUN, stamp } from "../cards/vocabulary.ts";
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

async function runCard(inbox: Inbox, id: string, summary: string): Promise<void> {
  const record = await getRecord(inbox, id);
  const grant = await mayRun(inbox, record);
  if (!grant.allowed) await flagForReview(inbox, record.task, NOT_RUN + grant.reason);
  else if (isValid(record) && (await claimCard(inbox, record.task))) await finishRun(inbox, record, grant, { summary });
}

/** Stands in for a worker, so that an approval can be followed to its outcome. */
export async function pretendToWork(inbox: Inbox): Promise<void> {
  for (const { id } of await inbox.board.list({ statuses: ["ready"] }))
    await runCard(inbox, id, "The demo marked this as done, and ran nothing. A real worker reports here what it did.");
}

function addCard(inbox: Inbox, { card }: Sample, subject: string, deadline?: string): ReturnType<typeof createCard> {
  const id = `${card.class}:${subject}`;
  const whole = {
    schema: "keryx.action_item.v2",
    collector: `keryx-${card.source}`,
    external_id: id,
    idempotency_key: `keryx:${card.source}:${id}`,
    urgency: "normal",
    ui: { primary_option_id: card.options[0]?.id },
    created_at: stamp(inbox.ctx.now()),
    ...card,
    options: card.options.map((option) => ({ ...option, requires_input: Boolean(option.input_hint) })),
    deadline,
  };
  return createCard(inbox, JSON.parse(JSON.stringify(whole).replaceAll("{}", subject)));
}

async function playOut(inbox: Inbox, sample: Sample, subject: string, act: string): Promise<void> {
  const { id, status, created_by } = await addCard(inbox, sample, subject);
  if (act === "dismiss") return void (await dismissCard(inbox, id, "Not worth a card."));
  if (status !== "ready") await executeCard(inbox, id, sample.card.options[act === "override" ? 1 : 0]?.id ?? "");
  await runCard(inbox, id, (sample.result ?? "").replaceAll("{}", subject));
  if (act === "regret") await recordRegret(inbox, id, "should_have_asked", "That one was still in use.");
  if (act !== "unreviewed") await markReviewed(inbox, id);
  if (act !== "promote") return;
  for (const proposal of (await scanPolicy(inbox, created_by ?? "", false)).created ?? []) {
    await executeCard(inbox, proposal.id, "apply_scan_proposal");
    await markReviewed(inbox, proposal.id);
  }
}

async function leaveWaiting(inbox: Inbox, sample: Sample, card: NonNullable<Sample["waiting"]>[number]): Promise<void> {
  const deadline = card.due_in_hours ? stamp(inbox.ctx.now() + Number(card.due_in_hours) * HOUR_MS) : undefined;
  const task = await addCard(inbox, sample, card.subject, deadline);
  if (!card.failed) return;
  await executeCard(inbox, task.id, sample.card.options[0]?.id ?? "");
  await claimCard(inbox, task);
  await flagForReview(inbox, task, card.failed);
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
  const ctx = real.derive({ host: { cwd: folder, env }, workspace: folder });
  const now = real.now();
  addSources(ctx, now);
  const steps = (parseYaml(samples, { file: "demo.yaml" }) as unknown as Sample[]).flatMap((sample, offset) => [
    ...(sample.past ?? []).flatMap((entry, index, all) =>
      Object.entries(entry).map(([subject, act]) => ({
        at: now - HISTORY_DAYS * DAY_MS * (1 - (index + 1) / all.length) - (offset + 1) * 2 * HOUR_MS,
        play: (inbox: Inbox) => playOut(inbox, sample, subject, act),
      })),
    ),
    ...(sample.waiting ?? []).map((card) => ({
      at: now - Number(card.minutes_ago) * MINUTE_MS,
      play: (inbox: Inbox) => leaveWaiting(inbox, sample, card),
    })),
  ]);
  await withInbox(ctx, async (inbox) => {
    for (const { at, play } of steps.sort((a, b) => a.at - b.at)) {
      env.PERSEUS_NOW = stamp(at);
      await play(inbox);
    }
    env.PERSEUS_NOW = PERSEUS_NOW;
    await scanPolicy(inbox, "keryx-mail", false);
  });
  return ctx;
}
