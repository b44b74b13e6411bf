import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { finished, useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();

const NAMES = ["x.log", "X.LOG", "keep.log", "y.ts", "two words"];
const FOLDERS = ["", "a/", "a/build/", "a/b/", "a/b/build/", "build/", "build/a/"];
const TREE = Object.fromEntries(FOLDERS.flatMap((folder) => NAMES.map((name) => [folder + name, ""])));
const PATTERNS =
  "*.log,keep.log,build,build/,/build,build/*,a/b,**/b/*.ts,b/**,/y.ts,*,*/,[xy].*,two words ,# y.ts".split(",");
const rules = fc
  .array(fc.tuple(fc.constantFrom("", "", "!"), fc.constantFrom(...PATTERNS)), { maxLength: 4 })
  .map((lines) => lines.map((line) => `${line.join("")}\n`).join(""));

async function git(box, ...args) {
  const { code, stdout, stderr } = await finished(box.spawn(["git", ...args]));
  expect([code, stderr]).toEqual([0, ""]);
  return stdout.split("\n").filter(Boolean).sort();
}

async function listed(box, folder) {
  box.write({ "s.md": `@perseus\n@list ${folder} type=files depth=9\n` });
  const { stdout } = await box.perseus(["render", "s.md"]);
  return Array.from(stdout.matchAll(/^- (.*)$/gm), (match) => match[1]).sort();
}

test("a listing holds exactly the files that git does not ignore", async () => {
  const box = sandbox(TREE);
  await git(box, "init", "-q");
  const agrees = fc.asyncProperty(rules, rules, rules, rules, async (exclude, top, middle, deep) => {
    box.write({ ".git/info/exclude": exclude, ".gitignore": top, "a/.gitignore": middle, "a/b/.gitignore": deep });
    const ours = await listed(box, ".");
    const theirs = await git(box, "ls-files", "--others", "--exclude-standard");
    expect(ours).toEqual(theirs);
    const below = theirs.filter((path) => path.startsWith("a/b/")).map((path) => path.slice(4));
    if (below.length > 0) expect(await listed(box, "a/b")).toEqual(below);
  });
  await fc.assert(agrees, { seed: 2, numRuns: 60 });
});

test("a worktree uses its repository's exclude file", async () => {
  const box = sandbox();
  await git(box, "init", "-q");
  await git(box, "commit", "-q", "--allow-empty", "-m", "Start");
  await git(box, "worktree", "add", "-q", "../other");
  box.write({ ".git/info/exclude": "*.md\n", "../other/kept.ts": "" });
  box.cwd = box.path("../other");
  expect(await listed(box, ".")).toEqual(["kept.ts"]);
});

test.skipIf(process.platform === "win32")("links are listed and not followed", async () => {
  const box = sandbox({ "a/file": "" });
  symlinkSync("..", box.path("a/loop"));
  expect(await listed(box, "a")).toEqual(["file", "loop"]);
});
