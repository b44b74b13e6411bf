import { expect, test } from "bun:test";
import { existsSync, symlinkSync } from "node:fs";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const sync = (box, targets, ...flags) => box.perseus(["agents", "sync", "--target", targets, ...flags]);
const RULE = { "instructions/style.md": "Follow RULE-1.\n" };

/** The text of the files that `inspect` says the assistant loads. */
async function loadedBy(box, name) {
  const { stdout } = await box.perseus(["inspect", "--target", name, "--json"]);
  const { files } = JSON.parse(stdout).assistants[0];
  return files.flatMap(({ path, state }) => (state === "loaded" ? box.read(path) : [])).join("\n");
}
const count = (text, word) => text.split(word).length - 1;

for (const file of ["CLAUDE.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md"]) {
  test(`a team with only ${file} reaches each assistant once, and so does a rule`, async () => {
    const box = sandbox({ ...RULE, [file]: "Follow TEAM-2.\n" });
    const targets = ["claude-code", "codex", "gemini-cli", "opencode", "cursor", "hermes"];
    expect(await sync(box, targets.join())).toMatchObject({ code: 0, stderr: "" });
    for (const name of targets) {
      const text = await loadedBy(box, name);
      expect([name, count(text, "TEAM-2"), count(text, "RULE-1")]).toEqual([name, 1, 1]);
    }
    expect((await sync(box, targets.join(), "--check")).code).toBe(0);
    await box.perseus(["agents", "sync", "--drop", "all"]);
    expect(box.read(file)).toBe("Follow TEAM-2.\n");
    expect(
      ["CLAUDE.md", "AGENTS.md", "GEMINI.md", file].filter((name) => name !== file && existsSync(box.path(name))),
    ).toEqual([]);
  });
}

test("a pointer takes the place of a copy that Copilot would get twice, and OpenCode keeps the file", async () => {
  const box = sandbox({ "CLAUDE.md": "Follow TEAM-2.\n" });
  await sync(box, "codex,copilot,opencode");
  expect(await loadedBy(box, "codex")).toContain("read `CLAUDE.md`");
  for (const name of ["copilot", "opencode"]) expect(count(await loadedBy(box, name), "TEAM-2")).toBe(1);
});

test("a folder's instructions are passed on beside them, until they go", async () => {
  const box = sandbox({
    "web/CLAUDE.md": "Use tabs.\n",
    "api/AGENTS.md": "Use Go.\n",
    "test/fixtures/a/CLAUDE.md": "X\n",
  });
  await sync(box, "claude-code,codex,cline");
  expect(box.read("web/AGENTS.md")).toContain("Use tabs.");
  expect(box.read("api/CLAUDE.md")).toContain("\n@AGENTS.md\n");
  expect(box.read("AGENTS.md")).toContain("For files in `web/`, follow `web/CLAUDE.md`.");
  expect(existsSync(box.path("test/fixtures/a/AGENTS.md"))).toBe(false);
  box.write({ "web/CLAUDE.md": "" });
  await sync(box, "claude-code,codex,cline");
  expect(existsSync(box.path("web/AGENTS.md"))).toBe(false);
});

test("files that a link makes one get one block and no import", async () => {
  const box = sandbox({ ...RULE, "AGENTS.md": "Follow TEAM-2.\n" });
  symlinkSync("AGENTS.md", box.path("CLAUDE.md"));
  await sync(box, "claude-code,codex");
  expect(count(await loadedBy(box, "claude-code"), "RULE-1")).toBe(1);
  expect(box.read("AGENTS.md")).not.toContain("@");
});

test("a file that git ignores is copied nowhere, and does not hide the rules", async () => {
  const box = sandbox({
    ...RULE,
    ".gitignore": "CLAUDE.local.md\nGEMINI.md\n",
    "CLAUDE.local.md": "Mine.\n",
    "GEMINI.md": "PRIVATE\n",
  });
  Bun.spawnSync(["git", "init", "-q"], { cwd: box.ws, env: box.env });
  await sync(box, "claude-code,codex");
  expect(box.read("AGENTS.md")).not.toMatch(/PRIVATE|GEMINI/);
  expect(count(await loadedBy(box, "claude-code"), "RULE-1")).toBe(1);
});

test("a rule for one target does not count on another's block", async () => {
  const box = sandbox({ ...RULE, "instructions/own.md": "---\ntargets: [claude-code]\n---\nOWN-3\n" });
  await sync(box, "claude-code,codex");
  expect(box.read(".claude/rules/own.md")).toContain("OWN-3");
});

test("Copilot, which loads GEMINI.md too, gets a rule once, and Gemini CLI gets its @words whole", async () => {
  const box = sandbox({ "instructions/style.md": "Use @scope/RULE-1.\n", ".cursorrules/old.txt": "" });
  expect((await sync(box, "codex,copilot,gemini-cli")).code).toBe(0);
  for (const name of ["copilot", "gemini-cli"]) expect(count(await loadedBy(box, name), "`@scope/RULE-1`")).toBe(1);
});
