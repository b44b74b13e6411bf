import { expect, test } from "bun:test";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "yaml";
import { parseAdapter } from "../../../src/assistants/sync/adapter-schema.ts";
import { BUILT_IN_ADAPTERS } from "../../../src/assistants/sync/adapters.ts";
import { digestOf } from "../../../src/assistants/sync/manifest.ts";
import { translate } from "../../../src/assistants/sync/translate.ts";
import { parseAgent } from "../../../src/services/assistants/parse-documents.ts";
import { ASSISTANTS } from "../../../src/services/assistants/store.ts";
import { splitFrontmatter } from "../../../src/text/frontmatter.ts";
import { forAll, textFrom } from "../../support/properties.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";
import { killedAt } from "../../support/steps.ts";

const sandbox = useSandboxes();
const onPosix = test.skipIf(process.platform === "win32");
const NONE = { agents: [], skills: [], rules: [], commands: [], servers: [] };
const LOCK = ".perseus/agents.lock.json";
const described = (text, more = "") => `---\ndescription: ${text}\n${more}---\nBody of ${text}.\n`;
const sync = (box, ...flags) => box.perseus(["agents", "sync", ...flags]);

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "latin1")]));
}

test("the built-in adapters pass the check that a user's must pass", () => {
  for (const { name, adapter } of ASSISTANTS) {
    // A repository's adapter cannot set these.
    const { permissions, teamHooks, ignoreFile, ignoreBlocksReads, user, ...common } = adapter;
    expect(parseAdapter(JSON.stringify(adapter), name)).toEqual(common);
  }
});

test("any description and body survive into valid YAML and TOML", () => {
  const tricky = textFrom([
    "'''",
    '"""',
    "\\",
    "\n",
    "\r",
    "---",
    ": ",
    " #",
    "'",
    "\t",
    "\0",
    "\x7f",
    "\x85",
    "é",
    "😀",
    "true",
    "1.10",
    "$&",
    "- ",
    "\u2028",
  ]);
  const adapters = BUILT_IN_ADAPTERS.filter(({ name }) => ["claude-code", "codex"].includes(name));
  const base = parseAgent(described("x"), "agents/a.agent.md", "a");
  forAll(fc.oneof(tricky, fc.string({ unit: "binary" })), tricky, (description, text) => {
    const agent = { ...base, description, fields: { description }, body: `A${text}Z` };
    const [markdown, toml] = translate({ ...NONE, agents: [agent] }, adapters).files.map(({ bytes }) =>
      bytes.toString(),
    );
    for (const version of ["1.1", "1.2"])
      expect(parse(splitFrontmatter(markdown).yaml, { version }).description).toBe(description);
    expect(Bun.TOML.parse(toml)).toEqual({ name: "a", description, developer_instructions: `${agent.body}\n` });
  });
});

test("an agent that may not edit is held to that in every target, or the widening is reported", () => {
  const limits = [
    "tools: [read]\n",
    "tools: []\n",
    "permission:\n  edit: deny\n",
    "disallowedTools: Edit\n",
    "tools: [read, edit]\npermission:\n  edit: deny\n",
  ];
  for (const adapter of BUILT_IN_ADAPTERS) {
    for (const limit of limits) {
      const { files, losses } = translate({ ...NONE, agents: [parseAgent(described("x", limit), "a", "a")] }, [
        adapter,
      ]);
      const text = files[0]?.bytes.toString() ?? "";
      const { tools, disallowedTools, permission, readonly } = parse(splitFrontmatter(text)?.yaml ?? "{}");
      const isHeld =
        (tools !== undefined && !/edit|write|replace|patch/i.test(tools)) ||
        /Write/.test(disallowedTools) ||
        permission?.edit === "deny" ||
        readonly ||
        files.some(({ path, bytes }) => path.endsWith(".limits.json") && !bytes.includes('"edit"'));
      const isWarned = losses.some(({ widens, message }) => widens && message.includes("edit files"));
      expect([adapter.name, limit, Boolean(isHeld)]).toEqual([adapter.name, limit, !isWarned]);
    }
  }
});

test("OpenCode closes a server that only agents name, and reopens the granted tools", () => {
  const agents = ["a", "b"].map((name) => parseAgent(described("x", `tools: [db/${name}]\n`), name, name));
  const opencode = BUILT_IN_ADAPTERS.filter(({ name }) => name === "opencode");
  const [{ bytes }] = translate({ ...NONE, agents }, opencode).files;
  const rules = Object.entries(parse(splitFrontmatter(bytes.toString()).yaml).permission);
  expect(rules.filter(([key]) => key.startsWith("db_")).join(" ")).toBe("db_*,deny db_a,allow");
});

