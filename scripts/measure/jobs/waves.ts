import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { configure, makeProject, WORK } from "../../../test/team/waves/project.ts";
import { atTwoSizes, type Figure, type Job, measure } from "../harness.ts";

// Seconds, and dependencies. The critical path is 1 → 3 → 6; wave by wave would take 26 s, and one at a time 42 s.
const TASKS: [seconds: number, needs: number[]][] = [
  [4, []],
  [10, []],
  [12, [1]],
  [4, [2]],
  [6, [1]],
  [4, [3, 4, 5]],
  [2, [4]],
];
const CRITICAL_MS = 20_000;

/** The workers take no time, so all of it is our own cost. */
async function instantTasks(box: Sandbox, scale: number): Promise<Figure[]> {
  const count = 7 * scale;
  const plan = Array.from({ length: count }, (_, index) => ({
    name: `job${index}`,
    title: `Job ${index}`,
    body: `$ ${WORK}`,
    depends_on: index > 0 ? [`job${(index - 1) >> 1}`] : [],
  }));
  await makeProject(box, []);
  configure(box, { check: ["true"] });
  /** Each run starts from the project as it is now. */
  const step = (line: string, job: Job): Figure => {
    const saved = box.path(`~/before ${line}`);
    cpSync(box.ws, saved, { recursive: true });
    const before = (): void => {
      for (const folder of [box.ws, join(box.state, "waves")]) rmSync(folder, { recursive: true, force: true });
      cpSync(saved, box.ws, { recursive: true });
    };
    return measure(box, `\`agora ${line}\`: ${count} instant tasks`, ["agora", ...line.split(" ")], {
      ...job,
      runs: 1,
      before,
    });
  };
  return [
    step("add --plan -", { stdin: JSON.stringify(plan), expect: `job-${count - 1}.md` }),
    step("run", { expect: "check passed" }),
    step("land", { expect: "Landed on main" }),
  ];
}

export default async function suite(box: Sandbox): Promise<Figure[]> {
  await makeProject(
    box,
    TASKS.map(([seconds, needs], index) => [`sleep ${seconds}; echo done > result${index}`, needs]),
  );
  // Both take no time, so that what they add is our own cost.
  configure(box, { setup: ["true"], check: ["true"] });
  const startedAt = performance.now();
  const { code, stdout, stderr } = await box.binary(["agora", "run", "--jobs", "4"]);
  const ms = performance.now() - startedAt;
  if (code !== 0 || !stdout.includes("git merge agora/task-6"))
    throw new Error(`the run went wrong:\n${stdout}${stderr}`);
  const note = `${((ms / CRITICAL_MS - 1) * 100).toFixed(1)}% over its critical path; the target is 5%`;
  for (let number = 1; number <= 10_000; number++) {
    const needs = [number - 1, number >> 1].filter(Boolean);
    box.write({ [`tasks/task-${number}.md`]: `---\ntitle: Job ${number}\ndepends_on: [${needs}]\n---\n` });
  }
  return [
    { job: "`agora run`: 7 tasks with a critical path of 20 s", ms, note },
    ...(await atTwoSizes(instantTasks)),
    measure(box, "`agora waves` on a chain of 10,000 tasks", ["agora", "waves"], { expect: "10000 tasks", runs: 5 }),
  ];
}
