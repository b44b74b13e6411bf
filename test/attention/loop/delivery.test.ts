import { afterEach, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { eventually, ROOT } from "../../support/sandbox.ts";
import { card, interrupt, READ_ONLY, useLoops } from "./loop.ts";

const loop = useLoops();
const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.stop(true);
});

function webhook() {
  const hook = { requests: [], answer: () => new Response("ok") };
  const fetch = async (request) => {
    hook.requests.push({ headers: Object.fromEntries(request.headers), body: await request.text() });
    return hook.answer();
  };
  servers.push(Bun.serve({ hostname: "127.0.0.1", port: 0, fetch }));
  return Object.assign(hook, { url: `${servers.at(-1).url}private-topic` });
}

function withHook(shape, keryx = {}) {
  const hook = webhook();
  const worker = { command: ["agent"], read_only_command: ["agent"] };
  const config = { keryx: { notify_target: `${shape}+${hook.url}`, ...keryx }, worker };
  return [loop(config, { agent: 'echo "Result of $KERYX_TASK_ID $FILLER"' }), hook];
}

function withHermes(config = {}) {
  const box = loop({}, { hermes: `[ "$2" = --list ] && exec cat targets; printf '%s\\0' "$@" >> sent` });
  box.write({ "~/.perseus/keryx.config.json": JSON.stringify({ notifyTarget: "telegram:1", ...config }), sent: "" });
  return Object.assign(box, {
    messages: () =>
      box
        .read("sent")
        .split("\0")
        .filter((_, index) => index % 4 === 3),
  });
}

const at = (time) => ({ env: { PERSEUS_NOW: `2026-05-${time}:00Z` } });

test("the real entry point sees notifyTarget, and create-card pushes at once", async () => {
  const box = withHermes();
  for (const _ of [1, 2]) await box.binary(["keryx", "create-card", "-"], { stdin: JSON.stringify(interrupt("a")) });
  await box.binary(["keryx", "tick"]);
  expect(box.read("sent")).toStartWith("send\0--to\0telegram:1\0Keryx: Card a\n");
  expect(box.messages()).toHaveLength(1);
});

test("a digest is never repeated", async () => {
  const [box, hook] = withHook("ntfy");
  const id = await box.create(card("a", {}, READ_ONLY));
  await box.json(["work", "--once"]);
  await box.json(["digest", "--preview"]);
  expect((await box.json(["digest"])).sent).toBe(true);
  expect((await box.perseus(["keryx", "digest"])).stdout).toBe("[SILENT]\n");
  expect(hook.requests.map(({ body }) => body)).toEqual([`DONE FOR YOU\n• Result of ${id}`]);
});

test("a push held by quiet hours goes out after them, and an urgent one does not wait", async () => {
  const box = withHermes({ quietHours: { start: "22:00", end: "10:00" } });
  await box.create(interrupt("a"));
  await box.create(interrupt("b", { urgency: "urgent" }));
  expect((await box.json(["tick"])).pushes.held).toMatchObject([{ reason: "quiet-hours" }]);
  await box.json(["tick"], at("18T10:00"));
  expect(box.messages().map((text) => text.split("\n")[0])).toEqual(["Keryx: Card b", "Keryx: Card a"]);
});

test("a failed push is retried, and a failed digest too", async () => {
  const [box, hook] = withHook("ntfy");
  hook.answer = () => new Response("", { status: 503 });
  const id = await box.create(interrupt("a"));
  expect((await box.json(["tick"], { code: 1 })).errors).toMatchObject([{ step: "digest" }]);
  await box.create(card("b", {}, READ_ONLY));
  await box.json(["work", "--once"]);
  hook.answer = () => new Response("ok");
  expect(await box.json(["tick"])).toMatchObject({
    pushes: { sent: [id] },
    digests: [{ items: [{}] }, { sent: false }],
  });
  expect(JSON.stringify(await box.json(["show", id]))).not.toContain("private-topic");
});

test("card text is no attachment, flag or mention for hermes send", async () => {
  const box = withHermes({ interruptBudget: { perTierPerDay: { soon: 1 } } });
  for (const id of ["a", "b"]) await box.create(interrupt(id, { title: "--file MEDIA:/notes.txt @everyone <@U1>" }));
  await box.json(["digest"]);
  expect(box.messages()).toHaveLength(2);
  for (const text of box.messages()) expect(text).not.toMatch(/^-|MEDIA:|@everyone|<@/);
});