test("Cline is given its own names for tools", () => {
  const agent = parseAgent(described("x", "tools: [search, execute, web/fetch]\n"), "a", "a");
  const cline = BUILT_IN_ADAPTERS.filter(({ name }) => name === "cline");
  const [{ bytes }] = translate({ ...NONE, agents: [agent] }, cline).files;
  const { tools } = parse(splitFrontmatter(bytes.toString()).yaml);
  expect(tools).toEqual(["search_codebase", "run_commands", "fetch_web_content"]);
});

test("Windsurf shares Codex's skills instead of seeing each twice", async () => {
  const box = sandbox({ "skills/s/SKILL.md": described("S") });
  await sync(box, "--target", "codex,windsurf");
  expect(Object.keys(filesIn(box.ws)).filter((name) => /^\..*SKILL/.test(name))).toHaveLength(1);
});

test("sync twice equals sync once, and undo returns to the start", async () => {
  const files = {
    "agents/a.agent.md": described("A", "tools: [read, db/query]\n"),
    "skills/s/SKILL.md": described("S"),
    "instructions/always.md": "Always.\n",
    "instructions/some.md": described("Some", "globs: '*.ts'\n"),
    "commands/c.md": "Do $1.\n",
    ".perseus/mcp.yaml": "mcpServers:\n  db:\n    command: db\n  web:\n    url: https://example.com/mcp\n",
    "AGENTS.md": "Mine\r\n",
    ".mcp.json": '{"mcpServers": {"own": {"command": "x"}}}',
  };
  const cases = fc.tuple(
    fc.subarray(Object.entries(files), { minLength: 3 }),
    fc.subarray(
      BUILT_IN_ADAPTERS.map(({ name }) => name),
      { minLength: 1 },
    ),
  );
  for (const [entries, targets] of fc.sample(cases, { seed: 7, numRuns: 25 })) {
    const box = sandbox(Object.fromEntries(entries));
    const start = filesIn(box.ws);
    expect((await sync(box, "--target", targets.join())).code).toBe(0);
    const once = filesIn(box.ws);
    expect(JSON.parse((await sync(box, "--json")).stdout).changes).toEqual([]);
    expect(filesIn(box.ws)).toEqual(once);
    await sync(box, "--undo");
    expect(filesIn(box.ws)).toEqual(start);
  }
});

test("a manifest that an import wrote keeps each original in its place, and owns its entries", async () => {
  const box = sandbox({
    ".claude/rules/sea/tides.md": "Mind the tide.\n",
    ".claude/settings.json": '{"permissions": {"deny": ["Bash(sudo:*)"]}}',
    ".codex/skills/dock/SKILL.md": "---\nname: dock\ndescription: Docks\n---\nDock.\n",
    ".opencode/agent/scout.md": "---\ndescription: Scouts\n---\nScout.\n",
  });
  await box.perseus(["agents", "import"]);
  const stored = readFileSync(join(ROOT, "test/fixtures/agent-sync/imported.lock.json"), "utf8");
  expect(JSON.parse(box.read(LOCK))).toEqual(JSON.parse(stored));
  box.write({ [LOCK]: stored, ".perseus/permissions.json": "{}" });
  expect((await sync(box, "--target", "claude-code,codex,opencode")).code).toBe(0);
  const names = Object.keys(filesIn(box.ws));
  expect(names).toContain(".codex/skills/dock/SKILL.md");
  for (const twin of [".agents/skills/dock/SKILL.md", ".opencode/agents/scout.md", ".claude/settings.json"])
    expect(names).not.toContain(twin);
});

test("a fresh clone, even with CRLF, updates and removes what another machine wrote", async () => {
  const first = sandbox({
    "agents/a.agent.md": described("A"),
    "agents/b.agent.md": described("B"),
    "agents/c.agent.md": described("C"),
  });
  await sync(first, "--target", "claude-code");
  expect(JSON.parse(first.read(LOCK))).toEqual(
    JSON.parse(readFileSync(join(ROOT, "test/fixtures/agent-sync/agents.lock.json"), "utf8")),
  );
  const clone = sandbox(
    Object.fromEntries(Object.entries(filesIn(first.ws)).map(([name, text]) => [name, text.replaceAll("\n", "\r\n")])),
  );
  expect((await sync(clone, "--check")).code).toBe(0);
  clone.write({ "agents/a.agent.md": described("New"), ".claude/agents/c.md": "edited" });
  for (const name of ["b", "c"]) rmSync(clone.path(`agents/${name}.agent.md`));
  expect((await sync(clone, "--force")).stdout).toContain("Kept .claude/agents/c.md");
  expect(filesIn(clone.path(".claude/agents"))).toEqual({ "a.md": expect.stringContaining("New"), "c.md": "edited" });
});

