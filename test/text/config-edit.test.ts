import { expect, test } from "bun:test";
import fc from "fast-check";
import { readConfig, removeConfigKey, setConfigKey } from "../../src/text/config-edit.ts";
import { valueAt } from "../../src/text/key-path.ts";
import { forAll } from "../support/properties.ts";

const some = (...pieces) => fc.shuffledSubarray(pieces);
const asLines = (lines) =>
  fc.tuple(lines, fc.constantFrom("\n", "\r\n"), fc.boolean()).map(([parts, newline, ended]) => {
    return (parts.join("\n") + (ended ? "\n" : "")).replaceAll("\n", newline);
  });

const jsonMembers = some('"a": "// no }"', '"s": {"x": [1, 2]}', '"l": [\n    1 // one\n  ]', '/* c */ "b": 1.10');
const jsonLines = fc
  .tuple(jsonMembers, fc.boolean(), fc.constantFrom("", " // why"))
  .map(([members, comma, note]) => [
    "// top",
    "{",
    '\t"first": 1,',
    ...[...members, '"z": 0'].map((member, index) => `\t${member}${comma || index < members.length ? "," : ""}${note}`),
    "}",
  ]);
const tomlLines = some(
  '[s.x] # mine\nq = """\n[s.new]\n"""',
  "[t]\nl = [\n  [1], # c\n]",
  "# end",
  "['u.v']\nw = 1.10",
);
const yamlLines = some("a: |\n  s:\n  text", "s: # mine\n    x: 1 # one", "l:\n- 1\n- k: v", "# note", "f: {g: 1}");

const text = fc.string({ unit: "grapheme", maxLength: 6 });
const values = fc.oneof(text, fc.record({ command: text, args: fc.array(text, { maxLength: 2 }), n: fc.nat() }));
const PATHS = [["new"], ["s", "new"], ["n", "o p", "q"]];

for (const [file, lines, extraPaths] of [
  ["a.json", jsonLines, [["m", 0]]],
  ["a.toml", tomlLines.map((parts) => ["first = 1", ...parts]), []],
  ["a.yaml", yamlLines.map((parts) => ["first: 1", ...parts]), [["f", "new"]]],
]) {
  test(`${file}: a key that is set reads back, can be replaced, and leaves no trace when removed`, () => {
    forAll(asLines(lines), fc.constantFrom(...PATHS, ...extraPaths), values, values, (before, path, value, other) => {
      const edited = setConfigKey(before, path, value, file);
      expect(valueAt(readConfig(edited, file), path)).toEqual(value);
      expect(setConfigKey(edited, path, value, file)).toBe(edited);
      expect(removeConfigKey(edited, path, file)).toBe(before);
      expect(valueAt(readConfig(setConfigKey(edited, path, other, file), file), path)).toEqual(other);
      if (before.includes("\r\n")) expect(edited).not.toMatch(/[^\r]\n/);
    });
  }, 60_000);
}

test.each([
  ["a.json", '{"l": [1]}', '{"l": [1, "x"]}'],
  ["a.json", '{\n  "l": [ // c\n  ]\n}', '{\n  "l": [ // c\n    "x"\n  ]\n}'],
  ["a.yaml", "l:\n- 1 # one\n# below\nz: 1", "l:\n- 1 # one\n- x\n# below\nz: 1"],
  ["a.yaml", "l: # none yet\nz: 1\n", "l: # none yet\n  - x\nz: 1\n"],
  ["a.yaml", "l: [1]\n", 'l: [1, "x"]\n'],
])("%s: adds to the list in %j", (file, before, after) => {
  const path = ["l", readConfig(before, file).l?.length ?? 0];
  expect(setConfigKey(before, path, "x", file)).toBe(after);
  expect(removeConfigKey(after, path, file)).toBe(before);
});

test.each([
  ["a.toml", "s = { x = 1 }\n", /cannot change `s.new`/],
  ["a.yaml", "s: &both\n  x: 1\nt: *both\n", /cannot change `s.new`/],
  ["a.json", '{"s": 3}', /`s` must be a map/],
  ["a.yaml", "# c\rs:\r  x: 1\r", /bare carriage return/],
  ["a.json", "[]", /expected keys/],
])("%s: refuses to edit %j", (file, before, message) => {
  expect(() => setConfigKey(before, ["s", "new"], 1, file)).toThrow(message);
});
