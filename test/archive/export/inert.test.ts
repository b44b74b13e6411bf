import { expect, test } from "bun:test";
import { quoted } from "../../../src/text/markdown.ts";
import { fromInert, inert, inertLine } from "../../../src/text/obsidian.ts";
import { forAll, textFrom } from "../../support/properties.ts";

const PIECES = "` ``` ~~~ dataview js text = $ < % > ! [ ] ( ) & lt; #61; : - 1. \\ a img".split(" ");
const text = textFrom([...PIECES, " ", "    ", "\n", "\t"], 14);

test("rendered, inert text has no element, query or fence that a plugin acts on", () => {
  forAll(text, (said) => {
    for (const note of [quoted(inert(said)), `- ${inertLine(said)}`]) {
      expect(note).not.toMatch(/<%|\[\[|%%/);
      const html = Bun.markdown.html(note);
      expect(html).not.toMatch(/<img|<a |<code[^>]*>\s*\$?=|language-(?!text"|js")/);
    }
  });
});

test("inert text turns back into what was said", () => {
  forAll(text, (said) => expect(fromInert(inert(said))).toBe(said));
});

test("ordinary prose and code stay as they are", () => {
  const plain = "Use `pnpm` if a < b && c == d, see [docs](https://example.com)\n```ts\nconst x = a[0];\n```";
  expect(inert(plain)).toBe(plain);
});
