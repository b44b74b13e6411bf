import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { useSandboxes } from "../../support/sandbox.ts";
import { useClients } from "./client.ts";

const sandbox = useSandboxes();
const { connect } = useClients();

const uri = (folder) => pathToFileURL(folder).href;
const note = async ({ call }) => (await call("read", { path: "note.txt" })).text;

function startedAtHome() {
  const box = sandbox({
    ".perseus/context.md": "@perseus\n",
    "note.txt": "of the project",
    "src/a.txt": "",
    "~/note.txt": "of home",
    "~/.client/plugin/note.txt": "of a plugin",
    "~/.git/HEAD": "ref: refs/heads/dotfiles\n",
    "~/plain folder/note.txt": "of a plain folder",
  });
  box.cwd = box.home;
  return box;
}

test("in home, above it or in a client's own folder, a call fails with the remedy and writes nothing", async () => {
  const box = startedAtHome();
  for (const folder of [box.home, box.root, box.path("~/.client/plugin")]) {
    box.cwd = folder;
    const client = await connect(box, {
      roots: [uri(box.home), "file://elsewhere/share"],
      env: { CLAUDE_PROJECT_DIR: box.home },
    });
    expect(await client.names()).toContain("read");
    expect(await note(client)).toMatch(/^Error: .* is no project.*perseus mcp config/);
    expect((await client.call("agora_add", { title: "Dredge" })).isError).toBe(true);
    expect(existsSync(box.path("tasks"))).toBe(false);
  }
});

test("a plain folder is served when nothing names another", async () => {
  const box = startedAtHome();
  box.cwd = box.path("~/plain folder");
  expect(await note(await connect(box))).toContain("of a plain folder");
});

test("in home, an HTTP server does not start and no entry is printed", async () => {
  const box = startedAtHome();
  for (const line of ["mcp serve --transport http --port 0", "mcp config"])
    expect(await box.binary(line.split(" "))).toMatchObject({ code: 1, stderr: expect.stringContaining("no project") });
});

test.each([false, true])(
  "the client's roots name the project, and may change (newest revision: %p)",
  async (newest) => {
    const box = startedAtHome();
    const roots = [uri(box.path("~/plain folder")), uri(`${box.ws}/src`)];
    const client = await connect(box, { roots, newest });
    expect(await note(client)).toContain("of the project");
    box.write({ [`${box.ws}/.perseus/config.yaml`]: "mcp:\n  tool_blocklist: [read]\n" });
    expect(await note(client)).toContain("is blocked");
    roots.pop();
    expect(await note(client)).toContain("of a plain folder");
  },
);

test("the host's variables name the project, and the folder of the start comes before all", async () => {
  const box = startedAtHome();
  const plain = box.path("~/plain folder");
  for (const env of [{ CLAUDE_PROJECT_DIR: box.ws }, { WORKSPACE_FOLDER_PATHS: `${plain},${box.ws}` }])
    expect(await note(await connect(box, { env }))).toContain("of the project");
  box.cwd = box.ws;
  const client = await connect(box, { roots: [uri(plain)], env: { CLAUDE_PROJECT_DIR: plain } });
  expect(await note(client)).toContain("of the project");
});

test.each([false, true])("a client that shares one server among projects is refused (newest: %p)", async (newest) => {
  const box = startedAtHome();
  box.cwd = box.ws;
  expect(await note(await connect(box, { name: "@cline/core", newest }))).toMatch(/^Error: Cline shares .*install/);
});
