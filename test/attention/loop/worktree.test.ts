import { expect, test } from "bun:test";
import { card, READ_ONLY, useLoops } from "./loop.ts";

const loop = useLoops();
const AS_SOMEONE = "-c user.name=t -c user.email=t@localhost";

/** A repository whose checkout has an edit and a new file that are not committed. */
async function dirtyRepository(agent, worker = {}) {
  const box = loop({ worker: { command: ["agent"], read_only_command: ["agent"], ...worker } }, { agent });
  const git = async (line) => (await box.sh(`git ${AS_SOMEONE} ${line}`)).stdout.trim();
  box.write({ "app.txt": "broken\n", "notes.txt": "old\n" });
  for (const line of ["init -q", "add -A", "commit -qm first"]) await git(line);
  box.write({ "notes.txt": "mine\n", "draft.txt": "mine\n" });
  const work = async (code = 0) => (await box.json(["work", "--once"], { code })).runs[0].detail;
  return { box, git, work };
}

test("a fix is committed on a branch, the checkout is left alone, and its undo finds it there or once merged", async () => {
  const { box, git, work } = await dirtyRepository(
    "if grep -q fixed app.txt; then echo broken; else echo fixed; fi > next && mv next app.txt; cat notes.txt",
  );
  const before = await git("status --porcelain");
  const id = await box.approved(card("a"));
  expect(await work()).toBe(`old\nThe work is on the branch keryx/${id}.`);
  expect([box.read("app.txt"), await git("status --porcelain")]).toEqual(["broken\n", before]);
  expect([await git(`show keryx/${id}:app.txt`), await git(`diff --name-only HEAD keryx/${id}`)]).toEqual([
    "fixed",
    "app.txt",
  ]);
  expect((await git("worktree list")).split("\n")).toHaveLength(1);
  await box.json(["undo", id]);
  await work();
  expect(await git(`show keryx/${id}:app.txt`)).toBe("broken");

  const merged = await box.approved(card("b"));
  await work();
  await git(`merge -q keryx/${merged}`);
  const { undo_task_id } = await box.json(["undo", merged]);
  await work();
  expect([box.read("app.txt"), await git(`show keryx/${undo_task_id}:app.txt`)]).toEqual(["fixed\n", "broken"]);
});

test("a run that changes no file leaves no branch, and a read-only one sees the checkout", async () => {
  const { box, git, work } = await dirtyRepository("cat notes.txt");
  await box.approved(card("a"));
  expect([await work(), await git("branch --list 'keryx/*'")]).toEqual(["old", ""]);
  await box.create(card("b", {}, READ_ONLY));
  expect(await work()).toBe("mine");
});

test("work that fails, is killed or fails the check is kept, and the next run goes on from it", async () => {
  const agent = "echo step >> steps; case $(wc -l < steps | tr -d ' ') in 1) exit 3;; 2) kill -9 $PPID;; esac";
  const { box, git, work } = await dirtyRepository(agent, { check: ["sh", "-c", "test $(wc -l < steps) = 4"] });
  const id = await box.approved(card("a"));
  const again = () => box.json(["execute", id, "--option", "act"]);
  expect(await work(1)).toMatch(new RegExp(`exited with code 3.*on the branch keryx/${id}`));
  await again();
  await box.binary(["keryx", "work", "--once"]);
  expect(await work(1)).toContain("its worker is gone");
  await again();
  expect(await work(1)).toContain("the check exited with code 1");
  await again();
  await work();
  expect(await git(`show keryx/${id}:steps`)).toBe("step\nstep\nstep\nstep");
});
