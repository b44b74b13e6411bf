import { expect, test } from "bun:test";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const CONTEXT = {
  ".perseus/context.md": "@perseus\n## Rules\nUse tabs.\n\n## Version\n@read version.txt\n",
  "version.txt": "v1\n",
  "pkg/a": "",
};

async function call(box, event, host, input = {}, env = {}) {
  const stdin = JSON.stringify({ session_id: "now", cwd: box.cwd, source: "startup", ...input });
  return JSON.parse((await box.perseus(["hook", event, "--host", host], { stdin, env })).stdout);
}
const started = async (box, host, input) =>
  (await call(box, "session-start", host, input)).hookSpecificOutput?.additionalContext ?? "";

test("with a project's hook and the user's, each event is answered once", async () => {
  const box = sandbox(CONTEXT);
  for (const flags of [[], ["--user"]]) await box.perseus(["install", "--target", "codex", ...flags]);
  const both = async (source) => {
    const stdin = JSON.stringify({ session_id: "now", cwd: box.cwd, source });
    const calls = [0, 1].map(() => box.binary(["hook", "session-start", "--host", "codex"], { stdin }));
    return (await Promise.all(calls)).filter(({ stdout }) => stdout.includes("Use tabs")).length;
  };
  expect(await both("startup")).toBe(1);
  for (let n = 0; n < 2; n++) {
    await call(box, "pre-compact", "codex");
    expect(await both("compact")).toBe(1);
  }
  expect(await started(box, "codex", { session_id: "next" })).toContain("Use tabs");
});

test("a prompt between a start's two calls lets no second copy through, and a quick resume is still answered", async () => {
  const box = sandbox(CONTEXT);
  for (const flags of [[], ["--user"]]) await box.perseus(["install", "--target", "copilot", ...flags]);
  for (let turn = 0; turn < 2; turn++) {
    expect(await started(box, "copilot", { source: "resume" })).toContain("Use tabs");
    await call(box, "prompt", "copilot", { prompt: "Go on." });
    expect(await started(box, "copilot", { source: "resume" })).toBe("");
    await call(box, "stop", "copilot");
  }
});

test("a resume gets what has changed, or everything where the assistant forgets", async () => {
  const box = sandbox(CONTEXT);
  const resumed = (host) => started(box, host, { source: "resume" });
  for (const host of ["codex", "opencode"]) await started(box, host);
  expect(await resumed("codex")).toBe("");
  expect(await resumed("opencode")).toContain("Use tabs");
  for (const version of ["v2", "v1"]) {
    box.write({ "version.txt": version });
    const text = await resumed("codex");
    expect(text).toMatch(new RegExp(`supersede[\\s\\S]*${version}`));
    expect(text).not.toContain("Use tabs");
  }
});

test.each([
  ["copilot", { COPILOT_CLI: "1" }, "additionalContext"],
  ["cursor", { CURSOR_VERSION: "3" }, "additional_context"],
])("%s is answered once and in its own form, whichever hook it runs first", async (host, env, key) => {
  const box = sandbox(CONTEXT);
  await box.perseus(["install", "--target", `claude-code,${host}`]);
  for (const [first, second] of [
    ["claude-code", host],
    [host, "claude-code"],
  ]) {
    expect((await call(box, "session-start", first, { session_id: first }, env))[key]).toContain("v1");
    expect(await call(box, "session-start", second, { session_id: first }, env)).toEqual({});
  }
});

test.each(["@include", "@read"])("a file that the assistant loads is not sent again through %s", async (directive) => {
  const box = sandbox({
    "CLAUDE.md": "# House\r\nSign commits.\r\n\r\n## Style\r\nAsk @maria first.\r\n",
    ".perseus/context.md": `@perseus\n# Ours\n${directive} CLAUDE.md\n# Live\nThe tide is in.\n`,
  });
  expect(await started(box, "claude-code")).toBe("# Live\nThe tide is in.\n");
  expect(await started(box, "codex")).toContain("Sign commits.");
});

test("inspect says where a project's hook does not run, until the user's does", async () => {
  const box = sandbox(CONTEXT);
  expect((await box.perseus(["install", "--target", "claude-code,codex"])).stdout).toContain(
    "Claude Code: To start it in a subfolder too",
  );
  box.cwd = box.path("pkg");
  const inspected = async () =>
    JSON.parse((await box.perseus(["inspect", "--target", "claude-code,codex", "--json"])).stdout).assistants;
  expect(await inspected()).toMatchObject([{ context: "none", problems: [{ kind: "hook" }] }, { context: "hook" }]);
  await box.perseus(["install", "--user", "--target", "claude-code"]);
  expect(await inspected()).toMatchObject([{ context: "hook", problems: [] }, { context: "hook" }]);
});

test("a file that arrives through a link is not hidden", async () => {
  const box = sandbox({ "AGENTS.md": "<!-- ours -->\nSign commits.\n" });
  await box.sh("ln -s AGENTS.md CLAUDE.md");
  expect((await box.perseus(["inspect", "--target", "claude-code", "--strict"])).code).toBe(0);
});

test("Cline's plugin repeats neither AGENTS.md nor its own ignored file", async () => {
  const box = sandbox({ "AGENTS.md": "Sign commits.\n" });
  await box.sh("git init -q");
  await box.perseus(["init"]);
  box.write({ ".perseus/context.md": "@perseus\n## Rules\nUse tabs.\n\n## Work\n@waypoint\n" });
  await box.perseus(["checkpoint", "--task", "Port the parser"]);
  await box.perseus(["install", "--target", "cline"]);
  await box.perseus(["render"]);
  expect(await started(box, "cline")).toBe("");
  await box.perseus(["checkpoint", "--task", "Mend the login"]);
  const text = await started(box, "cline");
  expect(text).toMatch(/perseus\.md` is stale[\s\S]*Mend the login/);
  expect(text).not.toContain("Use tabs");
});

test("a start says so when only the hook's wider PATH finds Perseus, so that the MCP server cannot start", async () => {
  const box = sandbox(CONTEXT);
  await box.perseus(["install", "--target", "claude-code"]);
  const installed = box.path("~/.local/bin");
  await box.sh("mkdir -p ~/.local/bin && touch ~/.local/bin/perseus && chmod +x ~/.local/bin/perseus");
  const reply = async (PATH) => JSON.stringify(await call(box, "session-start", "claude-code", {}, { PATH }));
  expect(await reply(`${box.path("pkg")}:${installed}`)).toContain("cannot start Perseus's MCP server");
  expect(await reply(`${installed}:${installed}`)).not.toContain("MCP server");
});
