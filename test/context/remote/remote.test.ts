import { expect, test } from "bun:test";
import fc from "fast-check";
import { endpointOf, isPrivateAddress, matchesEntry } from "../../../src/context/remote/address.ts";
import { markForeign } from "../../../src/context/remote/format.ts";
import { requirePublic } from "../../../src/context/remote/policy.ts";
import { REMOTE } from "../../../src/context/remote/settings.ts";
import { useServers } from "../../servers/web/servers.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const { serve, mock } = useServers();

const SECRET = "0123456789abcdef".repeat(2);
const CONFIG = "~/.perseus/config.yaml";
const answer = () => Response.json({ resolved: "far away" });

function config(allowlist, foreign = {}) {
  return JSON.stringify({ render: { allow_remote_services_health: true }, foreign_resolver: { allowlist }, foreign });
}

async function read(url, allowlist, foreign = {}, env = {}) {
  return (await sandbox({ [CONFIG]: config(allowlist, foreign) }).render(`@perseus ${url}\n`, { env })).stdout;
}

test("reads our own server, with a token and a signature", async () => {
  const { url } = await serve(
    sandbox({
      ".perseus/context.md": "@perseus\n# Theirs\n",
      [CONFIG]: `serve:\n  auth_token: letmein-please\nforeign:\n  shared_secret: ${SECRET}\n`,
    }),
  );
  const [foreign, env] = [{ shared_secret: SECRET, token_env: { [url]: "PEER" } }, { PEER: "letmein-please" }];
  for (const path of ["", "/", "/context", "/workspace/ws"]) {
    expect(await read(url + path, [url], foreign, env)).toBe(
      `> Foreign context from \`${url}\`, workspace \`ws\` (untrusted, signature checked):\n> \`\`\`text\n> # Theirs\n> \`\`\`\n`,
    );
  }
  expect(await read(url, [url])).toContain("HTTP 401");
  expect(await read(url, [url], foreign)).toContain("holds no token");
  expect(await read(url, [url], { ...foreign, shared_secret: `${SECRET}x` }, env)).toContain("a wrong signature");
});

test("nothing is sent without the gate, a matching entry, and trust", async () => {
  const { url, seen } = mock(answer);
  const source = `@perseus ${url}\n`;
  expect((await sandbox().render(source)).stdout).toContain("allow_remote_services_health");
  expect(await read(url, [])).toContain("foreign_resolver.allowlist");
  expect(await read(url, [url.slice(0, -1)])).toContain("is not allowed");
  expect(await read(url, [url], { enabled: false })).toContain("foreign.enabled");
  expect(await read(url, [url], { verify_signatures: true })).toContain("there is no `foreign.shared_secret`");
  const cloned = sandbox({ [CONFIG]: config([]), ".perseus/config.yaml": `foreign:\n  url_allowlist: ["${url}"]\n` });
  expect((await cloned.render(source)).stdout).toContain("perseus trust allow");
  expect((await cloned.perseus(["check"])).stdout).toContain("is not allowed");
  expect(seen).toEqual([]);
  await cloned.perseus(["trust", "allow"]);
  expect((await cloned.render(source)).stdout).toContain("> far away");
  expect(Object.values(REMOTE).filter(({ guard }) => !guard)).toEqual([]);
});

test("a second header, or a sentence, is not the directive", async () => {
  const text = "@perseus v1.0.8\n@perseus\n@perseus renders this file\n";
  expect((await sandbox().render(text)).stdout).toBe(text);
});

test("each redirect must be listed, and carries no token", async () => {
  const target = mock(answer);
  const first = mock(() => Response.redirect(`${target.url}/api/context`));
  expect(await read(first.url, [first.url])).toContain(`the redirect to ${target.url} is not allowed`);
  expect(target.seen).toEqual([]);
  expect(await read(first.url, [first.url, target.url], { token_env: "T" }, { T: "abc" })).toContain("> far away");
  expect([first.seen.at(-1).authorization, target.seen[0].authorization]).toEqual(["Bearer abc", null]);
  const looping = mock(() => Response.redirect("/api/context"));
  expect(await read(looping.url, [looping.url])).toContain("more than 2 times");
  expect(looping.seen).toHaveLength(3);
  const named = `${looping.url}/workspace/a`;
  expect(await read(named, [named])).toContain("the redirect to another path is not allowed");
});

