import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";
import { editFile } from "../../../src/services/owned-files/edit.ts";
import { sha256 } from "../../../src/text/scalars.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const RULE = { "instructions/x.instructions.md": "Rule.\n" };
const hashOf = (path) => sha256(path).slice(0, 16);

async function restored(box, file) {
  expect(await box.perseus(["restore", file])).toMatchObject({ code: 0, stderr: "" });
  return box.read(file);
}

test.each([
  ["render src.md -o AGENTS.md", "AGENTS.md", "mine\n"],
  ["init --force", ".perseus/context.md", "mine\n"],
  ["install --target claude-code", ".mcp.json", '{ "mine": 1 }\n'],
  ["agents sync --target codex", "AGENTS.md", "mine\n"],
  ["agents sync --target claude-code --force", ".claude/rules/x.md", "mine\n"],
])("restore takes back what `%s` did to %s", async (line, file, text) => {
  const box = sandbox({ ...RULE, "src.md": "live\n", [file]: text });
  await box.perseus(line.split(" "));
  expect(box.read(file)).not.toBe(text);
  expect(await restored(box, file)).toBe(text);
});

test("an edit in place keeps the file's encoding and a copy, and a dry run keeps everything", async () => {
  const box = sandbox({ "AGENTS.md": "\ufeffRun make.\r\n" });
  const ctx = new Context({ cwd: box.ws, env: box.env }, FEATURES);
  const edit = (options) => editFile(box.path("AGENTS.md"), (text) => text.replace("make", "just"), ctx, options);
  expect(edit({ dryRun: true })).toEqual({ changed: true });
  expect(readFileSync(edit().copy, "utf8")).toBe("\ufeffRun make.\r\n");
  expect(box.read("AGENTS.md")).toBe("\ufeffRun just.\r\n");
  expect(await restored(box, "AGENTS.md")).toBe("\ufeffRun make.\r\n");
});

test("version 1 of the original that install keeps is put back by uninstall", async () => {
  const box = sandbox({ ".mcp.json": '{"perseus": 1}' });
  const folder = join(box.state, "outputs", hashOf(box.path(".mcp.json")));
  cpSync(join(ROOT, "test/fixtures/install/original-v1"), folder, { recursive: true });
  await box.perseus(["uninstall"]);
  expect(box.read(".mcp.json")).toBe("{ }\n");
});

test("restore finds the copies that earlier releases kept in other places", async () => {
  const box = sandbox({
    ".perseus/context.md.bak": "first\n",
    ".perseus/context.md.bak.2": "second\n",
    "~/.hermes/keryx-backups/plugins-keryx-plugin.yaml": "mine\n",
    "notes.md.bak": "not saved by Perseus\n",
  });
  const record = readFileSync(join(ROOT, "test/fixtures/install/record-v1.json"));
  box.write({ [`~/.perseus/installs/${hashOf(box.path(".mcp.json"))}.json`]: record });
  expect(await restored(box, ".perseus/context.md")).toBe("second\n");
  expect(await restored(box, "~/.hermes/plugins/keryx/plugin.yaml")).toBe("mine\n");
  expect(await restored(box, ".mcp.json")).toBe("{ }\n");
  expect((await box.perseus(["restore", "notes.md"])).code).toBe(1);
});

test("copies, outputs and the last sync follow a repository through a move, and no stranger gets them", async () => {
  const box = sandbox({ ...RULE, "notes.md": "mine\n" });
  await box.sh("git init -q");
  for (const line of ["init --output live.md", "render", "render .perseus/context.md -o notes.md"])
    await box.perseus(line.split(" "));
  await box.perseus(["agents", "sync", "--target", "claude-code"]);
  await box.sh("cd .. && mv ws moved && git init -q ws");
  expect((await box.perseus(["restore", "notes.md"])).stderr).toContain("no saved copy");
  box.cwd = join(box.root, "moved");
  expect(await box.perseus(["render"])).toMatchObject({ code: 0, stderr: "" });
  expect(await restored(box, "notes.md")).toBe("mine\n");
  expect((await box.perseus(["agents", "sync", "--undo"])).stdout).toContain("Removed .claude/rules/x.md");
});
