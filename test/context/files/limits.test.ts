import { expect, test } from "bun:test";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const LOG = Array.from({ length: 1000 }, (_, index) => `line ${index}\n`).join("");
const limits = (lines) => ({ "~/.perseus/config.yaml": `render:\n${lines.map((line) => `  ${line}\n`).join("")}` });

test("a long file is cut at a line, with a warning", async () => {
  const box = sandbox({ "a.log": LOG, ...limits(["max_read_bytes: 17", "max_include_bytes: 17"]) });
  for (const name of ["read", "include"]) {
    expect((await box.render(`@${name} a.log`)).stdout).toStartWith(
      "```log\nline 0\nline 1\n```\n\n> ⚠ a.log is truncated to 17 bytes",
    );
  }
});

test("a file above the safe size is refused, but its end can be included", async () => {
  const utf16 = Buffer.from(`\ufeff${LOG}`, "utf16le");
  const box = sandbox({
    "a.log": LOG,
    "b.log": utf16,
    ...limits(["max_safe_read_bytes: 500", "max_include_bytes: 99"]),
  });
  expect((await box.render("@read a.log")).stdout).toContain("over the limit of 500");
  for (const name of ["a.log", "b.log"]) {
    expect((await box.render(`@include ${name} last=2`)).stdout).toBe("```log\nline 998\nline 999\n```\n");
  }
  expect((await box.render("@include a.log last=500")).stdout).toContain("line 999\n```\n\n> ⚠ a.log is truncated");
});

test("the warning size keeps an include whole", async () => {
  const box = sandbox({ "a.md": LOG, ...limits(["max_include_warn_bytes: 100"]) });
  expect((await box.render("@include a.md")).stdout).toStartWith(`${LOG}\n> ⚠ a.md adds 8889 bytes`);
});

test("a binary file is refused", async () => {
  const box = sandbox({ "a.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13]) });
  expect((await box.render("@read a.png")).stdout).toContain("it is a binary file");
});

test("a render neither lists nor copies its own output", async () => {
  const box = sandbox();
  const render = async () => {
    await box.render("@tree . depth=1\n@include OUT.md\n", { flags: ["-o", "OUT.md"] });
    return box.read("OUT.md");
  };
  const first = await render();
  expect(first).toContain("See `OUT.md`, which this render writes");
  expect(await render()).toBe(first);
});

test("a cached tree notices a new file and a new ignore rule", async () => {
  const box = sandbox({ "src/deep/a.ts": "" });
  const tree = async () => (await box.render("@tree src @cache persist")).stdout;
  expect(await tree()).toContain("a.ts");
  box.write({ "src/deep/b.ts": "" });
  expect(await tree()).toContain("b.ts");
  box.write({ ".gitignore": "a.ts\n" });
  expect(await tree()).not.toContain("a.ts");
});

test("the end of a private key is masked without its first line", async () => {
  const body = "FAKE".repeat(16);
  const box = sandbox({ "a.pem": `-----BEGIN PRIVATE KEY-----\n${body}\n-----END PRIVATE KEY-----\n` });
  expect((await box.render("@include a.pem last=2")).stdout).toBe("```pem\n[REDACTED:private_key]\n```\n");
});
