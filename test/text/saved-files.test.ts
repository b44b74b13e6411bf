import { expect, test } from "bun:test";
import fc from "fast-check";
import { decodeForEditing, decodeText, encodeAs } from "../../src/text/decode.ts";
import { setManagedBlock } from "../../src/text/managed-block.ts";
import { formatTimestamp, parseTimestamp, UTC } from "../../src/text/time.ts";
import { forAll, textFrom } from "../support/properties.ts";

const savedAs = fc.record({
  encoding: fc.constantFrom("utf-8", "utf-16le", "utf-16be"),
  bom: fc.boolean(),
  newline: fc.constantFrom("\n", "\r\n"),
});

test("text reads the same however it was saved, and saves back the same way", () => {
  forAll(textFrom(["word ", "café ", "\n", "# x "]), savedAs, (rest, how) => {
    const text = `A title 日本\n${rest}`;
    const bytes = encodeAs(text, how);
    expect(decodeText(bytes)).toBe(text);
    expect(decodeForEditing(bytes).savedAs).toEqual(how);
  });
});

test("a legacy code page is read as one, and a damaged byte in UTF-8 costs one character", () => {
  expect(decodeText(Buffer.from("caf\xe9 \x93x\x94", "latin1"))).toBe("café “x”");
  expect(decodeText(Buffer.concat([Buffer.from("é "), Buffer.from([0xff, 32])]))).toBe("é \ufffd ");
});

const MARKERS = ["<!-- perseus:begin x -->", "<!-- perseus:end x -->"];
const generated = textFrom(["fact", "```", "é", "", "  spaced  ", "à", ...MARKERS], 6, "\n");

test("a managed block never touches a byte outside it, and a rewrite equals a first write", () => {
  const handWritten = textFrom(["mine\n", "mine\r\n", "```\n", "é", "\n"], 8);
  forAll(handWritten, savedAs, generated, generated, (mine, how, first, second) => {
    const original = Buffer.from(encodeAs(`Hand-written ${mine}`, { ...how, newline: "\n" }));
    const set = (bytes, text) => setManagedBlock(bytes, text, "perseus", "AGENTS.md");
    const once = Buffer.from(set(original, first).bytes);
    expect(once.subarray(0, original.length)).toEqual(original);
    const twice = set(once, second);
    expect(twice.replacedHandEdit).toBe(false);
    expect(Buffer.from(twice.bytes)).toEqual(Buffer.from(set(original, second).bytes));
  });
});

test.each([
  "2026-05-18T14:30:00+00:00",
  "2026-05-18 09:30:00.000000-05:00",
  "2026-05-18t14:30z",
  "2026/5/18 2:30 PM",
  "18 May 2026 14:30",
  "Mon, 18 May 2026 20:00:00 +0530",
  "May 18, 2026 14:30 UTC",
])("reads the time %s", (text) => {
  expect(formatTimestamp(parseTimestamp(text, UTC), UTC)).toBe("2026-05-18T14:30:00+00:00");
});

test.each(["01/02/2026", "2026-02-30", "soon", ""])("does not guess at the time '%s'", (text) => {
  expect(parseTimestamp(text, UTC)).toBeUndefined();
});
