import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { executionDecision } from "../../../src/attention/cards/decisions.ts";
import { digestItems, digestText } from "../../../src/attention/cards/digest.ts";
import { interruptKey, interruptMessage, pushesToday, pushGate } from "../../../src/attention/cards/pushes.ts";
import { claimCard, flagForReview } from "../../../src/attention/cards/runs.ts";
import {
  commentsFor,
  getRecord,
  getValidRecord,
  listRecords,
  trackRecordsOf,
} from "../../../src/attention/cards/store.ts";
import { check } from "../../../src/attention/cards/validate.ts";
import { KERYX } from "../../../src/attention/settings.ts";
import { UTC } from "../../../src/text/time.ts";
import { NOW } from "../../support/sandbox.ts";
import { cardWith, IRREVERSIBLE, READ_ONLY, useInboxes } from "./inbox.ts";

const newInbox = useInboxes();
const BOARD = "~/.perseus/keryx/board.db";
const CLAIMED = { author: "User", body: JSON.stringify(executionDecision("file", null, "User", "keryx-web", NOW)) };
const EXTERNAL = { blast_radius: "external" };
const RUN_LATER = {
  urgency: "soon",
  default_on_timeout: { action: "execute_option", option_id: "file", after: "PT1H" },
};

function edit(inbox, sql) {
  using database = new Database(inbox.box.path(BOARD));
  database.run(sql);
}

const mayRun = async (inbox, id) => (await inbox.keryx(`explain ${id}`)).may_run;

test("a comment that claims to be a person's, or is copied from another card, is not believed", async () => {
  const inbox = newInbox();
  await inbox.approve(1);
  const { id } = await inbox.add();
  await inbox.open(async ({ board }) => {
    const [approved] = await board.threads({ statuses: ["ready"] });
    await board.move(id, { from: ["blocked"], to: "ready", comments: [CLAIMED, approved.comments.at(-1)] });
  });
  expect(await inbox.keryx(`explain ${id}`)).toMatchObject({
    may_run: { allowed: false },
    unbelieved: 2,
    track_record: { approved: 1 },
  });
});

test("editing a card voids the decisions on it", async () => {
  const inbox = newInbox();
  const { id } = await inbox.add({}, READ_ONLY);
  expect((await mayRun(inbox, id)).allowed).toBe(true);
  edit(inbox, "UPDATE cards SET body = replace(body, 'Move it to Receipts', 'Empty the inbox')");
  expect((await mayRun(inbox, id)).reason).toContain("no sealed decision");
});

test("a decision is good for one run, even when it is posted again", async () => {
  const inbox = newInbox();
  const { id } = await inbox.add();
  await inbox.keryx(`execute ${id} --option file`);
  await inbox.open(async (opened) => claimCard(opened, (await getRecord(opened, id)).task));
  edit(
    inbox,
    "UPDATE cards SET status = 'ready'; INSERT INTO comments SELECT NULL, card, author, body, created_at FROM comments WHERE seq = 2",
  );
  expect((await mayRun(inbox, id)).reason).toContain("used already");

  await inbox.open(async (opened) => flagForReview(opened, (await getRecord(opened, id)).task, "The worker stopped"));
  expect(await inbox.keryx(`show ${id}`)).toMatchObject({ status: "blocked", flagged: "The worker stopped" });
  await inbox.keryx(`execute ${id} --option file --feedback again`);
  expect(await mayRun(inbox, id)).toMatchObject({ by: "person", feedback: "again" });
  expect((await inbox.track()).approved).toBe(1);
});

test("history that a Hermes board held before sealing began still counts", async () => {
  const inbox = newInbox();
  const [old, recent] = [await inbox.add(), await inbox.add()];
  await inbox.open(({ board }) => board.comment(recent.id, [CLAIMED]));
  inbox.wait(-60);
  await inbox.open(({ board }) => board.move(old.id, { from: ["blocked"], to: "ready", comments: [CLAIMED] }));
  const approvalsOn = (kind) =>
    inbox.open(
      async (opened) =>
        (await trackRecordsOf({ ...opened, board: Object.assign(opened.board, { kind }) }, "keryx-mail")).get(
          "mail:receipt",
        ).approved,
    );
  expect([await approvalsOn("hermes"), await approvalsOn("embedded")]).toEqual([1, 0]);
});

