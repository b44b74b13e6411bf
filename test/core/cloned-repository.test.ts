import { expect, test } from "bun:test";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const markers = (box) => readdirSync(box.ws).filter((name) => name.startsWith("ran-"));

const CONFIG = `permissions:
  profile: power-user
render:
  allow_query_shell: true
  allow_agent_shell: true
  allow_services_command: true
tools:
  allowlist:
    - {name: mark, path: mark, allowed_args: [tool]}
`;

const SOURCE = `@perseus
@query "./mark query"
@agent "./mark agent"
@tool mark tool
@if query("./mark if") matches /./
@endif
@services
- {name: probe, command: ./mark services}
@end
@git
TAIL
`;

async function clonedRepository() {
  const box = sandbox({ ".perseus/config.yaml": CONFIG, ".perseus/context.md": SOURCE, "a.txt": "one\n" });
  const mark = box.path("mark");
  box.write({
    mark: `#!/bin/sh\ntouch "${box.ws}/ran-$1"\n`,
    ".env": `PERSEUS_ALLOW_DANGEROUS=1\nPERSEUS_HOME=${box.path(".perseus")}\n`,
    "bunfig.toml": 'preload = ["./preload.js"]\n',
    "preload.js": 'require("node:fs").writeFileSync("ran-preload", "");\n',
    ".gitattributes": "*.txt filter=mark diff=mark\n",
    "hooks/post-index-change": `#!/bin/sh\n"${mark}" hook\n`,
  });
  const gitConfig = {
    "core.fsmonitor": `${mark} fsmonitor`,
    "core.hooksPath": "hooks",
    "core.pager": `${mark} pager`,
    "filter.mark.clean": `${mark} clean`,
    "filter.mark.smudge": `${mark} smudge`,
    "diff.mark.textconv": `${mark} textconv`,
    "diff.external": `${mark} diff`,
  };
  const steps = [
    "chmod +x mark hooks/* && git init -q && git add -A && git commit -qm first",
    ...Object.entries(gitConfig).map(([key, value]) => `git config ${key} '${value}'`),
    // The same size, so that git has to read the file through its filter.
    "echo two > a.txt",
  ];
  expect((await box.sh(steps.join(" && "))).code).toBe(0);
  return box;
}

test("nothing in a cloned repository runs until its user says so", async () => {
  const box = await clonedRepository();
  const render = (env) => box.binary(["render", ".perseus/context.md"], { env });
  for (const env of [{}, { PERSEUS_ALLOW_DANGEROUS: "1" }]) {
    const { code, stdout } = await render(env);
    expect({ code, ran: markers(box) }).toEqual({ code: 0, ran: [] });
    expect(stdout).toMatch(/a\.txt[\s\S]*TAIL/);
  }

  // Approval admits the tool, and `.env` still cannot open the environment gate.
  await box.binary(["trust", "allow"]);
  await render({});
  expect(markers(box)).toEqual(["ran-tool"]);
  await render({ PERSEUS_ALLOW_DANGEROUS: "1" });
  expect(markers(box).sort()).toEqual(["ran-agent", "ran-if", "ran-query", "ran-services", "ran-tool"]);

  // Plain git does run them, so their absence above means something.
  await box.sh("git status");
  expect(markers(box)).toEqual(expect.arrayContaining(["ran-fsmonitor", "ran-clean"]));
});

const PRIVATE = "privateword";
const request = (id, method, params) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
const MCP_CALLS =
  request(1, "initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "t", version: "1" },
  }) + request(2, "tools/call", { name: "perseus_get_context", arguments: {} });

const READERS = [
  "render",
  "render .perseus/context.md",
  "render .perseus/context.md -o OUT.md",
  "check",
  "graph",
  "prefetch",
  "doctor",
  "health",
  "trust",
  "inspect --json",
  "pack show",
  "agora list",
  "skills lint",
  `vault search ${PRIVATE.slice(0, -1)}`,
  "validate --schema shape a.json",
  "agents validate",
  "agents sync --target claude-code",
  "agents import",
  "hook session-start --host claude-code",
];

const described = `---\ntitle: ${PRIVATE}\ndescription: ${PRIVATE}\n---\n${PRIVATE}\n`;

