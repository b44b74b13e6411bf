// Runs each page's `console` blocks, in order, in the project of harbour.ts, and compares what they print.
// - `scenes/PAGE.sh`, if there is one, runs first and brings about what the page takes for granted.
// - `$ cat FILE` makes the file, with the text shown, unless it exists.
// - `…` stands for any text within a line, or alone on a line for any lines. The home folder is `/home/you`.
// A command that cannot run here, such as a server, goes in an `sh` block.
import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { BINARY, ROOT, useSandboxes } from "../support/sandbox.ts";
import { harbour } from "./harbour.ts";
import { PAGES } from "./pages.ts";

const sandbox = useSandboxes();
const GUIDES = [
  "assistants",
  "agent-sync",
  "context",
  "verify",
  "servers",
  "security",
  "install",
  "migrating",
  "memory",
  "archive",
  "skills",
  "search",
];

function stepsOf({ blocks }) {
  return blocks
    .filter(({ language }) => language === "console")
    .flatMap(({ text }) => text.split(/^\$ /m).slice(1))
    .map((step) => {
      const [, line, shown] = /^((?:.*\\\n)*.*)\n([\s\S]*)$/.exec(step);
      return { line, shown: tidy(shown) };
    });
}

function tidy(text) {
  return `${text.trimEnd()}\n`.replace(/ +$/gm, "");
}

function fits(shown, printed) {
  const lines = shown.split("\n").slice(0, -1);
  const pattern = lines.map((line) =>
    line.trim() === "…" ? "(?:.*\n)*" : `${line.split("…").map(RegExp.escape).join(".*")}\n`,
  );
  return new RegExp(`^${pattern.join("")}$`).test(printed);
}

async function play(page) {
  const box = await harbour(sandbox());
  box.env.PATH = dirname(BINARY) + delimiter + box.env.PATH;
  const scene = join(import.meta.dir, "scenes", `${basename(page.name, ".md")}.sh`);
  if (existsSync(scene)) expect(await box.sh('sh -e "$SCENE"', { env: { SCENE: scene } })).toMatchObject({ code: 0 });
  for (const { line, shown } of stepsOf(page)) {
    const file = /^cat (\S+)$/.exec(line)?.[1];
    if (file && !existsSync(box.path(file))) box.write({ [file]: shown });
    const { code, stdout } = await box.sh(`exec 2>&1\n${line}`);
    const printed = tidy(stdout.replaceAll(box.home, "/home/you"));
    if (!fits(shown, printed)) expect(printed, line).toBe(shown);
    if (shown === "\n") expect(code, line).toBe(0);
  }
}

for (const page of PAGES.filter((each) => stepsOf(each).length > 0))
  test(`${page.name} prints what it shows`, () => play(page));

test.each(GUIDES)("the guide %s shows a command and its output before its first section", (name) => {
  const [opening] = readFileSync(join(ROOT, "spec", `${name}.md`), "utf8").split("\n## ");
  expect(opening).toMatch(/^```console\n\$ /m);
});

test("a wrong transcript is noticed", async () => {
  const page = (text) => ({ name: "none.md", blocks: [{ language: "console", text }] });
  await play(page("$ printf 'a 1\\nb\\nc\\n'\na …\n…\n"));
  for (const text of ["$ echo a\nb\n", "$ printf 'a\\nb\\n'\na…\n", "$ false\n"])
    await expect(play(page(text))).rejects.toThrow();
});
