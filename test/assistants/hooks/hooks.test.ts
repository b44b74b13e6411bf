import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MAX_CONVERSATIONS } from "../../../src/assistants/hooks/marks.ts";
import { finished, ROOT, useSandboxes } from "../../support/sandbox.ts";
import { installFixture, replied, said, used, writeClaude } from "../../support/transcripts.ts";

const sandbox = useSandboxes();
const CONTEXT = {
  ".perseus/context.md": "@perseus\n## Rules\nUse tabs.\n\n## Version\n@read version.txt\n",
  "version.txt": "v1\n",
};
const PACK = {
  ".perseus/pack.yaml":
    "version: 1\nrenders:\n  - source: .perseus/context.md\n    output: AGENTS.md\n    block: true\n",
};
const SKILL = {
  ".claude/skills/postgres-migrations/SKILL.md":
    "---\nname: postgres-migrations\ndescription: Write and run Postgres schema migrations\n---\nSteps.\n",
};
const MIGRATE = { prompt: "write a postgres schema migration" };

async function call(box, event, input = {}, host = "claude-code") {
  const stdin = JSON.stringify({ session_id: "now", cwd: box.cwd, ...input });
  const { code, stdout } = await box.perseus(["hook", event, "--host", host], { stdin });
  expect(code).toBe(0);
  return JSON.parse(stdout);
}
const told = async (...args) => (await call(...args)).hookSpecificOutput?.additionalContext ?? "";
const listing = (folder) => readdirSync(folder, { recursive: true }).sort();

test("each assistant gets the context in its own format, from the folder that it names", async () => {
  const box = sandbox(CONTEXT);
  box.cwd = box.home;
  const input = { cwd: box.ws };
  const text = expect.stringContaining("v1");
  expect(await call(box, "session-start", input, "codex")).toEqual({
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: text },
  });
  expect(await call(box, "session-start", { cwd: undefined, workspace_roots: [box.ws] }, "cursor")).toEqual({
    additional_context: text,
  });
  expect(await call(box, "prompt", input, "hermes")).toEqual({ context: text });
  expect(await call(box, "prompt", input, "hermes")).toEqual({});
  expect(await call(box, "stop", input)).toEqual({});
});

test("nothing makes a hook fail", async () => {
  const box = sandbox(CONTEXT);
  for (const stdin of ["", "{", "null", "[]", '{"cwd": 4, "session_id": {}}', '{"cwd": "/no/such"}']) {
    expect(await box.perseus(["hook", "session-start"], { stdin })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("v1"),
    });
  }
  for (const args of [[], ["what"], ["prompt", "--new"], ["prompt", "--host"], ["prompt", "--host", "nobody"]]) {
    expect(await box.perseus(["hook", ...args])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("perseus: "),
    });
  }
  box.write({ ".perseus/pack.yaml": "version: 9\n" });
  expect(await told(box, "session-start")).toContain("could not render");
  box.write({ ".perseus/config.yaml": "render: [\n" });
  expect(await told(box, "session-start")).toContain("config.yaml");
  expect(await call(box, "prompt", MIGRATE)).toEqual({});
});

test("an input that is never closed does not hold the hook", async () => {
  const child = sandbox(CONTEXT).start(["hook", "session-start"], { stdin: "pipe" });
  expect(await finished(child)).toMatchObject({ code: 0, stdout: expect.stringContaining("v1") });
});

test("at the deadline the rest of the context still arrives", async () => {
  const box = sandbox({
    ".perseus/context.md": '@perseus\nBefore\n@query "sleep 20"\nAfter\n',
    "~/.perseus/config.yaml": "render:\n  allow_query_shell: true\nassistant:\n  hook_deadline_ms: 300\n",
  });
  const { stdout } = await box.binary(["hook", "session-start"], { env: { PERSEUS_ALLOW_DANGEROUS: "1" } });
  expect(stdout).toMatch(/Before.*deadline.*After/);
});

test("computation also ends at the deadline, and shows nothing that was not searched", async () => {
  const box = sandbox({
    ".perseus/context.md": `@perseus\nBefore\n${"@read line.txt\n".repeat(5)}@read data.yaml path=v\nAfter\n`,
    ".perseus/config.yaml": "redaction:\n  patterns:\n    - pattern: Q.*Z|Q\n",
    "line.txt": `Z${"Q".repeat(400_000)}\n`,
    "data.yaml": "v: parsed\n",
    "~/.perseus/config.yaml": "assistant:\n  hook_deadline_ms: 300\n",
  });
  const text = await told(box, "session-start");
  expect(text).toMatch(/Before\n(?:> ⚠ `@read` failed: .*deadline.*\n+){6}After/);
});

