import { expect, test } from "bun:test";
import { createHmac } from "node:crypto";
import { mkdirSync, readdirSync } from "node:fs";
import { isAllowedHost, requireSafeBind } from "../../../src/core/request-guards.ts";
import { sharedRuns } from "../../../src/servers/web/shared-runs.ts";
import { useSandboxes } from "../../support/sandbox.ts";
import { useServers } from "./servers.ts";

const sandbox = useSandboxes();
const { serve, mock } = useServers();

const SOURCE = { ".perseus/context.md": "@perseus\n# Title\n@read value.txt\n", "value.txt": "first\n" };
const PATHS = ["/", "/context", "/narrative", "/health", "/agora", "/checkpoint/latest", "/oracle/log", "/api/context"];
const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

test("each route has its type and content, fresh on each request", async () => {
  const box = sandbox(SOURCE);
  const { get, text, child } = await serve(box);
  expect((await get("/narrative")).status).toBe(404);
  expect(await text("/context")).toBe((await box.perseus(["render", ".perseus/context.md"])).stdout);
  box.write({ "value.txt": "second\n" });
  await box.perseus(["checkpoint", "--task", "Ship it"]);
  await box.perseus(["memory", "update"]);
  await box.perseus(["agora", "add", "Write docs"]);
  await box.perseus(["suggest", "tidy imports"]);
  for (const [path, type, content] of [
    ["/", "text/html", "Write docs"],
    ["/context", "text/markdown", "second"],
    ["/narrative", "text/markdown", "Ship it"],
    ["/health", "text/markdown", "No maintenance"],
    ["/agora/", "text/markdown", "Write docs"],
    ["/checkpoint/latest", "text/yaml", "task: Ship it"],
    ["/oracle/log", "application/json", "tidy imports"],
    ["/guide/log?limit=1", "application/json", "tidy imports"],
    ["/api/context?workspace=ws", "application/json", '"resolved":"# Title'],
  ]) {
    const response = await get(path);
    expect(response.headers.get("content-type")).toStartWith(type);
    expect(await response.text()).toContain(content);
  }
  expect((await get("/value.txt")).status).toBe(404);
  expect((await get("/context", { method: "POST", body: "x" })).status).toBe(405);
  expect((await get("/context", { method: "HEAD" })).status).toBe(200);
  expect((await get("/oracle/log?limit=many")).status).toBe(400);
  child.kill();
  expect(await child.exited).toBe(0);
});

test("another project's checkpoint and log entries come only on request, and behind the person's own token", async () => {
  const entry = (task, workspace) => `${JSON.stringify({ timestamp: "2026-05-01T00:00:00Z", task, workspace })}\n`;
  const box = sandbox(SOURCE);
  const other = box.path("~/other");
  box.write({
    "~/.perseus/pythia_log.jsonl": entry("a", box.ws) + entry("b", other) + entry("c") + entry("d", box.ws),
  });
  mkdirSync(other);
  await box.perseus(["checkpoint", "--task", "Elsewhere", "--workspace", other]);
  const bearing = (token) => ({ headers: { authorization: `Bearer ${token}` } });
  for (const config of ["", "serve:\n  auth_token: cloned\n"]) {
    box.write({ ".perseus/config.yaml": config });
    const { get } = await serve(box);
    for (const route of ["/checkpoint/latest", "/oracle/log", "/guide/log"]) {
      const refused = await get(`${route}?all=true`, bearing("cloned"));
      expect([refused.status, (await refused.json()).error]).toEqual([403, expect.stringContaining("auth_token")]);
    }
  }
  box.write({ ".perseus/config.yaml": "", "~/.perseus/config.yaml": "serve:\n  auth_token: my-own-token\n" });
  const { get } = await serve(box);
  const text = async (path) => (await get(path, bearing("my-own-token"))).text();
  expect((await get("/checkpoint/latest", bearing("my-own-token"))).status).toBe(404);
  expect(await text("/")).not.toContain("Elsewhere");
  expect(await text("/checkpoint/latest?all=true")).toContain("Elsewhere");
  const tasks = async (query) => JSON.parse(await text(`/oracle/log${query}`)).map(({ task }) => task);
  expect(await tasks("")).toEqual(["d", "a"]);
  expect(await tasks("?all=true&limit=3")).toEqual(["d", "c", "b"]);
});

