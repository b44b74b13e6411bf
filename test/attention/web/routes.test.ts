import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { mkdirSync, readdirSync } from "node:fs";
import { createCard } from "../../../src/attention/cards/create.ts";
import { eventually } from "../../support/sandbox.ts";
import { cardWith, policyWith, ruleWith, useInboxes } from "../cards/inbox.ts";
import { useHermes } from "../hermes/support.ts";
import { useInboxServers } from "./server.ts";

const serve = useInboxServers();
const newInbox = useInboxes();

const refusal = (status, code) => ({ status, body: { ok: false, error: { code, message: expect.any(String) } } });

test("a card goes through every decision route, each with its command's JSON", async () => {
  const inbox = newInbox();
  const [first, second] = [await inbox.add(), await inbox.add()];
  const { get, post } = await serve(inbox.box);
  expect((await get("/api/health")).body).toEqual({ ok: true, app: "keryx" });
  const { id, title, body } = first;
  const owner = { source: "mail", tenant: "mail", created_by: "keryx-mail" };
  expect((await get("/api/tasks")).body).toEqual({
    ok: true,
    tasks: [{ id, title, status: "blocked", ...owner, action_item: JSON.parse(body) }, expect.anything()],
    errors: [],
  });

  const act = async (card, action, input) => (await post(`/api/tasks/${card.id}/${action}`, input)).body;
  expect(await act(first, "execute", { selected_option_id: "star", feedback: "--gold" })).toEqual({
    ok: true,
    task_id: id,
    status: "ready",
    action: "promoted",
    selected_option_id: "star",
    dispatched: false,
  });
  expect(await act(first, "execute", { option_id: "file" })).toMatchObject({ action: "already-ready" });
  await inbox.run(id);
  expect(await act(first, "undo", "")).toMatchObject({ undo_kind: "reverse", executed_option_id: "star" });
  expect(await act(first, "regret", { kind: "should_have_asked" })).toMatchObject({ action: "recorded" });
  expect(await act(first, "mark-reviewed")).toMatchObject({ action: "reviewed", status: "archived" });
  expect(await act(second, "dismiss", { reason: "no" })).toMatchObject({ action: "archived", external_id: "m-2" });

  expect((await get("/api/tasks")).body.tasks.map((task) => task.title)).toEqual(["Undo: Receipt 1"]);
  expect(await inbox.keryx("metrics")).toMatchObject((await get("/api/metrics")).body);
  expect((await get("/api/metrics?window=1h")).body.counts).toMatchObject({ regrets: 1, dismissals: 1 });
  expect((await get("/api/policy/keryx-mail")).body).toEqual(await inbox.keryx("policy show keryx-mail"));
  expect((await get("/api/sources")).body.sources).toMatchObject([{ source: "perseus", status: "UNKNOWN" }]);
});

test("the views of the whole board follow each change of a card, and of the rules for masking", async () => {
  const inbox = newInbox();
  const [first, second] = [await inbox.add(), await inbox.add()];
  const { get } = await serve(inbox.box);
  const many = Array.from({ length: 201 }, (_, index) => cardWith(100 + index));
  const listed = async () => (await get("/api/tasks")).body.tasks.map(({ title, status }) => `${title} ${status}`);
  for (const change of [
    async () => {},
    () => inbox.keryx(`execute ${first.id} --option file`),
    () => inbox.run(first.id),
    () => inbox.keryx(`regret ${first.id} --kind should_have_asked`),
    () => inbox.add(),
    () => inbox.keryx(`dismiss ${second.id}`),
    () => inbox.open((opened) => Promise.all(many.map((card) => createCard(opened, card)))),
  ]) {
    await change();
    expect(await listed()).toEqual((await inbox.keryx("list")).map(({ title, status }) => `${title} ${status}`));
    expect((await get("/api/metrics")).body).toEqual(await inbox.keryx("metrics"));
  }
  inbox.box.write({ "~/.perseus/config.yaml": "redaction:\n  patterns: [{ pattern: Receipt, replacement: X }]\n" });
  expect((await listed()).slice(0, 2)).toEqual(["X 1 done", "X 3 blocked"]);
});

