import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rank } from "../../../src/search/ranker.ts";
import { unpackIndex } from "../../../src/skills/suggest/index-file.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";
import { LOG, log, namesFor, skill, skillPath, suggested } from "./catalogue.ts";

const sandbox = useSandboxes();
const SKILLS = { ...skill("arxiv", "Search papers"), ...skill("db-copy", "Dump and restore tables") };
const TASK = "refresh staging from production";
const outcome = (completed) => ({ checkpoint_count: 1, completed, error_rate: 0 });

async function relevanceAfter(task, name, ...entries) {
  const box = sandbox({ ...SKILLS, ...log(...entries.map((entry) => ({ task, ...entry }))) });
  return (await suggested(box, task)).approaches.find((one) => one.name === name)?.factors.relevance ?? 0;
}

test.each([
  "skill:db-copy",
  "DB-Copy",
  "1. **db-copy** with psql\n2. skill:arxiv",
  "Load `db-copy` first.",
  "I would go with skill:db-copy.",
])("an accepted response of %j teaches its first skill", async (response) => {
  const box = sandbox({ ...SKILLS, ...log({ task: TASK, response, accepted: true }) });
  const { approaches } = await suggested(box, "refresh the staging copy from production");
  expect(approaches).toMatchObject([{ name: "db-copy", why: expect.stringContaining("accepted for a similar task") }]);
});

test.each(["Use skill:arxiv", "Load the arxiv skill"])("%j names a skill of one word", async (response) => {
  expect(await relevanceAfter(TASK, "arxiv", { response, accepted: true })).toBeGreaterThan(0.5);
});

test("inferred labels and bad outcomes count less, and both together not at all", async () => {
  const after = (fields) => relevanceAfter(TASK, "db-copy", { response: "skill:db-copy", ...fields });
  const untaught = await after({ accepted: null });
  const inferred = await after({ inferred_label: "inferred_accept" });
  expect(inferred).toBeGreaterThan(untaught);
  expect(await after({ accepted: true })).toBeGreaterThan(inferred);
  expect(await after({ accepted: true, outcome: outcome(false) })).toBe(inferred);
  expect(await after({ inferred_label: "inferred_accept", outcome: outcome(false) })).toBe(untaught);
});

test("a rejection counts against the skill for like tasks only", async () => {
  const after = (fields) => relevanceAfter("search papers", "arxiv", { response: "skill:arxiv", ...fields });
  const [untaught, inferred] = [await after({}), await after({ inferred_label: "inferred_reject" })];
  expect(inferred).toBeLessThan(untaught);
  expect(await after({ accepted: false })).toBeLessThan(inferred);
  expect(await after({ accepted: false, task: TASK })).toBe(untaught);
});

test("a choice counts for itself and against what was first", async () => {
  const entry = { response: "skill:arxiv", approaches: ["skill:arxiv"], accepted: true, choice: "db-copy" };
  const box = sandbox({ ...SKILLS, ...log({ task: "search papers", ...entry }) });
  expect(await namesFor(box, "search papers")).toEqual(["db-copy"]);
});

test("what another project taught about its own script is not learnt here", async () => {
  const box = sandbox({ Makefile: "zq:\n\ttrue\n" });
  const entry = { task: TASK, response: "script:zq", accepted: true };
  box.write(log({ ...entry, workspace: "/elsewhere" }));
  expect(await namesFor(box, TASK)).toEqual([]);
  box.write(log({ ...entry, workspace: box.ws }));
  expect(await namesFor(box, TASK)).toEqual(["zq"]);
});

function indexPath(box) {
  const folder = box.path("~/.perseus/cache/suggest");
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".index")),
  );
}

test("the index survives our own appends, and follows every change to skills and labels", async () => {
  const box = sandbox(SKILLS);
  await box.perseus(["suggest", TASK]);
  const { ino } = statSync(indexPath(box));
  await box.perseus(["suggest", "search papers"]);
  expect(statSync(indexPath(box)).ino).toBe(ino);

  box.write({ [LOG]: box.read(LOG).replace('"accepted":null', '"accepted":true,"choice":"arxiv"') });
  expect((await namesFor(box, TASK))[0]).toBe("arxiv");
  box.write(skill("garden", "Prune roses"));
  expect(await namesFor(box, "prune roses")).toEqual(["garden"]);
  rmSync(box.path(skillPath("garden")));
  expect(await namesFor(box, "prune roses")).toEqual([]);
});

