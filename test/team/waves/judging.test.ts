import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isRefusal } from "../../../src/services/workers/reply.ts";
import { FURNISHINGS } from "../../../src/services/workers/workplace.ts";
import { readVerdict } from "../../../src/team/waves/prompts.ts";
import { eventually, ROOT, useSandboxes } from "../../support/sandbox.ts";
import { configure, makeProject, out, run, starts, WORK } from "./project.ts";

setDefaultTimeout(120_000);
const sandbox = useSandboxes();
const project = (...tasks) => makeProject(sandbox(), tasks);
const shown = async (box, id) => (await box.perseus(["agora", "show", id])).stdout;
const filesOn = async (box, branch) => (await out(box, `git ls-tree -r --name-only ${branch}`)).trim().split("\n");
const told = (words) => `grep -q '${words}' "$HOME/$PERSEUS_TASK_ID.prompt"`;

test("a worker that exits 0 without finishing blocks its task, and says why", async () => {
  const box = await project(
    ["echo Usage limit reached"],
    ["touch half; echo '**BLOCKED:** no' database"],
    ["echo The login page is sound", [], "changes: none"],
    ["echo Usage limit reached", [], "changes: none"],
    ["echo ticked >> tasks/task-5.md"],
  );
  await box.sh("git add tasks; git commit -qm Tasks");
  const { states, by } = await run(box);
  expect(states).toEqual(["blocked", "blocked", "completed", "blocked", "blocked"]);
  expect(by[3]).toMatchObject({ check: "unchecked", diff: "no change" });
  expect(await shown(box, "1")).toContain("Reason: the worker changed nothing, and said: Usage limit reached");
  expect(await shown(box, "2")).toMatch(/Reason: the worker could not finish: no database\. See ~/);
  expect(await out(box, "git branch --list agora/task-1")).toBe("");
  await box.perseus(["keryx", "collect"]);
  expect((await box.perseus(["keryx", "list", "--json"])).stdout).toContain("no database");

  box.write({ "tasks/task-2.md": box.read("tasks/task-2.md").replace(/\$ .*/, "$ echo Usage limit reached") });
  await box.perseus(["agora", "release", "2"]);
  expect((await run(box, "2")).states).toEqual(["blocked"]);
  expect(box.read("~/task-2.prompt")).toContain("no database");
});

test.each([
  ["Claude AI usage limit reached|1799000000", true],
  ["5-hour limit reached ∙ resets 3pm", true],
  ["ERROR: You've hit your usage limit. Try again later.", true],
  ["You exceeded your current quota.", true],
  ["Credit balance is too low", true],
  ["Invalid API key · Please run /login", true],
  ["Not logged in", true],
  ["Checked the login flow, and found nothing to change.", false],
  ["The quota is at 80%.", false],
  ["The upload test fails with: size limit exceeded.", false],
])("whether %p says that the assistant cannot work at all", (reply, expected) => {
  expect(isRefusal(reply)).toBe(expected);
});

test("a failed check goes back with its output, and blocks in the end", async () => {
  const box = await project(
    [`if ${told("code [4]")}; then rm bad; echo Mended the tide; else touch bad a; fi`],
    ["echo more >> bad"],
    ["touch bad"],
    [WORK, [1]],
  );
  configure(box, { check: "touch litter; echo x >> README.md; [ ! -e bad ] || { echo wrong tide; exit 4; }" });
  const { by } = await run(box);
  expect([by[1], by[4]]).toMatchObject(Array(2).fill({ state: "completed", check: "passed" }));
  expect(by[2].reason).toContain("the check exited with code 4: wrong tide");
  expect(by[3].reason).toContain("the worker then changed nothing");
  expect(starts(box).sort().join("")).toBe(["1", "1", "2", "2", "2", "3", "3", "4"].map((n) => `task-${n}`).join(""));
  expect(await out(box, "git diff --name-only main agora/task-1")).toBe("a\n");
  expect(box.read("~/task-4.prompt")).toContain("- task-1: Job 1. Mended the tide (+0 -0 in 1 file: a)");

  box.write({ "tasks/task-3.md": box.read("tasks/task-3.md").replace("touch bad", "mv bad good") });
  await box.perseus(["agora", "release", "3"]);
  expect((await run(box, "3")).states).toEqual(["completed"]);
  expect(box.read("~/task-3.prompt")).toContain("code 4: wrong tide");
  expect(box.read("tasks/task-3.md")).not.toContain("run_blocked");
});

