import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { BINARY, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();

/** Loads the project's copy and the user's into one process, as the assistant does, with Perseus off the PATH. */
async function hosted(target, files, script) {
  const box = sandbox({ ".perseus/context.md": "@perseus\nThe tide is in.\n", "note.txt": "of the project" });
  for (const flags of [[], ["--user"]]) await box.perseus(["install", "--target", target, ...flags]);
  mkdirSync(box.path("~/.local/bin"), { recursive: true });
  symlinkSync(BINARY, box.path("~/.local/bin/perseus"));
  const paths = JSON.stringify(files.map((file) => box.path(file)));
  box.write({
    "~/host.mjs": `const copies = await Promise.all(${paths}.map((path) => import(path)));
      const [folder, told] = [${JSON.stringify(box.ws)}, []];\n${script}\nconsole.log(JSON.stringify(told));`,
  });
  return JSON.parse((await box.sh(`cd; PATH=/usr/bin:/bin '${process.execPath}' host.mjs`)).stdout);
}

test("Cline's plugin gives the context once, and tools that work in the session's project", async () => {
  const told = await hosted(
    "cline",
    [".cline/plugins/perseus.js", "~/.cline/plugins/perseus.js"],
    `const [rules, tools] = [[], []];
    const api = { registerRule: (rule) => rules.push(rule), registerTool: (tool) => tools.push(tool) };
    for (const copy of copies) await copy.default.setup(api, { session: { sessionId: "a" }, workspaceInfo: { rootPath: folder } });
    told.push(rules.length);
    for (const tool of tools.filter(({ name }) => name === "perseus_read")) told.push(await tool.execute({ path: "note.txt" }));`,
  );
  expect(told).toEqual([1, expect.stringContaining("of the project")]);
});

test("OpenCode's plugin gives the context once", async () => {
  const told = await hosted(
    "opencode",
    [".opencode/plugins/perseus.js", "~/.config/opencode/plugins/perseus.js"],
    `for (const copy of copies) {
      const hooks = await copy.Perseus({ directory: folder });
      await hooks["experimental.chat.system.transform"]({ sessionID: "a" }, { system: told });
    }`,
  );
  expect(told).toEqual(["The tide is in.\n"]);
});
