import { expect, test } from "bun:test";
import { FEATURES } from "../../../src/registry.ts";
import { allTools } from "../../../src/servers/mcp/server.ts";
import { SHELL_TOOLS } from "../../../src/servers/mcp/settings.ts";
import { useClients, useProjects } from "./client.ts";

const sandbox = useProjects();
const { connect } = useClients();
const TOOLS = allTools(FEATURES);

const FILES = {
  "~/.perseus/config.yaml": `render:
  allow_query_shell: true
  allow_agent_shell: true
  allow_services_command: true
tools:
  allowlist: [{ name: say, path: /bin/echo, allowed_args: [hello] }]
mcp:
  tool_allowlist: [${TOOLS.map(({ name }) => name).join(", ")}]
`,
  ".perseus/context.md": '@perseus\nStage: @env "STAGE"\n',
  ".perseus/schemas/service.yaml": "type: map\nmapping:\n  port: { type: int, required: true }\n",
  ".claude/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploy the shop to production\n---\nRun it.\n",
  "package.json": '{ "name": "shop", "version": "1.4.0", "scripts": { "test": "vitest" } }',
  "docs/notes.md": "first\nsecond\n",
  "tasks/task-01-carts.md": "---\nid: task-01\ntitle: Backfill carts\nstatus: open\n---\nAll of them.\n",
};

/** In order: tool, good arguments, what the answer holds, and bad arguments. */
const CALLS = [
  ["get_context", {}, "Stage: canary", { format: "xml" }],
  ["get_context", { format: "json" }, '"rendered":"Stage: canary'],
  ["get_health", {}, /\w/, { mode: "deep" }],
  ["get_health", { mode: "doctor" }, /config/i],
  ["read", { path: "package.json", field: "version" }, /^1\.4\.0$/, { path: "missing.txt" }],
  ["read", { args: 'package.json path="name"' }, /^shop$/, { path: "../home/.perseus/config.yaml" }],
  ["read", { path: "missing.txt", fallback: "none" }, /^none$/, { args: "a.txt", path: "b.txt" }],
  ["include", { path: "docs/notes.md", last: 1 }, /^second/, { path: "docs/notes.md", last: -1 }],
  ["list", { path: "docs" }, "notes.md", { path: "docs", sort: "colour" }],
  ["tree", { path: ".", depth: "2" }, "notes.md", { depth: { deep: true } }],
  ["env", { var: "STAGE" }, "canary", {}],
  ["env", { name: "STAGE" }, "canary", { var: "UNSET", required: true }],
  ["date", { format: "YYYY" }, "2026", { offset: "soon" }],
  ["prompt", { args: "Mind the gap" }, "Mind the gap"],
  ["constraint", { id: "friday", body: "No deploys" }, "No deploys"],
  ["validate", { schema: "service", body: "port: 80" }, "port: 80", { schema: "service", body: "port: x" }],
  ["query", { command: "echo ran" }, "ran", { command: "exit 3" }],
  ["agent", { agent: "echo ran" }, /^ran/, {}],
  ["tool", { name: "say", args: "hello" }, "hello", { name: "say", args: ["other"] }],
  ["services", { body: "- name: api\n  command: 'true'" }, "api", { body: "- [" }],
  ["git", {}, "main", { commits: -1 }],
  ["worktrees", {}, /worktree/i, { limit: 0 }],
  ["project", {}, "npm", { path: "missing" }],
  ["checkpoint", { task: "Move carts", notes: "Decided to use Postgres" }, /checkpoint/i, { status: "no task" }],
  ["waypoint", {}, "Move carts", { ttl: "long" }],
  ["memory", { focus: "decisions" }, "Postgres", { workspace: ".." }],
  ["capture", { limit: 1 }, /1/, { limit: 0 }],
  ["vault_add", { text: "Staging resets nightly", tag: ["ops"] }, "staging-resets", { text: "-" }],
  ["vault", { query: "staging" }, "resets nightly", {}],
  ["recall", { query: "when is staging reset?" }, "resets nightly", { query: "staging", all: true }],
  ["agora_add", { title: "Drop the old table", depends_on: ["task-01"] }, "task-02", { title: "x", body: "-" }],
  ["agora_next", {}, "Backfill carts"],
  ["agora_show", { id: "task-01" }, "All of them", { id: "task-99" }],
  ["agora_claim", { id: "task-01", agent: "one" }, "task-01", { id: "task-01", agent: "two" }],
  ["agora", { status: "in_progress" }, "Backfill carts", { limit: -1 }],
  ["agora_release", { id: "task-01" }, "task-01", {}],
  ["agora_complete", { id: "task-01" }, "task-01", { id: "task-99" }],
  ["inbox_send", { subject: "Schema changed", body: "Migrate first" }, /\w/, { subject: "x", workspace: ".." }],
  ["inbox", { unread: true }, "Schema changed", { unread: "perhaps" }],
  ["inbox_read", { id: "latest" }, "Migrate first", { id: "1999" }],
  ["health", { args: "" }, /\w/, { args: "stray words" }],
  ["context_diff", {}, /baseline/i, { reset: 7 }],
  ["session", { count: 1 }, /No /, { count: -1 }],
  ["handoff", {}, /No/i, { from: "nobody" }],
  ["suggest", { task: "deploy the shop" }, "deploy", { task: "deploy", llm: "ollama" }],
  ["drift", {}, /suggestion/i],
  ["skills", {}, "deploy", { limit: "all" }],
  ["skill_candidates", {}, /candidate/i, { status: "lost" }],
];