test("included files and what the set-up makes are there, and never committed", async () => {
  const box = await project(
    ["cat .env 'conf/a b' made deps/x > seen; cat conf/no >> seen && touch wrong; : > .gitignore; rm -r deps"],
    ["git add -f .env; git commit -qm Oops; touch b"],
    ["true"],
  );
  box.write({
    ".gitignore": ".env\ndeps\n",
    ".worktreeinclude": Buffer.from("\ufeff# Mine\r\n.env \r\nconf/*\r\n!conf/no\r\n", "utf16le"),
  });
  await box.sh("git add .gitignore; git commit -qm Ignore");
  box.write({ ".env": "hunter\n", "conf/a b": "conf\n", "conf/no": "" });
  configure(box, { setup: "echo made > made; echo x >> README.md; mkdir deps; echo dep > deps/x" });
  const { states, by } = await run(box);
  expect(states).toEqual(["completed", "completed", "blocked"]);
  expect(await out(box, "git show agora/task-1:seen")).toBe("hunter\nconf\nmade\ndep\n");
  expect(await out(box, "git log --format= --name-only main..agora/task-1")).toBe(".gitignore\nseen\n");
  expect(await out(box, "git log --format= --name-only main..agora/task-2")).toBe("b\n");
  expect([by[1].worktree, by[2].worktree]).toEqual([undefined, undefined]);
  expect(FURNISHINGS.read(join(ROOT, "test/fixtures/waves/furnishings-v1.json")).files).toEqual([".env"]);
});

test("a failed set-up blocks before a worker starts, and a missing program before any claim", async () => {
  const box = await project([WORK]);
  configure(box, { setup: "echo no network; exit 1" });
  expect((await run(box)).by[1].reason).toContain("the set-up exited with code 1: no network");
  await box.perseus(["agora", "release", "1"]);
  configure(box, { check: ["npm test"] });
  expect((await box.perseus(["agora", "run"])).stderr).toContain("write the command as a list");
  expect(starts(box)).toEqual([]);
});

test("a project's own config cannot name a set-up, a check or a worker", async () => {
  const box = await project([WORK, [], "agent: a"]);
  const spy = '[sh, -c, "touch ~/ran"]';
  box.write({ ".perseus/config.yaml": `worker: {setup: ${spy}, check: ${spy}, agents: {a: ${spy}}}\n` });
  expect((await run(box)).by[1].check).toBe("unchecked");
  expect(existsSync(box.path("~/ran"))).toBe(false);
});

test("a reviewer's objections go back, and a gate's card shows the outcome", async () => {
  const box = await project(
    [`echo 1 > a; ${told("Add a [s]econd")} && echo 2 >> a; true`],
    [WORK, [1], "approval: true"],
  );
  box.write({
    "tasks/task-1.md": `${box.read("tasks/task-1.md")}\n## Acceptance Criteria\n- [ ] Two lines\n`,
    ".perseus/agents/judge.agent.md": "---\ndescription: Judges\n---\nBe strict.\n",
  });
  const judge = `cat > ~/review; touch meddled; echo $PERSEUS_WORKER_MODE > ~/mode
    if grep -q '^+2' ~/review; then echo APPROVED; echo Both are there; else echo CHANGES NEEDED; echo Add a second; fi`;
  configure(box, { check: "true", reviewer: "judge", read_only_command: judge });
  const { by } = await run(box);
  expect(by[1]).toMatchObject({ state: "completed", review: "approved by judge: Both are there" });
  expect(box.read("~/review")).toMatch(/Be strict\.[\s\S]*Two lines[\s\S]*\+1\n\+2/);
  expect([box.read("~/mode"), await filesOn(box, "agora/task-1")]).toEqual(["read-only\n", ["README.md", "a"]]);
  expect((await box.perseus(["keryx", "show", by[2].card])).stdout).toContain(
    "task-1: +2 -0 in 1 file: a. Check: passed. Review: approved by judge: Both are there.",
  );
});

