import { expect, test } from "bun:test";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";
import { OutputLog } from "../../../src/services/workers/output-log.ts";
import { runWorker } from "../../../src/services/workers/store.ts";
import { useLoops } from "../../attention/loop/loop.ts";
import { eventually } from "../../support/sandbox.ts";

const loop = useLoops();
const contextOf = (box) => new Context({ cwd: box.ws, env: box.env, stderr() {} }, FEATURES);
const run = (box, order = {}) =>
  runWorker(
    { prompt: "$(touch x)", mode: "write", folder: box.ws, logPath: box.path("log"), ...order },
    contextOf(box),
  );

test.each([
  ["claude", "--tools Read,Glob,Grep", "acceptEdits"],
  ["codex exec", "--sandbox read-only", "--sandbox workspace-write"],
  ["opencode", '"*":"deny"', "run"],
])("the preset %s has both modes, and takes its prompt on stdin", async (command, reading, writing) => {
  const box = loop({ worker: { command } }, { [command.split(" ")[0]]: 'echo "$* $OPENCODE_CONFIG_CONTENT"; cat >&2' });
  expect(await run(box, { mode: "read-only" })).toMatchObject({
    output: expect.stringContaining(reading),
    errors: "$(touch x)",
  });
  const { output } = await run(box);
  expect(output).toContain(writing);
  expect(output).not.toContain(reading);
});

test("a custom worker is told its mode, and gets no read-only work unless it has such a form", async () => {
  const scripts = { agent: 'echo "$PERSEUS_WORKER_MODE $1"' };
  await expect(run(loop({ worker: { command: ["agent"] } }, scripts), { mode: "read-only" })).rejects.toThrow(
    "no read-only form",
  );
  const box = loop({ worker: { command: ["agent", "w"], read_only_command: ["agent", "r"] } }, scripts);
  expect([(await run(box)).output, (await run(box, { mode: "read-only" })).output]).toEqual(["write w", "read-only r"]);
});

test("a workspace cannot name a worker until it is trusted", async () => {
  const box = loop({}, { agent: "echo ran" });
  box.write({ ".perseus/config.yaml": "worker:\n  command: [agent]\n" });
  await expect(run(box)).rejects.toThrow("no worker is configured");
  expect((await box.perseus(["trust", "allow"], { env: { PERSEUS_WORKER_MODE: "write" } })).code).toBe(1);
  await box.perseus(["trust", "allow"]);
  expect((await run(box)).output).toBe("ran");
});

test("a timeout ends the whole group", async () => {
  const box = loop({ worker: { command: ["agent"], timeout_s: 1 } }, { agent: "sleep 300 & echo $!; wait" });
  const { failure, output } = await run(box);
  expect(failure).toBe("the worker timed out after 1 s");
  expect(output).toMatch(/^\d+$/);
  await eventually(
    async () => /^(?:Z.*)?$/.test((await box.sh(`ps -o stat= -p ${output}`)).stdout.trim()),
    "the child to end",
  );
});

test("long output is logged whole and returned as a bounded tail", async () => {
  const box = loop({ worker: { command: ["agent"] } }, { agent: "seq 200000" });
  const { output } = await run(box);
  expect(output.length).toBeLessThanOrEqual(16_384);
  expect(output).toEndWith("\n200000");
  expect(box.lines("log")).toHaveLength(200_001);
});

test("secrets are masked wherever the output is split", () => {
  const box = loop();
  const key = ["-----BEGIN RSA", "PRIVATE KEY-----\nQQQQQQQQQQQQQQQQQQQQ\nQQ==\n-----END RSA", "PRIVATE KEY-----"].join(
    " ",
  );
  const bytes = Buffer.from(`é ghp_${"Q".repeat(30)}\n${key}\nend`);
  for (const size of [1, 7, 64]) {
    const log = new OutputLog(box.path("log"), contextOf(box));
    for (let at = 0; at < bytes.length; at += size) log.add("stdout", bytes.subarray(at, at + size));
    log.finish();
    expect(log.tails.stdout).toBe("é [REDACTED:github_token]\n[REDACTED:private_key]\nend");
  }
  expect(box.read("log")).not.toContain("QQ");
});