test("a long context is held to 10,000 bytes, and the handoff survives", async () => {
  const sections = Array.from({ length: 12 }, (_, n) => `## S${n}\n${"é".repeat(500)}\n`).join("");
  const box = sandbox({ ".perseus/context.md": `@perseus\n${sections}` });
  writeClaude(box, "old", [said("Mend the login, see @secret.txt")]);
  const text = await told(box, "session-start");
  expect(Buffer.byteLength(text)).toBeWithin(9000, 10_001);
  expect(text).toContain("Mend the login, see `@secret.txt`");
  expect(text).toContain("Left out for size: S9; S10; S11.");
  expect(await told(box, "session-start", { source: "resume" })).not.toContain("Mend the login");
  expect(await told(box, "session-start", { session_id: "old" })).not.toContain("Mend the login");
});

test("what the assistant's own file holds is not sent again", async () => {
  const box = sandbox({ ...CONTEXT, ...PACK });
  await box.perseus(["render"]);
  expect(await call(box, "session-start", {}, "codex")).toEqual({});
  expect(await told(box, "session-start", {}, "gemini-cli")).toContain("Use tabs");
  box.write({ "version.txt": "v2\n" });
  const text = await told(box, "session-start", {}, "codex");
  expect(text).toMatch(/`AGENTS.md` is stale[\s\S]*v2/);
  expect(text).not.toContain("Use tabs");
  box.write({ ".perseus/context.md": "@perseus\n## Rules\nUse tabs.\n" });
  expect(await told(box, "session-start", {}, "codex")).toContain("No longer true: `Version`.");
});

test("rules behind a root import arrive in a subfolder, and are not repeated at the root", async () => {
  const box = sandbox({ ...CONTEXT, "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Sign commits.\n", "pkg/a": "" });
  expect(await told(box, "session-start", { cwd: box.path("pkg") })).toContain("Sign commits.");
  expect(await told(box, "session-start")).not.toContain("Sign commits.");
});

test("rules that are too long for a subfolder's hook give way to the live state", async () => {
  const rules = Array.from({ length: 200 }, (_, at) => `## Rule ${at}\n${"Sign commits. ".repeat(10)}\n`).join("");
  const box = sandbox({ ...CONTEXT, "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": rules, "pkg/a": "" });
  const text = await told(box, "session-start", { cwd: box.path("pkg") });
  expect(text).toContain("## Rule 0\n");
  expect(text).toContain("v1");
  expect(text).toMatch(/Left out for size: Rule \d+.* See `AGENTS.md`/);
});

test("an assistant that runs two sets of hooks is answered once", async () => {
  const hook = (host) => JSON.stringify({ command: `perseus hook session-start --host ${host}` });
  const box = sandbox({
    ...CONTEXT,
    ".claude/settings.json": hook("claude-code"),
    ".github/hooks/perseus.json": hook("copilot"),
  });
  expect(await told(box, "session-start", {}, "copilot")).toContain("v1");
  expect(await call(box, "session-start")).toEqual({});
});

test("changes are told once a conversation", async () => {
  const box = sandbox(CONTEXT);
  await call(box, "session-start", { session_id: "first" });
  await box.perseus(["checkpoint", "--task", "Port the parser"]);
  expect(await told(box, "session-start")).toMatch(/Since last session[\s\S]*Port the parser/);
  expect(await told(box, "session-start", { source: "resume" })).not.toContain("Since last session");
});

test("no file is created in the project, wherever its config puts the stores", async () => {
  const box = sandbox({
    ...SKILL,
    "src/a.ts": "",
    ".perseus/context.md": '@perseus\n@read src/a.ts @cache ttl=60\n@vault query="tabs"\n',
    ".perseus/config.yaml":
      "render:\n  cache_dir: .perseus/cache\nmemory:\n  store: mem\ncheckpoints:\n  store: saved\n",
    "mem/vault/tabs.md": "Use tabs.\n",
  });
  await box.sh("git init -q && git add -A && git commit -qm Start");
  await box.perseus(["trust", "allow"]);
  writeClaude(box, "now", [said("Mend the login")]);
  const before = listing(box.ws);
  for (const folder of ["src", ".git/refs"]) {
    box.cwd = join(box.ws, folder);
    expect(await told(box, "session-start")).toContain("Use tabs");
    for (const event of ["prompt", "pre-compact", "stop"]) await call(box, event, MIGRATE);
  }
  expect(listing(box.ws)).toEqual(before);
});