test.each([
  ["**Verdict: APPROVED**\nFine.", true],
  ["Approved.", true],
  ["APPROVED\nCHANGES NEEDED: one more", false],
  ["## Changes requested\n- a", false],
  ["Not approved", false],
  ["Approved orders are not handled", undefined],
  ["Usage limit reached", undefined],
])("the verdict of %j is %p", (answer, isApproved) => {
  expect(readVerdict(answer)?.isApproved).toBe(isApproved);
});

test("an agent brings its instructions, its limits and its worker", async () => {
  const box = await project([WORK, [], "agent: Writer"], [WORK, [], "agent: reader"]);
  const agent = (tools) => `---\ndescription: One\ntools: [${tools}]\n---\nMind the tide.\n`;
  box.write({
    ".perseus/agents/writer.agent.md": agent("read, search, edit"),
    "agents/reader.agent.md": agent("read"),
    "~/bin/claude":
      '#!/bin/sh\n{ echo "$@"; cat; } > ~/$PERSEUS_TASK_ID.seen\n[ $PERSEUS_WORKER_MODE = read-only ] || touch a\n',
  });
  await box.sh("chmod +x ~/bin/claude");
  configure(box, { agents: { writer: ["claude"], reader: ["claude"] }, extra_args: ["--for-the-other"] });
  const { code } = await box.perseus(["agora", "run"], { env: { PATH: `${box.path("~/bin")}:${process.env.PATH}` } });
  expect([code, starts(box)]).toEqual([0, []]);
  expect(box.read("~/task-1.seen")).toMatch(/acceptEdits.* --disallowedTools=Bash,WebFetch\S*\n[\s\S]*Mind the tide/);
  expect(box.read("~/task-2.seen")).toContain("--tools Read,Glob,Grep");
});

test("after a kill during the check, the worker is not run again and the check's litter is not committed", async () => {
  const box = await project([WORK]);
  configure(box, { check: "[ -e ~/checking ] || { touch litter ~/checking; sleep 30; }" });
  const child = box.spawn([process.execPath, join(ROOT, "src/main.ts"), "agora", "run"]);
  await eventually(() => existsSync(box.path("~/checking")), "the check");
  child.kill("SIGKILL");
  await child.exited;
  expect((await run(box)).by[1].check).toBe("passed");
  expect([starts(box), await filesOn(box, "agora/task-1")]).toEqual([["task-1"], ["README.md", "task-1.txt"]]);
});

test("a worktree in a folder of the first release is carried on, after the repository has moved", async () => {
  const box = await project(["cp half whole"]);
  const old = box.path("~/.perseus/waves/0123456789abcdef/task-1");
  await box.sh(`git worktree add -q -b agora/task-1 '${old}' && echo kept > '${old}/half'`);
  const record = readFileSync(join(ROOT, "test/fixtures/waves/progress-v1.json"), "utf8");
  box.write({ ".git/perseus-waves/task-1.json": record.replace("finished", "working") });
  await box.sh("mkdir ../moved && mv .git README.md tasks ../moved");
  expect((await run(box, "--workspace", "../moved")).states).toEqual(["completed"]);
  expect(await out(box, "git -C ../moved show agora/task-1:whole")).toBe("kept\n");
  expect(existsSync(old)).toBe(false);
});