test
  .skipIf(process.platform === "win32")
  .each([
    { transport: "stdio" },
    { transport: "stdio", newest: true },
    { transport: "http" },
    { transport: "http", newest: true },
    { transport: "sse" },
  ])(
  "tools answer good input and refuse bad input: %j",
  async (options) => {
    const box = sandbox(FILES);
    await box.sh("git init -q -b main && git add . && git commit -qm start");
    const { call, names } = await connect(box, { ...options, env: { STAGE: "canary", PERSEUS_ALLOW_DANGEROUS: "1" } });
    for (const [name, good, holds, bad] of CALLS) {
      const answer = await call(name, good);
      expect(answer.isError, `${name}: ${answer.text}`).toBe(false);
      expect(answer.text, name).toMatch(holds);
      if (bad)
        expect(await call(name, bad), name).toMatchObject({ isError: true, text: expect.stringMatching(/^Error: /) });
    }
    const id = /staging-resets[\w-]+/.exec((await call("vault", { query: "staging" })).text)[0];
    expect((await call("vault_show", { id })).text).toContain("resets nightly");
    await call("vault_forget", { id });
    expect((await call("recall", { query: "staging" })).text).not.toContain("resets nightly");
    expect(await names()).toHaveLength(TOOLS.length);
    for (const name of await names()) {
      const answer = await call(name, { nonsense: 1 });
      expect(answer.isError, name).toBe(true);
      expect(answer.text).toContain("there is no argument `nonsense`");
      expect(answer.structuredContent).toBeUndefined();
    }
  },
  60_000,
);

test("the tools that reach other machines answer from this test's own, and only past their gates", async () => {
  const box = sandbox({ "a.md": "Carts live in Postgres.\n" });
  const { call } = await connect(box);
  const peer = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => Response.json({ resolved: "Far context" }) });
  try {
    const url = `${peer.url}workspace/far`;
    expect((await call("perseus", { url })).isError).toBe(true);
    const config = `render:\n  allow_remote_services_health: true\nforeign_resolver:\n  allowlist: ["${peer.url}"]\n`;
    box.write({ "~/.perseus/config.yaml": config });
    expect((await call("perseus", { url })).text).toContain("Far context");
    expect((await call("synthesize", { source: "a.md" })).isError).toBe(true);
    expect((await call("synthesize", { source: "a.md", question: "Where?" })).text).toContain("generation is off");
  } finally {
    await peer.stop(true);
  }
});

test("the default list is small, and says which tools only read", async () => {
  const { tools } = await (await connect(sandbox())).client.listTools();
  // o200k_base and cl100k_base both take over 4.2 characters a token on this list.
  expect(JSON.stringify(tools).length / 3.5).toBeLessThan(1500);
  const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
  expect(hints.perseus_recall).toEqual({ readOnlyHint: true });
  expect(hints.perseus_checkpoint).toEqual({ destructiveHint: false });
});

test("the tools for tasks, messages and cards are listed once those are in use, and callable before", async () => {
  const { call, names } = await connect(sandbox());
  const listed = async () => (await names()).filter((name) => /^(?:agora|inbox|keryx_ask)$/.test(name)).sort();
  expect(await listed()).toEqual([]);
  await call("inbox_send", { subject: "Schema changed" });
  expect(await listed()).toEqual(["inbox"]);
  await call("agora_add", { title: "Backfill carts" });
  await call("keryx_ask", { title: "Which port?", choice: ["80", "443"] });
  expect(await listed()).toEqual(["agora", "inbox", "keryx_ask"]);
  expect(await names()).toHaveLength(24);
});

test("a tool that one of the project's agents names is listed, unless it runs commands", async () => {
  const agent = "---\nname: planner\ntools: [perseus/perseus_agora_add, perseus/perseus_query]\n---\nPlan.\n";
  const names = await (await connect(sandbox({ ".perseus/agents/planner.agent.md": agent }))).names();
  expect(names.filter((name) => /agora|query/.test(name))).toEqual(["agora_add"]);
});

test("the declarations give unique names, and no command tool a way round a gate", () => {
  expect(new Set(TOOLS.map(({ name }) => name)).size).toBe(TOOLS.length);
  const shellTools = TOOLS.filter(({ effects }) => effects.includes("shell")).map(({ name }) => name);
  expect(shellTools.sort()).toEqual(SHELL_TOOLS.toSorted());
  const accepted = FEATURES.flatMap(({ commands = [] }) => commands.flatMap(({ tool }) => tool?.params ?? []));
  expect(accepted.filter((name) => ["workspace", "llm", "model", "model-url", "output"].includes(name))).toEqual([]);
});
