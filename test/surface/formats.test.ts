// Most fixtures are opened beside their feature's tests. Here are the rest, and the check of spec/formats.md.
import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Context } from "../../src/core/context.ts";
import { workspaceHash } from "../../src/core/workspace.ts";
import { keptTally } from "../../src/memory/suggestion-log/tally.ts";
import { FEATURES } from "../../src/registry.ts";
import { finished, ROOT, useSandboxes } from "../support/sandbox.ts";

const FIXTURES = join(ROOT, "test/fixtures");
const sandbox = useSandboxes();
const fixture = (name) => readFileSync(join(FIXTURES, name), "utf8");
const json = async (box, line) => JSON.parse((await box.perseus([...line.split(" "), "--json"])).stdout);

test("every fixture that the page names exists, and every folder of fixtures is on the page", () => {
  const rows = readFileSync(join(ROOT, "spec/formats.md"), "utf8")
    .split("\n## ")[0]
    .match(/^\|.*\|$/gm);
  const named = rows.slice(2).flatMap(
    (row) =>
      row
        .split("|")
        .at(-2)
        .match(/(?<=`)[^`\s]+(?=`)/g) ?? [],
  );
  expect(named.filter((name) => !existsSync(join(FIXTURES, name)))).toEqual([]);
  const listed = named.map((name) => name.split("/")[0]);
  const notOurFormats = ["reminders", "transcripts"];
  expect(
    readdirSync(FIXTURES)
      .filter((name) => !listed.includes(name))
      .sort(),
  ).toEqual(notOurFormats);
});

test("a sync journal of version 1 can be undone", async () => {
  const box = sandbox({
    ".claude/agents/pilot.md": fixture("agent-sync/synced/pilot.md"),
    ".perseus/agents.lock.json": fixture("agent-sync/synced/agents.lock.json"),
  });
  box.write({
    [`~/.perseus/agent-sync/${workspaceHash(box.ws)}/last.json`]: fixture("agent-sync/synced/journal-v1.json"),
  });
  expect(await box.perseus(["agents", "sync", "--undo"])).toMatchObject({ code: 0, stderr: "" });
  expect(existsSync(box.path(".claude/agents/pilot.md"))).toBe(false);
});

test("a cache entry of version 1 is served", async () => {
  const box = sandbox();
  const render = async () => (await box.render("@env TIDE @cache ttl=600\n", { env: { TIDE: "high" } })).stdout;
  await render();
  const [name] = readdirSync(box.path("~/.perseus/cache"));
  box.write({ [`~/.perseus/cache/${name}`]: fixture("cache/entry-v1.json").replace('"high"', '"kept"') });
  expect(await render()).toBe("kept\n");
});

test("a message of version 1 opens", async () => {
  const box = sandbox();
  box.write({
    [`~/.perseus/inbox/${workspaceHash(box.ws)}/2026-05-18T093000-a.yaml`]: fixture("teamwork/message-v1.yaml"),
  });
  expect(await json(box, "inbox read 2026")).toMatchObject({
    sender: "a",
    recipient: "b",
    subject: "Hello",
    body: "There",
  });
});

test("a policy of version 1 opens", async () => {
  const box = sandbox({ "~/.perseus/keryx/policies/keryx-mail.json": fixture("attention/policy-v1.json") });
  expect((await json(box, "keryx policy show keryx-mail")).rules).toMatchObject([
    { id: "r-receipts", state: "active" },
  ]);
});

test("a tally of version 1 holds for the log that it counted, and for no other", () => {
  const text = fixture("suggestion-log/tally-v1.json");
  const box = sandbox({ "~/.perseus/suggestion-tally.json": text });
  const ctx = new Context({ cwd: box.ws, env: box.env }, FEATURES);
  expect(keptTally(JSON.parse(text).stamp, ctx).counts).toEqual({ '"/workspace/shop"': 1 });
  expect(keptTally("another", ctx)).toBeUndefined();
});

test("hooks, render, checkpoint and suggest do not load zod, which checks a pack on request", async () => {
  const box = sandbox({ "~/probe.js": 'process.on("exit", () => console.error(Object.keys(require.cache).join()));' });
  await box.sh("git init -q");
  await box.perseus(["init"]);
  const loadsZod = async (line) => {
    const argv = [process.execPath, "--preload", box.path("~/probe.js"), join(ROOT, "src/main.ts"), ...line.split(" ")];
    const { code, stderr } = await finished(box.spawn(argv, { stdin: '{"session_id": "one", "prompt": "tides"}' }));
    expect(code).toBe(0);
    return /node_modules[\\/]zod/.test(stderr);
  };
  const hooks = ["session-start", "prompt", "stop"].map((event) => `hook ${event} --host claude-code`);
  for (const line of ["checkpoint --task Tides", "render", "suggest tides", ...hooks])
    expect([line, await loadsZod(line)]).toEqual([line, false]);
  expect(await loadsZod("pack validate")).toBe(true);
});
