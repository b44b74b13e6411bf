import { expect, test } from "bun:test";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const sync = (box, targets) => box.perseus(["agents", "sync", "--target", targets]);
const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, at) => entry(at)));

test("hundreds of rules on request cost one sentence", async () => {
  const rule = `---\ndescription: ${"One of many frameworks. ".repeat(3)}\nglobs: **/*\nalwaysApply: false\n---\n${"Detail. ".repeat(100)}\n`;
  const box = sandbox(many(200, (at) => [`instructions/r${at}.md`, rule]));
  const { code, stdout } = await sync(box, "codex");
  expect(code).toBe(0);
  expect(stdout).toContain("200 more rules are too many to list");
  expect(box.read("AGENTS.md")).toContain("200 more rules are in `instructions/`");
  expect(box.read("AGENTS.md").length).toBeLessThan(500);
});

test("a host's limit is named on every run that passes it", async () => {
  const skill = `---\ndescription: ${"Does a thing. ".repeat(20)}\n---\n`;
  const box = sandbox({
    "instructions/long.md": "Keep functions short.\n".repeat(2000),
    ...many(40, (at) => [`skills/s${at}/SKILL.md`, skill]),
  });
  for (const _ of [1, 2]) {
    const { stderr } = await sync(box, "claude-code,codex");
    expect(stderr).toMatch(/in Codex, AGENTS\.md is cut off .* 32768 bytes/);
    expect(stderr).toMatch(/descriptions take \d+ characters, and Claude Code lists 8000/);
  }
});

test("a source that turns invalid keeps what it gave, and stops no other", async () => {
  const box = sandbox({
    "CLAUDE.md": "Our own text.\n",
    "instructions/a.md": "First rule.\n",
    "instructions/b.md": "Second rule.\n",
    "agents/qa.agent.md": "---\ndescription: Tests\ntools: [read]\n---\nTest.\n",
  });
  await sync(box, "claude-code,codex");
  box.write({
    "instructions/a.md": "---\nglobs: [a\n---\nFirst rule.\n",
    "instructions/b.md": "Changed rule.\n",
    "agents/qa.agent.md": "---\ndescription: Tests\ntools: [read\n---\nTest.\n",
  });
  const { code, stderr } = await sync(box, "claude-code,codex");
  expect(code).toBe(1);
  expect(stderr).toMatch(/agents\/qa\.agent\.md:\d: invalid YAML/);
  expect(box.read(".claude/rules/b.md")).toBe("Changed rule.\n");
  expect(box.read(".claude/rules/a.md")).toBe("First rule.\n");
  expect(box.read("AGENTS.md")).toContain("First rule.");
  expect(box.read(".claude/agents/qa.md")).toContain("tools: Read");
  expect(box.read(".codex/hooks.json")).toContain("pre-tool");
});

test("a manifest cannot move an output out of its folder", async () => {
  const places = { ".claude/rules/a.md": ".claude/rules/../../docs/a.md", ".claude/rules/b.md": "docs/b.md" };
  const box = sandbox({
    "instructions/a.md": "A.\n",
    "instructions/b.md": "B.\n",
    ".perseus/agents.lock.json": JSON.stringify({ version: 1, places }),
  });
  await sync(box, "claude-code");
  expect(box.read(".claude/rules/a.md") + box.read(".claude/rules/b.md")).toBe("A.\nB.\n");
});
