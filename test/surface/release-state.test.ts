import { expect, test } from "bun:test";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { useSandboxes } from "../support/sandbox.ts";
import { unpackRelease } from "./release-state.ts";

const sandbox = useSandboxes();
const released = (name = "whole") => unpackRelease(name, sandbox());

async function says(box, line) {
  const { code, stdout, stderr } = await box.perseus(line.split(" "));
  expect({ line, code, stderr: code === 0 ? "" : stderr }).toEqual({ line, code: 0, stderr: "" });
  return stdout;
}

const KEPT = [
  ["recover", "Print the receipt"],
  ["diff", "Price the basket"],
  ["memory show", "Price the basket"],
  ["vault search warehouse", "closes at noon"],
  ["vault search makefiles", "need tabs"],
  ["inbox read 2026", "It is on the main branch."],
  ["agora show task-01", "pilot"],
  ["keryx list", "What needs attention"],
  ["oracle log", "price the basket"],
  ["trust", /approved\s+render.allow_query_shell/],
];

test.each(KEPT)("`%s` shows what the release stored", async (line, text) => {
  const { code, stdout, stderr } = await (await released()).perseus(line.split(" "));
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toMatch(text);
});

test("new records join the release's, and hide none", async () => {
  const box = await released();
  for (const line of ["vault add Later", "inbox send Later", "checkpoint --task Later", "render"])
    await says(box, line);
  expect(await says(box, "recover")).toContain("Later");
  expect(await says(box, "diff")).toContain("Round the tax");
  expect(await says(box, "inbox list")).toContain("Review the basket");
  for (const [line, text] of KEPT.filter(([line]) => !/^(recover|diff|inbox)/.test(line))) {
    expect(await says(box, line)).toMatch(text);
  }
  expect(JSON.parse(await says(box, "doctor --json")).summary.error).toBe(0);
});

test("an output of the release is known as ours, and the text that it replaced comes back", async () => {
  const box = await released();
  const { code, stderr } = await box.perseus(["render", ".perseus/context.md", "-o", "GEMINI.md"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.not.stringContaining("did not write") });
  await says(box, "restore GEMINI.md");
  expect(box.read("GEMINI.md")).toBe("Hand-written rules.\n");
});

test("an install and a sync of the release can be taken back", async () => {
  const box = await released();
  await says(box, "agents sync --undo");
  expect(existsSync(box.path(".cursor/agents/pilot.md"))).toBe(false);
  expect(box.read(".claude/agents/pilot.md")).toContain("Check each price.");
  await says(box, "uninstall");
  const installed = [".claude/settings.json", ".mcp.json", ".claude/skills/perseus/SKILL.md"];
  expect(installed.filter((name) => existsSync(box.path(name)))).toEqual([]);
});

test("data under a misread `$HOME` or `$PWD` moves once, and each project keeps its own", async () => {
  const box = await released("misread");
  await box.perseus(["doctor"]);
  expect(existsSync(box.path("$HOME/kept/latest.yaml"))).toBe(true);
  for (const name of ["ws", "other"]) {
    box.cwd = box.path(`../${name}`);
    const { stdout, stderr } = await box.perseus(["recover"]);
    expect(stdout).toContain(`Work in ${name}`);
    expect(stderr).toContain("moved 2 files of data for `checkpoints.store`");
    expect(await says(box, "vault search warehouse")).toContain(`The warehouse of ${name}`);
    expect(readdirSync(box.path("notes/vault"))).toEqual([expect.stringContaining(`of-${name}`)]);
    expect((await box.perseus(["memory", "show"])).stderr).toBe("");
    expect(existsSync(box.path("$HOME"))).toBe(false);
  }
  expect(existsSync(box.path("~/.perseus/WD"))).toBe(false);
  // Both were written in one minute, under one name.
  expect(box.read("~/kept/2026-05-18T0930.yaml")).toContain("Work in ws");
  expect(box.read("~/kept/2026-05-18T0930_1.yaml")).toContain("Work in other");
});

test("what a clone supplies, or a link leads to, is never moved among the user's records", async () => {
  const box = await released("misread");
  await box.sh("git add . && git commit -qm Planted");
  expect((await box.perseus(["recover"])).stderr).toContain("as git may track it");
  await box.sh("git rm -rq --cached ./'$HOME' && mv ./'$HOME' ~/private");
  symlinkSync(box.path("~/private"), box.path("$HOME"));
  await box.perseus(["recover"]);
  expect([existsSync(box.path("~/kept")), readdirSync(box.path("~/private/kept")).length]).toEqual([false, 3]);
});

test("a workspace's config draws nothing out of the state folder before it is trusted", async () => {
  const box = await released("misread");
  box.write({ "~/.perseus/config.yaml": "", ".perseus/config.yaml": "agora.tasks_dir: $PWD/notes\n" });
  await says(box, "agora list");
  expect(existsSync(box.path("notes"))).toBe(false);
});
