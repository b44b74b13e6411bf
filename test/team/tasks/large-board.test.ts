import { expect, test } from "bun:test";
import { readdirSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const task = (number, status, more = "") =>
  `---\nid: task-${number}\ntitle: Job ${number}\nstatus: ${status}\n${more}---\nBody.\n`;
const completed = (folder, from) =>
  Object.fromEntries(
    Array.from({ length: 120 }, (_, at) => [`${folder}/task-${from + at}.md`, task(from + at, "completed")]),
  );
const SOURCE = "@agora status=open,in_progress,blocked\n@health\n";

/** Renders once the files are old enough to be remembered, and again from what was remembered. */
async function listing(box) {
  await Bun.sleep(40);
  const first = await box.render(SOURCE);
  expect(await box.render(SOURCE)).toEqual(first);
  return first.stdout + first.stderr;
}

function record(box) {
  return `~/.perseus/cache/tasks/${readdirSync(box.path("~/.perseus/cache/tasks"))[0]}`;
}

test("on a large board, a claim goes by the file as it is now", async () => {
  const box = sandbox({ ...completed("tasks", 10), "tasks/task-1.md": task(1, "open", "opened: 2020-02-02\n") });
  await listing(box);
  const { tasks } = JSON.parse((await box.perseus(["agora", "next", "--json"])).stdout);
  expect(tasks).toMatchObject([{ id: "task-1", opened: "2020-02-02", path: "tasks/task-1.md" }]);
  expect((await box.perseus(["agora", "claim", "1", "--agent", "ada"])).code).toBe(0);
  expect((await box.perseus(["agora", "claim", "1", "--agent", "bo"])).stderr).toContain("claimed by ada");
  await box.perseus(["agora", "release", "1"]);
  expect(await listing(box)).toMatch(/Job 1 +\| open +\|/);
});

test("a large board shows each edit, rename and removal", async () => {
  const box = sandbox({ ...completed("tasks", 10), "tasks/task-1.md": task(1, "open", "depends_on: [10, 2]\n") });
  box.write({
    "tasks/task-2.md": task(2, "blocked", "claimed_by: ada\n"),
    "tasks/task-3.md": task(3, "done", "closed: 2020-01-01\n"),
  });
  const first = await listing(box);
  for (const text of ["open (waits for 2)", "blocked (ada)", "task-3: Job 3"]) expect(first).toContain(text);
  expect(box.read(record(box))).toContain("Job 129");

  // In place, with the same size and time of modification.
  const { atime, mtime } = statSync(box.path("tasks/task-3.md"));
  box.write({ "tasks/task-3.md": task(3, "open", "closed: 2020-01-01\n") });
  utimesSync(box.path("tasks/task-3.md"), atime, mtime);
  expect((await box.render(SOURCE)).stdout).toMatch(/Job 3 +\| open/);

  rmSync(box.path("tasks/task-1.md"));
  renameSync(box.path("tasks/task-2.md"), box.path("tasks/task-11.md"));
  const last = await listing(box);
  expect(last).toContain("blocked (ada)");
  expect(last).not.toContain("task-1 ");
});

test("a large archive meets dependencies until a task in it changes", async () => {
  const box = sandbox({ ...completed("tasks/archive", 10), "tasks/task-1.md": task(1, "open", "depends_on: [10]\n") });
  expect(await listing(box)).not.toContain("waits for");
  box.write({ "tasks/archive/task-10.md": task(10, "open") });
  expect(await listing(box)).toContain("waits for 10");
});

test("a large board keeps its warnings, stores no secret, and outlives a damaged record", async () => {
  const secret = `ghp_${"aB3dE6gH9".repeat(4)}`;
  const box = sandbox({ ...completed("tasks", 10), "tasks/task-1.md": `# Rotate ${secret}\n`, "tasks/task-2.md": "" });
  box.write({ "../outside.md": task(3, "open") });
  if (process.platform !== "win32") symlinkSync(box.path("../outside.md"), box.path("tasks/task-3.md"));
  const first = await listing(box);
  expect(first).toContain("it is empty");
  expect(first).toContain("Rotate");
  expect(first).not.toContain("Job 3");
  expect(first + box.read(record(box))).not.toContain(secret);
  box.write({ [record(box)]: box.read(record(box)).replace('"open"', "null") });
  expect(await listing(box)).toBe(first);
});