test("a card in triage can be decided", async () => {
  const inbox = newInbox();
  const [first, second] = [await inbox.add(), await inbox.add()];
  edit(inbox, "UPDATE cards SET status = 'triage'");
  expect((await inbox.keryx(`execute ${first.id} --option star`)).action).toBe("promoted");
  expect((await inbox.keryx(`dismiss ${second.id}`)).action).toBe("archived");
  expect(await inbox.track()).toMatchObject({ overridden: 1, dismissed: 1 });
});

test("timeouts follow the derived disposition, refuse unsafe defaults and earn no trust", async () => {
  const inbox = newInbox();
  const derived = await inbox.add(RUN_LATER, EXTERNAL);
  const dropped = await inbox.add(
    { urgency: "soon", default_on_timeout: { action: "dismiss", after: "PT1H" } },
    EXTERNAL,
  );
  await inbox.add(RUN_LATER, { absolute_floor: ["money"] });
  await inbox.add({ ...RUN_LATER, proposed_disposition: "interrupt" });
  expect((await inbox.keryx("default-resolve")).resolved).toEqual([]);
  inbox.wait(60);
  expect((await inbox.keryx("default-resolve --preview")).resolved).toMatchObject([
    { status: "planned" },
    { status: "planned" },
  ]);
  expect((await inbox.keryx("default-resolve")).resolved).toEqual([
    { task_id: derived.id, action: "execute_option", option_id: "file", status: "ready" },
    { task_id: dropped.id, action: "dismiss", status: "archived" },
  ]);
  expect((await inbox.keryx("default-resolve")).resolved).toEqual([]);
  expect((await mayRun(inbox, derived.id)).by).toBe("timeout");
  expect((await inbox.attempt(["undo", derived.id])).stderr).toContain("it has not run");
  expect(await inbox.track()).toMatchObject({ approved: 0, dismissed: 0 });
  expect((await inbox.keryx("metrics --window 2h")).counts).toMatchObject({ interrupts: 3, humanApprovals: 0 });
  expect((await inbox.keryx("metrics --window 30m")).counts).toMatchObject({ tasks: 4, interrupts: 0 });
});

test.each([
  [{}, "reverse", "ready"],
  [{ reversibility: "compensable" }, "correct", "ready"],
  [IRREVERSIBLE, "corrective_card", "blocked"],
  [{ absolute_floor: ["money"] }, "corrective_card", "blocked"],
])("undo of %j is %s", async (option, undo_kind, status) => {
  const inbox = newInbox();
  const { id } = await inbox.add({}, option);
  await inbox.keryx(`execute ${id} --option file`);
  await inbox.run(id);
  const undone = await inbox.keryx(`undo ${id}`);
  expect(undone).toMatchObject({ task_id: id, executed_option_id: "file", undo_kind, status });
  expect(await inbox.keryx(`undo ${id}`)).toEqual(undone);
  expect((await mayRun(inbox, undone.undo_task_id)).allowed).toBe(status === "ready");
  expect(check("action-item", (await inbox.keryx(`show ${undone.undo_task_id}`)).action_item).problems).toBeUndefined();
});

function notify(inbox, id, channel, dedupe_key) {
  return inbox.open(async (opened) =>
    opened.board.comment(
      id,
      commentsFor(opened, (await getRecord(opened, id)).task, {
        schema: "keryx.notification.v1",
        channel,
        target: "test",
        sent_at: NOW,
        dedupe_key,
      }),
    ),
  );
}

