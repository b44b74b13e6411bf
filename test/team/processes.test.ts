import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { useSandboxes } from "../support/sandbox.ts";
import { atEachStep, killedAt } from "../support/steps.ts";

const sandbox = useSandboxes();
const SLOW_MS = 120_000;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

async function listed(box, ...args) {
  const { stdout, stderr } = await box.binary([...args, "--limit", "1000", "--json"]);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test(
  "200 parallel sends in one second lose nothing",
  async () => {
    const box = sandbox();
    const subjects = times(200, (index) => `Message ${index}`);
    const results = await Promise.all(subjects.map((subject) => box.binary(["inbox", "send", subject])));
    expect(results.filter(({ code }) => code !== 0)).toEqual([]);
    expect((await listed(box, "inbox", "list")).messages.map(({ subject }) => subject).sort()).toEqual(subjects.sort());
  },
  SLOW_MS,
);

test.each([
  ["one folder", 1],
  ["three worktrees with their own state folders", 3],
])(
  "of 10 agents in %s, one wins a task",
  async (_, count) => {
    const box = sandbox({ "tasks/task-01-deck.md": "# Scrub deck\n" });
    const folders = [".", "../b", "../c"].slice(0, count);
    if (count > 1)
      await box.sh(
        "git init -q && git add . && git commit -qm One && git worktree add -q ../b && git worktree add -q ../c",
      );
    const claim = (index) =>
      box.binary(["agora", "claim", "task-01", "--agent", `agent${index}`, "--workspace", folders[index % count]], {
        env: { PERSEUS_HOME: box.path(`~/state${index % count}`) },
      });
    const codes = (await Promise.all(times(10, claim))).map(({ code }) => code);
    expect(codes.toSorted()).toEqual([0, ...times(9, () => 1)]);
    for (const folder of folders) {
      expect((await listed(box, "agora", "list", "--workspace", folder)).tasks[0].claimed_by).toBe(
        `agent${codes.indexOf(0)}`,
      );
      expect(readdirSync(box.path(`${folder}/tasks`))).toEqual(["task-01-deck.md"]);
    }
  },
  SLOW_MS,
);

test(
  "writers killed at each step leave both stores readable and unlocked",
  async () => {
    const body = "A line of the body.\n".repeat(50).trim();
    const box = sandbox({ "tasks/task-01-deck.md": `# Scrub deck\n${body}` });
    await box.sh("git init -q");
    // Each writer follows the command that gives it something to change.
    const send = ["inbox", "send", "Whole", "--body", body];
    const [claim, release] = [
      ["agora", "claim", "1", "--agent", "ada"],
      ["agora", "release", "1"],
    ];
    for (const [before, writer] of [
      [send, send],
      [send, ["inbox", "read", "latest"]],
      [release, ["agora", "add", "Whole", "--body", body]],
      [release, claim],
      [claim, release],
    ]) {
      await atEachStep(async (step) => {
        await box.perseus(before);
        return killedAt(box, writer, step);
      });
    }
    expect((await box.binary(claim)).code).toBe(0);
    const { tasks } = await listed(box, "agora", "list");
    const { messages } = await listed(box, "inbox", "list");
    for (const { path } of tasks) expect(box.read(path).includes(body)).toBe(true);
    for (const { path } of messages) expect(box.read(path).includes(JSON.stringify(body))).toBe(true);
    expect(readdirSync(box.path("tasks"))).toHaveLength(tasks.length);
  },
  SLOW_MS,
);

test(
  "a plan whose writer is killed is on the board whole or not at all",
  async () => {
    const box = sandbox({ "tasks/task-01-deck.md": "# Scrub deck\n" });
    await atEachStep(async (step) => {
      const wasKilled = await killedAt(box, ["agora", "add", "--plan", "[A, B, C]"], step);
      expect((await listed(box, "agora", "list")).tasks.length % 3).toBe(1);
      return wasKilled;
    });
    expect(readdirSync(box.path("tasks"))).toHaveLength((await listed(box, "agora", "list")).tasks.length);
  },
  SLOW_MS,
);
