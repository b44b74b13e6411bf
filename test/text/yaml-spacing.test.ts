import { expect, test } from "bun:test";
import fc from "fast-check";
import { parseSource } from "../../src/services/assistants/parse-documents.ts";
import { parseHead } from "../../src/skills/catalogue/head.ts";
import { parseToml } from "../../src/text/exact-toml.ts";
import { lineFinder, parseYaml } from "../../src/text/yaml.ts";
import { setYamlFields } from "../../src/text/yaml-edit.ts";
import { formatYaml } from "../../src/text/yaml-write.ts";
import { forAll, textFrom } from "../support/properties.ts";

const origin = { file: "a.yaml" };

test.each([
  ["a:\u00a0b\n", { a: "b" }],
  ["a:\n\u00a0\u00a0b: c\n", { a: { b: "c" } }],
  ["a:\n-\u00a0b\n", { a: ["b"] }],
  ["- a:\u00a0b\u00a0c\n\tb: d\n", [{ a: "b\u00a0c", b: "d" }]],
  ["a:\n\tb: |\n\t\tif x:\n\t\t\tnote:\u00a0y\n\tc: d\n", { a: { b: "if x:\n\tnote:\u00a0y\n", c: "d" } }],
  ["a: |\n  \tb:\u00a0c\n", { a: "\tb:\u00a0c\n" }],
  ['a: "b\n  c:\u00a0d"\n', { a: "b c:\u00a0d" }],
  ["a: b:\u00a0c\n", { a: "b:\u00a0c" }],
])("reads %j as it was meant", (text, value) => {
  expect(parseYaml(text, origin)).toEqual(value);
});

test("a tab among spaces is read where only one nesting is valid, and refused where it would be a guess", () => {
  expect(parseYaml("a:\n  b:\n\tc: d\n    e: f\n", origin)).toEqual({ a: { b: { c: "d", e: "f" } } });
  expect(() => parseYaml("a:\n   - b\n\t- c\n", origin)).toThrow("invalid YAML");
  expect(() => parseYaml("a:\n  b:\n\tc: d\n", origin)).toThrow("invalid YAML");
});

test("any written document reads the same with tabs or no-break spaces for its gaps", () => {
  const key = fc.constantFrom("a", "b_c", "d e");
  const leaf = textFrom(["x", " ", "\t", "\u00a0", ":", "-", "|", "#", "\n"], 5);
  const map = (value) => fc.dictionary(key, value, { minKeys: 1, noNullPrototype: true });
  forAll(map(fc.oneof(leaf, map(leaf), fc.array(fc.oneof(leaf, map(leaf))))), (value) => {
    const text = formatYaml(value);
    const tabbed = text.replace(/^ +/gm, (gap) => "\t".repeat(gap.length / 2));
    const pasted = text.replace(/^[ -]*(?:(?:a|b_c|d e): )?/gm, (lead) => lead.replace(/(?<!d) /g, "\u00a0"));
    for (const saved of [tabbed, pasted]) expect(parseYaml(saved, origin)).toEqual(value);
  });
});

test("such a file can be edited, and its lines named", () => {
  const text = "# mine\nstatus:\u00a0open\nneeds:\n\t- x\n";
  expect(setYamlFields(text, { status: "done" }, origin)).toBe("# mine\nstatus: done\nneeds:\n  - x\n");
  expect(lineFinder(text)(["needs"])).toBe(3);
});

test("a skill's frontmatter is read in the same way", () => {
  const { fields } = parseHead("---\nname:\u00a0x\nmetadata:\n\ttags: [a]\n---\n", "markdown");
  expect(fields).toEqual({ name: "x", metadata: { tags: ["a"] } });
});

test.each(["Plain", ">\n  Folded", "Broken: here", "&a Anchored"])(
  "a skill's tags survive the description %j",
  (text) => {
    const { fields } = parseHead(`---\nname: x\ndescription: ${text}\ntags: [1.10, 0x1F, NO]\n---\n`, "markdown");
    expect(fields.tags).toEqual(["1.10", "0x1F", "NO"]);
  },
);

test("an alias takes the nearest anchor above it, and never its own", () => {
  expect(parseYaml("- &x a\n- *x\n- &x b\n- *x\n", origin)).toEqual(["a", "a", "b", "b"]);
  expect(parseYaml("<<: &x {a: b}\nc: *x\n", origin)).toEqual({ a: "b", c: { a: "b" } });
  expect(() => parseYaml("a: &x [*x]\n", origin)).toThrow("lies inside its own anchor");
  expect(() => parseYaml("a: *x\nb: &x c\n", origin)).toThrow("invalid YAML");
});

test("aliases that multiply are refused", () => {
  const levels = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}]\n`);
  expect(() => parseYaml(`k0: &k0 x\n${levels.join("")}`, origin)).toThrow("invalid YAML");
});

test("nesting beyond the stack is named as such", () => {
  const deep = "[".repeat(50_000) + "]".repeat(50_000);
  expect(() => parseYaml(`a: ${deep}`, origin)).toThrow("nests too deeply");
  expect(() => parseToml(`a = ${deep}`, "a.toml")).toThrow("nests too deeply");
});

test("a pasted code fence is named as the cause", () => {
  expect(() => parseYaml("```yaml\na: b\n```\n", origin)).toThrow("inside a code fence");
});

test("an agent's source may be indented with tabs, beside a quoted number", () => {
  expect(parseSource('---\nlevel: "1"\ntools:\n\t- read\n---\n', "a.md", "a").fields).toEqual({
    level: "1",
    tools: ["read"],
  });
});