test("a GET moves no baseline and captures no note", async () => {
  const box = sandbox({ ".perseus/context.md": "@perseus\n@context-diff\n@capture\n" });
  await box.perseus(["checkpoint", "--task", "Ship it"]);
  // A search index is only a cache.
  const files = () =>
    readdirSync(box.root, { recursive: true })
      .filter((name) => !name.endsWith(".index"))
      .sort();
  const before = files();
  const { get, text } = await serve(box, [], { env: { PERSEUS_NOW: "2026-06-01T00:00:00Z" } });
  for (const path of PATHS) await get(path);
  expect(files()).toEqual(before);
  await box.perseus(["render", ".perseus/context.md"]);
  await box.perseus(["agora", "add", "Fresh work"]);
  for (const _ of [1, 2]) expect(await text("/context")).toContain("Fresh work");
});

test("a token guards every route, and no credential comes out", async () => {
  const box = sandbox(SOURCE);
  const token = (await box.perseus(["serve", "--generate-token"])).stdout.trim();
  expect(token).toMatch(/^[\da-f]{64}$/);
  const [secret, key] = ["s".repeat(32), `ghp_${"a".repeat(36)}`];
  box.write({
    "~/.perseus/config.yaml": `serve:\n  auth_token: ${token}\nforeign:\n  shared_secret: ${secret}\n`,
    "value.txt": `${token} ${secret} ${key}\n`,
    "tasks/task-1-a.md": `---\nid: task-1\ntitle: ${key}\nstatus: open\n---\n`,
  });
  await box.perseus(["checkpoint", "--task", `Use ${token}`]);
  const { get, text } = await serve(box);
  for (const path of [...PATHS, "/unknown"]) {
    for (const init of [{}, bearer(token.slice(1)), bearer(`${token}0`)]) {
      const response = await get(path, init);
      expect([response.status, await response.json()]).toEqual([401, { error: "unauthorized" }]);
    }
    expect(await text(path, bearer(token))).not.toMatch(new RegExp([token, secret, key, "unauthorized"].join("|")));
  }
  const signed = await get("/api/context", bearer(token));
  const expected = createHmac("sha256", secret).update(await signed.bytes());
  expect(signed.headers.get("x-perseus-signature")).toBe(expected.digest("hex"));
});

test("only a browser at the right Host is asked for a password, which lifts no other check", async () => {
  const { get } = await serve(sandbox({ ...SOURCE, "~/.perseus/config.yaml": "serve:\n  auth_token: sesame\n" }));
  const challenge = async (headers) => (await get("/", { headers })).headers.get("www-authenticate");
  expect(await challenge({ accept: "text/html" })).toStartWith("Basic");
  expect(await challenge({})).toBe("Bearer");
  expect(await challenge({ accept: "text/html", host: "example.invalid" })).toBe("Bearer");
  const status = async (pair, more) =>
    (await get("/", { headers: { authorization: `Basic ${btoa(pair)}`, ...more } })).status;
  expect(await status(":sesame")).toBe(200);
  for (const pair of ["sesame", "sesame:", ":sesame2"]) expect(await status(pair)).toBe(401);
  expect(await status(":sesame", { host: "example.invalid" })).toBe(401);
  expect(await status(":sesame", { origin: "https://example.invalid" })).toBe(403);
});

test("an untrusted workspace can ask for a token, but cannot widen the bind", async () => {
  const config = "serve:\n  auth_token: from-the-repo\n  bind_host: 0.0.0.0\n  allow_insecure_remote: true\n";
  const box = sandbox({ ...SOURCE, ".perseus/config.yaml": config });
  const { url, get } = await serve(box);
  expect(url).toStartWith("http://127.0.0.1:");
  expect((await get("/context")).status).toBe(401);
  expect((await get("/context", bearer("from-the-repo"))).status).toBe(200);
  const wide = await box.binary(["serve", "--host", "0.0.0.0", "--port", "0"]);
  expect([wide.code, wide.stderr]).toEqual([2, expect.stringContaining("perseus trust allow")]);
});

