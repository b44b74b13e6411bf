import { expect, test } from "bun:test";
import { chmodSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { onlyReads } from "../../../src/assistants/hooks/reading-commands.ts";
import { textFrom } from "../../support/properties.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const agent = (limits) => `---\ndescription: An agent\n${limits}\n---\nWork.\n`;

async function team() {
  const box = sandbox({
    "agents/reader.agent.md": agent("tools: [read, search, my-db/query, docs/*]"),
    "agents/tester.agent.md": agent("permission:\n  edit: deny"),
    "agents/adviser.agent.md": agent("tools: [web/search]"),
    "agents/free.agent.md": agent("mode: subagent"),
    "pkg/a.txt": "",
  });
  expect((await box.perseus(["agents", "sync", "--target", "codex"])).code).toBe(0);
  return box;
}

async function refusal(box, agent_type, tool_name, command) {
  const stdin = JSON.stringify({ cwd: box.home, agent_type, tool_name, tool_input: { command } });
  const { code, stdout } = await box.perseus(["hook", "pre-tool", "--host", "codex"], { stdin });
  expect(code).toBe(0);
  const reply = JSON.parse(stdout);
  if (!reply.hookSpecificOutput) return expect(reply).toEqual({});
  expect(reply.hookSpecificOutput).toMatchObject({ hookEventName: "PreToolUse", permissionDecision: "deny" });
  return reply.hookSpecificOutput.permissionDecisionReason;
}

test("each call is judged by the limits of the agent that makes it", async () => {
  const box = await team();
  box.cwd = box.path("pkg");
  const callers = ["reader", "tester", "adviser", "free", "explorer", undefined];
  const refusedFor = [
    ["apply_patch", "", "reader tester adviser"],
    ["Bash", "npm test", "reader adviser"],
    ["Bash", "cat a.txt", "adviser"],
    ["view_image", "", "adviser"],
    ["webrun", "", "reader"],
    ["spawn_agent", "", "reader adviser"],
    ["collaborationfollowup_task", "", "reader adviser"],
    ["collaborationsend_message", "", ""],
    ["mcp__my_db__query", "", "adviser"],
    ["mcp__my_db__query_and_drop", "", "reader adviser"],
    ["mcp__docs__find", "", "adviser"],
    ["mcp__docs2__find", "", "reader adviser"],
  ];
  for (const [tool, command, expected] of refusedFor) {
    const refused = [];
    for (const caller of callers) if (await refusal(box, caller, tool, command)) refused.push(caller);
    expect([tool, command, refused.join(" ")]).toEqual([tool, command, expected]);
  }
});

test("an agent that is denied everything else is denied the servers' tools too", async () => {
  const box = sandbox({ "agents/a.agent.md": agent('permission:\n  "*": deny\n  db/query: allow') });
  await box.perseus(["agents", "sync", "--target", "codex"]);
  expect(await refusal(box, "a", "mcp__db__query")).toBeUndefined();
  expect(await refusal(box, "a", "mcp__db__drop")).toContain("may not use");
});

test("limits that cannot be read stop that agent, and no other", async () => {
  const box = await team();
  for (const text of ["", "null", "<<<<<<< ours", '{"version": 2, "capabilities": ["read"]}', '{"version": 1}']) {
    box.write({ ".codex/agents/reader.limits.json": text, ".perseus/config.yaml": "[" });
    expect(await refusal(box, "reader", "Bash", "ls")).toMatch(/agents sync --force|Upgrade Perseus/);
    expect(await refusal(box, "tester", "Bash", "ls")).toBeUndefined();
  }
});

test("the stored form of an agent's limits is written, and read with a BOM and CRLF", async () => {
  const box = await team();
  const stored = readFileSync(join(ROOT, "test/fixtures/agent-sync/reader.limits.json"), "utf8");
  expect(JSON.parse(box.read(".codex/agents/reader.limits.json"))).toEqual(JSON.parse(stored));
  box.write({ ".codex/agents/reader.limits.json": `\ufeff${stored.replaceAll("\n", "\r\n")}` });
  expect(await refusal(box, "reader", "apply_patch")).toBe("The reader agent may not use apply_patch.");
});

test("importing synced agents and syncing them back keeps their limits", async () => {
  const box = await team();
  const names = ["reader", "tester", "adviser"].map((name) => `agents/${name}.limits.json`).concat("hooks.json");
  const read = () => names.map((name) => box.read(`.codex/${name}`));
  const before = read();
  for (const folder of ["agents", ".perseus"]) rmSync(box.path(folder), { recursive: true });
  expect((await box.perseus(["agents", "import"])).stderr).toBe("");
  expect((await box.perseus(["agents", "sync"])).code).toBe(0);
  expect(read()).toEqual(before);
});

test("a command line passes only when it reads", () => {
  const reading = [
    "cat README.md",
    "rg -n 'a|b$' src -g '*.ts' 2>/dev/null | head -n 20",
    'cd src && grep -rn "two words" .; pwd',
    "sed -n '1,80p' 'my file.txt'\nnl -ba é.txt\n",
    "find . -name '*.md' -not -path './node_modules/*'",
  ];
  const others = [
    "",
    "npm test",
    "cat a > b",
    "cat a; touch b",
    "cat a & touch b",
    "cat a | tee b",
    "cat $(touch b)",
    'cat "`touch b`"',
    "cat <(touch b)",
    "cat 'a",
    "./cat a",
    "PATH=. cat a",
    "rg a *",
    "rg --pre=sh a",
    "rg --p're' sh a",
    "sed -i 1p a",
    "sed -n 1p a -i",
    "sed -n 'w b' a",
    "find . -delete",
    `cat ${"a".repeat(8000)}`,
  ];
  expect([...reading, ...others].filter((line) => onlyReads(line, "linux"))).toEqual(reading);
  const onWindows = ["Get-Content 'src\\a.ts'", 'rg "a|b" src', "cat 'a & b'", 'cat "%X%"', "cat '’; b ‘'"];
  expect(onWindows.filter((line) => onlyReads(line, "win32"))).toEqual(onWindows.slice(0, 2));
});

test.skipIf(process.platform === "win32")("a real shell starts no other program for a line that passes", () => {
  const box = sandbox({ "bin/cat": "#!/bin/sh\n", "bin/other": '#!/bin/sh\necho "$LINE" >> "$LOG"\n', log: "" });
  for (const name of ["cat", "other"]) chmodSync(box.path(`bin/${name}`), 0o755);
  mkdirSync(box.path("empty"));
  const run = (line) =>
    Bun.spawnSync(["/bin/sh", "-c", line], {
      cwd: box.path("empty"),
      env: { PATH: box.path("bin"), LINE: line, LOG: box.path("log") },
    });
  const pieces = [
    "other",
    " other ",
    "cat ",
    " ",
    "'",
    '"',
    "\\",
    ";",
    "|",
    "&",
    "\n",
    "$(",
    ")",
    "`",
    "#",
    ">",
    "';'",
  ];
  const lines = fc.sample(textFrom(pieces, 7), { seed: 7, numRuns: 20_000 }).map((rest) => `cat ${rest}`);
  const passed = [...new Set(lines)].filter((line) => line.includes("other") && onlyReads(line, "linux"));
  expect(passed.length).toBeGreaterThan(100);
  for (const line of [...passed.slice(0, 300), "cat; other"]) run(line);
  expect(box.read("log")).toBe("cat; other\n");
});