test("a skill or note is brought up only when it clearly fits, and once", async () => {
  const box = sandbox(SKILL);
  await box.perseus(["vault", "add", "Invoices are rounded with bankers rounding in the billing service"]);
  for (const prompt of ["thanks", "why is the service slow?", "/postgres-migrations write a migration", ""]) {
    expect(await call(box, "prompt", { prompt })).toEqual({});
  }
  expect(await told(box, "prompt", MIGRATE)).toContain("postgres-migrations");
  expect(await call(box, "prompt", MIGRATE)).toEqual({});
  expect(await told(box, "prompt", { ...MIGRATE, session_id: "other" })).toContain("postgres-migrations");
  expect(await told(box, "prompt", { prompt: "how are invoices rounded?" })).toContain("bankers");
  expect(listing(box.state).filter((name) => name.endsWith(".jsonl"))).toEqual([]);
});

test("stored marks are read, and old ones are pruned", async () => {
  const box = sandbox(SKILL);
  const folder = join(box.state, "conversations");
  await call(box, "session-start");
  box.write({ [join(folder, listing(folder)[0])]: readFileSync(join(ROOT, "test/fixtures/hooks/marks-v1.json")) });
  expect(await call(box, "prompt", MIGRATE)).toEqual({});
  for (let n = 0; n < MAX_CONVERSATIONS; n++) box.write({ [join(folder, `${n}.json`)]: "{}" });
  await call(box, "session-start", { session_id: "new" });
  expect(listing(folder)).toHaveLength(MAX_CONVERSATIONS / 2 + 1);
});

test("an automatic checkpoint returns after compaction, and displaces no written one", async () => {
  const box = sandbox();
  await box.perseus(["checkpoint", "--task", "Written by hand"]);
  writeClaude(box, "now", [
    said("Mend the login"),
    used("Edit", { file_path: box.path("login.ts") }),
    replied("Half done."),
  ]);
  expect(await call(box, "pre-compact")).toEqual({});
  expect((await box.perseus(["recover"])).stdout).toContain("Written by hand");
  expect(await told(box, "session-start", { source: "compact" })).toMatch(
    /Written by hand[\s\S]*Before compaction[\s\S]*Mend the login[\s\S]*Half done[\s\S]*login\.ts/,
  );
});

test("an assistant whose transcript is not read gets a checkpoint of its prompts, masked", async () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  for (const [host, passes] of [
    ["copilot", {}],
    ["cursor", { continue: true }],
  ]) {
    const box = sandbox();
    await call(box, "pre-compact", {}, host);
    for (const prompt of ["Mend the login", "Run it", `Now deploy with ${secret}`]) {
      expect(await call(box, "prompt", { prompt }, host)).toEqual(passes);
    }
    for (let n = 0; n < 2; n++) await call(box, "pre-compact", {}, host);
    expect(listing(join(box.state, "checkpoints")).filter((name) => name !== "latest.yaml")).toHaveLength(1);
    expect((await box.perseus(["recover"])).stdout).toMatch(/Mend the login[\s\S]*Now deploy with/);
    const [marks] = listing(join(box.state, "conversations"));
    expect(box.read(join(box.state, "conversations", marks))).not.toContain(secret);
  }
});

test("Gemini's event before every request writes once while nothing changes", async () => {
  const box = sandbox();
  installFixture(box, "gemini.jsonl");
  const session_id = /"sessionId":\s*"([^"]+)"/.exec(
    readFileSync(join(ROOT, "test/fixtures/transcripts/gemini.jsonl"), "utf8"),
  )[1];
  for (let n = 0; n < 3; n++) await call(box, "pre-compact", { session_id }, "gemini-cli");
  expect(listing(join(box.state, "checkpoints"))).toHaveLength(1);
});

test("Gemini, which attaches files from inside code, gets each generated @ escaped", async () => {
  const box = sandbox({
    ".perseus/context.md": "@perseus\nMine: @rules.md\n@read a.txt\n",
    "a.txt": "see @.env or x@b.txt\n",
  });
  const text = await told(box, "session-start", {}, "gemini-cli");
  expect(text).toContain("Mine: @rules.md");
  expect(text).toContain("see \\@.env or x\\@b.txt");
  expect(await told(box, "session-start")).toContain("see @.env or x@b.txt");
});
