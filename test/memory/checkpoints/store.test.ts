import { expect, test } from "bun:test";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { Context } from "../../../src/core/context.ts";
import { workspaceHash } from "../../../src/core/workspace.ts";
import { isSurelyBefore, nextStem } from "../../../src/memory/checkpoints/ids.ts";
import { formatRecord, glanceAtWorkspace } from "../../../src/memory/checkpoints/record.ts";
import { CHECKPOINTS } from "../../../src/memory/checkpoints/settings.ts";
import {
  compareIds,
  latestCheckpoint,
  listCheckpoints,
  writeCheckpoint,
} from "../../../src/memory/checkpoints/store.ts";
import { UTC } from "../../../src/text/time.ts";
import { parseTypedYaml } from "../../../src/text/yaml.ts";
import { NOW, ROOT, useSandboxes } from "../../support/sandbox.ts";
import { atEachStep, killedAt } from "../../support/steps.ts";

const sandbox = useSandboxes();
const STORE = "~/.perseus/checkpoints";
const FIXTURES = join(ROOT, "test/fixtures/checkpoints");
const FIXTURE_WORKSPACE = "/tmp/perseus-fixture/shop";
const keeping = (count) => ({ "~/.perseus/config.yaml": `checkpoints:\n  max_keep: ${count}\n` });
const tasks = (records) => records.map(({ task }) => task);

function contextOf(box, features = [], warnings = []) {
  return new Context({ cwd: box.ws, env: box.env, stderr: (line) => warnings.push(line) }, [
    { title: "", settings: Object.values(CHECKPOINTS) },
    ...features,
  ]);
}

/** Moves a fixture's workspace to the sandbox, and nothing else. */
function withFixture(name) {
  const box = sandbox();
  box.env.PERSEUS_NOW = "2027-06-01T00:00:00Z";
  const [from, to] = [workspaceHash(FIXTURE_WORKSPACE), workspaceHash(box.ws)];
  for (const file of readdirSync(join(FIXTURES, name))) {
    const text = readFileSync(join(FIXTURES, name, file), "utf8").replace(FIXTURE_WORKSPACE, box.ws);
    box.write({ [`${STORE}/${file.replace(from, to).replace(from.slice(0, 12), to.slice(0, 12))}`]: text });
  }
  return box;
}

test("a store of the Python Perseus 1.0.26 opens, and a relative workspace stays with its pointer", async () => {
  const box = withFixture("python-1.0.26");
  const ctx = contextOf(box);
  expect(latestCheckpoint(ctx)).toMatchObject({
    status: "yes",
    notes: expect.stringMatching(/it\.\nSecond line, café 缓存$/),
  });
  expect(listCheckpoints(ctx, { scope: "all" })).toHaveLength(3);
  expect(latestCheckpoint(ctx.inWorkspace(box.home))).toBeUndefined();
  await writeCheckpoint({ task: "New", status: "ours" }, ctx);
  expect(listCheckpoints(ctx).map(({ status }) => status)).toEqual(["schema written", "yes", "ours"]);
});

test("a store of the Python Perseus 1.0.5 opens, and its pointer is kept current", async () => {
  const box = withFixture("python-1.0.5");
  const ctx = contextOf(box);
  expect(latestCheckpoint(ctx).status).toBe("done — handler written and tested");
  await writeCheckpoint({ task: "New" }, ctx);
  expect(tasks(listCheckpoints(ctx))).toEqual(["Rewrite the webhook handler", "New"]);
  expect(box.read(`${STORE}/latest-${workspaceHash(box.ws).slice(0, 12)}.yaml`)).toContain("task: New");
});

