import { expect, test } from "bun:test";
import { quoted } from "../../../src/text/markdown.ts";
import { fromInert, inert, inertLine } from "../../../src/text/obsidian.ts";
import { forAll, textFrom } from "../../support/properties.ts";

const PIECES = "` ``` ~~~ dataview js text = $ < % > ! [ ] ( ) & lt; #61; : - 1. \\ a img".split(" ");
const text = textFrom(
  [...PIECES, " ", "    ", "\n", "\t", "\n```\n", "\n  ```\n", "\n- ", " `", "` ", "<img>", "|"],
  14,
);

test("rendered, inert text has no element, query or fence that a plugin acts on", () => {
  forAll(text, (said) => {
    for (const note of [quoted(inert(said)), `- ${inertLine(said)}`]) {
      expect(note).not.toContain("<%");
      const html = Bun.markdown.html(note);
      expect(Bun.markdown.html(note.replace(/\[\[|%%/g, "<img>"))).not.toContain("<img");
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

test("code reads as it was written, in a fence, a list or a span", () => {
  const code = "const names: Array<string> = [[a]](b); // 100%%";
  for (const said of [`Use:\n\`\`\`ts\n${code}\n\`\`\``, `1. Then\n   ~~~\n   ${code}\n   ~~~`, `Write \`${code}\`.`])
    expect(inert(said)).toBe(said);
  expect(inert("```\n= this.file\n<%= user %>\n```")).toBe("```\n\u2060= this.file\n<\u2060%= user %>\n```");
});
