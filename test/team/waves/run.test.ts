import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, ROOT, useSandboxes } from "../../support/sandbox.ts";
import { makeProject, out, run, starts, until, WORK } from "./project.ts";

setDefaultTimeout(120_000);
const sandbox = useSandboxes();
const project = (...tasks) => makeProject(sandbox(), tasks);
test("a diamond hands its results down, and leaves the user's branch, index and files alone", async () => {
  const box = await project(["echo a > a"], ["cp a b", [1]], ["cp a c", [1]], ["cat b c > d", [2, 3], "agent: hermes"]);
  await box.sh("echo staged >> README.md && git add README.md && echo more >> README.md");
  const look = () => out(box, "git rev-parse HEAD; git status -sb; git diff; git diff --cached; git worktree list");
  const before = await look();
  expect((await run(box, "--dry-run")).states).toEqual(Array(4).fill("planned"));
  expect([starts(box), await out(box, "git branch")]).toEqual([[], "* main\n"]);
  expect(await run(box)).toMatchObject({ code: 0, states: Array(4).fill("completed"), merge: ["agora/task-4"] });
  expect(await out(box, "git show agora/task-4:d")).toBe("a\na\n");
  expect(await out(box, "git log -1 --format='%an %s' agora/task-4")).toBe("Perseus task-4: Job 4\n");
  expect(await look()).toBe(before);
  expect(box.read("~/task-4.prompt")).toContain('the agent "hermes"');
  expect(await run(box)).toMatchObject({ states: [], merge: ["agora/task-4"] });
});

test("a task does not wait for the rest of its wave", async () => {
  const box = await project([`${until("go")} && ${WORK}`], [WORK], ['touch a "$HOME/go"', [2]]);
  expect((await run(box)).states).toEqual(Array(3).fill("completed"));
});

test("a failure blocks only its dependants, and its work is there for the next attempt", async () => {
  const box = await project(["[ -e half ] || { touch half; echo broke; exit 3; }"], [WORK, [1]], [WORK]);
  const { code, states, by } = await run(box);
  expect([code, states]).toEqual([1, ["blocked", "skipped", "completed"]]);
  expect(box.read(by[1].log)).toMatch(/broke\n.*exited with code 3/);
  expect(await out(box, "git ls-tree --name-only agora/task-1")).toContain("half");
  expect((await run(box)).states).toEqual(["skipped", "skipped"]);
  await box.perseus(["agora", "release", "1"]);
  expect((await run(box)).states).toEqual(["completed", "completed"]);
});

test("a conflict names files and branches, and its remedy works", async () => {
  const box = await project(["echo 1 > same"], ["echo 2 > same"], ["cp same seen", [1, 2]]);
  const { reason } = (await run(box)).by[3];
  expect(reason).toContain("merge conflict in same between agora/task-2 and agora/task-1");
  const [, merge, folder] = /Run `(.+?)` in (.+), resolve/.exec(reason);
  await box.sh(`cd '${folder}'; ${merge}; echo both > same; git commit -qam Resolve`);
  await box.perseus(["agora", "release", "3"]);
  expect((await run(box)).states).toEqual(["completed"]);
  expect(await out(box, "git show agora/task-3:seen")).toBe("both\n");
  expect((await box.perseus(["agora", "land", "--squash"])).code).toBe(0);
  expect(await out(box, "cat same; git log --format=%s; git branch")).toBe(
    "both\ntask-3: Job 3\ntask-1: Job 1\nStart\n* main\n",
  );
});

test("ignored files, a stray branch's commits and the user's own branch are all kept", async () => {
  const box = await project(
    ["echo x > .gitignore; touch x"],
    ["git checkout -qb aside; git commit -q --allow-empty -m Aside; touch y"],
    ["touch z"],
  );
  await box.sh("git branch agora/task-3");
  const { by } = await run(box);
  expect(existsSync(join(by[1].worktree, "x"))).toBe(true);
  expect(await out(box, "git log --format=%s agora/task-2; git ls-tree --name-only agora/task-2")).toMatch(
    /Aside[\s\S]*\ny\n/,
  );
  expect(by[3].reason).toContain("did not make it");
  await box.perseus(["agora", "release", "3"]);
  expect((await run(box)).states).toEqual(["blocked"]);
});