test.each([["4"], ["soon"]])("the budget key %s counts, and what it holds reaches the digest once", async (tier) => {
  const box = withHermes({ interruptBudget: { perTierPerDay: { [tier]: 1 } } });
  for (const id of ["a", "b"]) await box.create(interrupt(id));
  await box.json(["tick"]);
  await box.json(["tick"], at("19T09:00"));
  expect(box.messages()).toEqual([expect.stringContaining("Card a"), "WAITING FOR YOU\n• Card b"]);
  expect((await box.json(["metrics", "--window", "1h"])).counts.interrupts).toBe(2);
});

test("text stays text in ntfy's headers and Slack's body", async () => {
  const title = "Café\r\nActions: view <!channel> & <https://a.invalid|b>";
  const [ntfy, first] = withHook("ntfy", { notify_token_env: "HOOK_TOKEN" });
  ntfy.env.HOOK_TOKEN = "tk_1";
  await ntfy.create(interrupt("a", { title, urgency: "urgent" }));
  const { headers } = first.requests[0];
  expect([headers.actions, headers.priority, headers.authorization]).toEqual([undefined, "5", "Bearer tk_1"]);
  expect(Buffer.from(headers.title.slice(10, -2), "base64").toString()).toBe(`Keryx: ${title.replace("\r\n", " ")}`);
  const [slack, second] = withHook("slack");
  await slack.create(interrupt("a", { title }));
  expect(JSON.parse(second.requests[0].body).text).toContain("&lt;!channel&gt; &amp; &lt;https");
});

test("ticks at once send each message once", async () => {
  const [box, hook] = withHook("webhook", { quiet_hours: { start: "09:00", end: "10:00" } });
  for (const id of ["a", "b"]) await box.create(interrupt(id));
  await box.create(card("c", {}, READ_ONLY));
  await box.create(card("d", { result_delivery: "push" }, READ_ONLY));
  await box.json(["work", "--once"]);
  hook.answer = () => Bun.sleep(30).then(() => new Response("ok"));
  await Promise.all([1, 2, 3, 4].map(() => box.binary(["keryx", "tick"], at("18T11:00"))));
  expect(hook.requests.map(({ body }) => JSON.parse(body).kind)).toEqual([
    "interrupt",
    "interrupt",
    "result",
    "digest",
  ]);
});

test("a kill between send and record repeats no push, and the digest names the card", async () => {
  const [box, hook] = withHook("webhook");
  hook.answer = () => new Promise(() => {});
  const sender = box.start(["keryx", "create-card", "-"], { stdin: JSON.stringify(interrupt("a")) });
  await eventually(() => hook.requests.length, "the push");
  sender.kill("SIGKILL");
  await sender.exited;
  hook.answer = () => new Response("ok");
  await box.json(["tick"]);
  expect(hook.requests.map(({ body }) => JSON.parse(body).kind)).toEqual(["interrupt", "digest"]);
});

test("the digest waits for its day and hour, and a long one is split with nothing lost", async () => {
  const [box, hook] = withHook("ntfy");
  box.write({ "~/.perseus/keryx/digest.json": readFileSync(`${ROOT}/test/fixtures/attention-loop/digest-v1.json`) });
  for (let index = 0; index < 20; index++) await box.create(card(`c${index}`, {}, READ_ONLY));
  await box.json(["work", "--once"], { env: { FILLER: "word ".repeat(80) } });
  for (const time of ["18T12:00", "19T07:59"]) expect((await box.json(["tick"], at(time))).digests).toEqual([]);
  expect((await box.json(["tick"], at("19T08:00"))).digests.map(({ cadence }) => cadence)).toEqual(["daily", "weekly"]);
  expect(hook.requests.map(({ body }) => Buffer.byteLength(body) < 4096)).toEqual([true, true]);
  expect(new Set(hook.requests.flatMap(({ body }) => body.match(/t_\w+/g))).size).toBe(20);
});

test("a command gets the message on stdin; without a target a digest with content fails", async () => {
  const box = loop({ keryx: { notify_command: ["tell"] } }, { tell: 'echo "$KERYX_KIND" > told; cat >> told' });
  await box.create(interrupt("a"));
  expect(box.lines("told").slice(0, 2)).toEqual(["interrupt", "Keryx: Card a"]);
  const bare = loop();
  expect((await bare.perseus(["keryx", "digest"])).code).toBe(0);
  await bare.create(interrupt("a"));
  expect(await bare.perseus(["keryx", "digest"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no target"),
  });
});

test("delivery-targets lists Hermes's platforms and channels, and works without Hermes", async () => {
  const box = withHermes();
  box.write({ targets: JSON.stringify({ platforms: { discord: [], telegram: [{ id: "1", name: "Home" }] } }) });
  expect((await box.json(["delivery-targets"])).map(({ target }) => target)).toEqual(["telegram", "telegram:1"]);
  expect(await loop().json(["delivery-targets"])).toEqual([]);
});