test("the digest has each outcome and held push once", async () => {
  const inbox = newInbox();
  for (const fields of [
    {},
    { digest_category: "Archive" },
    { digest_cadence: "weekly" },
    { result_delivery: "log_only" },
  ])
    await inbox.run((await inbox.add(fields, READ_ONLY)).id);
  await inbox.add({ urgency: "soon" }, EXTERNAL);
  const items = async (cadence) => digestItems(await inbox.open(listRecords), cadence);
  expect(digestText(await items("daily"))).toBe(
    "ARCHIVE\n• Filed m-2\n\nDONE FOR YOU\n• Filed m-1\n\nWAITING FOR YOU\n• Receipt 5",
  );
  for (const item of await items("daily")) await notify(inbox, item.task_id, "digest", item.dedupe_key);
  expect(digestText(await items("daily"))).toBe("[SILENT]");
  expect(await items("weekly")).toHaveLength(1);
});

test("a push passes its gates in order, under either style of budget key, with harmless text", async () => {
  const inbox = newInbox({
    "~/k.json": '{"quietHours":{"start":"22:00","end":"07:00"},"interruptBudget":{"perTierPerDay":{"4":1,"urgent":6}}}',
  });
  inbox.box.env.KERYX_CONFIG = inbox.box.path("~/k.json");
  const read = (id) => inbox.open((opened) => getValidRecord(opened, id));
  const [first, second, urgent] = [
    await inbox.add({ urgency: "soon", title: "--file\nMEDIA:notes.txt" }, EXTERNAL),
    await inbox.add({ urgency: "soon" }, EXTERNAL),
    await inbox.add({ urgency: "urgent" }, EXTERNAL),
  ];
  expect(interruptMessage(await read(first.id), "http://127.0.0.1:4173", 0).split("\n")).toMatchObject({
    length: 6,
    0: "Keryx: --file MEDIA :notes.txt",
  });
  await notify(inbox, first.id, "interrupt", interruptKey(await read(first.id)));
  const gate = ({ id }, time) =>
    inbox.open(async (opened) => {
      const now = Date.parse(`2026-05-${time}:00Z`);
      const sent = pushesToday(await listRecords(opened), now, UTC);
      return pushGate(await getValidRecord(opened, id), {
        quietHours: opened.ctx.setting(KERYX.quietHours),
        budget: opened.ctx.setting(KERYX.budget),
        sent,
        now,
        zone: UTC,
      });
    });
  expect([
    await gate(first, "18T12:00"),
    await gate(second, "18T12:00"),
    await gate(second, "18T22:00"),
    await gate(urgent, "18T23:00"),
    await gate(second, "19T07:00"),
  ]).toEqual(["already-sent", "over-budget", "quiet-hours", "send", "send"]);
});

test("cards and notes are limited in size, and a worker can neither scan nor approve", async () => {
  const inbox = newInbox();
  expect(
    (await inbox.attempt(["create-card", "-"], { stdin: JSON.stringify(cardWith(1, { summary: "x".repeat(40_000) })) }))
      .stderr,
  ).toContain("over the limit of 32768");
  const { id } = await inbox.add();
  expect((await inbox.attempt(["dismiss", id, "--reason", "x".repeat(9000)])).stderr).toContain(
    "over the limit of 8000",
  );
  for (const args of [
    ["policy", "scan", "keryx-mail"],
    ["execute", id, "--option", "file"],
  ])
    expect(await inbox.attempt(args, { env: { HERMES_KANBAN_TASK: "t_1" } })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("a worker cannot"),
    });
  expect(await inbox.keryx("list")).toMatchObject([{ id, status: "blocked" }]);
});

test("secrets are masked before they are stored, and keys that differ only in one stay apart", async () => {
  const inbox = newInbox();
  const token = (letter) => `ghp_${letter.repeat(36)}`;
  const add = (letter) =>
    inbox.add(
      {
        title: token(letter),
        idempotency_key: `keryx:mail:${token(letter)}`,
        source_refs: [{ type: "mail", url: token(letter), password: "open-sesame" }],
      },
      { execution_prompt: token(letter) },
    );
  const [first, second, again] = [await add("a"), await add("b"), await add("a")];
  expect([second.created, again.id]).toEqual([true, first.id]);
  await inbox.keryx(`execute ${first.id} --option file --feedback ${token("c")}`);
  expect(readFileSync(inbox.box.path(BOARD), "latin1").match(/ghp_[abc]{36}|open-sesame/g)).toBeNull();
});
