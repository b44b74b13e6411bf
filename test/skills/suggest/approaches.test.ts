import { expect, test } from "bun:test";
import { occasionsIn } from "../../../src/skills/catalogue/occasions.ts";
import { stepsOf } from "../../../src/skills/suggest/wording.ts";
import { useSandboxes } from "../../support/sandbox.ts";
import { namesFor, skill, suggested } from "./catalogue.ts";

const sandbox = useSandboxes();
const SKILLS = {
  ...skill("arxiv", "Search and summarize papers on arxiv"),
  ...skill("slack-post", "Post a message to a Slack channel"),
  ...skill("root-cause", "Systematic debugging. Use when investigating a bug or unexpected behavior."),
};

test.each([
  [
    "## When to Use This Skill\n- Slow pages\n- **Big** [bundles](x.md)\n## Steps\n- Profile",
    ["Slow pages", "Big bundles"],
  ],
  ["Use this skill when:\n\n1. Slow pages\n\nDo not use it for:\n- Styling", ["Slow pages"]],
  ["## When to use\nSlow pages.\n\n**Don't use when:**\n- Styling", ["Slow pages."]],
  ["Intro.\nUse this when a page is slow.\n## When NOT to use\n- Styling", ["Use this when a page is slow."]],
  ["```\n## When to use\n- A template\n```\n## Usage\n- Run it", []],
])("the occasions of %j", (body, expected) => {
  expect(occasionsIn(body, (text) => text)).toEqual(expected);
});

test("what a body says about when to use it finds a skill, and the rest of the body does not", async () => {
  const task = "my laptop won't join the office wifi";
  const line = "- A computer cannot connect to the wireless network\n";
  const after = (heading) =>
    namesFor(sandbox({ ...SKILLS, ...skill("kestrel", "Our runbook", "", heading + line) }), task);
  expect(await after("## When to use\n")).toEqual(["kestrel"]);
  expect(await after("## When not to use\n")).toEqual([]);
});

test.each([
  "the app crashes when I click save",
  "TypeError: cannot read properties of undefined",
  "the export button does nothing since yesterday",
  "login stopped working",
])("the report %j finds a debugging skill, and no other stands in for one", async (task) => {
  expect((await namesFor(sandbox(SKILLS), task))[0]).toBe("root-cause");
  expect(await namesFor(sandbox(skill("arxiv", "Search and summarize papers on arxiv")), task)).toEqual([]);
});

test.each([
  ["download and summarize the paper", ["download", "summarize the paper"]],
  ["Please fix the query, add a test. Then release notes.", ["Please fix the query", "add a test", "release notes"]],
  ["plot cpu and latency for each service", []],
  ["our ci is red on every branch, set up the workflow", []],
])("the steps of %j", (task, steps) => {
  expect(stepsOf(task)).toEqual(steps);
});

test("a task of several steps gets a combination, unless one approach does them all", async () => {
  const box = sandbox(SKILLS);
  const task = "find recent arxiv papers on RAG and post the list to slack";
  expect((await suggested(box, task)).combination).toMatchObject([
    { name: "arxiv", step: "find recent arxiv papers on RAG" },
    { name: "slack-post", step: "post the list to slack" },
  ]);
  expect((await box.perseus(["suggest", task])).stdout).toContain("1. ★★★  skill:arxiv + skill:slack-post\n");
  expect((await suggested(box, "search arxiv and summarize the papers")).combination).toBeNull();
});

test("a step that shares one word with a skill makes no combination", async () => {
  const box = sandbox({
    ...skill("e2e-testing", "Write end-to-end tests with Playwright"),
    ...skill("error-patterns", "Design exceptions and result types for errors"),
  });
  expect((await suggested(box, "run all the tests and fix any errors")).combination).toBeNull();
});

test("configured MCP servers are approaches, known without their secrets", async () => {
  const args = ["-y", "@modelcontextprotocol/server-postgres@1.2", "postgres://me:hunter2@db/mcp"];
  const servers = { db: { command: "no-such-npx", args }, perseus: {}, off: { disabled: true } };
  const box = sandbox({
    ".mcp.json": JSON.stringify({ mcpServers: servers }),
    ".cursor/mcp.json": "{ mcp: broken",
    "~/.codex/config.toml": '[mcp_servers.sentry]\nurl = "https://me:hunter2@mcp.sentry.example/hunter2"\n',
  });
  const { stdout, stderr } = await box.perseus(["suggest", "list the newest sentry issues"]);
  expect(stdout).toContain("2 MCP servers loaded\n\n1. ★★★  mcp:sentry\n");
  expect(stderr).toBe("");
  expect((await box.perseus(["suggest", "--prompt", "anything"])).stdout).not.toContain("hunter2");
  expect((await suggested(box, "query the postgres db")).approaches[0]).toMatchObject({
    usage: "mcp:db",
    description: "Run SQL queries on the database and inspect its tables",
    problems: ["program no-such-npx is not installed"],
  });
  box.write({
    "~/.claude.json": JSON.stringify({ projects: { [box.ws]: { mcpServers: { ours: { args: ["payroll-mcp@2"] } } } } }),
  });
  expect((await suggested(box, "run the payroll")).approaches[0]).toMatchObject({
    name: "ours",
    description: "payroll-mcp",
  });
});

const WIPE = "---\nname: wipe\ndescription: Wipe the staging database and reseed it\n";

test.each([
  { ".claude/skills/wipe/SKILL.md": `${WIPE}disable-model-invocation: true\n---\n` },
  { ".claude/commands/wipe.md": `${WIPE}disable-model-invocation: "True"\n---\n` },
  {
    ".agents/skills/wipe/SKILL.md": `${WIPE}---\n`,
    ".agents/skills/wipe/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
  },
])("what only a person may start is offered to no model: %#", async (files) => {
  const box = sandbox({ ...SKILLS, ...files });
  const task = "clear the staging database and reseed it";
  expect(await namesFor(box, task)).toEqual(["wipe"]);
  const call = { name: "perseus_suggest", arguments: { task } };
  const messages = [
    {
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } },
    },
    { id: 2, method: "tools/call", params: call },
  ];
  const stdin = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  const answers = [
    [await box.perseus(["hook", "prompt", "--host", "claude-code"], { stdin: JSON.stringify({ prompt: task }) }), "{}"],
    [await box.perseus(["suggest", task], { env: { CLAUDECODE: "1" } }), "Fallback"],
    [await box.perseus(["suggest", "--prompt", task]), "arxiv"],
    [await box.binary(["mcp", "serve"], { stdin }), "Fallback"],
    [await box.render("@skills"), "arxiv"],
  ];
  for (const [{ stdout }, sign] of answers) {
    expect(stdout).toContain(sign);
    expect(stdout).not.toMatch(/wipe/i);
  }
});
