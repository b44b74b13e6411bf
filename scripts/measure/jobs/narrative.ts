import type { Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure } from "../harness.ts";

export default async function suite(box: Sandbox): Promise<Figure[]> {
  const save = (n: number): string[] => ["checkpoint", "--task", `Job ${n}`, "--notes", `We chose option ${n}.`];
  box.write({ "story.md": "@perseus\n@memory\n" });
  for (let n = 0; n < 150; n++) await box.binary(save(n));
  const figures = [
    measure(box, "`checkpoint`, full narrative", save(150), { runs: 41 }),
    measure(box, "render: `@memory`", ["render", "story.md"], { expect: "Job 150" }),
    measure(box, "`memory query`", ["memory", "query", "option"], { expect: "We chose" }),
  ];
  box.write({ "~/.perseus/config.yaml": "memory:\n  auto_update: false\n" });
  return [...figures, measure(box, "`checkpoint`, narrative off", save(150), { runs: 41 })];
}
