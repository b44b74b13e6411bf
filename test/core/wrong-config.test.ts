import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import fc from "fast-check";
import { sortKeys } from "../../src/core/config-keys.ts";
import { Context } from "../../src/core/context.ts";
import { lazyFeature, namesOf, settingKeys } from "../../src/core/lazy-feature.ts";
import { FEATURES } from "../../src/registry.ts";
import { findToken } from "../../src/servers/web/token.ts";
import { parseYamlMap } from "../../src/text/yaml.ts";
import { markRepeats } from "../../src/text/yaml-repeats.ts";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const GLOBAL = "~/.perseus/config.yaml";
const LOCAL = ".perseus/config.yaml";
const rule = (word) => `[{name: ${word}, pattern: '${word}-\\d+'}]`;
const json = async (box, ...args) => JSON.parse((await box.perseus([...args, "--json"])).stdout);
const tokenOf = (box) => findToken(new Context({ cwd: box.ws, env: box.env, stderr() {} }, FEATURES)).token;

test.each([
  ["dotted", `redaction.patterns: ${rule("ACME")}\nredaction:\n  patterns: ${rule("BETA")}\n`],
  ["in a repeated block", `redaction:\n  patterns: ${rule("ACME")}\nredaction:\n  patterns: ${rule("BETA")}\n`],
  ["under a repeated key", `redaction:\n  patterns: ${rule("ACME")}\n  patterns: ${rule("BETA")}\n`],
  ["in another letter case", `Redaction:\n  Patterns: ${rule("ACME")}\nREDACTION.PATTERNS: ${rule("BETA")}\n`],
  [
    "before a block with other keys",
    "redaction:\n  patterns:\n  - pattern: ACME-1\n  - pattern: BETA-2\nredaction:\n  enabled: true\n",
  ],
])("rules %s all count", async (_, config) => {
  const box = sandbox({ [GLOBAL]: config });
  expect((await box.perseus(["checkpoint", "--task", "ACME-1 BETA-2"])).code).toBe(0);
  expect(box.read("~/.perseus/checkpoints/latest.yaml")).not.toMatch(/ACME-1|BETA-2/);
});

test.each([
  [`redaction:\n  pattern: ${rule("ACME")}\n`, /:2: .*`redaction.pattern` looks like it/],
  [`redaction:\n  rules: ${rule("ACME")}\n`, /`redaction.rules`/],
  [`redacton:\n  patterns: ${rule("ACME")}\n`, /`redacton.patterns`/],
  [`redaction:\npatterns: ${rule("ACME")}\n`, /:2: .*`patterns` looks like it/],
  [`render:\n  redaction:\n    patterns: ${rule("ACME")}\n`, /`render.redaction.patterns`/],
  [`hooks:\n  redaction:\n    patterns: ${rule("ACME")}\n`, /`hooks.redaction.patterns`/],
  [`redaction: ${rule("ACME")}\n`, /`redaction` must be a section/],
  ["redaction:\n  patterns:\n  - ACME-1\n", /:2: .*must be a list of maps/],
  ["redaction:\n  patterns:\n    name: a\n    pattern: ACME-1\n", /must be a list of maps/],
  ["redaction:\n  patterns:\n  - pattern: ACME-1\n    pattern: other\n", /`pattern` is given twice/],
])("nothing is stored or shown while a rule cannot be read: %j", async (config, message) => {
  for (const file of [GLOBAL, LOCAL]) {
    const box = sandbox({ ".perseus/context.md": "@perseus\n@read a.txt\n", "a.txt": "ACME-1\n" });
    await box.perseus(["checkpoint", "--task", "Earlier ACME-1"]);
    box.write({ [file]: config });
    const lines = ["checkpoint --task ACME-1", "vault add ACME-1", "inbox send ACME-1", "recover", "recover --json"];
    for (const line of [...lines, "render .perseus/context.md"]) {
      const { code, stdout, stderr } = await box.perseus(line.split(" "));
      expect({ line, code, stdout }).toEqual({ line, code: 1, stdout: "" });
      expect(stderr).toMatch(message);
    }
    expect(readdirSync(box.path("~/.perseus/checkpoints")).filter((name) => name.startsWith("2026"))).toHaveLength(1);
    expect((await box.sh("grep -rl ACME ~/.perseus/inbox ~/.perseus/memory/vault")).stdout).toBe("");
    const [check] = (await json(box, "doctor")).checks;
    expect(check).toMatchObject({ status: "error", value: expect.stringMatching(message) });
  }
});

