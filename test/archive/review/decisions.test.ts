import { afterEach, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../../src/cli/run.ts";
import { FEATURES } from "../../../src/registry.ts";
import { observeReads } from "../../../src/system/files.ts";
import { withForeignLock } from "../../../src/system/foreign-lock.ts";
import { eventually, finished, ROOT, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
afterEach(() => observeReads());

const REVIEW = "~/Brain/Memory-Review";
const [LIST, LOG, STATE, SOURCE] = [
  "Promotion-Candidates.md",
  "Consolidation-Log.md",
  ".consolidate_state.json",
  "Supermemory-All-Memory-Entries.md",
].map((name) => `${REVIEW}/${name}`);
const FACTS = ["Prefers metric units.", "Drinks green tea.", "Cycles to work."];

async function vaultWith(facts = FACTS, files = {}) {
  const box = sandbox({ [SOURCE]: `## 2026-05-01\n${facts.map((fact) => `- ${fact}\n`).join("")}`, ...files });
  box.env.HERMES_VAULT_PATH = box.path("~/Brain");
  await consolidate(box);
  return box;
}

async function consolidate(box) {
  const result = await box.perseus(["archive", "consolidate"]);
  expect(result).toMatchObject({ code: 0 });
  return result;
}

const tick = (fact) => (text) => text.replace(`[ ] ${fact}`, `[x] ${fact}`);
const remove = (fact) => (text) => text.replace(new RegExp(`^- \\[ \\] ${fact}.*\n`, "m"), "");
const edit = (box, name, ...edits) => box.write({ [name]: edits.reduce((text, next) => next(text), box.read(name)) });
const boxes = (box, name) => Array.from(box.read(name).matchAll(/^- (\[.\] .*) `#/gm), (match) => match[1]);

test("defect: a deleted line stays rejected, and hand-added lines are kept", async () => {
  const box = await vaultWith();
  edit(box, LIST, remove("Drinks"), (text) =>
    text.replace("- [ ] Cycles", "Ask about these.\n- [ ] Owns a kayak\n  - since 2020\n- [x] Speaks Welsh\n$&"),
  );
  await consolidate(box);
  const settled = box.read(LIST);
  await consolidate(box);
  expect(box.read(LIST)).toBe(settled);
  expect(boxes(box, LIST).sort()).toEqual(["[ ] Cycles to work.", "[ ] Owns a kayak", "[ ] Prefers metric units."]);
  expect(settled).toMatch(/Ask about these\.[\s\S]*kayak `#\w{8}`\n {2}- Added by hand\n {2}- since 2020\n/);
  expect(boxes(box, LOG)).toEqual(["[x] Speaks Welsh", "[-] Drinks green tea."]);
});

test("defect: a twin on another date stays hidden once its partner is decided", async () => {
  const box = await vaultWith(["Prefers a dark colour scheme in editors"]);
  edit(box, SOURCE, (text) => `${text}## 2026-05-09\n- Prefers a dark color scheme in editors\n`);
  await consolidate(box);
  expect(box.read(LIST)).toContain("Seen 2 times");
  edit(box, LIST, tick("Prefers"));
  await consolidate(box);
  await consolidate(box);
  expect(boxes(box, LIST)).toEqual([]);
});

test("a reworded fact keeps its wording, and is promoted in it", async () => {
  const box = await vaultWith();
  edit(box, LIST, (text) => text.replace("Cycles to work.", "Commutes by bicycle."));
  await consolidate(box);
  edit(box, LIST, tick("Commutes"));
  expect((await box.perseus(["archive", "promote"])).stdout).toMatch(/^Added: #\w{8} Commutes by bicycle\.\n1 fact/);
  expect(box.read(LIST)).not.toContain("Cycles");
});

test("a decision is changed in the log, or by adding the fact again", async () => {
  const box = await vaultWith();
  edit(box, LIST, remove("Drinks"), remove("Cycles"));
  await consolidate(box);
  edit(box, LOG, (text) => text.replace("[-] Drinks", "[ ] Drinks"));
  edit(box, LIST, (text) => `${text}- [ ] Cycles to work.\n`);
  await consolidate(box);
  await consolidate(box);
  expect(boxes(box, LIST)).toHaveLength(3);
});

test("a list edited during the run loses no decision", async () => {
  const box = await vaultWith();
  edit(box, LIST, tick("Prefers"));
  observeReads((path) => {
    if (path !== box.path(LOG)) return;
    observeReads();
    edit(box, LIST, tick("Drinks"), remove("Cycles"));
  });
  let output = "";
  const print = (text) => (output += text);
  await run(
    ["archive", "consolidate"],
    { cwd: box.cwd, env: box.env, stdout: print, stderr: print, isTerminal: () => false },
    FEATURES,
  );
  expect(output).toMatch(/was edited during the run.*\nDecisions: 2 approved, 1 rejected/);
  expect(boxes(box, LOG)).toEqual(["[x] Prefers metric units.", "[x] Drinks green tea.", "[-] Cycles to work."]);
});

test("an older list saved over a newer one rejects nothing that it never showed", async () => {
  const box = await vaultWith();
  const older = box.read(LIST);
  edit(box, SOURCE, (text) => `${text}- Owns a kayak\n`);
  edit(box, LIST, tick("Prefers"));
  await consolidate(box);
  box.write({ [LIST]: tick("Drinks")(older) });
  await consolidate(box);
  expect(boxes(box, LIST)).toEqual(["[ ] Cycles to work.", "[ ] Owns a kayak"]);
  expect(boxes(box, LOG)).toEqual(["[x] Prefers metric units.", "[x] Drinks green tea."]);
});

test.each([".sync-conflict-20260518-093000-ABCDEFG", " (conflicted copy 2026-05-18)", " 2"])(
  "a sync-conflict copy loses no decision: %s",
  async (mark) => {
    const box = await vaultWith();
    const copy = LIST.replace(".md", `${mark}.md`);
    box.write({ [copy]: `${tick("Drinks")(remove("Cycles")(box.read(LIST)))}- [ ] Owns a kayak\n` });
    edit(box, LIST, tick("Prefers"), remove("Drinks"));
    expect((await consolidate(box)).stderr).toContain("is a sync-conflict copy of Promotion-Candidates.md");
    await consolidate(box);
    expect(boxes(box, LOG).sort()).toEqual([
      "[-] Cycles to work.",
      "[x] Drinks green tea.",
      "[x] Prefers metric units.",
    ]);
    expect(boxes(box, LIST)).toEqual(["[ ] Owns a kayak"]);
    expect(existsSync(box.path(copy))).toBe(true);
  },
);

test.each([
  ["cut short", (text) => text.slice(0, -40), true],
  ["cut short, with no log", (text) => text.slice(0, -40), false],
  ["empty", () => "", true],
  ["of the wrong shape", () => '{"decided_hashes": [1]}', true],
])("a state file that is %s loses no decision", async (_, damage, hasLog) => {
  const box = await vaultWith([...FACTS, "Owns a kayak"]);
  edit(box, LIST, tick("Prefers"), remove("Drinks"));
  await consolidate(box);
  edit(box, LIST, remove("Cycles"));
  edit(box, STATE, damage);
  if (!hasLog) rmSync(box.path(LOG));
  expect((await consolidate(box)).stderr).toMatch(/consolidate_state\.json.*: it is damaged.* kept as /s);
  expect(readdirSync(box.path(REVIEW)).filter((name) => name.includes(".damaged-"))).toHaveLength(1);
  expect(boxes(box, LIST)).toEqual(["[ ] Owns a kayak"]);
  expect(await box.perseus(["archive", "promote"])).toMatchObject({
    stderr: "",
    stdout: expect.stringContaining("Prefers metric units.\n1 fact"),
  });
});

test("a list that is cut short or missing rejects nothing", async () => {
  const box = await vaultWith();
  for (const damage of [(text) => text.slice(0, text.indexOf("- [ ] Drinks")), () => ""]) {
    edit(box, LIST, damage);
    expect((await consolidate(box)).stderr).toContain("are listed again");
    expect(boxes(box, LIST)).toHaveLength(3);
  }
});

test("a state file of format 1 opens, and keeps its unknown keys", async () => {
  const stored = readFileSync(join(ROOT, "test/fixtures/archive-review/state-1.json"), "utf8");
  const box = await vaultWith([...FACTS, "Units — prefers metric"], { [STATE]: stored });
  expect(boxes(box, LIST)).toEqual(["[ ] Drinks green tea.", "[ ] Cycles to work."]);
  expect(JSON.parse(box.read(STATE)).added_by_another_tool).toBe(true);
  expect((await box.perseus(["archive", "promote"])).stdout).toBe("Every ticked fact has already gone to vault.\n");
});

test.skipIf(!Bun.which("flock"))("promotion waits for Hermes's lock, and reads the file again under it", async () => {
  const box = await vaultWith(FACTS, { "~/.hermes/memories/USER.md": "Name: Sam" });
  edit(box, LIST, tick("Prefers"));
  const path = box.path("~/.hermes/memories/USER.md");
  const script = `touch held; read go; printf '\\n§\\nWritten under the lock' >> '${path}'`;
  const holder = box.spawn(["flock", `${path}.lock`, "sh", "-c", script], { stdin: "pipe" });
  await eventually(() => existsSync(box.path("held")), "the lock");
  expect(() => withForeignLock(`${path}.lock`, () => 0, 50)).toThrow("another program has held");
  const promoting = finished(box.start(["archive", "promote", "--to", "hermes-user"]));
  await eventually(() => existsSync(box.path(LOG)), "the tick to be logged");
  await Bun.sleep(200);
  expect(box.read(path)).toBe("Name: Sam");
  holder.stdin.end();
  expect(await promoting).toMatchObject({ code: 0 });
  expect(box.read(path)).toBe("Name: Sam\n§\nWritten under the lock\n§\nPrefers metric units.");
});