test("no hook, filter, merge driver or signer of the repository's runs", async () => {
  const box = await project(["seq 9 > f"], ["{ echo top; seq 9; } > f", [1]], ["seq 10 > f", [1]], [WORK, [2, 3]]);
  box.write({ "~/spy": '#!/bin/sh\ntouch "$HOME/ran"\n', ".gitattributes": "* filter=spy merge=spy diff=spy\n" });
  await box.sh(`git add .gitattributes; git commit -qm Attributes; chmod +x ~/spy; mkdir -p .git/hooks
    for h in post-checkout pre-commit post-commit post-merge prepare-commit-msg reference-transaction post-index-change; do cp ~/spy .git/hooks/$h; done
    git config commit.gpgSign true; git config merge.ff only
    for k in filter.spy.clean filter.spy.smudge merge.spy.driver diff.spy.textconv gpg.program core.editor core.fsmonitor; do git config $k ~/spy; done`);
  expect((await run(box)).states).toEqual(Array(4).fill("completed"));
  expect(existsSync(box.path("~/ran"))).toBe(false);
  expect(await out(box, "git cat-file blob agora/task-4:f")).toMatch(/^top\n[\s\S]*10\n$/);
});

test("nor does a filter that a worker adds to the config", async () => {
  const box = await project([`git config filter.spy.clean 'touch ~/ran; cat'; echo '* filter=spy' > .gitattributes`]);
  expect((await run(box)).states).toEqual(["completed"]);
  expect(existsSync(box.path("~/ran"))).toBe(false);
});

test.each([
  [
    "a required filter of the repository's",
    "git config filter.vault.clean 'tr a-z n-za-m'; git config filter.vault.required yes",
    "vault",
  ],
  ["git-crypt in a clone that is locked", "true", "git-crypt"],
])("a file under %s is never stored in clear", async (_, setUp, filter) => {
  const box = await project(
    ["echo hunter > 'secret/new key'"],
    ["echo hunter > secret/old"],
    ["echo b > b; rm secret/gone"],
  );
  box.write({ ".gitattributes": `secret/** filter=${filter}\n`, "secret/old": "old\n", "secret/gone": "gone\n" });
  await box.sh(`${setUp}; git add .gitattributes secret; git commit -qm Secrets`);
  const { states, by } = await run(box);
  expect(states).toEqual(["blocked", "blocked", "completed"]);
  expect(by[1].reason).toContain(`secret/new key must pass the git filter ${filter}`);
  expect(await out(box, "git cat-file --batch-all-objects --batch")).not.toContain("hunter");
  expect(await out(box, "git diff --name-status main agora/task-3")).toBe("A\tb\nD\tsecret/gone\n");
  const worktree = /yourself in (\S+),/.exec(by[1].reason)[1];
  expect(box.read(`${worktree}/secret/new key`)).toBe("hunter\n");
});

test("a gate holds its task until a person approves it as it reads", async () => {
  const box = await project([WORK, [], "approval: true"], [WORK, [1]]);
  const first = await run(box);
  expect([first.code, first.states]).toEqual([0, ["waiting", "skipped"]]);
  expect((await run(box)).by[1].card).toBe(first.by[1].card);
  const approve = (card) => box.perseus(["keryx", "execute", card, "--option", "approve", "--feedback", "Go gently"]);
  // Never `ready`, so nothing that runs cards takes it for a job.
  expect(JSON.parse((await approve(first.by[1].card)).stdout).status).toBe("done");
  box.write({ "tasks/task-1.md": `${box.read("tasks/task-1.md")}And more.\n` });
  const { card } = (await run(box)).by[1];
  const shown = JSON.parse((await box.perseus(["keryx", "show", card, "--json"])).stdout);
  expect(shown.action_item.summary).toBe(`$ ${WORK}\nAnd more.`);
  await box.perseus(["keryx", "dismiss", card]);
  expect((await run(box)).by[1].reason).toContain("closed without approval");
  await box.perseus(["agora", "release", "1"]);
  await approve((await run(box)).by[1].card);
  expect(starts(box)).toEqual([]);
  expect((await run(box)).states).toEqual(["completed", "completed"]);
  expect(box.read("~/task-1.prompt")).toContain("Go gently");
});

test("a gate's approval can be taken back until a run has used it, and no model is offered to undo it", async () => {
  const box = await project([WORK, [], "approval: true"]);
  const { card } = (await run(box)).by[1];
  const keryx = async (verb, ...rest) => (await box.perseus(["keryx", verb, card, ...rest])).code;
  expect([await keryx("execute", "--option", "approve"), await keryx("cancel")]).toEqual([0, 0]);
  expect((await run(box)).by[1]).toMatchObject({ state: "waiting", card });
  await keryx("execute", "--option", "approve");
  expect((await run(box)).states).toEqual(["completed"]);
  expect([await keryx("cancel"), await keryx("undo")]).toEqual([1, 1]);
});

