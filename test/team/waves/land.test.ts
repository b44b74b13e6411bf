import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually, ROOT, useSandboxes } from "../../support/sandbox.ts";
import { configure, makeProject, out, run, starts, WORK } from "./project.ts";

setDefaultTimeout(120_000);
const sandbox = useSandboxes();
const project = (...tasks) => makeProject(sandbox(), tasks);
const land = (box, ...words) => box.perseus(["agora", "land", ...words]);
const look = (box) =>
  out(box, "git rev-parse HEAD; git status -sb; git diff; git diff --cached; git branch; cat tasks/*");
const leftovers = (box) =>
  out(
    box,
    "git branch --list 'agora/*'; git worktree list | tail -n +2; find ~/.perseus/waves .git/perseus-waves -mindepth 1 ! -name 'lock*'",
  );
const addTask = (box, number, line, needs) =>
  box.write({ [`tasks/task-${number}.md`]: `---\ndepends_on: [${needs}]\n---\n$ ${line}\n` });

test.each([[[]], [["--squash"]]])(
  "land %p takes all in order, and leaves only the person's own edits",
  async (flags) => {
    const box = await project(
      ["cat b c > d", [2, 3]],
      ["cp a b", [4]],
      ["cp a c; echo x > .gitignore; touch x", [4]],
      ["echo a > a"],
      ["true", [1], "changes: none"],
    );
    configure(box, { check: "echo $PWD >> ~/checks" });
    await run(box);
    await box.sh("touch mine; git add mine; git commit -qm Mine; echo 1 >> mine; git add mine; echo 2 >> README.md");
    const { code, stdout } = await land(box, "--json", ...flags);
    const { tasks, commit, check } = JSON.parse(stdout);
    expect([code, check, tasks.map(({ id }) => id.slice(5)).join("")]).toEqual([0, "passed", "42315"]);
    expect(await out(box, "git rev-parse HEAD; cat d; git status -s")).toBe(
      `${commit}\na\na\n M README.md\nM  mine\n?? tasks/\n`,
    );
    expect(box.read("~/checks")).toEndWith("/landing\n");
    expect(box.read("tasks/task-4.md")).toContain(tasks[0].commit);
    expect(await leftovers(box)).toBe("");
    if (flags.length > 0)
      expect(await out(box, "git log --format=%s")).toBe(
        "task-1: Job 1\ntask-3: Job 3\ntask-2: Job 2\ntask-4: Job 4\nMine\nStart\n",
      );
    expect((await land(box)).stdout).toBe("Nothing to land.\n");
  },
);

