import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { chmodSync, copyFileSync, cpSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";
import { killedAt } from "../../support/steps.ts";

const sandbox = useSandboxes();
const VAULT = "~/.perseus/memory/vault";
const INDEX = "~/.perseus/memory/vault.index";
const FIXTURES = join(ROOT, "test/fixtures/vault");

async function found(box, query) {
  const { stdout, code } = await box.perseus(["vault", "search", query, "--json", "--limit", "1000"]);
  expect(code).toBe(0);
  return JSON.parse(stdout).results.map(({ id }) => id);
}

function alter(box, sql) {
  const database = new Database(box.path(INDEX));
  database.run(sql);
  database.close();
}

test.each([0, 60])("every change is noticed, %d ms after the last one", async (pause) => {
  const box = sandbox({ [`${VAULT}/a.md`]: "otter", "spare.md": "heron" });
  const path = box.path(`${VAULT}/a.md`);
  const settledSearch = (query) => Bun.sleep(pause).then(() => found(box, query));
  utimesSync(path, 1000.5, 1000.5);
  expect(await settledSearch("otter")).toEqual(["a"]);
  box.write({ [`${VAULT}/a.md`]: "stoat" });
  utimesSync(path, 1000.5, 1000.5);
  expect([await settledSearch("stoat"), await found(box, "otter")]).toEqual([["a"], []]);
  renameSync(box.path("spare.md"), path);
  box.write({ [`${VAULT}/deep/B.MD`]: "heron" });
  expect(await settledSearch("heron")).toEqual(["a", "deep/B"]);
  rmSync(path);
  expect(await found(box, "heron")).toEqual(["deep/B"]);
});

test("after any adding, editing and deleting, a search finds what the files hold", async () => {
  const box = sandbox({ [`${VAULT}/still.md`]: "wren" });
  const held = new Map();
  const change = fc.tuple(fc.constantFrom("a", "b", "c", "deep/a"), fc.constantFrom("otter", "heron", undefined));
  const agrees = fc.asyncProperty(fc.array(change, { maxLength: 3 }), fc.boolean(), async (changes, settles) => {
    for (const [id, word] of changes) {
      if (word) box.write({ [`${VAULT}/${id}.md`]: word });
      else rmSync(box.path(`${VAULT}/${id}.md`), { force: true });
      held.set(id, word);
    }
    if (settles) await Bun.sleep(30);
    for (const word of ["otter", "heron"]) {
      expect((await found(box, `"${word}"`)).sort()).toEqual(
        [...held.keys()].filter((id) => held.get(id) === word).sort(),
      );
    }
    expect(await found(box, '"wren"')).toEqual(["still"]);
  });
  await fc.assert(agrees, { seed: 3, numRuns: 60 });
});

test.each([
  ["garbage", (box) => box.write({ [INDEX]: "not a database\n".repeat(100) })],
  ["cut short", (box) => box.write({ [INDEX]: readFileSync(box.path(INDEX)).subarray(0, 9000) })],
  ["overwritten inside", (box) => box.write({ [INDEX]: readFileSync(box.path(INDEX)).fill(7, 4096) })],
  ["of another version", (box) => alter(box, "DELETE FROM texts; PRAGMA user_version = 5")],
  ["missing a table", (box) => alter(box, "DROP TABLE texts")],
  ["another program's", (box) => alter(box, "DELETE FROM texts; PRAGMA user_version = 0; PRAGMA application_id = 0")],
])("an index that is %s is rebuilt", async (_, spoil) => {
  const box = sandbox({ [`${VAULT}/a.md`]: "otter" });
  await found(box, "otter");
  spoil(box);
  const { stdout, stderr } = await box.perseus(["vault", "search", "otter"]);
  expect({ stdout, stderr }).toEqual({ stdout: "- otter (`a`)\n", stderr: "" });
});

test.skipIf(process.platform === "win32" || process.getuid() === 0)("a read-only disk still answers", async () => {
  const box = sandbox({ [`${VAULT}/a.md`]: "otter" });
  await found(box, "otter");
  box.write({ [`${VAULT}/b.md`]: "otter" });
  chmodSync(box.path(INDEX), 0o400);
  chmodSync(box.path("~/.perseus/memory"), 0o500);
  const ids = await found(box, "otter").finally(() => chmodSync(box.path("~/.perseus/memory"), 0o700));
  expect(ids).toEqual(["a", "b"]);
});

test("an index that cannot be made has a stand-in in memory", async () => {
  const box = sandbox({ [`${VAULT}/a.md`]: "otter", [`${INDEX}/in-the-way`]: "" });
  const { stdout, stderr } = await box.perseus(["vault", "search", "otter"]);
  expect(stdout).toContain("otter");
  expect(stderr).toContain("cannot be kept up to date");
});

test("the index and new notes are private and masked, by the rules now in force", async () => {
  const secret = `ghp_${"a1".repeat(18)}`;
  const box = sandbox({ [`${VAULT}/a.md`]: `${"otter ".repeat(10)}${secret} codename` });
  const { path } = JSON.parse((await box.perseus(["vault", "add", secret, "--tag", secret, "--json"])).stdout);
  await found(box, "otter");
  for (const file of [path, box.path(INDEX)]) {
    expect(file + box.read(file)).not.toContain("a1a1a1");
    if (process.platform !== "win32") expect(statSync(file).mode & 0o777).toBe(0o600);
  }
  box.write({ "~/.perseus/config.yaml": "redaction:\n  patterns:\n  - {name: own, pattern: codename}\n" });
  expect(await found(box, "codename")).toEqual([]);
  expect(box.read(INDEX)).not.toContain("codename");
});

test("odd files are searched and left as they are, and a broken one keeps its repository", async () => {
  const note = "---\r\nID: named\r\ntitle: Otters\r\n---\r\nAn otter.\r\n";
  const files = {
    [`${VAULT}/bom.md`]: `\ufeff${note.replace("named", "marked")}`,
    [`${VAULT}/wide.md`]: Buffer.from(`\ufeff${note}`, "utf16le"),
    [`${VAULT}/quote.md`]: '---\ntitle: "Unclosed\n---\nAn otter.\n',
    [`${VAULT}/open.md`]: "---\ntitle: Open\nAn otter.\n",
    [`${VAULT}/theirs.md`]: '---\ntitle: "Unclosed\nrepository: git-0123456789abcdef\n---\nAn otter.\n',
  };
  const box = sandbox(files);
  const { stdout, stderr } = await box.perseus(["vault", "reindex"]);
  expect(stdout).toBe("Indexed 4 notes, 2 with a problem.\n");
  expect(stderr).toMatch(/open\.md:1: the frontmatter never ends[\s\S]*quote\.md:\d: invalid YAML/);
  expect((await found(box, "otter")).sort()).toEqual(["marked", "named", "open", "quote"]);
  for (const [name, content] of Object.entries(files))
    expect(readFileSync(box.path(name))).toEqual(Buffer.from(content));
});

test("stored formats open", async () => {
  const box = sandbox();
  await box.sh("git init -q");
  for (const format of ["python-1.0.26", "v2"]) cpSync(join(FIXTURES, format), box.path(VAULT), { recursive: true });
  expect(await found(box, "staging environments")).toEqual(["beacon"]);
  copyFileSync(join(FIXTURES, "v2/perseus-id"), box.path(".git/perseus-id"));
  expect(await found(box, "staging")).toEqual(["staging-is-reset-every-3fa91c07be"]);
});

test("200 parallel adds all land in one repository, and parallel twins leave one note", async () => {
  const box = sandbox({ [INDEX]: "not a database\n".repeat(100) });
  await box.sh("git init -q");
  const texts = Array.from({ length: 200 }, (_, index) => `The otter worker reported batch ${index.toString(36)}x`);
  const commands = [...texts, ...Array(8).fill("One otter for all")].map((text) => ["vault", "add", text]);
  commands.push(...Array(8).fill(["vault", "search", "otter"]));
  const runs = await Promise.all(commands.map((args) => box.binary(args)));
  expect(runs.filter(({ code, stderr }) => code !== 0 || stderr !== "")).toEqual([]);
  expect(await found(box, "otter")).toHaveLength(201);
}, 120_000);

test("a process killed while it indexes leaves the vault whole", async () => {
  const notes = Array.from({ length: 900 }, (_, index) => [`${VAULT}/${index}.md`, `otter ${"filler ".repeat(500)}`]);
  const box = sandbox(Object.fromEntries(notes));
  expect(await killedAt(box, ["vault", "reindex"], 450, "^sql INSERT")).toBe(true);
  expect(await found(box, "otter")).toHaveLength(900);
});