test("a manifest removes nothing outside the output folders", async () => {
  const box = sandbox({
    "agents/a.agent.md": described("A"),
    "src/keep.ts": "keep",
    "~/keep": "keep",
    ".claude/settings.json": "keep",
  });
  const paths = [
    "src/keep.ts",
    "../home/keep",
    ".claude/agents/../../src/keep.ts",
    ".claude/settings.json",
    box.path("~/keep"),
  ];
  box.write({
    [LOCK]: JSON.stringify({ files: Object.fromEntries(paths.map((path) => [path, digestOf(Buffer.from("keep"))])) }),
  });
  expect((await sync(box, "--force")).code).toBe(0);
  for (const name of ["src/keep.ts", "~/keep", ".claude/settings.json"]) expect(box.read(name)).toBe("keep");
});

test("syncing one target leaves another's skills in place", async () => {
  const box = sandbox({ "skills/s/SKILL.md": described("S") });
  await sync(box, "--target", "codex");
  await sync(box, "--target", "claude-code,opencode");
  expect(existsSync(box.path(".agents/skills/s/SKILL.md"))).toBe(true);
  await sync(box);
  expect([".agents", ".codex/skills/s"].map((name) => existsSync(box.path(name)))).toEqual([false, true]);
});

onPosix("scripts stay executable, and no link is followed out of the workspace", async () => {
  const box = sandbox({
    "skills/s/SKILL.md": described("S"),
    "skills/s/run.sh": "echo",
    "agents/a.agent.md": described("A"),
    "~/private": "x",
  });
  chmodSync(box.path("skills/s/run.sh"), 0o755);
  mkdirSync(box.path(".claude"));
  symlinkSync(box.home, box.path(".claude/agents"));
  symlinkSync("../skills", box.path(".claude/skills"));
  const { conflicts } = JSON.parse((await sync(box, "--target", "claude-code,codex", "--force", "--json")).stdout);
  expect(conflicts).toEqual([{ path: ".claude/agents/a.md", reason: "link" }]);
  expect(existsSync(box.path("~/a.md"))).toBe(false);
  expect(box.read("skills/s/SKILL.md")).toBe(described("S"));
  expect(statSync(box.path(".agents/skills/s/run.sh")).mode & 0o777).toBe(0o755);
  symlinkSync(box.path("~/private"), box.path("skills/s/notes"));
  expect((await sync(box)).stderr).toContain("skills/s/notes: it is a link that leaves");
});

onPosix(
  "a kill mid-sync loses no hand-written byte, and the next sync completes",
  async () => {
    const names = Array.from({ length: 120 }, (_, index) => `a${String(index).padStart(3, "0")}`);
    const agents = (text) => Object.fromEntries(names.map((name) => [`agents/${name}.agent.md`, described(text)]));
    const mine = { ".claude/agents/a000.md": "first", ".claude/agents/a119.md": "last", "AGENTS.md": "rules\n" };
    for (const killAt of ["a001", "a060", "a118"]) {
      const box = sandbox({ ...agents("Old"), ...mine, "instructions/r.md": "Rule." });
      const args = ["agents", "sync", "--target", "all", "--force"];
      expect(await killedAt(box, args, 1, `^publish .*/.claude/agents/${killAt}.md$`)).toBe(true);
      expect(existsSync(box.path(LOCK))).toBe(false);
      box.write(agents("New"));
      const { conflicts } = JSON.parse((await sync(box, "--target", "all", "--dry-run", "--json")).stdout);
      expect(conflicts.filter(({ path }) => !(path in mine))).toEqual([]);
      await sync(box, "--target", "all", "--force");
      expect((await sync(box, "--check")).code).toBe(0);
      expect(Object.keys(filesIn(box.ws)).filter((name) => name.endsWith(".tmp"))).toEqual([]);
      await sync(box, "--undo");
      for (const [name, text] of Object.entries(mine)) expect(box.read(name)).toContain(text);
    }
  },
  60_000,
);

test("an undo is not stopped by the `$schema` that OpenCode adds, but is by a person's key", async () => {
  for (const [added, code] of [
    ['"$schema": "https://opencode.ai/config.json"', 0],
    ['"model": "mine"', 1],
  ]) {
    const box = sandbox({ "CLAUDE.md": "Mind the tide.\n" });
    await box.perseus(["agents", "sync", "--target", "all"]);
    box.write({ "opencode.json": box.read("opencode.json").replace("{", () => `{\n  ${added},`) });
    expect((await box.perseus(["agents", "sync", "--undo"])).code).toBe(code);
  }
});
