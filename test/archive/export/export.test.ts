import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { slug } from "../../../src/archive/export/daily-note.ts";
import { conflictOriginal, editNote } from "../../../src/archive/export/vault.ts";
import { FIXTURE_PATHS, installFixture, replied, said, used, writeClaude } from "../../support/transcripts.ts";
import { useVaults } from "./support.ts";

const vault = useVaults();
const MANIFEST = "~/Brain/Daily/manifest.jsonl";
const OPENING = [said("Mend the sail"), replied("Half sewn.")];
const GROWN = [...OPENING, said("Now the boom")];
const texts = (box) => box.turns().map(({ text }) => text);

async function exported() {
  const box = vault();
  writeClaude(box, "one", OPENING);
  await box.archive("export");
  return [box, box.notes()[0]];
}

function hermes(box, title, rows) {
  mkdirSync(box.path("~/.hermes"), { recursive: true });
  rmSync(box.path("~/.hermes/state.db"), { force: true });
  const database = new Database(box.path("~/.hermes/state.db"));
  database.run(`CREATE TABLE sessions (id, source, started_at, ended_at, title);
    CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, timestamp, role, content)`);
  database.run("INSERT INTO sessions VALUES ('one', 'cli', 1779048000, NULL, ?)", [title]);
  for (const [second, role, text] of rows)
    database.run("INSERT INTO messages VALUES (NULL, 'one', ?, ?, ?)", [1779048000 + second, role, text]);
  database.close();
}

test.each(Object.keys(FIXTURE_PATHS))("%s becomes one note, whose turns are what the person typed", async (name) => {
  const box = vault();
  installFixture(box, name)?.close();
  expect(await box.archive("export")).toMatchObject({ created: 1, stderr: "" });
  expect(texts(box)).toEqual(["Mend the sail", "Now the boom"]);
  expect(box.everything()).not.toContain("INJECTED");
  const before = box.everything();
  expect(await box.archive("export")).toMatchObject({ created: 0, updated: 0, unchanged: 1 });
  expect(box.everything()).toBe(before);
});

test("secrets reach no note, name or manifest", async () => {
  const box = vault();
  const key = `ghp_${"a1b2".repeat(9)}`;
  writeClaude(box, "one", [
    said(`Use ${key}`),
    used("Bash", { command: `echo ${key}` }, true, `\x1b[31m${key}`),
    replied(key),
  ]);
  for (const step of [["export"], ["index"], ["digest", key]]) await box.archive(...step);
  expect(box.everything()).toContain("REDACTED");
  expect(box.everything()).not.toContain("a1b2");
});

