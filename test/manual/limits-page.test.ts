import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { render, runJob } from "../../scripts/check/limits/run.ts";
import { ROOT, useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const LIMIT = /const (MAX_(?!CHUNK)\w*(?:BYTES|DEPTH|NESTING)|\w*(?:TIMEOUT|WAIT)_MS)(?:: number)? = ([\d_ *]+);/g;

/** Each part of the page names its folders in a comment. */
const parts = readFileSync(join(ROOT, "spec/limits.md"), "utf8")
  .split("\n## ")
  .map((text) => ({ text, folders: /<!-- (.*) -->/.exec(text)?.[1].split(" ") ?? [] }));

function spellings(name, value) {
  const units = name.endsWith("_MS")
    ? { " ms": 1, " s": 1000, " minutes": 60_000 }
    : name.endsWith("_BYTES")
      ? { " bytes": 1, " KiB": 2 ** 10, " MiB": 2 ** 20 }
      : { "": 1 };
  return Object.entries(units).map(([unit, size]) => RegExp.escape((value / size).toLocaleString("en") + unit));
}

test("the page gives each limit of bytes, depth and waiting that the code names", () => {
  const limits = [...new Bun.Glob("**/*.ts").scanSync(join(ROOT, "src"))].flatMap((file) =>
    Array.from(readFileSync(join(ROOT, "src", file), "utf8").matchAll(LIMIT), ([, name, product]) => {
      const value = product.split("*").reduce((all, factor) => all * Number(factor.replaceAll("_", "")), 1);
      return { file, name, value };
    }),
  );
  const missing = limits.filter(({ file, name, value }) => {
    const holdsFile = (folder) => file.replaceAll("\\", "/").startsWith(`${folder}/`);
    const text = parts.flatMap((part) => (part.folders.some(holdsFile) ? part.text : [])).join("\n");
    return !new RegExp(`(?<![\\d,])(?:${spellings(name, value).join("|")})(?!,?\\d)`).test(text);
  });
  expect(limits.length).toBeGreaterThan(50);
  expect(missing).toEqual([]);
});

test("the script that tries the limits runs a trial", () => {
  const { stdout, exitCode } = Bun.spawnSync([process.execPath, join(ROOT, "scripts/check-limits.ts"), "note title"]);
  expect({ exitCode, stdout: String(stdout) }).toEqual({
    exitCode: 0,
    stdout: expect.stringMatching(/^ok +note title/),
  });
});

test.each([
  ["memory", { seconds: 600, megabytes: 1 }, "1 MiB"],
  ["time", { seconds: 0.1, megabytes: 1024 }, "0.1 s"],
])("a trial is killed at its cap on %s", async (_, caps, passedCap) => {
  const endless = { ...render("Text\n"), args: ["watch", "--source", "s.md", "-o", "out.md"] };
  expect(await runJob(sandbox(), endless, caps)).toMatchObject({ code: 137, passedCap });
});
