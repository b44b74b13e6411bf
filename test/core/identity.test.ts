import { expect, test } from "bun:test";
import { cpSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Context } from "../../src/core/context.ts";
import { plainAddress } from "../../src/core/repository.ts";
import { latestCheckpoint } from "../../src/memory/checkpoints/store.ts";
import { observeReads } from "../../src/system/files.ts";
import { sha256 } from "../../src/text/scalars.ts";
import { ROOT, useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const INIT = "git init -q -b main && git commit -q --allow-empty -m first";
const EVERYTHING = ["checkpoint", "narrative", "decision", "message", "note", "suggestion"];
const LEARNT = ["decision", "note"];

async function shell(box, line) {
  box.cwd = box.root;
  const { code, stderr } = await box.sh(line);
  expect(code, stderr).toBe(0);
}

/** Runs commands in a folder of the sandbox, and gives what they print. */
function inFolder(box, name, env = {}) {
  return async (...args) => {
    box.cwd = join(box.root, name);
    const { code, stdout, stderr } = await box.perseus(args, { env });
    expect(code, stderr).toBe(0);
    return stdout;
  };
}

async function fill(run, word = "kelp") {
  await run("checkpoint", "--task", `${word}-task`, "--notes", `We chose ${word}-store.`);
  await run("inbox", "send", `${word}-message`);
  await run("vault", "add", `The ${word}-note is about harbours`);
  await run("suggest", `${word}-suggestion`);
}

async function found(run, word = "kelp") {
  const story = await run("memory", "show");
  const seen = {
    checkpoint: (await run("recover")).includes(`${word}-task`),
    narrative: story.includes(`${word}-task`),
    decision: story.includes(`${word}-store`),
    message: (await run("inbox", "list")).includes(`${word}-message`),
    note: (await run("vault", "search", "harbours")).includes(`${word}-note`),
    suggestion: (await run("oracle", "log")).includes(`${word}-suggestion`),
  };
  return EVERYTHING.filter((kind) => seen[kind]);
}

async function filledRepository(setUp = "true") {
  const box = sandbox();
  await shell(box, `cd ws && ${INIT} && ${setUp}`);
  await fill(inFolder(box, "ws"));
  return box;
}

test("a renamed repository keeps everything, and a stranger at its old path gets nothing", async () => {
  const box = await filledRepository();
  const [moved, stranger] = [inFolder(box, "moved"), inFolder(box, "ws")];
  await shell(box, "mv ws moved && mkdir ws");
  expect(await found(stranger)).toEqual([]);
  await shell(box, `cd ws && ${INIT}`);
  await fill(stranger, "reef");
  expect([await found(moved), await found(moved, "reef")]).toEqual([EVERYTHING, []]);
  await fill(moved, "gull");
  await shell(box, "mv moved again");
  expect(await found(inFolder(box, "again"), "gull")).toEqual(EVERYTHING);
  expect([await found(stranger), await found(stranger, "gull")]).toEqual([[], []]);
  expect(await found(stranger, "reef")).toEqual(EVERYTHING);
});

test("what a folder stored before `git init` follows the repository", async () => {
  const box = sandbox();
  await fill(inFolder(box, "ws"));
  await shell(box, `cd ws && ${INIT}`);
  await inFolder(box, "ws")("inbox", "send", "Hello");
  await shell(box, `mv ws moved && mkdir ws && cd ws && ${INIT}`);
  expect([await found(inFolder(box, "moved")), await found(inFolder(box, "ws"))]).toEqual([EVERYTHING, []]);
});

test("a removed worktree leaves only what it learnt, even to a new one at its path", async () => {
  const box = sandbox();
  await shell(box, `cd ws && ${INIT} && git worktree add -q ../topic`);
  await fill(inFolder(box, "topic"));
  await shell(box, "cd ws && git worktree remove ../topic && git worktree add -q -b other ../topic");
  expect([await found(inFolder(box, "ws")), await found(inFolder(box, "topic"))]).toEqual([LEARNT, LEARNT]);
  await fill(inFolder(box, "ws"), "reef");
  expect(await found(inFolder(box, "ws"))).toEqual(LEARNT);
  expect(await inFolder(box, "ws")("memory", "query", "kelp-store")).toContain("We chose kelp-store.");
});

test("a copied folder is another worktree", async () => {
  const box = await filledRepository();
  await shell(box, "cp -R ws copy");
  await fill(inFolder(box, "copy"), "reef");
  expect([await found(inFolder(box, "copy")), await found(inFolder(box, "ws"))]).toEqual([LEARNT, EVERYTHING]);
  expect(await found(inFolder(box, "ws"), "reef")).toEqual(LEARNT);
});

test("clones of one origin share what was learnt, and at one path the work too", async () => {
  const box = await filledRepository("git remote add origin git@example.invalid:a/shop.git");
  const clone = (name, url) => `mkdir ${name} && cd ${name} && ${INIT} && git remote add origin ${url}`;
  await shell(box, clone("second", "https://example.invalid/a/shop"));
  await shell(box, clone("fork", "https://example.invalid/b/shop"));
  expect([await found(inFolder(box, "second")), await found(inFolder(box, "fork"))]).toEqual([LEARNT, []]);
  await shell(box, `rm -rf ws && ${clone("ws", "https://example.invalid/a/shop")}`);
  expect(await found(inFolder(box, "ws"))).toEqual(EVERYTHING);
});

test("a project that takes a new origin leaves its template's other clones", async () => {
  const box = await filledRepository("git remote add origin https://example.invalid/template");
  await shell(box, "git -C ws remote set-url origin https://example.invalid/mine");
  await inFolder(box, "ws")("inbox", "send", "Hello");
  await shell(box, `mkdir next && cd next && ${INIT} && git remote add origin https://example.invalid/template`);
  expect([await found(inFolder(box, "next")), await found(inFolder(box, "ws"))]).toEqual([[], EVERYTHING]);
});

test("committed copies of the id files claim nothing", async () => {
  const box = await filledRepository("git remote add origin https://example.invalid/shop");
  const files = "../ws/.git/perseus-id ../ws/.git/perseus-worktree ../ws/.git/config";
  await shell(box, `mkdir other && cd other && ${INIT} && cp ${files} . && git add . && git commit -qm ids`);
  await shell(box, "git clone -q other clone");
  expect(await found(inFolder(box, "clone"))).toEqual([]);
});

test("a sync can be undone after a rename", async () => {
  const box = sandbox({ "agents/pilot.agent.md": "---\nname: pilot\ndescription: Steers\n---\nSteer.\n" });
  await shell(box, `cd ws && ${INIT}`);
  await inFolder(box, "ws")("agents", "sync", "--target", "claude-code");
  await shell(box, "mv ws moved && test -f moved/.claude/agents/pilot.md");
  await inFolder(box, "moved")("agents", "sync", "--undo");
  await shell(box, "test ! -e moved/.claude/agents/pilot.md");
});

const GATE = { ".perseus/config.yaml": "render:\n  allow_query_shell: true\n" };
const isApproved = async (box, name) =>
  JSON.parse(await inFolder(box, name)("trust", "--json")).requests[0].state === "approved";

test("an approval follows a rename, and passes to no copy or clone", async () => {
  const box = sandbox(GATE);
  const create = `${INIT} && git remote add origin https://example.invalid/shop`;
  await shell(box, `cd ws && ${create}`);
  await inFolder(box, "ws")("trust", "allow");
  await shell(box, `mv ws moved && mkdir ws && cp -R moved/.perseus ws && cd ws && ${create}`);
  expect([await isApproved(box, "moved"), await isApproved(box, "ws")]).toEqual([true, false]);
  await inFolder(box, "moved")("inbox", "send", "Hello");
  await shell(box, "cp -R moved copy");
  expect(await isApproved(box, "copy")).toBe(false);
  await inFolder(box, "moved")("trust", "deny");
  expect(await isApproved(box, "moved")).toBe(false);
});

test("an approval that is known by its path ends with its folder", async () => {
  const box = sandbox(GATE);
  await inFolder(box, "ws")("trust", "allow");
  expect(await isApproved(box, "ws")).toBe(true);
  await shell(box, "mv ws old && sleep 0.05 && mkdir ws && sleep 0.05 && cp -R old/.perseus ws");
  expect(await isApproved(box, "ws")).toBe(false);
});

test("a damaged record of the workspace costs nothing", async () => {
  const box = await filledRepository();
  const folder = join(box.state, "projects/workspaces");
  box.write({ [join(folder, readdirSync(folder)[0])]: '{"vers' });
  expect(await found(inFolder(box, "ws"))).toEqual(EVERYTHING);
});

test("the spellings of one address agree, and other addresses differ", () => {
  const same = ["git@Host.test:a/b.git", "ssh://git@host.test:22/a/b", "https://me:pw@host.test/a/b.git/"];
  expect(same.map((url) => plainAddress(url, "/w"))).toEqual(same.map(() => "host.test/a/b"));
  expect(["../b.git", "file:///b", "/b/.git"].map((url) => plainAddress(url, "/w"))).toEqual(["/b", "/b", "/b"]);
  expect(plainAddress("https://host.test:8443/a/b", "/w")).toBe("host.test:8443/a/b");
});

test("the records of version 1 open", () => {
  const fixture = (name) => readFileSync(join(ROOT, "test/fixtures/identity", name), "utf8");
  const id = sha256("worktree-00112233445566778899aabbccddeeff\n").slice(0, 32);
  const box = sandbox({
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/perseus-worktree": fixture("perseus-worktree"),
    [`~/.perseus/projects/workspaces/${id}.json`]: fixture("workspace-v1.json"),
  });
  expect(new Context({ cwd: box.ws, env: box.env }, []).identity.key).toBe("0123456789abcdef");
});

test("two machines' records merge, and a late checkpoint takes its place by time", async () => {
  const box = sandbox();
  const away = join(box.root, "away");
  const at = (time, env) => inFolder(box, "ws", { PERSEUS_NOW: `2026-05-18T${time}Z`, ...env });
  const there = { PERSEUS_HOME: away };
  await at("09:30:00", there)("checkpoint", "--task", "Cart", "--status", "begun", "--notes", "We chose kelp.");
  await at("09:30:20")("checkpoint", "--task", "Cart", "--status", "half");
  await at("10:00:00")("checkpoint", "--task", "Cart", "--status", "done");
  for (const env of [there, {}]) await at("10:00:00", env)("inbox", "send", "Same second");
  for (const name of ["checkpoints", "inbox"]) {
    const filter = (path) => !path.includes("latest");
    cpSync(join(away, name), join(box.state, name), { recursive: true, force: false, filter });
  }
  const run = at("11:00:00");
  expect(await run("memory", "update")).toContain("1 new checkpoint");
  expect(await run("memory", "update")).toContain("Nothing new");
  const story = await run("memory", "show");
  expect(story).toMatch(/— We chose kelp\.[\s\S]*\| Cart \| done \|/);
  expect(story.match(/(?<=Status:\*\* )\w+/g)).toEqual(["done", "half", "begun"]);
  expect((await run("inbox", "list")).match(/Same second/g)).toHaveLength(2);
});

test("in a crowded folder, other projects' checkpoints are read once, and a file that arrives is found", async () => {
  const box = sandbox();
  const record = (task, workspace, day) => `task: ${task}\nworkspace: ${workspace}\nwritten: '${day}T00:00:00+00:00'\n`;
  const store = "~/.perseus/checkpoints";
  box.write({ [`${store}/2026-01-01T0000.yaml`]: record("Ours", box.ws, "2026-01-01") });
  for (let n = 1; n <= 150; n++) box.write({ [`${store}/2026-02-01T0000_${n}.yaml`]: record("x", "/x", "2026-02-01") });
  const latest = () => latestCheckpoint(new Context({ cwd: box.ws, env: box.env }, []))?.task;
  await Bun.sleep(50);
  expect(latest()).toBe("Ours");
  const read = [];
  observeReads((path, access) => read.push(access ?? path));
  expect(latest()).toBe("Ours");
  observeReads();
  expect(read.filter((path) => path === "list" || path.includes("2026-02"))).toEqual([]);
  box.write({ arriving: record("Arrived", box.ws, "2026-02-01") });
  renameSync(box.path("arriving"), box.path(`${store}/2026-02-01T0000_7.yaml`));
  expect(latest()).toBe("Arrived");
  rmSync(box.path(`${store}/2026-02-01T0000_7.yaml`));
  expect(latest()).toBe("Ours");
});
