import { expect, test } from "bun:test";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { finished, useSandboxes } from "../../support/sandbox.ts";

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

test("the rules of a larger repository reach into a workspace that is one of its folders", async () => {
  const box = sandbox({ ".gitignore": "node_modules/\n/app/*.log\n", "app/.perseus/context.md": "" });
  box.write({ "app/node_modules/x.js": "", "app/run.log": "", "app/main.ts": "" });
  await git(box, "init", "-q");
  box.cwd = box.path("app");
  expect(await listed(box, ".")).toEqual([".perseus/context.md", "main.ts", "s.md"]);
});

const INDEX_KINDS = [
  ["sha1", "2"],
  ["sha1", "4"],
  ["sha256", "2"],
  ["sha256", "4"],
];

test.each(INDEX_KINDS)("a tracked file is listed whatever the rules say (%s, index %s)", async (format, version) => {
  // The name after the long one drops more than 127 bytes of it, a count that takes two bytes in version 4.
  const files = { ...TREE, [`a/${"l".repeat(140)}.log`]: "", "build/\u65e5.log": "", "build.log": "" };
  const box = sandbox(files);
  await git(box, "init", "-q", `--object-format=${format}`);
  const some = fc.subarray(Object.keys(files), { minLength: 1 });
  const agrees = fc.asyncProperty(rules, rules, some, some, async (top, middle, added, announced) => {
    box.write({ ".gitignore": top, "a/.gitignore": middle });
    await git(box, "read-tree", "--empty");
    await git(box, "add", "--force", "--", ...added);
    await git(box, "update-index", "--index-version", version);
    // These entries have a second word of flags, which turns version 2 into 3.
    await git(box, "add", "--force", "--intent-to-add", "--", announced[0]);
    const ours = await listed(box, ".");
    expect(ours).toEqual(await git(box, "-c", "core.quotePath=false", "ls-files", "-co", "--exclude-standard"));
  });
  await fc.assert(agrees, { seed: 3, numRuns: 12 });
});

test("a nested repository has its own tracked files, and a damaged index is reported", async () => {
  const box = sandbox({ ".gitignore": "*.log\n", "a/x.log": "", "a/in/.gitignore": "*.log\n", "a/in/y.log": "" });
  await git(box, "init", "-q");
  await git(box, "add", "--force", "a/x.log");
  await git(box, "-C", "a/in", "init", "-q");
  await git(box, "-C", "a/in", "add", "--force", "y.log");
  expect(await listed(box, "a")).toEqual(["in/.gitignore", "in/y.log", "x.log"]);
  const index = readFileSync(box.path(".git/index"));
  for (const length of [0, 6, 12]) {
    writeFileSync(box.path(".git/index"), index.subarray(0, length));
    expect((await box.perseus(["render", "s.md"])).stdout).toContain("git stopped: ");
  }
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