test("scan and revoke make cards, and change no rule themselves", async () => {
  const inbox = newInbox({ "~/.perseus/keryx/policies/keryx-mail.json": policyWith(ruleWith({ id: "r-1" })) });
  const { get, post } = await serve(inbox.box);
  const preview = (await post("/api/policy/keryx-mail/scan", { preview: true })).body;
  expect(preview.proposals).toMatchObject([{ target_state: "revoked" }]);
  expect((await get("/api/cards")).body.total).toBe(0);
  expect((await post("/api/policy/keryx-mail/scan", { preview: false })).body.created).toHaveLength(1);
  expect((await post("/api/policy/keryx-mail/revoke", { rule: "r-1" })).body.status).toBe("blocked");
  expect((await get("/api/policy/keryx-mail")).body.rules).toHaveLength(1);
});

test("bad input gets its code, and decides nothing", async () => {
  const inbox = newInbox();
  const { id } = await inbox.add();
  const { get, post } = await serve(inbox.box);
  const card = `/api/tasks/${id}`;
  for (const reply of await Promise.all([
    post(`${card}/execute`, {}),
    post(`${card}/execute`, { option_id: "file", feedback: 7 }),
    post(`${card}/dismiss`, "{"),
    post(`${card}/dismiss`, "[]"),
    post(`${card}/dismiss`, {}, { "content-type": "text/plain" }),
    post(`${card}/regret`, { kind: "other" }),
    post("/api/tasks/-x/dismiss"),
    post("/api/policy/keryx-mail/scan", { preview: "yes" }),
    post("/api/policy/keryx-mail/revoke"),
    get("/api/policy/-mail"),
    get("/api/metrics?window=soon"),
    get("/api/cards?limit=1001"),
  ]))
    expect(reply).toEqual(refusal(400, "VALIDATION_ERROR"));
  for (const path of [`${card}/undo`, `${card}/mark-reviewed`, `${card}/execute`, "/api/tasks/t_0/dismiss"])
    expect(await post(path, { option_id: "absent" })).toEqual(refusal(400, "OPSCTL_ERROR"));
  expect(await get(`${card}/dismiss`)).toEqual(refusal(404, "NOT_FOUND"));
  expect((await get(`/api/cards/${id}`)).body).toMatchObject({ status: "blocked", events: [{}] });
});

test("Host and Origin are checked", async () => {
  const inbox = newInbox();
  const { id } = await inbox.add();
  const { url, get, post } = await serve(inbox.box, ["serve"], { KERYX_ALLOWED_HOSTS: "a.example, Inbox.example" });
  expect(await get("/api/tasks", { host: "other.example" })).toEqual(refusal(403, "FORBIDDEN_HOST"));
  for (const host of ["localhost:9", "[::1]:9", "inbox.example:8443"])
    expect((await get("/api/tasks", { host })).status).toBe(200);
  const dismiss = (headers) => post(`/api/tasks/${id}/dismiss`, {}, headers);
  for (const origin of ["https://other.example", "http://127.0.0.1:1", "null", "https://inbox.example:81"])
    expect(await dismiss({ origin })).toEqual(refusal(403, "FORBIDDEN_ORIGIN"));
  expect((await dismiss({ origin: url })).body.action).toBe("archived");
  expect((await dismiss({ origin: "https://inbox.example" })).body.action).toBe("already-archived");
  const { headers } = await fetch(url, { proxy: false });
  expect(headers.get("content-security-policy")).toContain("default-src 'none'; script-src 'self';");
  expect(headers.get("cache-control")).toBe("no-store");
});