test("a conflict, a failed check, an edit in the way and a kill each change nothing", async () => {
  const box = await project(["echo 1 > same"], ["echo 2 > same"], ["touch p"], ["touch q"], ["echo new > README.md"]);
  configure(box, {
    check: "[ ! -e ~/slow ] || { rm ~/slow; sleep 30; }; [ ! -e p -o ! -e q ] || { echo p and q; false; }",
  });
  await run(box);
  box.write({ "README.md": "Mine\n" });
  const before = await look(box);
  for (const [ids, message] of [
    [[], "task-2 conflicts in same"],
    [["3", "4"], "the check exited with code 1: p and q"],
    [["3", "5"], "it would overwrite your uncommitted README.md"],
  ]) {
    expect(await land(box, ...ids)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    expect(await look(box)).toBe(before);
  }
  box.write({ "~/slow": "" });
  const child = box.spawn([process.execPath, join(ROOT, "src/main.ts"), "agora", "land", "1"]);
  await eventually(() => !existsSync(box.path("~/slow")), "the check");
  child.kill("SIGKILL");
  await child.exited;
  expect(await look(box)).toBe(before);
  expect((await land(box, "1")).code).toBe(0);
  await box.sh(
    "git merge agora/task-2; echo both > same; git add same; git commit -qm Both; git branch -D agora/task-4; git checkout README.md",
  );
  expect((await land(box)).stdout).toMatch(/task-3.*\n.*task-5.*\nAlready on your branch:\n {2}task-2/);
  expect(await out(box, "cat same; ls")).toBe("both\nREADME.md\np\nsame\ntasks\n");
});

test.each([
  ["a squash among other changes", "git merge -q --squash agora/task-2; git add tasks; git commit -qm Squash"],
  ["a cherry-pick", "git cherry-pick main..agora/task-2"],
  ["land --squash and a rebase", "@ --squash; git reset -q --soft HEAD~2; git commit -qm Again"],
])("after %s, old work is not merged again", async (_, line) => {
  const box = await project(["sed -i.old s/^2$/two/ f; mv f.old gone"], ["sed s/two/TWO/ f > g; mv g f", [1]]);
  await box.sh("seq 20 > f; git add f; git commit -qm Numbers");
  await run(box);
  await box.sh("seq 21 > f; git commit -qam Longer");
  if (line.startsWith("@")) await land(box, "--squash");
  await box.sh(`${line.replace(/^@.*?;/, "")}; git rm -q gone; echo later > f; git commit -qam Later`);
  addTask(box, 3, "ls > seen", [1, 2]);
  expect(await run(box)).toMatchObject({ code: 0, merge: ["agora/task-3"] });
  expect((await land(box)).code).toBe(0);
  expect([box.read("seen").includes("gone"), box.read("f"), await leftovers(box)]).toEqual([false, "later\n", ""]);
});

test("work built on a squashed task does not bring that task's files back", async () => {
  const box = await project(["echo 1 > a; touch gone"], [WORK, [1]], ["touch half; [ -e ~/go ]", [1]]);
  await run(box);
  await land(box, "1", "--squash");
  await box.sh("git rm -q gone; echo 2 > a; git commit -qam Later; touch ~/go");
  addTask(box, 4, "ls > seen", [2]);
  await box.perseus(["agora", "release", "3"]);
  expect((await run(box)).states).toEqual(["completed", "completed"]);
  expect((await land(box, "--squash")).code).toBe(0);
  expect(await out(box, "cat a; grep gone seen; ls")).toBe("2\nREADME.md\na\nhalf\nseen\ntask-2.txt\ntasks\n");
});

test("a like change in another place, or a part of the work, is not taken for the work", async () => {
  const box = await project(["echo x >> f"], ["touch a b"]);
  await box.sh("seq 20 > f; git add f; git commit -qm Numbers");
  await run(box);
  await box.sh("{ echo x; seq 20; } > f; touch a; git add a f; git commit -qm 'task-1: Job 1'");
  expect((await run(box)).merge).toEqual(["agora/task-1", "agora/task-2"]);
});

test("in a teammate's clone, a dependant waits until its dependency's code is there", async () => {
  const box = await project(["echo a > a"], ["cp a b", [1]]);
  await run(box, "1");
  await box.sh("git add tasks; git commit -qm Tasks; git clone -q --no-local --single-branch . ../mate");
  for (const flags of [["--dry-run"], []]) {
    const { by } = await run(box, "--workspace", "../mate", ...flags);
    expect(by[2]).toMatchObject({ state: "skipped", reason: expect.stringContaining("task-1 is not in this clone") });
  }
  await land(box, "--squash");
  await box.sh("git -C ../mate pull -q");
  expect((await run(box, "--workspace", "../mate")).states).toEqual(["completed"]);
  expect(starts(box)).toEqual(["task-1", "task-2"]);
});

test("an archived task lands, and a worktree with uncommitted work is kept", async () => {
  const box = await project(["echo x > .gitignore; touch x"], [WORK]);
  const { by } = await run(box);
  await box.sh(`mkdir tasks/archive; mv tasks/task-2.md tasks/archive; echo mine > '${by[1].worktree}/notes'`);
  expect((await land(box)).stdout).toContain(`${by[1].worktree} is kept`);
  expect(box.read("tasks/archive/task-2.md")).toContain("landed: ");
  expect(await out(box, "git branch --format='%(refname:short)'")).toBe("agora/task-1\nmain\n");
});
