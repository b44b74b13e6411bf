import { expect, test } from "bun:test";
import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";
import { applyPlan } from "../../../src/services/owned-files/apply.ts";
import { editFile } from "../../../src/services/owned-files/edit.ts";
import { eventually, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const contextOf = (box) => new Context({ cwd: box.ws, env: box.env }, FEATURES);
const SOURCES = { "a.md": "from a\n", "b.md": "from b\n", "AGENTS.md": "# Mine\n" };
const isLinux = process.platform === "linux";

test.if(isLinux)("no line appended beside two looping renders is lost", async () => {
  const box = sandbox(SOURCES);
  await box.perseus(["render", "a.md", "-o", "AGENTS.md", "--block"]);
  const loop = (name) =>
    box.sh(`for i in 1 2 3 4 5 6 7 8 9 10 11 12; do
      echo ${name}$i > ${name}.md; "$PERSEUS" render ${name}.md -o AGENTS.md -q || exit 1; done`);
  let isRendering = true;
  const renders = Promise.all([loop("a"), loop("b")]).finally(() => {
    isRendering = false;
  });
  const lines = [];
  for (; isRendering; await Bun.sleep(1)) {
    lines.push(`line ${lines.length}`);
    appendFileSync(box.path("AGENTS.md"), `${lines.at(-1)}\n`);
  }
  expect(await renders).toEqual(Array(2).fill({ code: 0, stdout: "", stderr: "" }));
  expect(
    box
      .read("AGENTS.md")
      .match(/^line \d+$/gm)
      .sort(),
  ).toEqual(lines.sort());
});

test("a render beside a sync loses neither's block", async () => {
  const box = sandbox(SOURCES);
  for (let round = 0; round < 10; round++) {
    box.write({ "a.md": `live ${round}\n`, "instructions/x.instructions.md": `rule ${round}\n` });
    const results = await Promise.all([
      box.binary(["render", "a.md", "-o", "AGENTS.md", "--block"]),
      box.binary(["agents", "sync", "--target", "codex"]),
    ]);
    expect(results.map(({ code }) => code)).toEqual([0, 0]);
    for (const text of ["# Mine", `live ${round}`, `rule ${round}`]) expect(box.read("AGENTS.md")).toContain(text);
  }
});

test.each([
  ["appends", (path) => appendFileSync(path, "two\n"), "ONE\ntwo\n"],
  ["rewrites it in place", (path) => writeFileSync(path, "zero\none\n"), "zero\nONE\n"],
  [
    "renames another over it",
    (path) => {
      writeFileSync(`${path}~`, "zero\none\n");
      renameSync(`${path}~`, path);
    },
    "zero\nONE\n",
  ],
])("an edit keeps the work of someone who %s after the plan was made", (_, interfere, expected) => {
  const box = sandbox({ "notes.md": "one\n" });
  let calls = 0;
  const edit = (text) => {
    if (calls++ === 0) interfere(box.path("notes.md"));
    return text.replace("one", "ONE");
  };
  expect(editFile(box.path("notes.md"), edit, contextOf(box)).changed).toBe(true);
  expect(box.read("notes.md")).toBe(expected);
});

test.if(isLinux)("a file that a program holds open for appending is left to it", async () => {
  const box = sandbox(SOURCES);
  const { stderr } = await box.sh(`{ "$PERSEUS" render a.md -o AGENTS.md --block; echo later; } >> AGENTS.md`);
  expect(stderr).toContain("open for writing");
  expect(box.read("AGENTS.md")).toBe("# Mine\nlater\n");
});

test.if(isLinux)("no line is lost from a writer that never pauses, even in the instant of the rename", async () => {
  const box = sandbox({ "notes.md": "edit 0\n" });
  const writer = box.sh("i=0; until test -e stop; do echo $i >> notes.md; i=$((i+1)); done; echo $i");
  await eventually(() => box.read("notes.md").includes("\n0\n"), "the writer");
  for (let round = 1; round <= 50; round++) {
    const edit = (text) => text.replace(/edit \d+/, `edit ${round}`);
    editFile(box.path("notes.md"), edit, contextOf(box), { savesCopy: false });
  }
  box.write({ stop: "" });
  const count = Number((await writer).stdout);
  const [first, ...lines] = box.read("notes.md").trimEnd().split("\n");
  expect([first, lines.length, new Set(lines).size]).toEqual(["edit 50", count, count]);
});

test("a file that never stops changing is left to its writer, with a message", () => {
  const box = sandbox({ "notes.md": "0\n" });
  let count = 0;
  const edit = () => {
    box.write({ "notes.md": `${++count}\n` });
    return "ours\n";
  };
  expect(() => editFile(box.path("notes.md"), edit, contextOf(box))).toThrow("keeps changing");
  expect(box.read("notes.md")).toBe(`${count}\n`);
});

test("a file that is edited after its removal was planned stays", () => {
  const box = sandbox({ "stale.md": "ours\n" });
  const plan = () => {
    if (box.read("stale.md") !== "ours\n") return { changes: [] };
    box.write({ "stale.md": "mine\n" });
    return { changes: [{ path: box.path("stale.md"), before: Buffer.from("ours\n"), after: undefined }] };
  };
  expect(applyPlan(plan, contextOf(box)).changes).toEqual([]);
  expect(box.read("stale.md")).toBe("mine\n");
});