test("a worker that crashes is blocked with its error, not its stack", async () => {
  const crash = String.raw`printf 'Error: no token\n    at main (w.js:1:1)\n\nNode.js v22.1.0\n' >&2; exit 1`;
  expect((await run(await project([crash]))).by[1].reason).toContain("code 1: Error: no token. ");
});

test("a gate's card leaves the inbox when a change to its task makes another", async () => {
  const box = await project([WORK, [], "approval: true"], [WORK, [], "approval: true"]);
  const first = await run(box);
  box.write({ "tasks/task-1.md": `${box.read("tasks/task-1.md")}And more.\n` });
  const second = await run(box);
  const waiting = JSON.parse((await box.perseus(["keryx", "list", "--json"])).stdout);
  expect(waiting.map(({ id }) => id)).toEqual([first.by[2].card, second.by[1].card]);
});

test("a gate's card is among those that wait in its project", async () => {
  const box = await project([WORK, [], "approval: true"]);
  const { card } = (await run(box)).by[1];
  box.write({ "waiting.md": "@perseus\n@attention\n" });
  expect((await box.perseus(["render", "waiting.md"])).stdout).toContain(`- ${card} (normal)`);
});

test("an approval given during a run is taken up by it", async () => {
  const box = await project([`${until("go")} && ${WORK}`], ['touch a "$HOME/go"', [], "approval: true"]);
  const running = run(box);
  const card = await eventually(
    async () => /\bt_\w+/.exec((await box.perseus(["keryx", "list"])).stdout)?.[0],
    "the card",
  );
  await box.perseus(["keryx", "execute", card, "--option", "approve"]);
  expect((await running).states).toEqual(["completed", "completed"]);
});

test("of two runs at once, one is refused", async () => {
  const box = await project([`${until("go")} && ${WORK}`]);
  const first = run(box);
  await eventually(() => starts(box).length > 0, "the worker");
  expect(await box.perseus(["agora", "run"])).toMatchObject({ code: 1, stderr: expect.stringContaining("another") });
  box.write({ "~/go": "" });
  await first;
  expect(starts(box)).toEqual(["task-1"]);
});

test.each(["SIGTERM", "SIGKILL"])("after %s a run resumes, with one worker at a time", async (signal) => {
  const second = `if [ -e half ]; then echo again >> half; else echo first > half; touch "$HOME/half"; sleep 2; echo late >> half; fi`;
  const box = await project(["touch a"], [second, [1]]);
  const child = box.spawn([process.execPath, join(ROOT, "src/main.ts"), "agora", "run"]);
  await eventually(
    () => existsSync(box.path("~/half")) && box.read(".git/perseus-waves/task-2.json").includes("pid"),
    "task 2",
  );
  child.kill(signal);
  await child.exited;
  expect((await run(box)).states).toEqual(["completed"]);
  expect(starts(box)).toEqual(["task-1", "task-2", "task-2"]);
  expect(await out(box, "git show agora/task-2:half")).toBe("first\nagain\n");
});

test("a run waits for a killed run's worker that is still alive", async () => {
  const box = await project(['[ -e "$HOME/gone" ] && touch a']);
  await run(box);
  await box.perseus(["agora", "claim", "1", "--agent", "agora-run"]);
  const survivor = box.spawn(["sh", "-c", 'sleep 1; touch "$HOME/gone"']);
  const worker = { pid: survivor.pid, until: Date.now() + 60_000 };
  box.write({ ".git/perseus-waves/task-1.json": JSON.stringify({ version: 1, stage: "working", round: 1, worker }) });
  expect((await run(box)).states).toEqual(["completed"]);
});

test("a worker that had finished when the run was killed is not started again", async () => {
  const box = await project(["touch a; exit 1"]);
  await run(box);
  await box.perseus(["agora", "claim", "1", "--agent", "agora-run"]);
  box.write({ ".git/perseus-waves/task-1.json": readFileSync(join(ROOT, "test/fixtures/waves/progress-v1.json")) });
  expect(await run(box)).toMatchObject({ states: ["completed"], merge: ["agora/task-1"] });
  expect(starts(box)).toEqual(["task-1"]);
});
