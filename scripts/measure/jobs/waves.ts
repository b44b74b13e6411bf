import type { Sandbox } from "../../../test/support/sandbox.ts";
import { configure, makeProject } from "../../../test/team/waves/project.ts";
import { type Figure, measure } from "../harness.ts";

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
  const landingAt = performance.now();
  const landing = await box.binary(["agora", "land"]);
  const landingMs = performance.now() - landingAt;
  if (landing.code !== 0) throw new Error(`the landing went wrong:\n${landing.stderr}`);
  for (let number = 1; number <= 10_000; number++) {
    const needs = [number - 1, number >> 1].filter(Boolean);
    box.write({ [`tasks/task-${number}.md`]: `---\ntitle: Job ${number}\ndepends_on: [${needs}]\n---\n` });
  }
  return [
    { job: "`agora run`: 7 tasks with a critical path of 20 s", ms, note },
    { job: "`agora land`: those 7 tasks", ms: landingMs },
    measure(box, "`agora waves` on a chain of 10,000 tasks", ["agora", "waves"], { expect: "10000 tasks", runs: 5 }),
  ];
}
