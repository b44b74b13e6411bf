import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { eventually, finished } from "../../support/sandbox.ts";
import { counting, meeting, mostBusy, useOpenSandboxes } from "./open-gates.ts";

const sandbox = useOpenSandboxes();
const RENDER = ["render", ".perseus/context.md"];
const FORK = "sleep 300 & echo $! > child";

function withSource(source, render = {}) {
  return sandbox(render, { ".perseus/context.md": `@perseus\n${source}\n` });
}

const childOf = (box) => eventually(() => existsSync(box.path("child")) && Number(box.read("child")), "the child");

async function expectChildGone(box) {
  const pid = await childOf(box);
  // A container's first process may never collect a dead orphan, so a zombie counts as gone.
  const isGone = async () =>
    /^\s*(?:Z|$)/.test((await box.sh(`ps -o stat= -p ${pid} || cut -d' ' -f3 /proc/${pid}/stat`)).stdout);
  expect(await eventually(isGone, "the child to end")).toBe(true);
}

test.each([
  ["a timeout", `@agent "${FORK}; wait" timeout=1`, "timed out after 1 s"],
  ["endless output", `@query "${FORK}; yes"`, "Output truncated at 262144 bytes"],
  ["endless errors", `@query "${FORK}; yes >&2"`, "bytes to standard error"],
  ["the shell's own end", `@query "${FORK}; echo started"`, "```\nstarted\n```"],
])("the whole group ends on %s", async (_, source, expected) => {
  const box = withSource(source);
  const { stdout } = await box.binary(RENDER);
  expect(stdout).toContain(expected);
  expect(stdout.length).toBeLessThan(263_000);
  await expectChildGone(box);
});

test.each([
  ["SIGTERM", 143],
  ["SIGINT", 130],
])("the whole group ends when we get %s", async (signal, code) => {
  const box = withSource(`@query "${FORK}; wait"`);
  const perseus = box.start(RENDER);
  await childOf(box);
  perseus.kill(signal);
  expect((await finished(perseus)).code).toBe(code);
  await expectChildGone(box);
});

test("a command does not get our standard input", async () => {
  const { stdout } = await withSource('@query "cat; echo done"').binary(RENDER, { stdin: "private\n" });
  expect(stdout).toBe("```\ndone\n```\n");
});

test("commands run side by side and come out in source order", async () => {
  const box = withSource(`@agent "${meeting("first", "last")}"\n@agent "${meeting("second", "first")}; touch last"`);
  expect((await box.binary(RENDER)).stdout).toBe("first\nsecond\n");
});

test.each([
  [{ max_parallel: 2 }, 2],
  [{ parallel_queries: false }, 1],
])("%j bounds how many run at once", async (render, bound) => {
  const box = withSource([..."abcdef"].map((name) => `@agent "${counting(name)}"`).join("\n"), render);
  const { finished, most } = mostBusy((await box.binary(RENDER)).stdout);
  expect(finished).toBe(6);
  expect(most).toBeLessThanOrEqual(bound);
});

test.each([
  `é ghp_${"Z".repeat(36)} end`,
  'x password="Z Z Z Z Z" end',
  "postgres://app:ZZZZZZ@db.invalid/x",
  `ghp_ZZZZ\x1b[1m${"Z".repeat(32)}\x1b[0m end`,
])("no cut leaves a piece of the secret in %j", async (line) => {
  const box = sandbox({}, { "out.txt": `${line}\n` });
  for (let cap = 1; cap <= line.length; cap++) {
    box.write({ ".perseus/config.yaml": `render:\n  max_query_bytes: ${cap}\n` });
    const { stdout } = await box.render('@query "cat out.txt"\n');
    expect(stdout).toContain("truncated");
    expect(stdout).not.toMatch(/Z|\ufffd/);
  }
});
