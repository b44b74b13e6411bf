import { expect, test } from "bun:test";
import fc from "fast-check";
import { decodeText, editBytes, encodeAs } from "../../src/text/decode.ts";
import { setManagedBlock } from "../../src/text/managed-block.ts";
import { formatTimestamp, parseTimestamp, UTC } from "../../src/text/time.ts";
import { forAll, textFrom } from "../support/properties.ts";

const savedAs = fc.record({
  encoding: fc.constantFrom("utf-8", "utf-16le", "utf-16be"),
  bom: fc.boolean(),
  newline: fc.constantFrom("\n", "\r\n"),
});

const saved = (text, { encoding, bom, newline }) =>
  encodeAs((bom ? "\ufeff" : "") + text.replaceAll("\n", newline), encoding);

test("text reads the same however it was saved, and saves back the same way", () => {
  forAll(textFrom(["word ", "café ", "\n", "# x "]), savedAs, (rest, how) => {
    const text = `A title 日本\n${rest}`;
    const bytes = saved(text, how);
    expect(decodeText(bytes)).toBe(text);
    expect(editBytes(bytes, "a.md", (old) => `${old}é\n`)).toEqual(saved(`${text}é\n`, how));
  });
});

const ENGLISH = "# Notes\n\nThis service takes the orders. Run the tests before you push.\n";
const bytesOf = (text) => Buffer.from(text, "latin1");
const TANAKA = "\x92\x53\x93\x96: \x93\x63\x92\x86\n";
const IVAN = "\xc2\xeb\xe0\xe4\xe5\xeb\xe5\xf6: \xc8\xe2\xe0\xed\n";
const DAMAGED = "a \xe2\x80\x94 caf\xe9 b\n";

test.each([
  ["café “x”", "caf\xe9 \x93x\x94"],
  ["Déployer à São Paulo, año\n", "D\xe9ployer \xe0 S\xe3o Paulo, a\xf1o\n"],
  ["担当: 田中\n", TANAKA],
  ["Владелец: Иван\n", IVAN],
  ["a — caf\ufffd b\n", DAMAGED],
])("reads %j in its own encoding, alone or after English", (text, bytes) => {
  expect(decodeText(bytesOf(bytes))).toBe(text);
  expect(decodeText(bytesOf(ENGLISH + bytes))).toBe(ENGLISH + text);
});

test("an edit keeps every letter, or is refused with the cause", () => {
  const edit = (bytes) => Buffer.from(editBytes(bytesOf(bytes), "a.md", (text) => `${text}more`));
  expect(edit(IVAN)).toEqual(bytesOf(`${IVAN}more`));
  expect(() => edit(TANAKA)).toThrow("saved as shift_jis");
  expect(() => edit(DAMAGED)).toThrow("bytes that are not utf-8");
});

const MARKERS = ["<!-- perseus:begin x -->", "<!-- perseus:end x -->"];
const generated = textFrom(["fact", "```", "é", "", "  spaced  ", "à", ...MARKERS], 6, "\n");

test("a managed block never touches a byte outside it, and a rewrite equals a first write", () => {
  const handWritten = textFrom(["mine\n", "mine\r\n", "```\n", "é", "\n"], 8);
  forAll(handWritten, savedAs, generated, generated, (mine, how, first, second) => {
    const original = Buffer.from(saved(`Hand-written ${mine}`, { ...how, newline: "\n" }));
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
