import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ASSISTANTS, HOOK_EVENTS } from "../../../src/services/assistants/store.ts";
import { sha256 } from "../../../src/text/scalars.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const ALL = ASSISTANTS.map(({ name }) => name).join(",");
const SETTINGS = ".claude/settings.json";

function snapshot(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const pairs = entries.map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return [path, entry.isFile() ? readFileSync(path, "latin1") : "folder"];
  });
  return Object.fromEntries(pairs.filter(([path]) => !path.includes(join("home", ".perseus"))));
}

test.each([
  ["project", [], "ws", "home"],
  ["user", ["--user"], "home", "ws"],
])("every assistant, %s scope: twice is once, and uninstall leaves no trace", async (_, flags, inside, outside) => {
  const box = sandbox({
    "AGENTS.md": "Use tabs.",
    [SETTINGS]: Buffer.from('\ufeff{\r\n\t"model": "é" // why\r\n}', "utf16le"),
    ".codex/config.toml": 'a = 1\r\nb = "mixed"\n',
    "opencode.jsonc": "{ }",
    "~/.hermes/config.yaml": "# mine\nhooks:\nmcp_servers: {}\n",
    "~/.claude/settings.json": "",
  });
  const [before, elsewhere] = [snapshot(box[inside]), snapshot(box[outside])];
  const install = (...more) => box.perseus(["install", "--target", ALL, ...flags, ...more]);
  expect((await install("--dry-run")).stdout).toContain("Would create");
  expect(snapshot(box[inside])).toEqual(before);
  expect((await install()).code).toBe(0);
  const installed = snapshot(box[inside]);
  expect(Object.values(installed).join()).not.toContain(box.root);
  expect((await install()).stdout).toStartWith("Nothing to change.");
  expect(snapshot(box[inside])).toEqual(installed);
  expect(snapshot(box[outside])).toEqual(elsewhere);
  expect((await box.perseus(["uninstall", ...flags])).code).toBe(0);
  expect(snapshot(box[inside])).toEqual(before);
});

test("the hook command is silent without Perseus, and succeeds when an older one refuses it", async () => {
  const box = sandbox({ "old/perseus": "#!/bin/sh\nexit 2\n" });
  await box.perseus(["install", "--target", "claude-code"]);
  const { command } = JSON.parse(box.read(SETTINGS)).hooks.UserPromptSubmit[0].hooks[0];
  expect(await box.sh(`PATH=none; ${command}`)).toEqual({ code: 0, stdout: "", stderr: "" });
  expect((await box.sh(`chmod +x old/perseus; PATH=old; ${command}`)).code).toBe(0);
});

test("a version 1 record restores its file", async () => {
  const box = sandbox({ ".mcp.json": '{"perseus": 1}' });
  const record = `~/.perseus/installs/${sha256(box.path(".mcp.json")).slice(0, 16)}.json`;
  box.write({ [record]: readFileSync(join(ROOT, "test/fixtures/install/record-v1.json")) });
  await box.perseus(["uninstall"]);
  expect(box.read(".mcp.json")).toBe("{ }\n");
});

test.each(ASSISTANTS.map((each) => [each.name, each]))("%s.json uses only known words", (_, { context, hooks }) => {
  expect(context.pick).toBeOneOf(["all", "first"]);
  expect(context.limit?.overflow).toBeOneOf([undefined, "cut", "skip", "head-and-tail"]);
  for (const { walk, perFolder } of context.kinds) {
    expect(walk).toBeOneOf(["ancestors", "root-down", "up-to-root", "root", "here"]);
    expect(perFolder).toBeOneOf(["all", "first"]);
  }
  if (!hooks) return;
  expect(hooks.shape).toBeOneOf(["groups", "handlers", "plugin"]);
  expect(hooks.timeoutUnit).toBeOneOf(["seconds", "milliseconds"]);
  expect(hooks.reply).toBeOneOf(["hookSpecificOutput", "additional_context", "context"]);
  expect(HOOK_EVENTS).toEqual(expect.arrayContaining([...Object.keys(hooks.events), ...hooks.injects]));
});

test("the hook finds the installer's copy on a short PATH, and an earlier install gains that", async () => {
  const old = "command -v perseus >/dev/null && perseus hook stop --host claude-code || exit 0";
  const box = sandbox({
    "~/.local/bin/perseus": "#!/bin/sh\necho found\n",
    [SETTINGS]: JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: old }] }] } }),
  });
  await box.perseus(["install", "--target", "claude-code"]);
  const { Stop } = JSON.parse(box.read(SETTINGS)).hooks;
  expect(Stop).toHaveLength(1);
  const { stdout } = await box.sh(`chmod +x ~/.local/bin/perseus; PATH=none; ${Stop[0].hooks[0].command}`);
  expect(stdout).toBe("found\n");
});

test("Continue's own list of servers gains the installer's copy, and loses it again", async () => {
  const [file, config] = ["~/.continue/config.yaml", "name: mine\nmcpServers:\n  - name: other\n    command: x\n"];
  const box = sandbox({ "~/.local/bin/perseus": "" });
  const install = () => box.perseus(["install", "--user", "--target", "continue"]);
  expect((await install()).stdout).toContain("once it has made ~/.continue/config.yaml");
  box.write({ [file]: config });
  await install();
  expect(Bun.YAML.parse(box.read(file)).mcpServers[1].command).toBe(join(box.home, ".local/bin/perseus"));
  box.write({ [file]: `# edited\n${box.read(file)}` });
  await box.perseus(["uninstall", "--user"]);
  expect(box.read(file)).toBe(`# edited\n${config}`);
});

test("install and doctor name the set-ups that have never been run", async () => {
  const box = sandbox();
  const { stdout } = await box.perseus(["install", "--target", "codex,cursor"]);
  expect(stdout).toContain("Never run with the real client: the set-up for Cursor.");
  const env = { PATH: `${join(ROOT, "dist")}:/usr/bin:/bin` };
  expect((await box.perseus(["doctor"], { env })).stdout).toContain("codex, cursor (never run with the real client)");
});

test("Hermes's hooks go into its active profile", async () => {
  const box = sandbox({ "~/.hermes/active_profile": "work\n", "~/.hermes/profiles/work/config.yaml": "" });
  await box.perseus(["install", "--user", "--target", "hermes"]);
  expect(box.read("~/.hermes/profiles/work/config.yaml")).toContain("perseus hook prompt --host hermes");
});