test.each([
  "serve.auth_token: abc\n",
  "Serve:\n  AUTH_TOKEN: abc\n",
  "serve:\n  auth_token: abc\nserve:\n  bind_host: 127.0.0.1\n",
  "serve:\n  auth_token: abc\n  auth_token:\n",
  "mcp:\n  sse_bearer_token: abc\n",
  "serve:\n  auth_token: abc\n  port: 80\nllm:\n  max_tokens: 5\n",
])("the token is found in %j", (config) => {
  for (const file of [GLOBAL, LOCAL]) expect(tokenOf(sandbox({ [file]: config }))).toBe("abc");
});

test.each([
  "serve:\n  token: abc\n",
  "serve:\n  authToken: abc\n",
  "server:\n  auth_token: abc\n",
  "serve:\nauth_token: abc\n",
  "serve:\n  auth:\n    token: abc\n",
  "serve:\n  auth_token:abc\n",
  "serve:\n  auth_token: [abc]\n",
  "serve:\n  auth_token: #abc\n",
  "serve:\n  auth_token: $MY_TOKEN\n",
  "serve.auth_token: abc\nserve:\n  auth_token: abd\n",
])("no server starts on %j", async (config) => {
  for (const file of [GLOBAL, LOCAL]) {
    const box = sandbox({ [file]: config });
    expect(() => tokenOf(box)).toThrow(/`serve(\.auth_token)?` /);
    const { code, stderr } = await box.perseus(["serve", "--port", "0"]);
    expect({ code, showsToken: stderr.includes("abc") }).toEqual({ code: 1, showsToken: false });
  }
});

test("a dotted key waits for trust like a nested one, and one approval covers both", async () => {
  const box = sandbox({ [LOCAL]: "Render.allow_query_shell: true\nskills:\n  mining.enabled: true\n" });
  expect((await json(box, "trust")).gates["render.allow_query_shell"]).toBe(false);
  expect((await box.perseus(["trust", "allow"])).stdout).toContain("skills.mining.enabled");
  box.write({ [LOCAL]: "render:\n  allow_query_shell: true\nskills.mining:\n  enabled: true\n" });
  expect((await json(box, "trust")).gates["render.allow_query_shell"]).toBe(true);
});

test("a key with two values is named, and a gate set both ways is shut", async () => {
  const box = sandbox({
    [GLOBAL]:
      "inbox:\n  default_recipient: a\n  default_recipient: b\nrender:\n  allow_query_shell: false\n  allow_query_shell: true\n",
  });
  const { stdout, stderr } = await box.perseus(["inbox", "send", "Hello"]);
  expect(stdout).toEndWith("to b\n");
  expect(stderr).toContain("config.yaml:3: `inbox.default_recipient` is given twice, and the last counts");
  expect((await json(box, "trust")).gates["render.allow_query_shell"]).toBe(false);
});

test.each([
  ["checkpoints:\n  max_kep: 3\n", "checkpoints.max_keep"],
  ["checkpoint:\n  max_keep: 3\n", "checkpoints.max_keep"],
  ["checkpoints:\nmax_keep: 3\n", "checkpoints.max_keep"],
  ["render:\n  allowQueryShell: true\n", "render.allow_query_shell"],
  ["redaction:\n  enabeld: true\n", "redaction.enabled"],
])("an unknown key is named with its near miss, on use and by one check of doctor: %j", async (config, meant) => {
  const box = sandbox({ [GLOBAL]: config });
  const { code, stderr } = await box.perseus(["checkpoint", "--task", "t"]);
  const message = `is not a setting. Did you mean \`${meant}\`?`;
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining(message) });
  expect(stderr).toContain("config.yaml:2:");
  const naming = (await json(box, "doctor")).checks.filter(({ value }) => value.includes(message));
  expect(naming).toMatchObject([{ id: "config_parses", status: "warn" }]);
});

