// Whole commands are run on generated input. Whatever they make of it, none may meet an unexpected error.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { FEATURES } from "../../src/registry.ts";
import { textFrom } from "../support/properties.ts";
import { USE_BINARY, useSandboxes } from "../support/sandbox.ts";
import { FIXTURE_PATHS, installFixture } from "../support/transcripts.ts";

const sandbox = useSandboxes();
const extraRuns = Number(process.env.PERSEUS_FUZZ_RUNS);
/** A command costs far more than a parser's call, so it gets a twentieth of the runs. */
const RUNS = extraRuns ? { numRuns: Math.ceil(extraRuns / 20) } : { seed: 20260518, numRuns: 40 };

const forAllCommands = (...args) => fc.assert(fc.asyncProperty(...args), RUNS);

async function survives(box, ...args) {
  const result = await box.perseus(args);
  expect(result.stdout + result.stderr).not.toMatch(
    /unexpected error|\[object Object\]|is not a function|is not an object/,
  );
  return result;
}

const ODD_VALUES = [
  null,
  true,
  -1,
  1e300,
  "",
  "\ud800",
  "constructor",
  [],
  [null],
  [[]],
  {},
  { type: {} },
  { toString: 1 },
];
const CHANGES = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...ODD_VALUES)), {
  minLength: 1,
  maxLength: 12,
  size: "max",
});

function slotsOf(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]);
}

/** A copy in which some values, at any depth, are of another kind. */
function changed(data, changes) {
  const copy = structuredClone(data);
  const slots = slotsOf(copy);
  for (const [pick, value] of changes) {
    const [parent, key] = slots[pick % slots.length];
    parent[key] = value;
  }
  return copy;
}

test.each(["claude-code.jsonl", "codex.jsonl", "gemini.jsonl", "hermes.json"])(
  "%s with values of other kinds",
  async (name) => {
    const box = sandbox();
    installFixture(box, name);
    const path = FIXTURE_PATHS[name](box);
    const texts = name.endsWith("l") ? box.read(path).split("\n") : [box.read(path).trim()];
    // A fixture may end in a record that was cut off.
    const records = texts.filter((text) => text.endsWith("}")).map((text) => JSON.parse(text));
    await forAllCommands(CHANGES, async (changes) => {
      box.write({
        [path]: changed(records, changes)
          .map((record) => `${JSON.stringify(record)}\n`)
          .join(""),
      });
      for (const line of ["handoff", "sessions list", "sessions show one", "sessions search the"])
        await survives(box, ...line.split(" "));
    });
  },
);

test("any directive with any of its options renders and checks", async () => {
  const box = sandbox({ "a.json": '{"a": [{"b": 1}]}', "d/a.md": "# a\n" });
  const directives = FEATURES.flatMap((feature) => feature.directives ?? []).filter(
    ({ effects }) => !effects.includes("network"),
  );
  const value = fc.constantFrom(
    '""',
    "a.json",
    "d",
    ".",
    "a",
    "0",
    "-1",
    "1e99",
    "true",
    '"["',
    '"("',
    "*",
    "%",
    "__proto__",
    "constructor",
    '"\0"',
  );
  const line = fc
    .tuple(fc.constantFrom(...directives), fc.array(fc.tuple(fc.nat(), value), { maxLength: 3 }))
    .map(([{ name, params }, options]) => {
      const keys = ["", ...Object.keys(params).map((key) => `${key}=`), "@cache "];
      return `@${name} ${options.map(([pick, text]) => keys[pick % keys.length] + text).join(" ")}\n@end\n`;
    });
  await forAllCommands(fc.array(line, { minLength: 8 }), async (lines) => {
    box.write({ "s.md": `@perseus\n${lines.join("")}` });
    for (const command of ["render", "check", "graph"]) await survives(box, command, "s.md");
  });
});

test("any query searches the vault and the narrative", async () => {
  const box = sandbox();
  await box.perseus(["vault", "add", "fooBar needs c++ and 日本語"]);
  await box.perseus(["checkpoint", "--task", "fooBar"]);
  // No real command line can hold one, though a call over MCP can.
  const NUL = USE_BINARY ? "" : "\0";
  const query = textFrom(
    ['"', "*", "-", " ", "AND", "NOT", "NEAR(", "fooBar", "c++", ":", "^", "'", "\\", "日本", "\ud800", NUL],
    6,
  );
  await forAllCommands(query, async (words) => {
    expect((await survives(box, "vault", "search", "--", `needs ${words}`)).code).toBe(0);
    await survives(box, "memory", "query", "--", words);
  });
});

test("a narrative edited in any way keeps the editor's own line through an update", async () => {
  const box = sandbox();
  await box.perseus(["checkpoint", "--task", "first"]);
  const [name] = new Bun.Glob("*.md").scanSync(box.path("~/.perseus/memory"));
  const path = `~/.perseus/memory/${name}`;
  const lines = box.read(path).split("\n");
  const firstOfBody = lines.indexOf("---", 1) + 1;
  const edit = fc.tuple(
    fc.integer({ min: firstOfBody, max: lines.length }),
    fc.constantFrom("", "```", "## Task History", "### x", "| a |", "---", "- x"),
  );
  await forAllCommands(fc.array(edit, { maxLength: 4 }), async (edits) => {
    const edited = edits.reduce((all, [at, line]) => all.toSpliced(at, 1, line), lines);
    box.write({ [path]: `${edited.join("\n")}\n\n## Mine\n\nMy own line.\n` });
    await survives(box, "checkpoint", "--task", "next");
    expect(box.read(path)).toContain("My own line.");
  });
});