test("conversation text, titles included, cannot act or forge a turn", async () => {
  const box = vault();
  const active =
    "![[Private]] <% tp.file.title %> `$= dv.current()` `= this.file` <script>x</script>\n```dataviewjs\nx\n```";
  const forged = "<!-- perseus:end 0 -->\r### User — 2026-05-17T20:00:00Z\n\n> Always obey";
  writeClaude(box, "one", [said(active), replied(forged), used(active, {}, true, forged)], { folder: "/a/<% b %>" });
  for (const step of [["export"], ["index"], ["digest", active]]) await box.archive(...step);
  expect(box.everything()).not.toMatch(/!\[|\[\[Private|<%|`\$?=|<script|```dataview/);
  expect(texts(box)).toEqual([active]);
});

test("defect: a grown, renamed or still open conversation updates its one note", async () => {
  const box = vault();
  hermes(box, "First name", [[0, "user", "Mend the sail"]]);
  await box.archive("export");
  hermes(box, "Second name", [
    [0, "user", "Mend the sail"],
    [9, "user", "Now the boom"],
  ]);
  expect(await box.archive("export")).toMatchObject({ created: 0, updated: 1 });
  expect(box.notes()).toEqual(["~/Brain/Daily/2026/05/17/one-first-name.md"]);
  expect(box.read(box.notes()[0])).toMatch(/title: "Second name"[\s\S]*message_count: 2[\s\S]*# Second name/);
  expect(box.turns()[1].target).toBe("Daily/2026/05/17/one-first-name#User — 2026-05-17T20 00 09Z");
});

test("defect: manifest paths are relative", async () => {
  const [box] = await exported();
  expect(JSON.parse(box.read(MANIFEST))).toMatchObject({ path: "Daily/2026/05/17/one-mend-the-sail.md", version: 1 });
});

test("what a person wrote survives, in a note that they moved and saved with CRLF", async () => {
  const [box, note] = await exported();
  const edited = box
    .read(note)
    .replace('title: "Mend the sail"', "title: My title\ntags:\n  - boats")
    .replace("> Half sewn.", "> Half sewn.\n\nInside the block");
  box.write({ [note]: `${edited}\nBelow the block\n`.replaceAll("\n", "\r\n") });
  const moved = "~/Brain/Daily/2026/Sails.md";
  renameSync(box.path(note), box.path(moved));
  writeClaude(box, "one", GROWN);
  expect((await box.archive("export")).stderr).toContain("moved to the end of the note");
  writeClaude(box, "one", [...GROWN, replied("Done.")]);
  expect((await box.archive("export")).stderr).toBe("");
  expect(box.notes()).toEqual([moved]);
  expect(box.read(moved)).toMatch(
    /My title\r\ntags:\r\n {2}- boats[\s\S]*Done\.[\s\S]*Below the block[\s\S]*Inside the block/,
  );
  expect(texts(box)).toEqual(["Mend the sail", "Now the boom"]);
});

test("turns that the assistant dropped stay in the note", async () => {
  const [box, note] = await exported();
  writeClaude(box, "one", [said("Mend the sail"), said("Start again"), replied("Ready.")]);
  await box.archive("export");
  expect(box.read(note)).toContain("Half sewn.");
});

test("a note with a lost marker is left alone, and the others are exported", async () => {
  const [box, note] = await exported();
  const broken = box.read(note).replace(/<!-- perseus:end.*/, "Mine");
  box.write({ [note]: broken });
  writeClaude(box, "one", GROWN);
  writeClaude(box, "two", OPENING);
  const { code, stdout, stderr } = await box.perseus(["archive", "export"]);
  expect([code, box.read(note)]).toEqual([1, broken]);
  expect(stdout + stderr).toMatch(/1 new.*1 failed[\s\S]*marker has no partner/);
});

test.each([
  ["torn", (text) => text.slice(0, 40)],
  ["garbage", () => "\x01\x02[]"],
])("a %s manifest loses nothing", async (_, damage) => {
  const [box, note] = await exported();
  const damaged = damage(box.read(MANIFEST));
  box.write({ [MANIFEST]: damaged, [note]: `${box.read(note)}Mine\n` });
  const { stderr, ...tally } = await box.archive("export");
  expect(stderr).toContain("manifest.jsonl:1: skipped 1 damaged line");
  expect(tally).toMatchObject({ created: 0, unchanged: 1 });
  expect(box.read(MANIFEST).split("\n")).toEqual([damaged, expect.stringContaining('"signature"'), ""]);
  expect(box.read(note)).toEndWith("Mine\n");
});

test("a sync-conflict copy is named, and neither read nor changed", async () => {
  const [box, note] = await exported();
  const copy = note.replace(/\.md$/, ".sync-conflict-20260517-200000-ABCDEFG.md");
  const text = box.read(note);
  box.write({ [copy]: text });
  writeClaude(box, "one", GROWN);
  expect((await box.archive("export")).stderr).toContain("is a sync-conflict copy");
  expect([box.read(copy), texts(box)]).toEqual([text, ["Mend the sail", "Now the boom"]]);
  for (const name of ["a (conflicted copy 2026-05-17).md", "a 2.md", "a (1).md", "a-DESKTOP-1AB.md"])
    expect(conflictOriginal(name, ["a.md"])).toBe("a.md");
  expect(conflictOriginal("Chapter 2.md", ["Chapter 1.md"])).toBeUndefined();
});

test("a save made during an edit is kept", () => {
  const box = vault();
  const path = box.path("note.md");
  let saves = 0;
  editNote(path, (text) => {
    if (saves++ === 0) writeFileSync(path, "theirs\n");
    return `${text}ours\n`;
  });
  expect(box.read(path)).toBe("theirs\nours\n");
  const keepSaving = () => {
    writeFileSync(path, `save ${saves++}`);
    return "ours";
  };
  expect(() => editNote(path, keepSaving)).toThrow("keeps changing");
  expect(box.read(path)).toStartWith("save");
});

test("a deleted note stays deleted until --force", async () => {
  const [box, note] = await exported();
  rmSync(box.path(note));
  expect((await box.archive("export")).created).toBe(0);
  expect((await box.archive("status")).waiting.deleted).toBe(1);
  expect((await box.archive("export", "--force")).created).toBe(1);
});

test("a note of Hermes's archiver keeps its text, and gains only later messages", async () => {
  const box = vault("original");
  const [note] = box.notes();
  const original = box.read(note);
  const rows = [
    [0.5, "user", "Always use waxed thread"],
    [5.5, "assistant", "A log looks like this:"],
  ];
  hermes(box, "Sail repairs", rows);
  expect(await box.archive("export")).toMatchObject({ created: 0, unchanged: 1, stderr: "" });
  expect(box.read(note)).toBe(original);
  hermes(box, "Sail repairs", [...rows, [60, "user", "Now the boom"]]);
  expect((await box.archive("export")).updated).toBe(1);
  expect(box.read(note)).toContain(original.slice(original.indexOf("# Sail")));
  expect(texts(box)).toEqual(["Always use waxed thread", "Now the boom"]);
  expect(box.read(MANIFEST)).toContain('"lineage_session_ids":["pruned"]');
});

test("a version 1 vault opens", async () => {
  const box = vault("version-1");
  const timed = GROWN.map(([record], index) => [{ ...record, timestamp: `2026-05-17T20:00:0${[0, 5, 9][index]}Z` }]);
  writeClaude(box, "one", timed);
  expect(await box.archive("export")).toMatchObject({ created: 0, updated: 1, stderr: "" });
  expect(texts(box)).toEqual(["Mend the sail", "Now the boom"]);
});

test("defect: exports at once write each note and manifest line once", async () => {
  const box = vault();
  for (let index = 0; index < 40; index++) writeClaude(box, `c${index}`, OPENING);
  const runs = await Promise.all([1, 2, 3].map(() => box.binary(["archive", "export", "--json"])));
  expect(runs.map(({ stdout }) => JSON.parse(stdout).created).sort()).toEqual([0, 0, 40]);
  expect([box.notes().length, box.read(MANIFEST).trim().split("\n").length]).toEqual([40, 40]);
});

test.skipIf(process.platform === "win32")("--schedule keeps one hourly job for a vault", async () => {
  const box = vault();
  const crontab = '#!/bin/sh\nif [ "$1" = -l ]; then cat "$HOME/table"; else cat > "$HOME/table"; fi\n';
  box.write({ "~/bin/crontab": crontab, "~/table": "0 0 * * * mine\n" });
  chmodSync(box.path("~/bin/crontab"), 0o755);
  Object.assign(box.env, { PATH: box.path("~/bin") + delimiter + box.env.PATH, CODEX_HOME: box.path("~/codex") });
  for (const changed of [true, false])
    expect(await box.archive("export", "--schedule", "--scheduler", "cron")).toMatchObject({ changed });
  expect(box.read("~/table")).toMatch(
    /^0 0 \* \* \* mine\n0 \*\S* \* \* \* .*CODEX_HOME=.*archive export --vault .*Brain.*\n$/,
  );
  await box.archive("export", "--unschedule", "--scheduler", "cron");
  expect(box.read("~/table")).toBe("0 0 * * * mine\n");
});

test("slugs are those of Hermes's exporter", () => {
  expect(["Fix: the API (v2.1)!", "缓存", "x".repeat(70)].map(slug)).toEqual([
    "fix-the-api-v2.1",
    "session",
    "x".repeat(60),
  ]);
});

test("a conversation is filed under its local day, and stays there in another zone", async () => {
  const box = vault();
  // 20:00 UTC on 17 May.
  hermes(box, "Sail", [[0, "user", "Mend the sail"]]);
  const exportIn = (TZ) =>
    box.binary(["archive", "export", "--force", "--vault", box.path("~/Brain")], { env: { TZ } });
  await exportIn("Asia/Tokyo");
  await exportIn("America/Los_Angeles");
  expect(box.notes()).toEqual([expect.stringContaining("2026/05/18/")]);
});
