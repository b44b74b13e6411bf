import { readdirSync, readFileSync } from "node:fs";
import { eventually, type Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure, wordSource } from "../harness.ts";
import { residentMb } from "../resident.ts";

const IDLE_MS = 15_000;
const RENDERS = 1000;

function cpuMs(pid: number): number {
  const nanoseconds = (task: string): number =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8"), 10);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanoseconds(task), 0) / 1e6;
}

async function idle(box: Sandbox, job: string, source: string): Promise<Figure> {
  const child = box.start(["watch", "--source", source, "-o", `${source}.out`]);
  try {
    await eventually(() => Bun.file(box.path(`${source}.out`)).exists(), "the first render");
    const before = cpuMs(child.pid);
    await Bun.sleep(IDLE_MS + 500);
    const share = (100 * (cpuMs(child.pid) - before)) / IDLE_MS;
    return { job, note: `${share.toFixed(2)}% of a core, ${residentMb(child.pid, "now").toFixed(0)} MB` };
  } finally {
    child.kill();
    await child.exited;
  }
}

async function memory(box: Sandbox): Promise<Figure> {
  const flags = ["--source", "busy.md", "-o", "busy.out", "--refresh", "0.01"];
  const child = box.start(["watch", ...flags], { env: { PERSEUS_NOW: "" } });
  const samples: string[] = [];
  let renders = 0;
  box.write({ "count.txt": "0" });
  for await (const chunk of child.stderr) {
    if (!Buffer.from(chunk).includes("rendered")) continue;
    box.write({ "count.txt": String(++renders) });
    if (renders % (RENDERS / 5) === 0) samples.push(residentMb(child.pid, "now").toFixed(0));
    if (renders === RENDERS) break;
  }
  child.kill();
  await child.exited;
  if (renders < RENDERS) throw new Error(`watch ended after ${renders} renders`);
  return { job: "`watch`: memory over 1,000 renders", note: `${samples.join(", ")} MB, read every 200` };
}

export default async function suite(box: Sandbox): Promise<Figure[]> {
  const words = wordSource();
  box.write({
    ".perseus/context.md": "@perseus\n@git\n@waypoint\n@agora\n@inbox\n",
    "notes.md": '@perseus\n@vault query="w1"\n',
    "busy.md": "@perseus\n@read count.txt\n@tree .\n@waypoint\n@agora\n@inbox\n",
  });
  for (let note = 0; note < 1000; note++) box.write({ [`~/.perseus/memory/vault/note-${note}.md`]: words(150) });
  await box.sh("git init -q && echo '*.out\ncount.txt' > .gitignore && git add -A && git commit -qm Start");
  const doctor = measure(box, "`doctor`", ["doctor"], { expect: "0 errors", runs: 7 });
  // Only Linux tells another process's time this simply.
  if (process.platform !== "linux") return [doctor];
  const figures = await Promise.all([
    idle(box, "`watch`: idle, with `@git`", ".perseus/context.md"),
    idle(box, "`watch`: idle, following 1,000 notes", "notes.md"),
    memory(box),
  ]);
  return [doctor, ...figures];
}
