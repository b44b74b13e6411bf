import { afterEach, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { eventually, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const children = [];
afterEach(() => {
  for (const child of children.splice(0)) child.kill();
});

function start(box, flags) {
  children.push(box.start(["serve", "--lsp", ...flags], { stdin: "pipe", env: { PERSEUS_ALLOW_DANGEROUS: "1" } }));
  return children.at(-1);
}

async function editor(box, input, output) {
  const connection = createProtocolConnection(input, output);
  const uri = pathToFileURL(box.path(".perseus/context.md")).href;
  const published = [];
  connection.onNotification("textDocument/publishDiagnostics", ({ diagnostics }) => published.push(diagnostics));
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: null,
    rootUri: pathToFileURL(box.ws).href,
    capabilities: {},
  });
  const notify = async (method, params) => {
    published.length = 0;
    await connection.sendNotification(`textDocument/${method}`, params);
    return eventually(() => published.at(-1), "diagnostics");
  };
  await notify("didOpen", { textDocument: { uri, languageId: "markdown", version: 0, text: "" } });
  return {
    connection,
    uri,
    notify,
    type: (text) => notify("didChange", { textDocument: { uri, version: 1 }, contentChanges: [{ text }] }),
    ask: (method, line, character) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position: { line, character } }),
    run: (command, ...args) => connection.sendRequest("workspace/executeCommand", { command, arguments: args }),
  };
}

async function overStdio(box, flags = []) {
  const child = start(box, ["--stdio", ...flags]);
  const output = new Writable({
    write(chunk, _encoding, done) {
      child.stdin.write(chunk);
      child.stdin.flush();
      done();
    },
  });
  return { child, ...(await editor(box, Readable.fromWeb(child.stdout), output)) };
}

test("diagnostics follow the buffer, and go when it closes", async () => {
  const { type, notify, uri } = await overStdio(sandbox());
  const found = await type(
    "@perseus\r\n@raed a.txt\r\n@date @cache ttl=soon\r\n@memory federation alias=lost\r\n@prompt\r\n",
  );
  expect(found.map(({ range }) => range.start.line)).toEqual([1, 2, 3, 4]);
  for (const [index, word] of ["@read", "seconds", "lost", "@end"].entries())
    expect(found[index].message).toContain(word);
  expect(await type("@perseus\n@date\n")).toEqual([]);
  expect(await type("no header\n")).toHaveLength(1);
  expect(await notify("didOpen", { textDocument: { uri: `${uri}.md`, text: "@raed me" } })).toEqual([]);
  expect(await notify("didClose", { textDocument: { uri } })).toEqual([]);
});

test("an instruction file shows what is out of date in it, and other files show nothing", async () => {
  const box = sandbox({ "src/upload.js": "" });
  const { notify } = await overStdio(box);
  const open = (name) =>
    notify("didOpen", { textDocument: { uri: pathToFileURL(box.path(name)).href, text: "Read `src/uplaod.js`.\n" } });
  expect(await open("AGENTS.md")).toMatchObject([
    {
      range: { start: { line: 0, character: 6 }, end: { line: 0, character: 19 } },
      message: "`src/uplaod.js` does not exist. Did you mean `src/upload.js`?",
    },
  ]);
  expect(await open("README.md")).toEqual([]);
});

