import { afterEach, expect, test } from "bun:test";
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT, Sandbox } from "../../support/sandbox.ts";
import { replied, said, used, writeClaude } from "../../support/transcripts.ts";

let box = new Sandbox();
afterEach(() => {
  box.remove();
  box = new Sandbox();
});

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const DRAFT = "~/.perseus/skill-candidates/release-docs-site.md";
const LIVE = "~/.hermes/skills/release-docs-site/SKILL.md";
const ran = (command, failure) => used("Bash", { command }, Boolean(failure), failure);
const skills = (...words) => box.perseus(["skills", ...words]);
const mined = async (...flags) =>
  JSON.parse((await skills("mine", "--json", ...flags)).stdout).candidates.map(({ name }) => name);

function converse(turns, options = {}) {
  for (const index of [1, 2, 3]) writeClaude(box, `c${index}`, turns(index), { at: 1_779_048_000 + index, ...options });
}

const release = (index) => [
  said(`Please release the docs site${" today".repeat(index === 2 ? 1 : 0)}`),
  ran("git status"),
  ran("./publish.sh --check", "error: the site is not built"),
  ran(`cd ${box.ws} && npm run docs 2>&1 | tail -20`),
  ran(`./once-${index}.sh`),
  ran(`npm version 1.${index}.0 && ./publish.sh --check`),
  ran(`./upload.sh --token ${TOKEN}`),
];

test("a repeated sequence becomes a masked draft, without looks, failures or one-offs", async () => {
  converse(release);
  expect(await mined("--dry-run")).toEqual(["release-docs-site"]);
  expect(existsSync(box.path(DRAFT))).toBe(false);
  await mined();
  expect(box.read(DRAFT)).toContain(
    "1. Run `npm run docs`\n2. Run `npm version <value>`\n3. Run `./publish.sh --check`\n4. Run `./upload.sh",
  );
  expect(box.read(DRAFT)).toContain("has failed with `error: the site is not built`");
  expect(box.read(DRAFT) + box.read(DRAFT.replace(".md", ".json"))).not.toContain(TOKEN);
  expect(existsSync(box.path(LIVE))).toBe(false);
});

test("a go-ahead or the answer to a question does not cut a procedure in two", async () => {
  const [question, reply] = used("AskUserQuestion", {});
  converse(() => [
    said("Please release the docs site"),
    ran("npm run docs"),
    said("sounds good, go ahead"),
    ran("./publish.sh"),
    [question, { ...reply, toolUseResult: { answers: { "Which channel?": "Stable" } } }],
    ran("./announce.sh"),
  ]);
  expect(await mined()).toEqual(["release-docs-site"]);
  expect(box.read(DRAFT)).toContain("1. Run `npm run docs`\n2. Run `./publish.sh`\n3. Run `./announce.sh`\n");
});

test("routine work, too few sightings, forks and other projects give nothing", async () => {
  converse((index) => [
    said("Fix it"),
    ran("npm test"),
    ran("git add -A"),
    ran(`git commit -m "Fix ${index}"`),
    ran("git push"),
  ]);
  expect(await mined()).toEqual([]);
  converse(release, { folder: box.path("~/elsewhere") });
  converse(() => release(1), { at: 1_779_048_000 });
  expect(await mined()).toEqual([]);
  converse(release);
  expect(await mined("--min-occurrences", "4")).toEqual([]);
});

test("a how-to needs a question that stands alone and concrete steps", async () => {
  const answer =
    "Like so:\n\n1. Stop it:\n   ```sh\n   app stop\n   ```\n2. Run `app rotate`\n3. Start it\n\n**Warning:** old keys stop working.";
  writeClaude(box, "a", [
    said("How do I rotate the signing keys?"),
    replied(answer),
    said("How do I fix this crash bug?"),
    replied(answer),
  ]);
  writeClaude(box, "b", [said("How can I write better prose?"), replied("1. Read\n2. Write\n3. Cut")]);
  expect(await mined()).toEqual(["rotate-signing-keys"]);
  expect(box.read("~/.perseus/skill-candidates/rotate-signing-keys.md")).toContain(
    "1. Stop it:\n   ```sh\n   app stop\n   ```\n2. Run `app rotate`\n3. Start it\n\n## Pitfalls\n- Warning: old keys",
  );
});

test("a rejection holds, even when the procedure would get another name", async () => {
  converse(release);
  await mined();
  await skills("reject", "release-docs-site");
  expect(await mined()).toEqual([]);
  converse((index) => [said("Ship the manual"), ...release(index).slice(1)]);
  expect(await mined()).toEqual([]);
  expect((await skills("approve", "release-docs-site", "--force")).code).toBe(1);
  expect((await skills("approve", "../unknown")).code).toBe(1);
});

test("edits to a draft survive, and a hand-written skill is replaced only by force", async () => {
  converse(release);
  await mined();
  box.write({ [DRAFT]: `${box.read(DRAFT)}My note.\n` });
  await mined();
  box.write({ [LIVE]: "Mine.\n" });
  expect((await skills("approve", "release-docs-site")).stderr).toContain("--force");
  expect(box.read(LIVE)).toBe("Mine.\n");
  await skills("approve", "release-docs-site", "--force");
  expect(box.read(LIVE)).toEndWith("My note.\n");
  expect(box.read(DRAFT.replace(".md", ".replaced"))).toBe("Mine.\n");
  expect((await skills("reject", "release-docs-site")).code).toBe(1);
  await skills("approve", "release-docs-site", "--target", "claude-code");
  expect(box.read(".claude/skills/release-docs-site/SKILL.md")).toBe(box.read(LIVE));
});

test("--sessions-dir mines that folder alone, and --auto needs its setting", async () => {
  converse(release);
  const messages = [
    { role: "user", content: "How to reset staging data?" },
    { role: "assistant", content: "1. `a`\n2. `b`\n3. `c`" },
  ];
  box.write({ "logs/session_1.json": JSON.stringify({ session_id: "1", messages }) });
  expect(await mined("--sessions-dir", "logs")).toEqual(["reset-staging-data"]);
  expect((await skills("mine", "--auto")).code).toBe(1);
});

test("stored candidates open, and a damaged one is skipped", async () => {
  for (const version of ["python-1.0.26", "v1"]) {
    cpSync(join(ROOT, "test/fixtures/skill-candidates", version), box.path("~/.perseus/skill-candidates"), {
      recursive: true,
    });
  }
  box.write({ "~/.perseus/skill-candidates/torn.json": '{"name":' });
  const { stdout, stderr } = await skills("list", "--status", "all", "--all", "--json");
  expect(JSON.parse(stdout)).toMatchObject([
    { name: "deploy-staging-server", status: "approved", pitfalls: ["Warning: never skip the build."] },
    {
      name: "reset-staging-data",
      status: "pending",
      steps: ["Run `make stop`", "Run `make seed`", "Run `make start`"],
    },
  ]);
  expect(stderr).toContain("torn.json");
  expect((await box.render("@skill-candidates")).stdout).toContain(
    "| reset-staging-data | How to reset staging data? |",
  );
});

test("an edited draft outlives the loss of its record", async () => {
  converse(release);
  await mined();
  box.write({ [DRAFT]: "My own words" });
  rmSync(box.path(DRAFT.replace(".md", ".json")));
  expect(await mined()).toEqual(["release-docs-site"]);
  expect(box.read(DRAFT)).toBe("My own words");
});
