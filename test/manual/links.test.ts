import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../support/sandbox.ts";
import { PAGES, readPage } from "./pages.ts";

const LINKED = [...PAGES, readPage("CHANGELOG.md")];

/** As GitHub makes them: a repeated heading gets a number. */
function anchorsOf({ prose }) {
  const slugs = Array.from(prose.matchAll(/^#+ (.+)$/gm), ([, heading]) =>
    heading
      .replace(/\]\(.*?\)/g, "")
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function leadsSomewhere(from, link) {
  if (/^\w+:/.test(link)) return true;
  const [file, anchor] = link.split("#");
  const path = file === "" ? join(ROOT, from) : join(ROOT, dirname(from), file);
  if (anchor === undefined) return existsSync(path);
  const page = LINKED.find(({ name }) => join(ROOT, name) === path);
  return page !== undefined && anchorsOf(page).includes(anchor);
}

function brokenLinks({ name, prose }) {
  const links = prose.replace(/`[^`\n]*`/g, "").match(/(?<=\]\()[^)\s]+|(?<=^\[[^\]\n]+\]: )\S+/gm) ?? [];
  return links.filter((link) => !leadsSomewhere(name, link));
}

for (const page of LINKED)
  test(`the links of ${page.name} lead somewhere`, () => expect(brokenLinks(page)).toEqual([]));

test("every page that the code names exists", () => {
  const files = [...new Bun.Glob("{src,scripts,templates}/**/*.{ts,mjs,txt,md,json,sh}").scanSync(ROOT)];
  const named = files.flatMap((file) =>
    Array.from(readFileSync(join(ROOT, file), "utf8").matchAll(/\bspec\/[\w-]+\.md(?:#[\w-]+)?/g), ([link]) => ({
      file,
      link,
    })),
  );
  expect(named.length).toBeGreaterThan(0);
  expect(named.filter(({ link }) => !leadsSomewhere("README.md", link))).toEqual([]);
});

test("a wrong link is noticed", () => {
  const prose = '[a](gone.md) [b](spec/limits.md#gone) [c](#gone) ![d](gone.png "d") [e](spec/limits.md)\n[f]: gone.md';
  expect(brokenLinks({ name: "README.md", prose })).toHaveLength(5);
});