test("an address beyond this machine, or a PORT that is none, is refused before anything listens", async () => {
  const inbox = newInbox();
  for (const [env, cause] of [
    [{ HOST: "0.0.0.0", PORT: "0" }, "--i-understand-no-auth"],
    [{ PORT: "http" }, "PORT is not a port"],
  ])
    expect(await inbox.attempt(["serve"], { env })).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test("the list goes by urgency and deadline, is capped with a count, and keeps a malformed card in sight", async () => {
  const inbox = newInbox();
  const broken = await inbox.add();
  for (const fields of [{ urgency: "urgent" }, { deadline: "2026-06-01T00:00:00Z" }, {}, { urgency: "low" }])
    await inbox.add(fields);
  const board = new Database(inbox.box.path("~/.perseus/keryx/board.db"));
  board.run("UPDATE cards SET body = 'cut short' WHERE id = ?", [broken.id]);
  board.close();
  const { get } = await serve(inbox.box);
  const titles = async (query) => (await get(`/api/cards${query}`)).body.rows.map((row) => row.title);
  expect(await titles("")).toEqual([2, 3, 4, 5, 1].map((item) => `Receipt ${item}`));
  expect(await titles("?q=RECEIPT+mail:")).toHaveLength(4);
  expect((await get("/api/cards?limit=2")).body).toMatchObject({ total: 5, rows: [{}, {}] });
  expect((await get("/api/tasks")).body.errors).toEqual([
    { task_id: broken.id, title: "Receipt 1", status: "blocked", error: "/ is not a JSON object" },
  ]);
});

test("the page's routes work on a Hermes board", async () => {
  const inbox = newInbox();
  const hermes = useHermes(inbox.box);
  const { id } = await inbox.add();
  const { get, post } = await serve(inbox.box);
  const before = (await get("/api/pulse")).body;
  expect(before).toMatchObject({ board: "hermes", waiting: 1 });
  expect((await get("/api/cards")).body.rows).toMatchObject([{ id, has_run: false }]);
  expect((await post(`/api/tasks/${id}/execute`, { option_id: "file" })).body.action).toBe("promoted");
  expect(hermes.kanban("show", id, "--json").task.status).toBe("ready");
  expect((await get("/api/pulse")).body.signature).not.toBe(before.signature);
  expect((await get("/api/cards?list=log")).body.rows).toMatchObject([{ id, fate: "approved" }]);
  expect((await post(`/api/tasks/${id}/cancel`)).body.action).toBe("cancelled");
  expect(hermes.kanban("show", id, "--json").task.status).toBe("blocked");
  await post(`/api/tasks/${id}/dismiss`);
  expect((await get("/api/cards?list=archive")).body.rows).toMatchObject([{ id, fate: "dismissed" }]);
  expect((await post(`/api/tasks/${id}/cancel`)).body.error.message).toContain("Hermes cannot bring back");
  for (const path of [`cards/${id}`, "sources", "policies", "activity"])
    expect((await get(`/api/${path}`)).body.ok).toBe(true);
});

test("a Hermes that cannot be run gives HERMES_ERROR", async () => {
  const { box } = newInbox();
  const { get } = await serve(box);
  box.write({ "~/.perseus/config.yaml": `keryx:\n  backend: hermes\n  hermes_bin: ${box.path("absent")}\n` });
  for (const path of ["/api/tasks", "/api/sources"]) expect(await get(path)).toEqual(refusal(502, "HERMES_ERROR"));
});

test.each(["SIGINT", "SIGHUP"])("the demo touches nothing real, and leaves nothing after %s", async (signal) => {
  const { box } = newInbox({ "keryx.config.json": "not read" });
  const scratch = box.path("../scratch");
  mkdirSync(scratch);
  const { get, post, child } = await serve(box, ["demo"], { TMPDIR: scratch, PERSEUS_HOME: box.state });
  const { id } = (await get("/api/cards")).body.rows[0];
  await post(`/api/tasks/${id}/execute`, { option_id: "flag" });
  await eventually(async () => (await get(`/api/cards/${id}`)).body.outcome, "the pretended outcome");
  expect(readdirSync(scratch)).toHaveLength(1);
  child.kill(signal);
  await child.exited;
  expect([...readdirSync(scratch), ...readdirSync(box.home), await child.stderr.text()]).toEqual([""]);
});
