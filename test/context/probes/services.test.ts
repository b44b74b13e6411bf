import { afterAll, expect, test } from "bun:test";
import { chmodSync, existsSync } from "node:fs";
import { delimiter } from "node:path";
import { counting, meeting, mostBusy, useOpenSandboxes } from "./open-gates.ts";

const sandbox = useOpenSandboxes();
const asked = [];
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request) {
    const { pathname } = new URL(request.url);
    asked.push(pathname);
    if (pathname === "/hang") return new Promise(() => {});
    return new Response("", { status: Number(pathname.slice(1)), headers: { location: "/201" } });
  },
});
afterAll(() => server.stop(true));

const block = (entries) => `@services\n${entries.map((entry) => `- ${JSON.stringify(entry)}\n`).join("")}@end\n`;
const statuses = (stdout) =>
  stdout
    .split("\n")
    .filter((line) => line.startsWith("| "))
    .slice(1)
    .map((row) => row.split(" | ")[1]);

test("URL checks go by the status, follow no redirect, and pass --strict when down", async () => {
  const entries = [200, 302, 404, 503].map((code) => ({ name: `s${code}`, url: `${server.url}${code}` }));
  const { stdout, code } = await sandbox().render(block(entries), { flags: ["--strict"] });
  expect(statuses(stdout)).toEqual(["✅ HTTP 200", "⚠ HTTP 302", "⚠ HTTP 404", "❌ HTTP 503"]);
  expect(code).toBe(0);
  expect(asked).not.toContain("/201");
});

test("a check that hangs is down", async () => {
  const entries = [{ url: `${server.url}hang` }, { command: "sleep 30" }];
  const { stdout } = await sandbox({ services_timeout_s: 0.1 }).render(block(entries));
  expect(statuses(stdout)).toEqual(["❌ timed out", "❌ timed out"]);
});

test("a loopback check goes past the environment's proxy", async () => {
  let proxied = 0;
  using proxy = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: () => new Response(`${proxied++}`, { status: 502 }),
  });
  const box = sandbox({}, { "a.md": `@perseus\n${block([{ url: `${server.url}200` }])}` });
  const env = { HTTP_PROXY: proxy.url.href, http_proxy: proxy.url.href };
  expect(statuses((await box.binary(["render", "a.md"], { env })).stdout)).toEqual(["✅ HTTP 200"]);
  expect(proxied).toBe(0);
});

test("refused and miswritten checks name their remedy, and the others still run", async () => {
  const box = sandbox({ allow_services_command: false });
  const { stdout } = await box.render(
    block([
      { name: "far", url: "http://service.invalid/" },
      { name: "cmd", command: "touch ran" },
      { name: "bare", url: "localhost:1" },
      { name: "empty" },
      { name: "near", url: `${server.url}200` },
    ]),
  );
  expect(statuses(stdout)).toEqual([
    "🔒 not checked",
    "🔒 not checked",
    "⚠ not checked",
    "⚠ not checked",
    "✅ HTTP 200",
  ]);
  expect(stdout).toMatch(/far: .*allow_remote_services_health: true/);
  expect(stdout).toMatch(/cmd: .*allow_services_command: true/);
  expect(stdout).toMatch(/bare: the address is not an HTTP URL/);
  expect(stdout).toMatch(/empty: no check is given/);
  expect(existsSync(box.path("ran"))).toBe(false);
});

test("containers are asked for by name, never as a flag", async () => {
  const docker = `#!/bin/sh
echo "$@" >> asked
case "$5 $6" in
  "-- db") echo running ;;
  "-- sick") echo "running (unhealthy)" ;;
  "-- old") echo exited ;;
  *) echo "No such container: $6" >&2; exit 1 ;;
esac
`;
  const box = sandbox({}, { "bin/docker": docker });
  chmodSync(box.path("bin/docker"), 0o755);
  const source = block(["db", "sick", "old", "gone", "--help"].map((name) => ({ docker: name })));
  const { stdout } = await box.render(source, { env: { PATH: box.path("bin") + delimiter + box.env.PATH } });
  expect(statuses(stdout)).toEqual([
    "✅ running",
    "❌ running (unhealthy)",
    "❌ exited",
    "❌ No such container: gone",
    "⚠ not checked",
  ]);
  expect(box.read("asked")).not.toContain("--help");
});

test("a map with a services key, the alias, and no @end", async () => {
  const source =
    "@svc\nservices:\n  - name: a|b\n    command: echo one; echo two\n  - name: c\n    command: echo no >&2; exit 2\n";
  const { stdout } = await sandbox().render(source);
  expect(stdout).toStartWith("| Service | Status | Latency |\n|---|---|---|\n| a\\|b | ✅ one |");
  expect(statuses(stdout)).toEqual(["✅ one", "❌ exit 2: no"]);
});

test.each([
  ["@services\n- name: [a\n@end\n", /context\.md:\d: invalid YAML/],
  ["@services\nname: a\n@end\n", /not a list/],
  [block(Array(201).fill({ name: "a" })), /201 services are over the limit of 200/],
])("a bad list gives one warning (%#)", async (source, message) => {
  expect((await sandbox().render(source)).stdout).toMatch(message);
});

test("checks run side by side unless told otherwise", async () => {
  const pair = block([{ command: meeting("a", "b") }, { command: meeting("b", "a") }]);
  expect(statuses((await sandbox({ services_timeout_s: 30 }).render(pair)).stdout)).toEqual(["✅ a", "✅ b"]);
  const three = block([..."abc"].map((name) => ({ name, command: counting(name) })));
  expect(mostBusy((await sandbox({ parallel_services: false }).render(three)).stdout)).toEqual({
    finished: 3,
    most: 1,
  });
});
