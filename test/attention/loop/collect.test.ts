import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { listSources } from "../../../src/attention/loop/sources.ts";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";
import { ROOT } from "../../support/sandbox.ts";
import { card, useLoops } from "./loop.ts";

const loop = useLoops();
const STATE = "~/.perseus/keryx/collectors/mail.json";
const sources = (box) => listSources(new Context({ cwd: box.ws, env: box.env, stderr() {} }, FEATURES));
const cursor = (box) => JSON.parse(box.read(STATE)).committed_cursor;

function withCollector(batch, entry = {}, others = []) {
  const collectors = [...others, { name: "mail", command: ["fetch-mail"], ...entry }];
  const box = loop({ keryx: { collectors } }, { "fetch-mail": "cat >> seen; cat batch" });
  box.write({ batch: typeof batch === "string" ? batch : JSON.stringify(batch) });
  return box;
}

test("a collector gets its stored state and dismissals, and its cursor moves after its cards", async () => {
  const box = withCollector({ cards: [card("a"), card("b")], cursor: 42 });
  box.write({ [STATE]: readFileSync(`${ROOT}/test/fixtures/attention-loop/collector-state-v1.json`) });
  expect((await box.json(["collect", "mail", "--dry-run"])).collectors[0].cards).toHaveLength(2);
  expect([cursor(box), await box.json(["list"])]).toEqual(["uid-41", []]);
  await box.json(["dismiss", (await box.json(["collect", "mail"])).collectors[0].cards[0].id]);
  expect((await box.json(["collect", "mail"])).collectors[0].cards).toEqual([]);
  expect(JSON.parse(box.lines("seen")[2])).toMatchObject({
    committed_cursor: 42,
    exact_dismissed_external_ids: ["uid-7", "a"],
    executed_external_ids: ["uid-3"],
  });
  expect(sources(box).map(({ status }) => status)).toEqual(["UNKNOWN", "OK"]);
});

test("an id too long for a double reaches the card exactly", async () => {
  const batch = JSON.stringify({ cards: [card("a", { source_refs: [{ type: "post", id: "ID" }] })] });
  const box = withCollector(batch.replace('"ID"', "1234567890123456789"));
  const { id } = (await box.json(["collect", "mail"])).collectors[0].cards[0];
  expect((await box.json(["show", id])).action_item.source_refs[0].id).toBe("1234567890123456789");
});

test.each([
  [{ cards: [card("a", { urgency: "now" }), card("b")], cursor: 2 }, "/urgency", 1],
  [{ cards: [card("a", { collector: "keryx-bank" })], cursor: 2 }, "not this collector's", 0],
  [{ cards: [], next: 2 }, "unknown field `next`", 0],
  ['{"cards": [], "cursor": 12345678901234567890}', "too large", 0],
  ["Fetching…", "not JSON", 0],
])("bad output keeps the cursor, and any good card: %#", async (batch, message, stored) => {
  const box = withCollector(batch);
  expect((await box.json(["collect", "mail"], { code: 1 })).collectors[0].errors[0]).toContain(message);
  expect([cursor(box), (await box.json(["list"])).length]).toEqual([null, stored]);
  expect(sources(box)[1]).toMatchObject({ status: "FAILED", last_status: expect.stringContaining(message) });
});

test("a damaged state is reported and left as it is", async () => {
  const box = withCollector({ cards: [] });
  box.write({ [STATE]: "{torn" });
  expect((await box.json(["collect", "mail"], { code: 1 })).collectors[0].errors[0]).toContain("it is damaged");
  expect([box.read(STATE), box.lines("seen")]).toEqual(["{torn", []]);
});

test("a tick keeps to intervals, and goes on past broken collectors", async () => {
  const late = card(
    "a",
    { urgency: "soon", default_on_timeout: { action: "dismiss", after: "PT10M" } },
    { blast_radius: "external" },
  );
  const box = withCollector({ cards: [late] }, { every_minutes: 15 }, [
    { name: "down", command: ["false"] },
    { name: "../x" },
  ]);
  const tick = (time) => box.json(["tick"], { code: 1, env: { PERSEUS_NOW: `2026-05-18T${time}:00Z` } });
  expect((await tick("09:30")).collectors.map(({ status }) => status)).toEqual(["ok", "failed", "failed", "ok"]);
  expect((await tick("09:41")).resolved).toMatchObject([{ status: "archived" }]);
  expect(box.lines("seen")).toHaveLength(1);
  await tick("09:45");
  expect(box.lines("seen")).toHaveLength(2);
});

test("a workspace's collectors and targets wait for trust", async () => {
  const box = loop({}, { "fetch-mail": "cat >> seen" });
  const keryx = { collectors: [{ name: "mail", command: ["fetch-mail"] }], notify_command: ["fetch-mail"] };
  box.write({ ".perseus/config.yaml": JSON.stringify({ keryx }) });
  await box.create(card("a", { urgency: "soon" }, { blast_radius: "external" }));
  await box.json(["tick"]);
  expect(box.lines("seen")).toEqual([]);
  await box.perseus(["trust", "allow"]);
  expect(await box.json(["tick"])).toMatchObject({
    collectors: [{}, { source: "mail" }],
    pushes: { sent: [expect.any(String)] },
  });
});