test("version 1 opens, and is what gets written, for the owner alone", async () => {
  const old = withFixture("v1");
  const box = sandbox({ ".git/HEAD": "ref: refs/heads/main\n" });
  const { path } = await writeCheckpoint(latestCheckpoint(contextOf(old)), contextOf(box));
  expect(box.read(path)).toBe(old.read(`${STORE}/2026-05-18T0930.yaml`).replace(old.ws, box.ws));
  expect(box.read(`${STORE}/latest.yaml`)).toBe(box.read(path));
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("ids rise within a minute, and a name never passes for older than its time, in any zone", () => {
  const start = Date.parse(NOW);
  const ids = [];
  for (const digit of "fedcba987654") ids.push(`${nextStem(start, UTC, ids)}-${digit.repeat(8)}`);
  expect(ids.toReversed().sort(compareIds)).toEqual(ids);
  const holds = fc.property(fc.integer({ min: -720, max: 840 }), fc.nat(1e9), (offset, elapsed) => {
    const id = nextStem(start + elapsed, { offsetMinutes: () => offset });
    expect(isSurelyBefore(id, start + elapsed)).toBe(false);
    expect(isSurelyBefore(id, start + elapsed + 2 * 86_400_000)).toBe(true);
  });
  fc.assert(holds, { seed: 1 });
});

test("a glance at the workspace is right or declines", () => {
  const piece = fc.constantFrom("/", "a", " ", "#", "'", ":", "\n", "é", "\\", "\nworkspace: /x");
  const agrees = fc.property(fc.string({ unit: piece }), fc.string({ unit: piece }), (name, notes) => {
    const text = formatRecord({ notes, workspace: `/${name}`, written: NOW });
    expect([`/${name}`, undefined]).toContain(glanceAtWorkspace(text));
  });
  fc.assert(agrees, { seed: 1 });
  expect(glanceAtWorkspace(formatRecord({ task: "a", workspace: "/a b", written: NOW }))).toBe("/a b");
});

test("neither pruning nor deleting frees an id", async () => {
  const ctx = contextOf(sandbox(keeping(2)));
  for (let index = 0; index < 12; index++) await writeCheckpoint({ task: `t${index}` }, ctx);
  expect(tasks(listCheckpoints(ctx))).toEqual(["t10", "t11"]);
  const { id, path } = latestCheckpoint(ctx);
  rmSync(path);
  expect((await writeCheckpoint({ task: "after" }, ctx)).id).not.toBe(id);
});

test("listing from a time leaves older files unread", async () => {
  const box = sandbox({ [`${STORE}/2026-01-01T0000.yaml`]: "task: 'cut" });
  const warnings = [];
  const ctx = contextOf(box, [], warnings);
  await writeCheckpoint({ task: "one" }, ctx);
  await writeCheckpoint({ task: "two" }, ctx);
  expect(tasks(listCheckpoints(ctx, { since: Date.parse(NOW) }))).toEqual(["one", "two"]);
  expect(warnings).toEqual([]);
  expect(tasks(listCheckpoints(ctx))).toEqual(["one", "two"]);
  expect(warnings).toHaveLength(1);
});

test("automatic checkpoints never displace a written one", async () => {
  const box = sandbox(keeping(1));
  const ctx = contextOf(box);
  await writeCheckpoint({ task: "first auto", automatic: true }, ctx);
  expect((await box.render("@waypoint")).stdout).toContain("(automatic)\n**Task:** first auto");
  await writeCheckpoint({ task: "written" }, ctx);
  await writeCheckpoint({ task: "later auto", automatic: true }, ctx);
  expect(tasks(listCheckpoints(ctx))).toEqual(["written", "later auto"]);
  expect((await box.perseus(["recover"])).stdout).toContain("task: written");
  expect(box.read(`${STORE}/latest.yaml`)).toContain("task: written");
});

test("nothing is pruned before the listeners have seen it", async () => {
  let seen = [];
  const listen = (ctx) => {
    seen = tasks(listCheckpoints(ctx));
    if (seen.length < 3) throw new Error("not now");
  };
  const listeners = [{ event: "checkpoint-written", job: "listening", load: async () => listen }];
  const ctx = contextOf(sandbox(keeping(1)), [{ title: "", listeners }]);
  for (const task of ["a", "b", "c"]) await writeCheckpoint({ task }, ctx);
  expect(seen).toEqual(["a", "b", "c"]);
  expect(tasks(listCheckpoints(ctx))).toEqual(["c"]);
});

test("recover stays valid YAML when it masks what an older writer stored", async () => {
  const box = sandbox();
  const token = "ghp_FAKEFAKEFAKEFAKEFAKEFAKEFAKEFAKE0000";
  const record = `task: ${token} first\nblockers: [a]\ndb_password: hunter2\nworkspace: ${box.ws}\nwritten: ${NOW}\n`;
  box.write({ [`${STORE}/2026-05-18T0930.yaml`]: record });
  const { stdout } = await box.perseus(["recover"]);
  expect(stdout).not.toMatch(/ghp_FAKE|hunter2/);
  expect(parseTypedYaml(stdout, { file: "" })).toMatchObject({
    task: expect.stringMatching(/ first$/),
    blockers: ["a"],
  });
});

test("parallel writers lose nothing", async () => {
  const box = sandbox(keeping(100));
  const names = Array.from({ length: 40 }, (_, index) => `t${index}`);
  const results = await Promise.all(names.map((task) => box.binary(["checkpoint", "--task", task])));
  expect(results.filter(({ code, stderr }) => code !== 0 || stderr !== "")).toEqual([]);
  const stored = listCheckpoints(contextOf(box));
  expect(tasks(stored).sort()).toEqual(names.sort());
  expect(box.read(`${STORE}/latest.yaml`)).toBe(box.read(stored.at(-1).path));
});

test("writers killed as they write leave the store readable", async () => {
  const box = sandbox();
  mkdirSync(box.path(STORE), { recursive: true });
  const leftovers = () => readdirSync(box.path(STORE)).filter((name) => name.endsWith(".tmp"));
  const notes = "word ".repeat(6000).trim();
  await atEachStep((step) => killedAt(box, ["checkpoint", "--task", "killed", "--notes", notes], step));
  expect(await box.binary(["checkpoint", "--task", "last"])).toMatchObject({ code: 0, stderr: "" });
  const warnings = [];
  const stored = listCheckpoints(contextOf(box, [], warnings));
  expect(stored.pop().task).toBe("last");
  expect([...warnings, ...leftovers(), ...stored.filter((record) => record.notes !== notes)]).toEqual([]);
});

test("a write that the disk refuses gives one line and changes nothing", async () => {
  const box = sandbox();
  await box.binary(["checkpoint", "--task", "kept"]);
  const before = readdirSync(box.path(STORE));
  const { code, stderr } = await box.sh('ulimit -f 0; "$PERSEUS" checkpoint --task lost');
  expect(code).toBe(1);
  expect(stderr).toMatch(/^perseus: cannot write .*size limit.*\n$/);
  expect(readdirSync(box.path(STORE))).toEqual(before);
  expect((await box.binary(["recover"])).stdout).toContain("task: kept");
});