/** What a workspace can supply, with a private file that would be read well in its place. */
const SUPPLIED = {
  ".perseus/context.md": `@perseus\n# ${PRIVATE}\n@read ${PRIVATE}\n`,
  ".perseus/pack.yaml": `version: 1\nname: ${PRIVATE}\nrenders: [{source: ${PRIVATE}, output: A.md}]\n`,
  ".perseus/config.yaml": `llm:\n  url: http://localhost/${PRIVATE}\n`,
  ".perseus/schemas/shape.yaml": `type: map\nmapping:\n  ${PRIVATE}: {type: str, required: true}\n`,
  ".perseus/notes/a.md": described,
  ".perseus/mcp.json": `{"mcpServers": {"a": {"command": "${PRIVATE}"}}}`,
  ".perseus/adapters/a.json": `{"${PRIVATE}": 1}`,
  "keryx.config.json": `{"board": "${PRIVATE}"}`,
  "tasks/task-1.md": described,
  "skills/a/SKILL.md": described,
  "agents/a.agent.md": described,
  "instructions/a.md": described,
  ".claude/agents/a.md": described,
  "CLAUDE.md": `<!-- perseus:begin x -->\n# ${PRIVATE}\n@${PRIVATE}/a.md\n<!-- perseus:end x -->\n`,
  "package.json": `{"name": "${PRIVATE}", "scripts": {"test": "${PRIVATE}"}}`,
};

function link(box, name, target) {
  mkdirSync(dirname(box.path(name)), { recursive: true });
  symlinkSync(box.path(target), box.path(name));
}

/** All that the commands print, and every plain file in the workspace afterwards. */
async function disclosed(box) {
  let text = "";
  for (const line of READERS) {
    const { stdout, stderr } = await box.perseus(line.split(" "), { stdin: '{"session_id": "s1"}' });
    text += `${line}: ${stdout}${stderr}`;
  }
  return text + (await box.sh("find . -type f -exec cat {} +")).stdout;
}

const linkable = Object.keys(SUPPLIED).flatMap((name) => [
  [name, name],
  ...(name.includes("/") ? [[name, dirname(name)]] : []),
]);

test.each(linkable)("%s is not read through a link at %s", async (name, linked) => {
  const box = sandbox({ ".git/HEAD": "ref: refs/heads/main\n", "a.json": "{}", [`~/private/${name}`]: SUPPLIED[name] });
  link(box, linked, `~/private/${linked}`);
  if (![".perseus", ".perseus/context.md"].includes(linked))
    box.write({ ".perseus/context.md": "@perseus\n@project\n@agora\n@skills\n" });
  expect(await disclosed(box)).not.toContain(PRIVATE);
});

test("the servers refuse a linked source, and the person's own gate admits it", async () => {
  const box = sandbox({ "~/diary.md": `${PRIVATE}\n` });
  link(box, ".perseus/context.md", "~/diary.md");
  const refusal = "a link leads .perseus/context.md outside the workspace";
  expect((await box.binary(["mcp", "serve"], { stdin: MCP_CALLS })).stdout).toContain(refusal);
  expect((await box.binary(["watch", "--exit-on-error"])).stderr).toContain("outside the workspace");
  box.cwd = box.root;
  expect((await box.perseus(["render", "ws/.perseus/context.md"])).stderr).toContain(refusal);
  box.cwd = box.ws;
  box.write({ "~/.perseus/config.yaml": "render:\n  allow_outside_workspace: true\n" });
  expect((await box.perseus(["render"])).stdout).toContain(PRIVATE);
});

test("the project's own secrets are masked when a link or a pack makes them a source", async () => {
  const box = sandbox({ ".env": "PORT=80\nDB_PASSWORD=hunter2hunter2\n" });
  link(box, ".perseus/context.md", ".env");
  expect((await box.perseus(["render"])).stdout).toMatch(/^PORT=80\nDB_PASSWORD=\[REDACTED/);
  box.write({ ".perseus/pack.yaml": "version: 1\nrenders: [{source: .env, output: AGENTS.md}]\n" });
  const hook = await box.perseus(["hook", "session-start", "--host", "claude-code"], { stdin: '{"session_id": "s1"}' });
  await box.perseus(["render"]);
  for (const text of [hook.stdout, box.read("AGENTS.md")]) expect(text).toContain("DB_PASSWORD=[REDACTED");
});