test("Perseus's own signals become review cards once, and follow their causes", async () => {
  const box = loop({ health: { context_line_warning: 1 } });
  const task = (status) =>
    box.write({ "tasks/task-1-x.md": `---\nid: task-1\ntitle: Ship\nstatus: ${status}\n---\nNo key.\n` });
  task("blocked");
  box.write({
    ".perseus/context.md": "line\n".repeat(2000),
    "~/.perseus/skill-candidates/deploy.json": JSON.stringify({ status: "pending", description: "Deploys" }),
  });
  await box.perseus(["inbox", "send", "Schema changed"]);
  const fresh = async () => (await box.json(["collect"])).collectors[0].cards;
  const cards = await fresh();
  expect(cards.map(({ disposition }) => disposition)).toEqual(["review", "review", "review", "review"]);
  task("open");
  expect([await fresh(), await box.status(cards[0].id)]).toEqual([[], "archived"]);
  await box.json(["dismiss", cards[1].id]);
  task("blocked");
  expect((await fresh()).map(({ title }) => title)).toEqual(["task-1 is blocked: Ship"]);
  expect([await fresh(), await box.status(cards[1].id)]).toEqual([[], "archived"]);
});

test("tick --schedule adds one job, and --unschedule removes it", async () => {
  const box = loop({}, { crontab: 'if [ "$1" = -l ]; then cat "$HOME/table"; else cat > "$HOME/table"; fi' });
  box.write({ "~/table": "0 0 * * * mine\n" });
  for (const every of ["5", "10"])
    await box.json(["tick", "--schedule", "--work", "--every", every, "--scheduler", "cron"]);
  expect(box.lines("~/table")).toEqual([
    "0 0 * * * mine",
    expect.stringMatching(/^\*\/10 .*keryx tick --quiet .*--work/),
  ]);
  await box.json(["tick", "--unschedule", "--scheduler", "cron"]);
  expect(box.lines("~/table")).toEqual(["0 0 * * * mine"]);
});

async function collectAgain(box, batch, code = 0) {
  box.write({ batch: JSON.stringify(batch) });
  return (await box.json(["collect", "mail"], { code })).collectors[0];
}

const titles = async (box) => (await box.json(["list"])).map(({ title }) => title);
const failing = (title, fields = {}) => ({ cards: [card("ci", { title, ...fields })], withdraw: ["keryx:mail:ci"] });

test("three failures are one card, which leaves with its cause at no cost in trust, and can come again", async () => {
  const box = withCollector("");
  for (const id of ["a", "b", "c"]) await box.approved(card(id));
  for (const title of ["First", "Second", "Third"]) await collectAgain(box, failing(title));
  const repeat = await collectAgain(box, failing("Third", { created_at: "2026-01-01T00:00:00Z" }));
  expect(repeat).toMatchObject({ cards: [], withdrawn: [] });
  await collectAgain(box, failing("Not valid", { urgency: "dire" }), 1);
  await collectAgain(box, { cards: [card("ci", { title: "Not a replacement" })] });
  expect((await titles(box)).slice(3)).toEqual(["Third"]);
  expect((await collectAgain(box, { withdraw: ["keryx:mail:ci", "keryx:mail:unknown"] })).withdrawn).toHaveLength(1);
  expect(await titles(box)).toHaveLength(3);
  const { track_record } = await box.json(["policy", "show", "keryx-mail"]);
  expect(Object.values(track_record)).toMatchObject([{ band: "warming", dismissed: 0 }]);
  expect((await collectAgain(box, { cards: [card("ci")] })).cards).toHaveLength(1);
  expect((await collectAgain(box, { cards: [card("ci")] })).cards).toEqual([]);
});

test("a dismissal outlasts replacements, and ends when the cause is gone", async () => {
  const box = withCollector("");
  await box.json(["dismiss", (await collectAgain(box, failing("First"))).cards[0].id]);
  expect((await collectAgain(box, failing("Second"))).cards).toEqual([]);
  await collectAgain(box, { withdraw: ["keryx:mail:ci"] });
  expect((await collectAgain(box, failing("Third"))).cards).toHaveLength(1);
});

test("a collector withdraws only its own cards, and nothing in a dry run", async () => {
  const box = withCollector({ withdraw: ["keryx:mail:a", "keryx:chat:b"] });
  const own = await box.create(card("a"));
  await box.create(card("b", { source: "chat", collector: "keryx-chat", idempotency_key: "keryx:chat:b" }));
  expect((await box.json(["collect", "mail", "--dry-run"])).collectors[0].withdrawn).toEqual([own]);
  expect(await titles(box)).toEqual(["Card a", "Card b"]);
  await box.json(["collect", "mail"]);
  expect(await titles(box)).toEqual(["Card b"]);
  expect((await collectAgain(box, { withdraw: "keryx:mail:a" }, 1)).errors[0]).toContain("not a list");
});