test("a label is in the index before the next suggestion", async () => {
  const box = sandbox(SKILLS);
  await box.perseus(["suggest", TASK]);
  await box.perseus(["oracle", "accept", "latest", "--choice", "arxiv"]);
  const { ino } = statSync(indexPath(box));
  expect((await namesFor(box, TASK))[0]).toBe("arxiv");
  expect(statSync(indexPath(box)).ino).toBe(ino);
});

test("an index that was taught in steps, or damaged, answers as a new one does", async () => {
  const entries = [
    { task: TASK, response: "skill:db-copy", accepted: true },
    { task: "refresh the papers", response: "skill:arxiv", inferred_label: "inferred_accept" },
    { task: "search production tables", response: "skill:arxiv", accepted: false },
  ];
  const box = sandbox(SKILLS);
  const answer = () => suggested(box, "refresh production papers");
  for (const kept of [[0], [0, 1], [1, 2], [0, 1, 2]]) {
    box.write(log(...kept.map((at) => entries[at])));
    const stepwise = await answer();
    rmSync(indexPath(box));
    expect(await answer()).toEqual(stepwise);
  }
  const [expected, whole] = [await answer(), readFileSync(indexPath(box))];
  const flipped = (at) => whole.map((byte, index) => (index === at ? byte ^ 1 : byte));
  for (const damaged of [
    "",
    whole.subarray(0, 40),
    whole.subarray(0, -50),
    ...[0, 6, 60, whole.length - 50].map(flipped),
  ]) {
    writeFileSync(indexPath(box), damaged);
    expect(await answer()).toEqual(expected);
    expect(readFileSync(indexPath(box))).toEqual(whole);
  }
});

test("a script that is added to a manifest, or comes with a new one, is suggested at once", async () => {
  const box = sandbox({ ...SKILLS, "package.json": '{"scripts": {}}' });
  expect(await namesFor(box, "lighthouse")).toEqual([]);
  box.write({ "package.json": '{"scripts": {"lighthouse": "lhci"}}' });
  expect(await namesFor(box, "lighthouse")).toEqual(["lighthouse"]);
  box.write({ Makefile: "zeppelin: ## Inflate the zeppelin\n\ttrue\n" });
  expect(await namesFor(box, "zeppelin")).toEqual(["zeppelin"]);
});

test("a script is found by its role, in words that its command line lacks", async () => {
  const box = sandbox({ ...SKILLS, "package.json": '{"scripts": {"build": "vite", "start": "node ."}}' });
  expect(await namesFor(box, "compile the project")).toEqual(["build"]);
});

test("only the 32 newest indexes are kept", async () => {
  const old = Array.from({ length: 40 }, (_, at) => [`~/.perseus/cache/suggest/${at}.index`, ""]);
  const box = sandbox({ ...SKILLS, ...Object.fromEntries(old) });
  await namesFor(box, TASK);
  expect(readdirSync(box.path("~/.perseus/cache/suggest")).filter((name) => name.endsWith(".index"))).toHaveLength(32);
});

test("an index of format 1 is made again", async () => {
  const box = sandbox(SKILLS);
  const [expected, fresh] = [await suggested(box, "search papers"), readFileSync(indexPath(box))];
  const old = readFileSync(join(ROOT, "test/fixtures/suggest/v1.index"));
  expect(unpackIndex(old)).toBeUndefined();
  writeFileSync(indexPath(box), old);
  expect(await suggested(box, "search papers")).toEqual(expected);
  expect(readFileSync(indexPath(box))).toEqual(fresh);
});

test("an index of format 4 opens, and those of formats 2 and 3 are left to be made again", () => {
  for (const old of [2, 3])
    expect(unpackIndex(readFileSync(join(ROOT, `test/fixtures/suggest/v${old}.index`)))).toBeUndefined();
  const { entries, taught } = unpackIndex(readFileSync(join(ROOT, "test/fixtures/suggest/v4.index")));
  expect(entries.at(rank(taught[0].catalogue, "papers")[0].document).name).toBe("arxiv");
});
