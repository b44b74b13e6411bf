import { expect, test } from "bun:test";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const SKILL = "---\ndescription: Deploys\n---\nSteps\n";
const TARGETS = "claude-code,codex,gemini-cli,opencode,copilot,cursor";

async function repository(files, setUp = "true") {
  const box = sandbox(files);
  await box.sh(`git init -q && ${setUp}`);
  return box;
}

const sync = (box, targets = TARGETS) => box.perseus(["agents", "sync", "--target", targets]);
const committed = async (box) => (await box.sh("git add -A && git diff --cached")).stdout;

test("a skill's ignored files stay behind, whichever rule ignores them and whatever links to them", async () => {
  const box = await repository(
    {
      ".gitignore": "/skills/s/keys.json\n/skills/s/cache/\n/.env\n",
      "~/.config/git/ignore": "/skills/s/mine.txt\n",
      ".env": "unshared",
      "skills/s/SKILL.md": SKILL,
      "skills/s/run.sh": "echo shared",
      "skills/s/keys.json": "unshared",
      "skills/s/mine.txt": "unshared",
      "skills/s/cache/a": "unshared",
    },
    "ln -s ../../.env skills/s/notes.txt",
  );
  expect((await sync(box)).code).toBe(0);
  expect(box.read(".claude/skills/s/run.sh")).toBe("echo shared");
  expect(await committed(box)).not.toContain("unshared");
});

test("the files of a wholly ignored skill go only where they are ignored too", async () => {
  const box = await repository({ ".gitignore": "/skills/\n", "skills/s/SKILL.md": SKILL, "skills/s/keys": "unshared" });
  expect((await sync(box, "claude-code")).stderr).toContain("skills/s/SKILL.md: git ignores it");
  expect(await committed(box)).not.toContain("unshared");
  box.write({ ".git/info/exclude": ".claude/\n" });
  await sync(box, "claude-code");
  expect(box.read(".claude/skills/s/keys")).toBe("unshared");
});

test("an ignored agent, rule or command reaches only files that are ignored too", async () => {
  const box = await repository({
    ".gitignore": "mine*\n!/.codex/**\n!/.github/**\n!/.gemini/**\n",
    "agents/mine.agent.md": "---\ndescription: unshared\n---\nunshared\n",
    "instructions/mine.md": "unshared\n",
    "instructions/mine-too.md": "---\ndescription: unshared\nalwaysApply: false\n---\nunshared\n",
    "commands/mine.md": "unshared\n",
    "instructions/ours.md": "Shared.\n",
  });
  expect((await sync(box, "all")).stderr).toContain("instructions/mine.md: git ignores it");
  expect(box.read(".claude/rules/mine.md")).toBe("unshared\n");
  expect(await committed(box)).not.toContain("unshared");
  // As in a teammate's clone.
  await box.sh("git clean -fdXq");
  expect((await box.perseus(["agents", "sync", "--check"])).code).toBe(0);
});

test("an ignored original is not imported into a source that git would commit", async () => {
  const box = await repository({ ".gitignore": ".claude/\n", ".claude/rules/mine.md": "unshared\n" });
  expect((await box.perseus(["agents", "import"])).stderr).toContain("mine.md is left out, since git ignores it");
  expect(await committed(box)).not.toContain("unshared");
});

test("a rule cannot be a link to an ignored secret", async () => {
  const box = await repository(
    { ".gitignore": ".env\n", ".env": "unshared" },
    "mkdir instructions && ln -s ../.env instructions/a.md",
  );
  expect((await sync(box)).stderr).toContain("instructions/a.md: it is a link to a file that git ignores");
  expect(await committed(box)).not.toContain("unshared");
});

test("an import leaves a skill's ignored files where they are", async () => {
  const box = await repository({
    ".gitignore": "/.claude/skills/s/keys\n",
    ".claude/skills/s/SKILL.md": SKILL,
    ".claude/skills/s/keys": "unshared",
  });
  await box.perseus(["agents", "import"]);
  expect((await sync(box)).code).toBe(0);
  expect(box.read(".perseus/skills/s/SKILL.md")).toBe(SKILL);
  expect(await committed(box)).not.toContain("unshared");
  expect(box.read(".claude/skills/s/keys")).toBe("unshared");
});

test("the secrets of an ignored MCP list become variables, except in a file that is ignored too", async () => {
  const mcpServers = {
    gh: {
      command: "gh-mcp",
      args: ["--api-key", "unshared1", "--quiet"],
      env: { GITHUB_TOKEN: "unshared2", LEVEL: "debug" },
    },
    web: { url: "https://example.invalid/mcp?token=unshared3", headers: { Authorization: "Bearer unshared4" } },
  };
  const box = await repository({
    ".gitignore": ".perseus/mcp.json\n.cursor/\n",
    ".perseus/mcp.json": JSON.stringify({ mcpServers }),
  });
  const { code, stderr } = await sync(box);
  expect(code).toBe(0);
  expect(stderr).toContain("Set GH_API_KEY, GITHUB_TOKEN before you start an assistant");
  expect(await committed(box)).not.toContain("unshared");
  expect(JSON.parse(box.read(".mcp.json")).mcpServers.gh.env).toEqual({
    GITHUB_TOKEN: `\${GITHUB_TOKEN}`,
    LEVEL: "debug",
  });
  expect(JSON.parse(box.read(".cursor/mcp.json")).mcpServers.gh.env).toEqual(mcpServers.gh.env);
});

test.each(["tools:", "tools: ~", "tools:\n#  - read", "tools: ''", "tools: []"])("%j grants no tool", async (line) => {
  const box = sandbox({ "agents/a.agent.md": `---\ndescription: Thinks\n${line}\n---\nThink.\n` });
  await sync(box, "claude-code");
  expect(box.read(".claude/agents/a.md")).toMatch(/^tools: \[\]$/m);
});