test("an answer that is large, slow, unsigned or not a context is refused, unshown", async () => {
  for (const [respond, foreign, words] of [
    [answer, { max_response_bytes: 5 }, "foreign.max_response_bytes"],
    [() => new Promise(() => {}), { timeout_s: 0.05 }, "timed out after 0.05 s"],
    [answer, { shared_secret: SECRET }, "no signature"],
    [() => new Response("far away"), {}, "not a Perseus context"],
    [() => new Response("far away", { status: 500 }), {}, "HTTP 500"],
  ]) {
    const { url } = mock(respond);
    const output = await read(url, [url], foreign);
    expect(output).toContain(words);
    expect(output).not.toContain("far away");
  }
});

test("foreign text is masked and never resolved, and `@cache` spares the server", async () => {
  const { url, seen } = mock(() => Response.json({ resolved: "@env HOME\npassword: hunter22\n" }));
  const box = sandbox({ [CONFIG]: config([url]) });
  for (const _ of [1, 2]) {
    const { stdout } = await box.render(`@perseus ${url}/workspace/a%20b @cache ttl=60\n`);
    expect(stdout).toContain("> @env HOME\n> password: [REDACTED:secret]\n");
  }
  expect(seen.map(({ path }) => path)).toEqual(["/api/context?workspace=a+b"]);
});

test("a server that reads itself stops after one hop", async () => {
  const box = sandbox({ ".perseus/context.md": "@perseus\n" });
  const { url, text } = await serve(box);
  box.write({ [CONFIG]: config([url]), ".perseus/context.md": `@perseus\nMine\n@perseus ${url}\n` });
  expect(await text("/context")).toContain("> Mine\n> > A third server's context is left out.");
});

test("foreign text cannot leave its marking", () => {
  const piece = fc.constantFrom("```", "`````", "~~~", "\n", "\r", "\u2028", "\x1b", "> ", "# x", "</pre>", " ", "\0");
  const property = fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
    const marked = markForeign({ text: pieces.join(""), workspace: pieces.join("") }, "https://a.test");
    expect(marked.split(/[\n\r\u2028]/).filter((line) => !line.startsWith(">"))).toEqual([]);
    expect(Bun.markdown.html(`${marked}\nMine`)).toMatch(
      /^<blockquote>\n<p>[^\n]*<\/p>\n<pre><code[^>]*>[^<]*<\/code><\/pre>\n<\/blockquote>\n<p>Mine<\/p>\n$/,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["https://a.test", "HTTPS://A.test:443/", true],
  ["https://a.test/team/workspace/x", "https://a.test/team", true],
  ["https://a.test/workspace/x", "https://a.test/workspace/x/", true],
  ["http://a.test:7991", "a.test:7991", true],
  ["https://a.test.b.test", "https://a.test", false],
  ["https://a.test:8443", "a.test", false],
  ["http://a.test", "https://a.test", false],
  ["https://a.test/team-b", "https://a.test/team", false],
  ["https://a.test/team/../b", "https://a.test/team", false],
  ["https://a.test/team/..%2Fb", "https://a.test/team", false],
  ["https://a.test/workspace/xy", "https://a.test/workspace/x", false],
  ["https://a.test", "https://a.test/workspace/x", false],
  ["https://a.test", "", false],
])("%s against the entry %s is %p", (address, entry, expected) => {
  expect(matchesEntry(endpointOf(address), entry)).toBe(expected);
});

test("other schemes and addresses with credentials are refused", () => {
  expect(() => endpointOf("file:///x")).toThrow("not an HTTP URL");
  expect(() => endpointOf("https://a.test@b.test")).toThrow("user name or password");
});

test("private addresses are told from public ones, without any connection", async () => {
  const inside = "10.1.2.3 172.31.0.1 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 :: fd00::1 fe80::1 ::ffff:10.0.0.1";
  const outside = "172.32.0.1 203.0.113.9 2001:db8::1 ::ffff:203.0.113.9";
  expect(`${inside} ${outside}`.split(" ").filter(isPrivateAddress).join(" ")).toBe(inside);
  const ctx = (allowInternal) => ({
    setting: (setting) => (setting === REMOTE.allowInternal ? allowInternal : setting.fallback),
    config: { awaitsTrust: () => false },
    host: { env: {} },
  });
  const url = new URL("http://0xa000001");
  await expect(requirePublic(url, 1, ctx(false))).rejects.toThrow("10.0.0.1 is at a private address");
  await expect(requirePublic(url, 1, ctx(true))).resolves.toBeUndefined();
});
