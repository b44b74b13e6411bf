import type { Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure, wordSource } from "../harness.ts";

export default async function suite(box: Sandbox): Promise<Figure[]> {
  const words = wordSource();
  const addTasks = (from: number, to: number): void => {
    for (let index = from; index < to; index++) {
      const fields = `id: task-${index}\ntitle: Job ${words(4)}\nstatus: open\nscope: small\ndepends_on: []\nopened: 2026-05-01`;
      box.write({ [`tasks/task-${index}-item.md`]: `---\n${fields}\n---\n${words(120)}\n` });
    }
  };
  addTasks(0, 30);
  box.write({
    "plain.md": "@perseus\nText.\n",
    "stores.md": "@perseus\n@agora status=open\n@health\n@inbox unread=true\n",
    "siblings.md": "@perseus\n@worktrees\n",
  });
  await box.sh(
    'git init -q -b main && git add -A && git commit -qm Start && for n in 1 2 3 4; do git worktree add -q "../side$n"; done',
  );
  const figures = [
    measure(box, "render: no directive", ["render", "plain.md"], { expect: "Text" }),
    measure(box, "render: `@agora`, `@health`, `@inbox` on 30 tasks", ["render", "stores.md"], { expect: "task-29" }),
    measure(box, "render: `@worktrees` with four siblings", ["render", "siblings.md"], { expect: "side4" }),
    measure(box, "`agora claim`", ["agora", "claim", "3", "--agent", "bench"]),
    measure(box, "`inbox send`", ["inbox", "send", "Time it"]),
  ];
  addTasks(30, 3000);
  return [...figures, measure(box, "`agora next` on 3,000 tasks", ["agora", "next"], { expect: "more", runs: 5 })];
}
