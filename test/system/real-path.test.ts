import { expect, test } from "bun:test";
import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { exists, realPath } from "../../src/system/files.ts";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();

test.skipIf(process.platform === "win32")("a path resolves as the system resolves it", () => {
  const box = sandbox({ "a/file": "", "a/a/file": "", "~/a/file": "" });
  symlinkSync(box.home, box.path("out"));
  symlinkSync("a", box.path("a/in"));
  symlinkSync("../out/a/file", box.path("a/linked"));
  const steps = fc.array(fc.constantFrom("a", "a", "out", "in", "linked", "file", ".", ""), { maxLength: 4 });
  const agrees = fc.property(steps, (names) => {
    const path = [box.ws, ...names].join("/");
    if (exists(path)) expect(realPath(path)).toBe(realpathSync.native(path));
  });
  fc.assert(agrees, { seed: 1, numRuns: 1000 });
  expect(realPath(box.path("out/new/file"))).toBe(join(box.home, "new/file"));
});
