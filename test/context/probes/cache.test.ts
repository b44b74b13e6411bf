import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { NOW } from "../../support/sandbox.ts";
import { useOpenSandboxes } from "./open-gates.ts";

const sandbox = useOpenSandboxes();
const TICK = "echo x >> ticks; echo tick";
const after = (seconds) => ({ env: { PERSEUS_NOW: new Date(Date.parse(NOW) + seconds * 1000).toISOString() } });
const runs = (box) => (existsSync(box.path("ticks")) ? box.read("ticks").length / 2 : 0);

const FORMS = {
  "@query": (command, cache) => `@query "${command}" ${cache}\n`,
  "@agent": (command, cache) => `@agent "${command}" ${cache}\n`,
  "@services": (command, cache) => `@services ${cache}\n- name: probe\n  command: ${command}\n@end\n`,
};

// Total runs after a source that holds the directive twice is rendered now, in 30 seconds and in two hours.
const MODES = [
  ["", [2, 4, 6]],
  ["@cache session", [1, 2, 3]],
  ["@cache ttl=60", [1, 1, 2]],
  ["@cache ttl=10", [1, 2, 3]],
  ["@cache persist", [1, 1, 2]],
  ["@cache fingerprint", [1, 1, 2]],
  ["@cache nofingerprint ttl=60", [1, 1, 2]],
  ["@cache nofingerprint", [1, 2, 3]],
  ['@cache mock="tick"', [0, 0, 0]],
];

for (const [name, form] of Object.entries(FORMS)) {
  test.each(MODES)(`${name} %s`, async (cache, expected) => {
    const box = sandbox();
    const totals = [];
    for (const seconds of [0, 30, 7200]) {
      const { stdout } = await box.render(form(TICK, cache).repeat(2), after(seconds));
      expect(stdout.match(/tick/g)).toHaveLength(2);
      totals.push(runs(box));
    }
    expect(totals).toEqual(expected);
  });
}

test.each([
  ...Object.values(FORMS).map((form) => form("cat ready", "@cache ttl=60")),
  '@query "cat ready" fallback="later" @cache ttl=60\n',
  '@include "inner.md" @cache ttl=60\n',
])("a failure is tried again: %j", async (source) => {
  const box = sandbox({}, { "inner.md": '@perseus\n@query "cat ready" @cache ttl=60\n' });
  expect((await box.render(source)).stdout).not.toContain("WORKS");
  box.write({ ready: "WORKS" });
  expect((await box.render(source)).stdout).toContain("WORKS");
});

test("a cached result does not outlive its gate, and holds no secret", async () => {
  const box = sandbox({}, { out: `SHOWN ghp_${"FAKE".repeat(9)}` });
  const source = '@query "cat out" @cache persist\n';
  expect((await box.render(source)).stdout).toContain("SHOWN");
  const [entry] = readdirSync(box.path("~/.perseus/cache"));
  expect(JSON.parse(box.read(`~/.perseus/cache/${entry}`)).value).toContain("SHOWN [REDACTED:github_token]");
  expect((await box.render(source, { env: { PERSEUS_ALLOW_DANGEROUS: "0" } })).stdout).not.toContain("SHOWN");
});

test("@if query tests the output, ignores the exit code, and is false when gated", async () => {
  const box = sandbox();
  const source = [
    '@if query("echo Main; exit 1") matches /^main$/i\nA\n@else\n@query "touch untaken"\n@endif\n',
    '@if query("echo main") not matches /dev/\nB\n@endif\n',
    '@if query("echo main") matches /dev/\nC\n@endif\n',
  ].join("");
  expect((await box.render(source)).stdout).toBe("A\nB\n");
  expect(existsSync(box.path("untaken"))).toBe(false);
  const gated = await box.render(source, { env: { PERSEUS_ALLOW_DANGEROUS: "" } });
  expect(gated.stdout).not.toMatch(/^[ABC]$/m);
  expect(gated.stderr).toContain("counts as false");
});