test("completion offers names, options, choices, conditions, cache modes and paths", async () => {
  const { type, ask } = await overStdio(sandbox({ "docs/guide.md": "", "docs/other.md": "" }));
  const completed = async (line) => {
    await type(`@perseus\n${line}`);
    const { items } = await ask("completion", 1, line.length);
    return items.map(({ textEdit }) => line.slice(0, textEdit.range.start.character) + textEdit.newText);
  };
  expect(await completed("@context-d")).toContain("@context-diff");
  expect(await completed("Today is @d")).toContain("Today is @date");
  expect(await completed("@git commits=1 ")).toEqual(["@git commits=1 files=", "@git commits=1 @cache"]);
  expect(await completed("@include a.md mode=")).toEqual(["@include a.md mode=inline", "@include a.md mode=reference"]);
  expect(await completed("@if file.")).toContain("@if file.exists");
  expect(await completed("@if file.exists do")).toEqual(["@if file.exists docs/"]);
  expect(await completed("@git @cache s")).toContain("@git @cache session");
  expect(await completed('@read "docs/g')).toEqual(['@read "docs/guide.md']);
  expect(await completed("@read ../")).toEqual([]);
  expect(await completed("write to someone@")).toEqual([]);
});

test("hover previews what only reads, masked, and runs nothing else", async () => {
  const box = sandbox({
    "a.txt": `cargo ghp_${"a1B2".repeat(9)}`,
    "~/.perseus/config.yaml": "render:\n  allow_query_shell: true\n",
    "b.md": '@perseus\n@query "touch ran"\n',
  });
  const { type, ask } = await overStdio(box);
  await type('@perseus\n@read a.txt\n@query "touch ran"\n@include b.md\nprose\n');
  expect((await ask("hover", 1, 2)).contents.value).toMatch(/cargo \[REDACTED[\s\S]*\*\*@read\*\*/);
  for (const line of [2, 3]) expect((await ask("hover", line, 2)).contents.value).toStartWith("No preview");
  expect(await ask("hover", 4, 2)).toBeNull();
  expect(existsSync(box.path("ran"))).toBe(false);
});

test("commands render the buffer and find the checkpoint, and mutations need their flag", async () => {
  const box = sandbox();
  const { type, run, uri, connection, child } = await overStdio(box);
  await type("@perseus\n@date format=YYYY\n");
  expect(await run("perseus.render", uri)).toEqual({ rendered: "2026\n" });
  expect(await run("perseus.openCheckpoint")).toEqual({ uri: null });
  await box.perseus(["checkpoint", "--task", "Move carts"]);
  expect(await Bun.file(new URL((await run("perseus.openCheckpoint")).uri)).text()).toContain("Move carts");
  expect(await run("perseus.compactMemory").catch(String)).toContain("--allow-lsp-mutations");
  expect(await run("perseus.other").catch(String)).toContain("there is no command");
  await connection.sendRequest("shutdown");
  await connection.sendNotification("exit");
  expect(await child.exited).toBe(0);
  const allowed = await overStdio(box, ["--allow-lsp-mutations"]);
  expect((await allowed.run("perseus.compactMemory")).message).toMatch(/compact/i);
});

test("requests are answered when the input closes behind them", async () => {
  const json = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: { capabilities: {} } });
  const { code, stdout } = await sandbox().binary(["serve", "--lsp"], {
    stdin: `Content-Length: ${json.length}\r\n\r\n${json}`,
  });
  expect(code).toBe(0);
  expect(stdout).toContain('"hoverProvider":true');
});

test("TCP outlives its clients, drops one that speaks HTTP, and stays in its workspace", async () => {
  const box = sandbox({ "~/other/a.md": "@perseus\nprivate\n" });
  const { value } = await start(box, ["--tcp", "0"]).stderr.getReader().read();
  const port = Number(/:(\d+)/.exec(Buffer.from(value).toString())[1]);
  await expect(fetch(`http://127.0.0.1:${port}/`, { method: "POST", body: "{}" })).rejects.toThrow();
  for (const _round of [1, 2]) {
    const socket = connect(port, "127.0.0.1");
    const { type, run, connection } = await editor(box, socket, socket);
    expect(await type("@perseus\n@read missing.txt\n")).toHaveLength(1);
    expect(await run("perseus.render", pathToFileURL(box.path("~/other/a.md")).href).catch(String)).toContain(
      "outside",
    );
    await connection.sendNotification("exit");
    await eventually(() => socket.readableEnded, "the server to close the connection");
  }
});
