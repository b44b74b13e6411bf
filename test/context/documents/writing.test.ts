import { expect, test } from "bun:test";
import { chmodSync, cpSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../../src/text/scalars.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";
import { atEachStep, killedAt } from "../../support/steps.ts";

const sandbox = useSandboxes();
const big = (word) => `${word} line of prose\n`.repeat(200_000);

test("an unchanged output is not rewritten, and a changed one keeps its mode", async () => {
  const box = sandbox();
  await box.render("one\n", { flags: ["-o", "out.md"] });
  chmodSync(box.path("out.md"), 0o640);
  const { ino } = statSync(box.path("out.md"));
  await box.render("one\n", { flags: ["-o", "out.md"] });
  expect(statSync(box.path("out.md")).ino).toBe(ino);
  await box.render("two\n", { flags: ["-o", "out.md"] });
  expect(statSync(box.path("out.md")).mode & 0o777).toBe(0o640);
});

test("a write that the disk refuses gives one line and leaves the old file whole", async () => {
  const box = sandbox({ "small.md": "old\n", "big.md": big("new") });
  await box.perseus(["render", "small.md", "-o", "out.md"]);
  const { code, stderr } = await box.sh(`trap '' XFSZ; ulimit -f 64; "$PERSEUS" render big.md -o out.md`);
  expect(stderr).toMatch(/^perseus: cannot write \S+out\.md: [^\n]+\n$/);
  expect(code).toBe(1);
  expect(box.read("out.md")).toBe("old\n");
  expect(readdirSync(box.ws).sort()).toEqual(["big.md", "out.md", "small.md"]);
});

test("a kill at each step of a write leaves the old or the new file, and the next render sweeps up", async () => {
  const box = sandbox({ "a.md": "old text\n", "b.md": "new text\n", "out/keep": "" });
  await atEachStep(async (step) => {
    await box.perseus(["render", "a.md", "-o", "out/x.md"]);
    const wasKilled = await killedAt(box, ["render", "b.md", "-o", "out/x.md"], step);
    expect(["old text\n", "new text\n"]).toContain(box.read("out/x.md"));
    return wasKilled;
  });
  const { stderr } = await box.perseus(["render", "a.md", "-o", "out/x.md"]);
  expect(stderr).toBe("");
  expect(readdirSync(box.path("out")).sort()).toEqual(["keep", "x.md"]);
});

test("renders racing for one output save the hand-written file once", async () => {
  const names = ["a", "b", "c", "d", "e", "f"];
  const box = sandbox({ "out.md": "mine\n", ...Object.fromEntries(names.map((name) => [`${name}.md`, `${name}\n`])) });
  const results = await Promise.all(names.map((name) => box.binary(["render", `${name}.md`, "-o", "out.md"])));
  expect(results.filter(({ stderr }) => stderr.includes("A copy is in"))).toHaveLength(1);
  await box.perseus(["restore", "out.md"]);
  expect(box.read("out.md")).toBe("mine\n");
});

test("format 1 of the output records and of managed blocks still opens", async () => {
  const box = sandbox({ "out.md": "rendered\n", "new.md": "newer\n" });
  const fixture = join(ROOT, "test/fixtures/outputs-v1");
  cpSync(join(fixture, "state"), join(box.state, "outputs", sha256(box.path("out.md")).slice(0, 16)), {
    recursive: true,
  });
  cpSync(join(fixture, "block.md"), box.path("block.md"));
  for (const output of ["out.md", "block.md"])
    expect((await box.perseus(["render", "new.md", "-o", output])).stderr).toBe("");
  expect(box.read("block.md")).toMatch(/^hand-written\n\n<!--.*\nnewer\n<!--.*\n$/);
  await box.perseus(["restore", "out.md"]);
  expect(box.read("out.md")).toBe("hand-written\n");
});
