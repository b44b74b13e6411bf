import { expect, test } from "bun:test";
import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { tarGzip, zip } from "../../scripts/releases/archives.ts";
import { assemble } from "../../scripts/releases/assemble.ts";
import { bundledFolders, copiedPackages } from "../../scripts/releases/licences.ts";
import { BUN_LICENCE_PAGE, runtimeLicences } from "../../scripts/releases/runtime-notices.ts";
import { formatOf, TARGETS } from "../../scripts/releases/targets.ts";
import { BINARY, finished, ROOT, useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const MEMBERS = [0, 511, 512, 70_000].map((length) => ({
  name: `file-${length}`,
  bytes: Buffer.alloc(length, "tide tables"),
  mode: length === 512 ? 0o755 : 0o644,
}));

for (const [reader, write, line] of [
  ["tar", tarGzip, "tar -xzf archive"],
  ["unzip", zip, "unzip -q archive"],
]) {
  test.skipIf(!Bun.which(reader))(`${reader} reads our archive`, async () => {
    const box = sandbox({ archive: write(MEMBERS) });
    expect(await box.sh(line)).toEqual({ code: 0, stdout: "", stderr: "" });
    for (const { name, bytes, mode } of MEMBERS) {
      expect(box.read(name)).toBe(String(bytes));
      expect(statSync(box.path(name)).mode & 0o100).toBe(mode & 0o100);
    }
  });
}

test("the repository must be OWNER/NAME", () => {
  expect(() => assemble(sandbox().ws, "it's not")).toThrow("write it as OWNER/NAME");
});

test("a file's format is read from its header", () => {
  const host = TARGETS.filter(({ name }) =>
    name.startsWith(`${process.platform.replace("32", "dows")}-${process.arch}`),
  );
  expect(host.map(({ format }) => format)).toContain(formatOf(readFileSync(BINARY)));
  expect(formatOf(Buffer.from("#!/bin/sh\n"))).toBe("not an executable");
});

test("licences cover indirect packages and code that a package copied in, but no development tool", () => {
  const names = bundledFolders().map((folder) => basename(folder));
  expect(names).toContainValues(["yaml", "preact", "vscode-jsonrpc"]);
  expect(names).not.toContain("typescript");
  expect(copiedPackages(bundledFolders()).map(([name]) => name)).toContainValues(["ajv", "fast-uri"]);
});

test("every work on Bun's licence page has its notice, and a new one stops the release", () => {
  const texts = runtimeLicences(BUN_LICENCE_PAGE);
  for (const title of ["GNU LIBRARY GENERAL PUBLIC LICENSE", "GNU LESSER GENERAL PUBLIC LICENSE"]) {
    expect(texts).toContain(title);
  }
  for (const [, title] of texts.matchAll(/See the section "(.+?)"/g)) expect(texts).toContain(`=\n${title}\n=`);
  const newer = BUN_LICENCE_PAGE.replace("[`brotli`]", "[`libnew`]").replace("[`uWebsockets`]", "[`newfork`]");
  expect(() => runtimeLicences(newer)).toThrow("Bun includes libnew, newfork;");
});

test("the release workflow builds every target", () => {
  const { jobs } = Bun.YAML.parse(readFileSync(join(ROOT, ".github/workflows/release.yml"), "utf8"));
  expect(jobs.build.strategy.matrix.include.map(({ target }) => target)).toEqual(TARGETS.map(({ name }) => name));
});

test("the built binary passes the smoke script", async () => {
  const run = await finished(sandbox().spawn(["node", join(ROOT, "scripts/check/smoke.mjs"), BINARY]));
  expect(run).toMatchObject({ code: 0, stderr: "" });
});
