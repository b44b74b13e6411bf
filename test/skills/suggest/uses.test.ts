import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";
import { claudePath, contextOf, replied, said, used, writeClaude } from "../../support/transcripts.ts";
import { log, namesFor, skill, suggested } from "./catalogue.ts";

const sandbox = useSandboxes();
const SKILLS = { ...skill("arxiv", "Search papers"), ...skill("db-copy", "Dump and restore tables") };
const TASK = "refresh staging from production";
const usedSkill = used("Skill", { skill: "db-copy" });
const cacheFile = (box, kind) => box.path(`~/.perseus/cache/suggest/${contextOf(box).identity.key}.${kind}`);
const usesFile = (box) => box.path(`~/.perseus/skill-uses/${contextOf(box).identity.key}.json`);

async function relevance(box, task = TASK) {
  return (await suggested(box, task)).approaches.find(({ name }) => name === "db-copy")?.factors.relevance ?? 0;
}

async function hint(box, prompt, id = "later") {
  const stdin = JSON.stringify({ session_id: id, cwd: box.ws, prompt });
  return (await box.perseus(["hook", "prompt", "--host", "claude-code"], { stdin })).stdout;
}

test.each([
  ["skill:db-copy", [said(TASK), usedSkill]],
  ["skill:db-copy", [said(TASK), replied("Shall I?"), said("yes, go ahead"), usedSkill]],
  ["skill:db-copy", [said(`/db-copy ${TASK}`)]],
  ["agent:mover", [said(TASK), used("Agent", { subagent_type: "mover" })]],
  ["command:sync", [said(`/sync ${TASK}`)]],
  ["mcp:my.pg", [said(TASK), used("mcp__my_pg__run_query", {})]],
])("%s is learnt from its use, and stays learnt until the project is excluded", async (label, turns) => {
  const box = sandbox({
    ...SKILLS,
    ".claude/agents/mover.md": "---\nname: mover\ndescription: Moves rows\n---\n",
    ".claude/commands/sync.md": "Mirror the rows",
    ".mcp.json": '{"mcpServers": {"my.pg": {"url": "http://127.0.0.1/mcp"}}}',
  });
  const like = "please refresh the staging copy from production";
  const untaught = await suggested(box, like);
  writeClaude(box, "one", turns);
  const [best] = (await suggested(box, like)).approaches;
  expect([`${best.kind}:${best.name}`, best.why]).toEqual([label, expect.stringContaining("for a similar task")]);
  for (const path of [claudePath(box.ws, "one"), "~/.perseus/cache"]) rmSync(box.path(path), { recursive: true });
  await box.perseus(["vault", "reindex"]);
  expect((await suggested(box, like)).approaches[0]).toEqual(best);
  box.write({ "~/.perseus/config.yaml": JSON.stringify({ assistant: { exclude_projects: [box.ws] } }) });
  expect(await suggested(box, like)).toEqual(untaught);
});

test("a new worktree knows what was learnt from conversations that are gone", async () => {
  const box = sandbox(SKILLS);
  await box.sh("git init -q && git commit -q --allow-empty -m first && git worktree add -q ../second");
  writeClaude(box, "one", [said(TASK), usedSkill]);
  const taught = await relevance(box);
  rmSync(box.path(claudePath(box.ws, "one")));
  box.cwd = box.path("../second");
  expect(await relevance(box)).toBe(taught);
  expect(taught).toBeGreaterThan(0);
});

test("a deleted file of uses is gathered again", async () => {
  const box = sandbox(SKILLS);
  writeClaude(box, "one", [said(TASK), usedSkill]);
  await relevance(box);
  rmSync(usesFile(box));
  expect(await relevance(box)).toBeGreaterThan(0);
});

test("a bare command, and another project's conversation, teach nothing", async () => {
  const box = sandbox(SKILLS);
  const untaught = await relevance(box);
  writeClaude(box, "one", [said(TASK), replied("Done."), said("/db-copy")]);
  writeClaude(box, "two", [said(TASK), usedSkill], { folder: box.path("~/other") });
  expect(await relevance(box)).toBe(untaught);
});

test("a person's label wins over any number of uses", async () => {
  const box = sandbox({ ...SKILLS, ...log({ task: TASK, response: "skill:arxiv", accepted: true }) });
  for (const id of ["a", "b", "c"]) writeClaude(box, id, [said("Refresh staging from production!"), usedSkill]);
  expect(await namesFor(box, TASK)).toEqual(["arxiv"]);
});

test("a use that our hint or suggestion caused counts less", async () => {
  const task = "dump and restore the customer tables";
  const [untaught, hinted, asked, own] = [0, 1, 2, 3].map(() => sandbox(SKILLS));
  expect(await hint(hinted, task, "one")).toContain("db-copy");
  for (const box of [hinted, own]) writeClaude(box, "one", [said(task), usedSkill]);
  writeClaude(asked, "one", [said(task), used("mcp__perseus__perseus_suggest", {}), usedSkill]);
  const half = await relevance(hinted, task);
  expect(half).toBeGreaterThan(await relevance(untaught, task));
  expect(half).toBeLessThan(await relevance(own, task));
  expect(await relevance(asked, task)).toBe(half);
});

test("hooks alone learn, but look only now and then, and at a few conversations", async () => {
  const box = sandbox(SKILLS);
  const learnt = () => JSON.parse(readFileSync(usesFile(box), "utf8")).uses.length;
  expect(await hint(box, TASK)).toBe("{}\n");
  for (const id of ["a", "b", "c"]) writeClaude(box, id, [said(TASK), usedSkill]);
  expect(await hint(box, TASK)).toBe("{}\n");
  for (const count of [2, 3]) {
    utimesSync(cacheFile(box, "look"), 1, 1);
    expect(await hint(box, TASK, `at-${count}`)).toContain("db-copy");
    expect(learnt()).toBe(count);
  }
});

test("what is kept of a request is masked, and one approach keeps its newest twenty", async () => {
  const box = sandbox(SKILLS);
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const turns = Array.from({ length: 25 }, (_, at) => [said(`copy shard ${at} with ${secret}`), usedSkill]);
  writeClaude(box, "one", turns.flat());
  await relevance(box);
  const { uses } = JSON.parse(readFileSync(usesFile(box), "utf8"));
  expect([uses.length, uses[0].task]).toEqual([20, expect.stringContaining("shard 5 ")]);
  const folder = box.path("~/.perseus/cache/suggest");
  for (const name of readdirSync(folder)) expect(readFileSync(join(folder, name), "utf8")).not.toContain(secret);
});

test("stored uses and hints of format 1 are read", async () => {
  const box = sandbox(SKILLS);
  const task = "dump and restore the customer tables";
  const fixture = (name) => readFileSync(join(ROOT, "test/fixtures/suggest", name), "utf8");
  box.write({ [usesFile(box)]: fixture("uses-v1.json"), [cacheFile(box, "hints")]: fixture("v1.hints") });
  expect(await hint(box, TASK)).toContain("db-copy");
  writeClaude(box, "two", [said(task), usedSkill]);
  await relevance(box);
  expect(JSON.parse(readFileSync(usesFile(box), "utf8")).uses).toMatchObject([{ task: TASK }, { task, hinted: true }]);
});
