import { expect, test } from "bun:test";
import fc from "fast-check";
import { lastLines } from "../../../src/context/files/excerpts.ts";
import { parseDotenv } from "../../../src/text/dotenv.ts";
import { parseJson } from "../../../src/text/exact-json.ts";
import { parseToml } from "../../../src/text/exact-toml.ts";

const SEEDED = { seed: 2, numRuns: 200 };
const tricky = fc.string({ unit: fc.constantFrom(...`a1 #"'\\/*,=[]{}\n`) });

test("comments and trailing commas change no JSON value", () => {
  const holds = fc.property(fc.array(fc.oneof(fc.jsonValue(), tricky)), (items) => {
    const commented = `// "start\n[${items.map((item) => `${JSON.stringify(item)}, /* ] */`).join("\n")}]`;
    expect(JSON.stringify(parseJson(commented, "f"))).toBe(JSON.stringify(items));
  });
  fc.assert(holds, SEEDED);
});

test("TOML reads as the runtime reads it, wherever the runtime is exact", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.integer().map(String),
      fc.boolean().map(String),
      tricky.map((text) => JSON.stringify(text)),
      tricky.map((text) => `'''${text.replaceAll("'", "")}'''`),
      fc.array(tie("value"), { maxLength: 3 }).map((items) => `[ # = [ 1\n${items.join(",\n")}]`),
      fc.array(tie("value"), { maxLength: 3 }).map((items) => `{${items.map((item, key) => `${key} = ${item}`)}}`),
    ),
  }));
  const holds = fc.property(value, value, (first, second) => {
    const text = `1 = ${first}\n[[2]]\n3.4 = ${second}\n[5]\n`;
    expect(JSON.stringify(parseToml(text, "f"))).toBe(JSON.stringify(Bun.TOML.parse(text)));
  });
  fc.assert(holds, SEEDED);
});

test("any text survives double quotes in a .env file", () => {
  const holds = fc.property(tricky, (value) => {
    const values = parseDotenv(`A="${value.replace(/["\\]/g, "\\$&")}" # why\nB=2\n`);
    expect(Object.fromEntries(values)).toEqual({ A: value, B: "2" });
  });
  fc.assert(holds, SEEDED);
});

test.each([
  ["A=#fff", "#fff"],
  ["A= # none", ""],
  ["  A = two words  ", "two words"],
  ["A='x\\n$B'", "x\\n$B"],
  ["A=1\nA=2", "2"],
  ['A="open\nB="x"', '"open'],
  ['A=1\nB="x\nA=2"', "1"],
])(".env %j", (text, value) => expect(parseDotenv(text).get("A")).toBe(value));

test("the last lines are those of a split", () => {
  const holds = fc.property(tricky, fc.integer({ min: 1, max: 4 }), (text, count) => {
    expect(lastLines(`${text}x\n`, count)).toBe(`${text}x`.split("\n").slice(-count).join("\n"));
  });
  fc.assert(holds, SEEDED);
});
