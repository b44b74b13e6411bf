import { expect, spyOn, test } from "bun:test";
import { compileUserPattern } from "../../src/text/user-pattern.ts";
import { forAll, textFrom } from "../support/properties.ts";

function matches(pattern, text) {
  const found = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    found.push([match.index, match[0], match.groups?.keep]);
    if (match[0] === "") pattern.lastIndex++;
  }
  return found;
}

test.each([
  ["\\Aab\\Z", "ab", true],
  ["\\Aab\\Z", "AabZ", false],
  ["(?m)\\Aab", "x\nab", false],
  ["(?m)^key=\\w+$", "key=1\r\nnext", true],
  ["\\\\A", "\\A", true],
  ["(?i)(?P<q>['x])b", "XB", true],
  ["caf\\é[\\b]", "café\b", true],
  ["^(?=.*\\d)(?!admin).{4,}$", "user1", true],
  ["^(?=.*\\d)(?!admin).{4,}$", "admin1", false],
  ["^(?=.*\\d)(?!admin).{4,}$", "user", false],
  ["^(a+)+b", `${"a".repeat(5000)}cb`, false],
])("pattern %# (%s) gives Python's answer", (pattern, text, expected) => {
  expect(compileUserPattern(pattern).test(text)).toBe(expected);
});

test.each([
  ["(?P<q>['x])b(?P=q)", "back-references"],
  ["(a)\\1", "back-references"],
  ["a(?=b)b", "look-ahead"],
  ["x|a(?=b)", "look-ahead"],
  ["a(?!bc)", "look-ahead"],
  ["a{1001}", "repeat count"],
  [`(?:${"ab".repeat(30)}){1000}`, "50000 steps"],
  ["(a", "invalid regular expression"],
])("%s is refused", (pattern, cause) => {
  expect(() => compileUserPattern(pattern)).toThrow(cause);
});

test("every match is the one that the runtime's own engine finds", () => {
  const middles = ["a", "b*", "a+?", "$", "^", "(a|b)", "(?:ab){0,2}", "(?<!b)", "(?<=a)", "\\b", ".", "\\s"];
  const starts = ["(?<keep>a?)", "^(?=.*b)", "^(?!ab)(?=a)", "(?<![ab])"];
  const ends = ["(?=a)", "(?=b+\\n|$)", "(?!a)", "(?![ab])", "(?!b|\\s)", "|b"];
  const texts = textFrom(["a", "b", "\n", " "], 8);
  forAll(textFrom(starts, 1), textFrom(middles, 4), textFrom(ends, 1), texts, (start, middle, end, text) => {
    const source = end === "|b" ? middle + end : start + middle + end;
    expect(compileUserPattern(source).test(text)).toBe(new RegExp(source).test(text));
    expect(matches(compileUserPattern(source, "g"), text)).toEqual(matches(new RegExp(source, "g"), text));
  });
});

test.each(["a.*b", "(a+)+b", "(?<![b])a(?!b)"])("the steps of %s grow no faster than the text", (source) => {
  const checks = (length) => {
    let count = 0;
    matches(
      compileUserPattern(source, "g", () => count++),
      `${"a".repeat(length)}\nab`,
    );
    return count;
  };
  expect(checks(200_000)).toBeWithin(1, 5 * (checks(50_000) + 1));
});

test("a long search can be interrupted", () => {
  const pattern = compileUserPattern("a.*b|a", "g", () => {
    throw new Error("late");
  });
  expect(() => matches(pattern, "a".repeat(100_000))).toThrow("late");
});

test("a search that passes its processor time fails, and does not report that nothing matched", () => {
  let seconds = 0;
  using _clock = spyOn(process, "cpuUsage").mockImplementation(() => ({ user: ++seconds * 1e6, system: 0 }));
  expect(() => matches(compileUserPattern("a.*b|a", "g"), "a".repeat(100_000))).toThrow("takes too many steps");
});
