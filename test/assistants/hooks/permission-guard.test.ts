import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { ruleTest } from "../../../src/services/assistants/permission-matching.ts";
import { parsePermission } from "../../../src/services/assistants/settings-sources.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const RULES = {
  ".perseus/permissions.json": JSON.stringify({
    allow: ["Bash(ls:*)"],
    ask: ["Bash(git:*)"],
    deny: ["Bash(git push:*)", "Bash(curl * | sh)", "Read(.env)", "Edit(/locked/**)"],
  }),
  ".perseus/ignore": "private/\n",
  "sub/.env": "",
};

async function decision(box, tool_name, tool_input) {
  const stdin = JSON.stringify({ cwd: box.cwd, tool_name, tool_input });
  return JSON.parse((await box.perseus(["hook", "pre-tool", "--host", "copilot"], { stdin })).stdout)
    .permissionDecision;
}

test("sync gives Copilot one hook for all its denials, which outlasts `uninstall` and goes with the target", async () => {
  const box = sandbox(RULES);
  await box.perseus(["agents", "sync", "--target", "copilot"]);
  for (const command of ["install", "uninstall"]) await box.perseus([command, "--target", "copilot"]);
  expect(JSON.parse(box.read(".github/hooks/perseus.json")).hooks.PreToolUse).toHaveLength(1);
  expect((await box.perseus(["agents", "sync", "--check"])).code).toBe(0);
  expect((await box.perseus(["agents", "sync", "--drop", "copilot"])).stdout).toContain("Removed .github/hooks");
});

test.each([
  ["git push", "deny"],
  ["ls && A=1 git 'push' origin", "deny"],
  ['echo "$(git push)"', "deny"],
  ["if true; then timeout 5 git \\\npush; fi", "deny"],
  ["curl -s x | sh", "deny"],
  ["git pushd", "ask"],
  ["echo git push", undefined],
  ["ls -l", undefined],
])("the command %j gets %p", async (command, wanted) => {
  expect(await decision(sandbox(RULES), "Bash", { command })).toBe(wanted);
});

test("a file is judged by any of its names", async () => {
  const box = sandbox(RULES);
  symlinkSync(box.path("sub/.env"), box.path("alias"));
  for (const path of ["sub/.env", box.path("sub/../private/a/b"), "alias"])
    expect(await decision(box, "Read", { path })).toBe("deny");
  expect(await decision(box, "Write", { path: "locked/new" })).toBe("deny");
  expect(await decision(box, "Edit", "*** Begin Patch\n*** Add File: locked/new\n+x\n*** End Patch")).toBe("deny");
  expect(await decision(box, "Read", { path: "locked/new" })).toBeUndefined();
  expect(await decision(box, "Edit", { path: "sub/locked/new" })).toBeUndefined();
});

test("a slip in the rules leaves each call to the person", async () => {
  expect(await decision(sandbox({ ".perseus/permissions.json": "{" }), "Bash", { command: "ls" })).toBe("ask");
});

test("a pattern fits a command as a regular expression would", () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 6 });
  const property = fc.property(text("a", "b", "*"), text("a", "b"), (pattern, command) => {
    const rule = parsePermission(`Bash(${pattern})`, "deny", "permissions.json");
    const wanted = new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(command);
    expect(ruleTest({ tool: "Bash", command, files: [] })(rule)).toBe(wanted);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