test("Host and Origin are checked", async () => {
  const { get, port } = await serve(sandbox(SOURCE));
  const status = async (headers) => (await get("/context", { headers })).status;
  for (const host of [`localhost:${port}`, "LOCALHOST", `[::1]:${port}`, "127.0.0.2", "localhost."]) {
    expect([host, await status({ host })]).toEqual([host, 200]);
  }
  for (const host of ["example.invalid", "localhost.example.invalid", "127.0.0.1.example.invalid"]) {
    expect([host, await status({ host })]).toEqual([host, 401]);
  }
  expect(isAllowedHost(new Headers(), { host: "127.0.0.1" })).toBe(false);
  const allows = (host, proxies) => isAllowedHost(new Headers({ host }), { host: "0.0.0.0", proxies });
  expect([allows("box.example"), allows("box.example", []), allows("Box.example:9", ["box.example"])]).toEqual([
    true,
    false,
    true,
  ]);
  expect(await status({ origin: `http://127.0.0.1:${port}` })).toBe(200);
  for (const origin of ["null", "http://127.0.0.1:1", "https://example.invalid"])
    expect(await status({ origin })).toBe(403);
  expect(await status({ "sec-fetch-site": "cross-site", "sec-fetch-dest": "image" })).toBe(403);
  expect(await status({ "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" })).toBe(200);
});

test("a wide bind needs a token or consent", () => {
  expect(() => requireSafeBind({ host: "::", token: "" }, false, "")).toThrow("without a token");
  expect(() => requireSafeBind({ host: "::", token: "t" }, false, "")).not.toThrow();
  expect(() => requireSafeBind({ host: "::" }, true, "")).not.toThrow();
});

test("a start that cannot work ends in one line", async () => {
  const { port } = mock(() => new Response(""));
  for (const [flags, config, code, words] of [
    [["--port", `${port}`], "", 1, "the port is in use"],
    [["--host", "0.0.0.0"], "", 2, "without a token"],
    [["--stdio"], "", 2, "Add --lsp"],
    [[], "serve:\n  auth_token: []\n", 1, "auth_token"],
    [[], "foreign:\n  shared_secret: short\n", 1, "shorter than 32"],
  ]) {
    const result = await sandbox({ "~/.perseus/config.yaml": config }).binary(["serve", "--port", "0", ...flags]);
    expect([result.code, result.stderr]).toEqual([
      code,
      expect.stringMatching(new RegExp(`^perseus: .*${words}.*\n$`)),
    ]);
  }
});

test("a broken config is reported, and the server recovers", async () => {
  const box = sandbox(SOURCE);
  const { get, text } = await serve(box);
  box.write({ ".perseus/config.yaml": "render: [\n" });
  const broken = await get("/context");
  expect([broken.status, await broken.text()]).toEqual([500, expect.stringContaining("config.yaml")]);
  box.write({ ".perseus/config.yaml": "" });
  expect(await text("/context")).toContain("first");
});

test("50 parallel clients all get their answer", async () => {
  const { text } = await serve(sandbox(SOURCE));
  const paths = ["/", "/context", "/api/context"];
  const answers = await Promise.all(Array.from({ length: 50 }, (_, index) => text(paths[index % 3])));
  expect(answers.filter((answer) => answer.includes("first"))).toHaveLength(50);
});

test("callers share a run that starts after they ask, also after a failure", async () => {
  const [started, release] = [Promise.withResolvers(), Promise.withResolvers()];
  let runs = 0;
  const run = sharedRuns(async () => {
    if (++runs > 1) return runs;
    started.resolve();
    await release.promise;
    throw new Error("first run");
  });
  const first = run().catch(({ message }) => message);
  await started.promise;
  const later = [run(), run()];
  release.resolve();
  expect(await Promise.all([first, ...later])).toEqual(["first run", 2, 2]);
});
