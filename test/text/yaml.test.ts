import { expect, test } from "bun:test";
import fc from "fast-check";
import { parse } from "yaml";
import { isYamlMap, parseYaml, parseYamlIfValid, parseYamlMap, parseYamlWithLibrary } from "../../src/text/yaml.ts";
import { setYamlFields } from "../../src/text/yaml-edit.ts";
import { readNatively } from "../../src/text/yaml-native.ts";
import { markRepeats } from "../../src/text/yaml-repeats.ts";
import { formatYaml } from "../../src/text/yaml-write.ts";
import { forAll, textFrom } from "../support/properties.ts";

const origin = { file: "x.yaml" };
const ODD = [..."ab1 :#-'\"[],{}&*!|>%@`~?\\é.", ": ", " #", "null", "''", "\\n", "---", "<<", "^Q;", "\n  "];
const value = fc.oneof(
  fc.constantFrom(
    "",
    "",
    "a",
    "3.10",
    "NO",
    "22:22",
    "'it''s'",
    '"a\\tb"',
    "[a, b]",
    "[]",
    "{}",
    "x # note",
    "~",
    "-1",
    ">",
    "|+",
    "True",
    "[1.10, 0x1F, .inf]",
    '{"k":1, ~: 2}',
  ),
  textFrom(ODD, 4),
);
const line = fc
  .tuple(
    fc.constantFrom("", "", "", "  ", "  ", "    ", " "),
    fc.constantFrom("a: ", "b: ", "c:", "- ", "- k: ", "# ", "", "on: "),
    value,
  )
  .map((parts) => parts.join(""));

test("whatever the quick reader answers, the library answers too", () => {
  let answered = 0;
  forAll(fc.array(line, { maxLength: 5 }), (lines) => {
    const text = lines.join("\n");
    const quick = parseYamlIfValid(text);
    if (quick === undefined) return;
    answered++;
    expect(parseYaml(text, origin, markRepeats)).toEqual(parseYamlWithLibrary(text, origin, markRepeats));
    expect(quick).toEqual(parseYamlWithLibrary(text, origin));
  });
  expect(answered).toBeGreaterThan(100);
});

test("the quick reader takes the records and configs that are read on every run", () => {
  const text =
    "render:\n  shell: /bin/sh # why\ntools:\n- name: a\n  args: [x, 'y']\nwritten: '2026-05-18T06:49:00'\nclosed: null\n";
  expect(readNatively(text)).toEqual({
    render: { shell: "/bin/sh" },
    tools: [{ name: "a", args: ["x", "y"] }],
    written: "2026-05-18T06:49:00",
    closed: null,
  });
});

test("scalars stay as written, on both paths", () => {
  const expected = { python: "3.10", country: "NO", ports: "22:22", on: "9007199254740993" };
  const text = "python: 3.10\ncountry: NO\nports: 22:22\non: 9007199254740993\n";
  expect(parseYaml(text, origin)).toEqual(expected);
  expect(parseYaml(`---\n${text}`, origin)).toEqual(expected);
});

test("anchors and merge keys resolve", () => {
  expect(parseYaml("base: &b\n  x: 1\nuse:\n  <<: *b\n  y: 2\n", origin).use).toEqual({ x: "1", y: "2" });
});

test("a mistake names its line in the file", () => {
  expect(() => parseYamlMap("a: 1\nb: 'open\n", { file: "x.md", firstLine: 5 })).toThrow(
    expect.objectContaining({ details: expect.objectContaining({ place: { file: "x.md", line: 7 } }) }),
  );
});

const anyText = fc.oneof(fc.string({ unit: "binary" }), textFrom([...ODD, "\n", "\t", "yes", "1.10", "\u2028"]));

test("any text survives writing, for YAML 1.1 readers too", () => {
  forAll(anyText, fc.array(anyText, { maxLength: 2 }), (text, list) => {
    const record = { text, list, nested: [{ text, list }] };
    expect(parseYaml(formatYaml(record), origin)).toEqual(record);
    expect(parse(formatYaml(record), { version: "1.1" })).toEqual(record);
  });
});

test("setting a field changes that field and no other, by the library's reading", () => {
  let edited = 0;
  forAll(fc.array(line, { maxLength: 4 }), anyText, (lines, text) => {
    const before = `${lines.join("\n")}\n`;
    const fields = parseYamlIfValid(before);
    if (!isYamlMap(fields)) return;
    edited++;
    expect(parseYamlWithLibrary(setYamlFields(before, { a: text }, origin), origin)).toEqual({ ...fields, a: text });
  });
  expect(edited).toBeGreaterThan(50);
});

test("setting fields keeps every other character", () => {
  const before = "# top\nstatus: open # why\nclaimed_by:\nnotes: |\n  one\n  two\ndeps:\n  - a\n# end\n";
  const after = setYamlFields(
    before,
    { status: "done", claimed_by: "ada", notes: "short", deps: ["b"], added: 2 },
    origin,
  );
  expect(after).toBe("# top\nstatus: done # why\nclaimed_by: ada\nnotes: short\ndeps:\n  - b\nadded: 2\n# end\n");
  expect(setYamlFields("a:   # later\nb: 1\n", { a: "x" }, origin)).toMatch(/^a: x +# later\nb: 1\n$/);
});
