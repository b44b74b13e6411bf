import { afterAll, expect, test } from "bun:test";
import { isLoopbackHost, sendRequest } from "../../src/system/http.ts";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const LOCAL = { hostname: "127.0.0.1", port: 0 };
const PATIENT = { timeoutSeconds: 30 };

const server = Bun.serve({
  ...LOCAL,
  routes: {
    "/echo": async (request) =>
      new Response(`${request.method} ${request.headers.get("x-note")} ${await request.text()}`),
    "/moved": () => Response.redirect("/echo", 307),
    "/stalls": () => new Response(new ReadableStream({ start: (stream) => stream.enqueue("begun") })),
    "/packed": () => new Response(Bun.gzipSync(new Uint8Array(100_000)), { headers: { "content-encoding": "gzip" } }),
  },
});
afterAll(() => server.stop(true));

test("method, headers and body arrive", async () => {
  const request = { ...PATIENT, method: "PUT", headers: { "x-note": "hi" }, body: "é" };
  expect(Buffer.from((await sendRequest(`${server.url}echo`, request)).body).toString()).toBe("PUT hi é");
});

test("a redirect is handed back", async () => {
  const { status, headers } = await sendRequest(`${server.url}moved`, PATIENT);
  expect([status, headers.get("location")]).toEqual([307, "/echo"]);
});

test("the timeout covers the body, unless the body is skipped", async () => {
  await expect(sendRequest(`${server.url}stalls`, { timeoutSeconds: 0.2 })).rejects.toThrow("timed out after 0.2 s");
  expect((await sendRequest(`${server.url}stalls`, { ...PATIENT, skipBody: true })).status).toBe(200);
});

test("the cap counts unpacked bytes", async () => {
  await expect(sendRequest(`${server.url}packed`, { ...PATIENT, maxBytes: 99_999 })).rejects.toThrow("over the limit");
  expect((await sendRequest(`${server.url}packed`, { ...PATIENT, maxBytes: 100_000 })).body).toHaveLength(100_000);
});

test("a failure names the origin and nothing else of the URL", async () => {
  const closed = Bun.serve({ ...LOCAL, fetch: () => new Response() });
  const { origin } = closed.url;
  await closed.stop(true);
  const { message } = await sendRequest(`${origin}/private`, PATIENT).catch((error) => error);
  expect(message).toBe(`the request to ${origin} failed: the connection was refused`);
});

test("only HTTP is spoken", async () => {
  const box = sandbox({ "a.txt": "" });
  await expect(sendRequest(Bun.pathToFileURL(box.path("a.txt")), PATIENT)).rejects.toThrow("not an HTTP URL");
});

test.skipIf(!Bun.which("openssl"))("a self-signed certificate passes only with verification off", async () => {
  const box = sandbox();
  await box.sh("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert");
  using secure = Bun.serve({
    ...LOCAL,
    tls: { key: box.read("key"), cert: box.read("cert") },
    fetch: () => new Response(),
  });
  expect((await sendRequest(secure.url, { ...PATIENT, verifyTls: false })).status).toBe(200);
  await expect(sendRequest(secure.url, PATIENT)).rejects.toThrow("TLS certificate");
});

test("loopback is known in every spelling, and look-alikes are not", () => {
  const loopback =
    "localhost LOCALHOST. app.localhost localhost:80 127.0.0.1 127.9.9.9:1 127.1 0x7f000001 2130706433 ::1 [::1] [::1]:8080 0:0:0:0:0:0:0:1 ::ffff:127.0.0.1";
  const others =
    " 0.0.0.0 :: localhost.invalid 127.0.0.1.invalid a.invalid@localhost localhost/x notlocalhost 192.0.2.1 ::ffff:192.0.2.1";
  expect(loopback.split(" ").filter((host) => !isLoopbackHost(host))).toEqual([]);
  expect(others.split(" ").filter(isLoopbackHost)).toEqual([]);
});