test("keys of the Python Perseus, anchors and the names inside a map cause no warning", async () => {
  const config = [
    "x-shared: &shared {limit: 3}",
    "perseus_vault: {enabled: true, command: [perseus-vault, serve], capture: *shared}",
    "render: {default_tier: 3, bandit_seed: 1}",
    "redaction: {detect_pii: false}",
    "webhooks: {endpoints: [{url: x}]}",
    'directives: {aliases: {"@a.b": "@read"}}',
  ].join("\n");
  expect(await sandbox({ [GLOBAL]: config }).perseus(["checkpoint", "--task", "t"])).toMatchObject({
    code: 0,
    stderr: "",
  });
});

test("the built binary knows every key without loading a feature", () => {
  const unloadable = FEATURES.map((feature) => lazyFeature(() => expect.unreachable(), namesOf(feature)));
  const declared = FEATURES.flatMap(({ settings = [] }) =>
    settings.flatMap(({ key, aliases = [] }) => [key, ...aliases]),
  );
  expect(new Set(settingKeys(unloadable).list())).toEqual(new Set(declared.map((key) => key.toLowerCase())));
});

test("every value of a file is found under its key, in order, however the keys are split or repeated", () => {
  const keys = settingKeys(FEATURES).list();
  const line = fc.tuple(fc.constantFrom(...keys.slice(0, 12), ...keys.filter((key) => /\..*\./.test(key))), fc.nat(3));
  const property = fc.property(fc.array(line, { minLength: 1, maxLength: 12 }), (lines) => {
    const written = lines.map(([key, splits], index) => {
      let depth = 0;
      return `${key.replace(/\./g, (dot, at) => ((splits >> (at % 2)) & 1 ? `:\n${"  ".repeat(++depth)}` : dot))}: v${index}\n`;
    });
    const { known, unknown } = sortKeys(
      parseYamlMap(written.join(""), { file: "" }, markRepeats),
      settingKeys(FEATURES),
    );
    expect(unknown).toEqual([]);
    for (const [key] of lines) {
      const values = lines.flatMap(([other], index) => (other === key ? [`v${index}`] : []));
      expect(known.get(key).map(({ value }) => value)).toEqual(values);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

const braced = (inside) => `$\{${inside}}`;

test.each([
  ["$HOME/x", "~/x"],
  [`${braced("HOME")}/x`, "~/x"],
  ["'%USERPROFILE%/x'", "~/x"],
  ["$PWD/x", "x"],
  ["$P/x", "~/.perseus/x"],
  [`${braced("P")}/x`, "~/.perseus/x"],
  ["$PERSEUS_HOME/x", "~/.perseus/x"],
  ["$PLACE/x", "~/place/x"],
  ["~/$WHO/x", "~/ann/x"],
  [`${braced("XDG_STATE_HOME:-$HOME/state")}/x`, "~/state/x"],
  ["~/$$HOME/c$", "~/$HOME/c$"],
])("the path %s is %s", async (written, meant) => {
  const box = sandbox({ [GLOBAL]: `checkpoints.store: ${written}\n` });
  await box.perseus(["checkpoint", "--task", "t"], { env: { PLACE: box.path("~/place"), WHO: "ann" } });
  expect(box.read(`${meant}/latest.yaml`)).toContain("task: t");
});

test.each([
  ["$NOWHERE/x", "uses the variable NOWHERE, which is not set"],
  ["$(pwd)/x", "has a `$(` that starts no variable"],
])("the path %s is refused", async (written, message) => {
  const box = sandbox({ [GLOBAL]: `checkpoints:\n  store: ${written}\n` });
  const { code, stderr } = await box.perseus(["checkpoint", "--task", "t"]);
  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: expect.stringContaining(`:2: \`checkpoints.store\` ${message}`),
  });
  expect(readdirSync(box.ws)).toEqual([]);
});

test.each(["$HOME/x", "$PWD/../home/x", "$P/../x", "$PLACE/x", "$WHO", "$UNSET/x", "$(pwd)"])(
  "a workspace's %s waits for trust",
  async (written) => {
    const box = sandbox({ [LOCAL]: `agora.tasks_dir: ${written}\n` });
    const { code, stderr } = await box.perseus(["agora", "add", "t"], { env: { PLACE: box.home, WHO: "ann" } });
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining("until you trust") });
    expect([existsSync(box.path("~/x")), readdirSync(box.ws).sort()]).toEqual([false, [".perseus", "tasks"]]);
  },
);
