import { expect, test } from "bun:test";
import { useClients, useProjects } from "./client.ts";

const sandbox = useProjects();
const { connect, listen } = useClients();
const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });

test("stdio answers bad lines, and the requests in flight when its input closes", async () => {
  const box = sandbox({
    "~/.perseus/config.yaml": "render:\n  allow_query_shell: true\nmcp:\n  tool_allowlist: [query]\n",
  });
  const lines = [
    request(1, "initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "t", version: "1" },
    }),
    "{broken",
    "x".repeat(5 * 1024 * 1024),
    request(2, "no/such"),
    request(3, "tools/call", { name: "perseus_query", arguments: { command: "sleep 0.2; echo late" } }),
  ];
  const { code, stdout } = await box.binary(["mcp", "serve"], {
    stdin: lines.join("\r\n"),
    env: { PERSEUS_ALLOW_DANGEROUS: "1" },
  });
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(code).toBe(0);
  expect(answers.find(({ id }) => id === 1).result.protocolVersion).toBe("2025-06-18");
  expect(answers.flatMap(({ error }) => error?.code ?? []).sort()).toEqual([-32600, -32601, -32700]);
  expect(answers.at(-1).result.content[0].text).toContain("late");
});

test("HTTP asks for the token and refuses other hosts and origins", async () => {
  const box = sandbox({ "~/.perseus/config.yaml": "serve:\n  auth_token: sesame\n" });
  const url = await listen(box, "http");
  const post = (path, headers) =>
    fetch(new URL(path, url), { method: "POST", headers, body: request(1, "tools/list") });
  const authorization = "Bearer sesame";
  for (const path of ["/mcp", "/message"]) {
    expect((await post(path, {})).status).toBe(401);
    expect((await post(path, { authorization, host: "site.example" })).status).toBe(401);
    expect((await post(path, { authorization, origin: "http://site.example" })).status).toBe(403);
  }
  expect((await post("/message?sessionId=gone", { authorization })).status).toBe(404);
  expect((await post("/message", { authorization })).status).toBe(404);
  expect((await (await connect(box, { transport: "http", token: "sesame" })).call("date")).text).toContain("2026");
  const second = await box.binary(["mcp", "serve", "--transport", "http", "--port", url.port]);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("the port is in use") });
});

test("a token that is mistyped, or in an untrusted workspace, never leaves HTTP open", async () => {
  const url = await listen(sandbox({ ".perseus/config.yaml": "serve:\n  auth_token: sesame\n" }), "http");
  expect((await fetch(new URL("/message", url), { method: "POST", body: request(1, "tools/list") })).status).toBe(401);
  const mistyped = sandbox({ "~/.perseus/config.yaml": "serve:\n  auth_token: [sesame]\n" });
  const run = await mistyped.binary(["mcp", "serve", "--transport", "http", "--port", "0"]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("`serve.auth_token` cannot be read") });
});

test("`mcp config` prints a command line that serves this workspace from anywhere", async () => {
  const box = sandbox({ "a.txt": "cargo" });
  const { command, args } = JSON.parse((await box.binary(["mcp", "config"])).stdout).mcpServers.perseus;
  box.cwd = box.home;
  const stdin = request(1, "tools/call", { name: "perseus_read", arguments: { path: "a.txt" } });
  expect(await box.spawn([command, ...args], { stdin }).stdout.text()).toContain("cargo");
});
