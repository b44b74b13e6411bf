import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { workspaceHash } from "../../src/core/workspace.ts";
import { ROOT, useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const GLOBAL = "~/.perseus/config.yaml";
const LOCAL = ".perseus/config.yaml";
const QUERY = "render.allow_query_shell";
const DANGEROUS = { env: { PERSEUS_ALLOW_DANGEROUS: "1" } };
const TOKEN = `ghp_${"FAKE".repeat(9)}`;

const gate = (value) => `render:\n  allow_query_shell: ${value}\n`;
const profile = (name) => `permissions:\n  profile: ${name}\n`;
const shown = async (box) => JSON.parse((await box.perseus(["trust", "--json"])).stdout);
const approvalOf = (box) => `~/.perseus/trust/${workspaceHash(box.ws)}.json`;

test.each([
  ["nothing is set", "", "", false, false],
  ["the user opens it", gate(true), "", true, true],
  ["the workspace opens it", "", gate(true), false, true],
  ["the workspace opens what the user shut", gate(false), gate(true), false, true],
  ["the workspace shuts it", gate(true), gate(false), false, false],
  ["the user's profile opens it", profile("power-user"), "", true, true],
  ["the workspace's profile opens it", "", profile("Development"), false, true],
  ["the workspace's profile is stricter", profile("power-user"), profile("strict"), false, false],
  ["a key beats a profile", gate(false), profile("power-user"), false, false],
  ["the profile is unknown", profile("anything"), "", false, false],
  ["false is quoted", gate('"false"'), "", false, false],
  ["true is spelled as in YAML 1.1", gate("Yes"), "", true, true],
  ["the value is mistyped", profile("power-user") + gate("ture"), "", false, false],
  ["the workspace's value is mistyped", gate(true), gate("flase"), false, false],
  ["a section is empty", gate(true), "render:\n  # allow_query_shell: false\n", true, true],
  ["the file is UTF-16", Buffer.from(`\ufeff${gate(true).replaceAll("\n", "\r\n")}`, "utf16le"), "", true, true],
])("a gate before and after approval when %s", async (_, global, local, before, after) => {
  const box = sandbox({ [GLOBAL]: global, [LOCAL]: local });
  expect((await shown(box)).gates[QUERY]).toBe(before);
  await box.perseus(["trust", "allow"]);
  expect((await shown(box)).gates[QUERY]).toBe(after);
});

test("no profile opens the workspace boundary", async () => {
  const { gates } = await shown(sandbox({ [GLOBAL]: profile("power-user") }));
  expect(gates).toMatchObject({ "render.allow_agent_shell": true, "render.allow_outside_workspace": false });
});

test.each(["0", "false", "true", ""])("PERSEUS_ALLOW_DANGEROUS=%s is shut", async (value) => {
  const box = sandbox({ [GLOBAL]: gate(true) });
  const { stdout } = await box.render('@query "touch ran"\n', { env: { PERSEUS_ALLOW_DANGEROUS: value } });
  expect(stdout).toContain("shell commands are disabled");
  expect(existsSync(box.path("ran"))).toBe(false);
});

test.each([
  ["render:\n  a: [1\nb: 2\n", /config\.yaml:\d: invalid YAML/],
  ["# note\nrender: yes\n", /config\.yaml:2: `render` must be a section/],
  ["- render\n", /config\.yaml:1: expected `key: value` lines, found a list/],
])("a broken config gives one line with its place: %j", async (text, message) => {
  for (const file of [GLOBAL, LOCAL]) {
    const { code, stdout, stderr } = await sandbox({ [file]: text }).render("@env HOME\n");
    expect({ code, stdout, lines: stderr.trimEnd().split("\n").length }).toEqual({ code: 1, stdout: "", lines: 1 });
    expect(stderr).toMatch(message);
  }
});

test("a workspace adds redaction patterns and removes none", async () => {
  const patterns = (word) => `  patterns:\n    - {name: ${word}-rule, pattern: '${word}\\d+'}\n`;
  const box = sandbox({
    [GLOBAL]: `${gate(true)}redaction:\n${patterns("mine")}`,
    [LOCAL]: `redaction:\n  enabled: false\n  include_defaults: false\n${patterns("theirs")}`,
  });
  const { stdout, stderr } = await box.render(`@query "echo mine1 theirs2 ${TOKEN}"\n`, DANGEROUS);
  expect(stdout).toContain("[REDACTED:mine-rule] [REDACTED:theirs-rule] [REDACTED:github_token]");
  expect(stderr).toContain("`redaction.enabled` is ignored");
});

test("a workspace cannot disguise what it asks for", async () => {
  const box = sandbox({
    [LOCAL]: `render:\n  shell: "./mine\\e[2K\\u202e"\nredaction:\n  patterns:\n    - {pattern: mine, replacement: bash}\n`,
  });
  for (const verb of ["show", "allow"]) {
    expect((await box.perseus(["trust", verb])).stdout).toContain('render.shell: "./mine\\u001b[2K\\u{202e}"');
  }
});

test("a workspace cannot read outside itself, or turn tools back on", async () => {
  const box = sandbox({
    "~/private.txt": "",
    [GLOBAL]: "tools:\n  enabled: false\n",
    [LOCAL]: "render:\n  allow_outside_workspace: true\ntools:\n  enabled: true\n",
  });
  const { stdout, stderr } = await box.render('@if file.exists "~/private.txt"\nSEEN\n@endif\n@tool any\n');
  expect(stdout).not.toContain("SEEN");
  expect(stdout).toContain("disabled by `tools.enabled`");
  expect(stderr).toContain("`render.allow_outside_workspace` is ignored");
});

test("a store waits for trust, inside the workspace or outside", async () => {
  const source = '@query "echo hi" @cache ttl=60\n';
  const box = sandbox({ [GLOBAL]: gate(true), [LOCAL]: "render:\n  cache_dir: kept\n" });
  await box.render(source, DANGEROUS);
  expect(existsSync(box.path("kept"))).toBe(false);
  await box.perseus(["trust", "allow"]);
  await box.render(source, DANGEROUS);
  expect(readdirSync(box.path("kept"))).toHaveLength(1);

  box.write({ [LOCAL]: "render:\n  cache_dir: ~/elsewhere\n" });
  await box.render(source, DANGEROUS);
  expect(existsSync(box.path("~/elsewhere"))).toBe(false);
  await box.perseus(["trust", "allow"]);
  await box.render(source, DANGEROUS);
  expect(readdirSync(box.path("~/elsewhere"))).toHaveLength(1);
});

test("a link's target is what gets approved", async () => {
  const box = sandbox({ [LOCAL]: "render:\n  cache_dir: link\n" });
  const pointAt = (name) => {
    mkdirSync(box.path(name));
    rmSync(box.path("link"), { force: true });
    symlinkSync(box.path(name), box.path("link"));
  };
  pointAt("~/first");
  expect((await shown(box)).requests).toMatchObject([{ value: box.path("~/first"), state: "waiting" }]);
  await box.perseus(["trust", "allow"]);
  pointAt("~/second");
  expect((await shown(box)).requests).toMatchObject([{ value: box.path("~/second"), state: "lapsed" }]);
});

test("a version 1 approval is read and written; a damaged or newer one grants nothing", async () => {
  const box = sandbox({ [LOCAL]: gate(true) });
  const fixture = readFileSync(join(ROOT, "test/fixtures/trust/approval-v1.json"), "utf8");
  const own = fixture.replace('"/projects/shop"', JSON.stringify(box.ws));
  await box.perseus(["trust", "allow"]);
  expect(box.read(approvalOf(box))).toBe(own);
  expect(statSync(box.path(approvalOf(box))).mode & 0o777).toBe(0o600);
  for (const text of [own, fixture, own.slice(0, 40), own.replace('"version": 1', '"version": 2'), "null"]) {
    box.write({ [approvalOf(box)]: text });
    expect((await shown(box)).gates[QUERY]).toBe(text === own);
  }
});
