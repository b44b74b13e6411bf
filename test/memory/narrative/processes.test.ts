import { expect, test } from "bun:test";
import { useSandboxes } from "../../support/sandbox.ts";
import { atEachStep, killedAt } from "../../support/steps.ts";

const sandbox = useSandboxes();
const save = (n) => ["checkpoint", "--task", `Job ${n}`, "--notes", `We chose option ${n}.`];
const json = async (box, ...args) => JSON.parse((await box.binary(["memory", ...args, "--json"])).stdout);

async function decided(box) {
  const { results } = await json(box, "query", "decisions", "chose", "--limit", "1000");
  return results.map(({ text }) => Number(/option (\d+)/.exec(text)[1]));
}

test.each([
  [200, 200],
  [500, 2],
])(
  "%d checkpoints in one minute, %d at a time, all reach the narrative",
  async (total, width) => {
    const box = sandbox();
    for (let start = 0; start < total; start += width) {
      const runs = await Promise.all(Array.from({ length: width }, (_, n) => box.binary(save(start + n))));
      expect(runs.filter(({ code, stderr }) => code !== 0 || stderr !== "")).toEqual([]);
    }
    const status = await json(box, "status");
    expect(status).toMatchObject({ checkpoints_processed: total, checkpoints_pending: 0 });
    expect(status.line_count).toBeLessThanOrEqual(300);
    expect(new Set(await decided(box)).size).toBe(total);
  },
  120_000,
);

test("killed writers leave it readable, with every checkpoint that was stored", async () => {
  const box = sandbox({
    "~/.perseus/config.yaml": "memory:\n  max_narrative_lines: 50\ncheckpoints:\n  max_keep: 99\n",
  });
  // Enough to fill the narrative, so that the killed writers move lines to its archive too.
  for (let n = 100; n < 140; n++) await box.perseus(save(n));
  await atEachStep((step) => killedAt(box, save(step), step));
  expect((await box.binary(["memory", "update"])).code).toBe(0);
  const stored = [...new Bun.Glob("2*.yaml").scanSync(box.path("~/.perseus/checkpoints"))].length;
  expect((await json(box, "status")).checkpoints_processed).toBe(stored);
  expect(await decided(box)).toHaveLength(stored);
}, 120_000);
