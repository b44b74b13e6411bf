import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { ROOT } from "../../support/sandbox.ts";
import { useLoops } from "./loop.ts";

const loop = useLoops();
const PERMISSION = { notification_type: "permission_prompt", message: "Claude needs your permission to use Bash" };

async function hook(box, event, session_id, fields = {}, host = "claude-code") {
  const stdin = JSON.stringify({ session_id, cwd: box.ws, ...fields });
  const result = await box.perseus(["hook", event, "--host", host], { stdin });
  expect(result).toMatchObject({ code: 0, stderr: "" });
  return result.stdout;
}

const titles = async (box) => (await box.json(["list"])).map(({ title }) => title.replace(/ in .*/, ""));

test("each waiting conversation is one card, which says who waits for what", async () => {
  const box = loop();
  const twice = await Promise.all([hook(box, "notify", "a", PERMISSION), hook(box, "notify", "a", PERMISSION)]);
  expect(twice).toEqual(["{}\n", "{}\n"]);
  const command = `curl -H "Authorization: Bearer ghp_${"a1B2".repeat(9)}"`;
  await hook(box, "notify", "b", { tool_name: "Bash", tool_input: { command } }, "codex");
  await hook(box, "notify", "c", { notification_type: "ToolPermission", message: "Run ls?" }, "gemini-cli");
  await hook(box, "notify", "d", { notification_type: "auth_success", message: "Logged in" });
  await hook(box, "notify", "a", { notification_type: "idle_prompt", message: "Claude is waiting for your input" });
  expect(await titles(box)).toEqual([
    "Codex waits for your permission",
    "Gemini CLI waits for your permission",
    "Claude Code waits for your input",
  ]);
  const [{ body }] = await box.json(["list"]);
  expect(body).toContain("Bash: curl");
  expect(body).not.toContain("ghp_");
  expect((await box.json(["metrics"])).counts.interrupts).toBe(0);
});

test("a cleared wait is not brought back, since it might never leave again", async () => {
  const box = loop();
  await hook(box, "notify", "a", PERMISSION);
  const [{ id }] = await box.json(["list"]);
  await box.json(["dismiss", id, "--irrelevant"]);
  expect([(await box.perseus(["keryx", "cancel", id])).code, await box.status(id)]).toEqual([1, "archived"]);
});

test.each(["prompt", "post-tool", "stop", "session-end", "session-start"])(
  "%s ends that conversation's wait",
  async (event) => {
    const box = loop();
    await hook(box, "notify", "a", PERMISSION);
    await hook(box, "notify", "b", PERMISSION);
    await hook(box, "pre-tool", "a");
    const [, other] = await box.json(["list"]);
    await hook(box, event, "a");
    expect(await box.json(["list"])).toEqual([other]);
    await hook(box, "notify", "a", PERMISSION);
    expect(await titles(box)).toHaveLength(2);
  },
);

test("no board is made without a wait, for a worker, or with the built-in cards turned off", async () => {
  const box = loop();
  for (const event of ["prompt", "post-tool", "stop", "notify"]) await hook(box, event, "a");
  box.env.PERSEUS_WORKER_MODE = "write";
  await hook(box, "notify", "a", PERMISSION);
  const off = loop({ keryx: { collect_own_signals: false } });
  await hook(off, "notify", "a", PERMISSION);
  expect([box, off].map((each) => existsSync(each.path("~/.perseus/keryx/board.db")))).toEqual([false, false]);
});

test("only a conversation that still waits after the delay is pushed, with nothing else running", async () => {
  const box = loop({ keryx: { notify_command: ["tell"], wait_push_delay_s: 3 } }, { tell: 'cat >> "$HOME/told"' });
  delete box.env.PERSEUS_NOW;
  await hook(box, "notify", "answered", PERMISSION);
  await hook(box, "post-tool", "answered");
  await hook(box, "notify", "forgotten", PERMISSION);
  while (
    !(await box.json(["show", (await box.json(["list"]))[0].id])).events.some(({ kind }) => kind === "notification")
  )
    await Bun.sleep(200);
  expect(box.lines("~/told")).toEqual([
    expect.stringMatching(/^Keryx: Claude Code waits for your permission in /),
    PERMISSION.message,
    `Conversation forgotten, in ${box.ws}`,
  ]);
});

test("a tick holds a fresh wait back, and ends one whose assistant has been silent for a day", async () => {
  const box = loop({}, { tell: 'cat >> "$HOME/told"' });
  await hook(box, "notify", "a", PERMISSION);
  const stored = "~/.perseus/keryx/waits/0123456789abcdef01234567.json";
  box.write({
    "~/.perseus/config.yaml": "keryx: {notify_command: [tell], digest_hour: 23}",
    [stored]: readFileSync(`${ROOT}/test/fixtures/attention-loop/wait-v1.json`),
  });
  const later = (seconds) => {
    box.env.PERSEUS_NOW = new Date(Date.parse(box.env.PERSEUS_NOW) + seconds * 1000).toISOString();
    return box.json(["tick"]);
  };
  expect((await later(29)).pushes.sent).toEqual([]);
  expect((await later(1)).pushes.sent).toHaveLength(1);
  await later(86_400);
  expect([await titles(box), existsSync(box.path(stored))]).toEqual([[], false]);
});

test("Hermes names its conversation and command among its extras", async () => {
  const box = loop();
  const fields = { tool_name: null, extra: { session_key: "cli", command: "rm -r build" } };
  await hook(box, "notify", "", fields, "hermes");
  expect(await titles(box)).toEqual([expect.stringMatching(/^Hermes.* waits for your permission$/)]);
  await hook(box, "post-tool", "", fields, "hermes");
  expect(await titles(box)).toEqual([]);
});
