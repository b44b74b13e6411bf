import { expect, test } from "bun:test";
import { useSandboxes } from "../../support/sandbox.ts";
import { said, used, writeClaude } from "../../support/transcripts.ts";
import { suggested } from "../suggest/catalogue.ts";

const sandbox = useSandboxes();
const described = (description) => `---\ndescription: ${description}\n---\nBody.\n`;
const enabling = (enabledPlugins) => JSON.stringify({ enabledPlugins });
const usages = async (box) =>
  JSON.parse((await box.perseus(["skills", "list", "--all", "--json"])).stdout).map(({ usage }) => usage);

function withPlugins(files = {}) {
  const box = sandbox({
    "~/store/db/1/skills/retired/SKILL.md": described("An old version"),
    "~/store/db/2/skills/copy/SKILL.md": described("Dump and restore tables"),
    "~/store/db/2/agents/mover.md": described("Moves rows"),
    "~/store/db/2/commands/sync.md": described("Mirror the rows"),
    "~/store/ads/1/skills/copy/SKILL.md": described("Write advertising slogans"),
    "~/.claude/settings.json": enabling({ "db@shop": true }),
    ...files,
  });
  const install = (folder, projectPath) => ({ installPath: box.path(`~/store/${folder}`), projectPath });
  const plugins = { "db@shop": [install("db/1", "/another"), install("db/2")], "ads@shop": [install("ads/1", box.ws)] };
  box.write({ "~/.claude/plugins/installed_plugins.json": JSON.stringify({ version: 2, plugins }) });
  return box;
}

test("the plugins that are turned on here are listed, in the version that applies", async () => {
  const box = withPlugins();
  expect(await usages(box)).toEqual(["skill:db:copy", "agent:db:mover", "/db:sync"]);
  box.write({ ".claude/settings.local.json": enabling({ "db@shop": false, "ads@shop": true }) });
  expect(await usages(box)).toEqual(["skill:ads:copy"]);
  box.write({ "~/.claude/plugins/installed_plugins.json": "{ torn" });
  expect(await usages(box)).toEqual([]);
});

test("a namesake hides a plugin's skill only when it is a copy, and lint leaves plugins alone", async () => {
  const box = withPlugins({
    ".claude/settings.json": enabling({ "ads@shop": true }),
    "skills/copy/SKILL.md": "---\nname: copy\ndescription: Dump and restore tables\n---\n",
  });
  expect((await usages(box)).filter((usage) => usage.endsWith("copy"))).toEqual(["skill:copy", "skill:ads:copy"]);
  expect((await box.perseus(["skills", "lint", "--strict"])).code).toBe(0);
});

test("a plugin's skill is learnt from a use under its full name", async () => {
  const box = withPlugins({ ".claude/settings.json": enabling({ "ads@shop": true }) });
  const task = "refresh staging from production";
  writeClaude(box, "one", [said(task), used("Skill", { skill: "ads:copy" })]);
  expect((await suggested(box, task)).approaches[0]).toMatchObject({ name: "copy", category: "ads" });
});
