import { afterEach, expect, test } from "bun:test";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { stringify } from "yaml";
import { ASSISTANTS } from "../../../src/services/assistants/store.ts";
import { parseHead } from "../../../src/skills/catalogue/head.ts";
import { alikePairs, TOO_ALIKE } from "../../../src/skills/catalogue/likeness.ts";
import { declaredNeeds } from "../../../src/skills/catalogue/needs.ts";
import { forAll, textFrom } from "../../support/properties.ts";
import { ROOT, Sandbox } from "../../support/sandbox.ts";

let box = new Sandbox();
afterEach(() => {
  box.remove();
  box = new Sandbox();
});

const skill = (name, description = "Does it") => `---\nname: ${name}\ndescription: ${description}\n---\nBody.\n`;
const usages = async () =>
  JSON.parse((await box.perseus(["skills", "list", "--all", "--json"])).stdout).map(({ usage }) => usage);
const needsOf = (yaml) => declaredNeeds(parseHead(`---\n${yaml}\n---\n`, "markdown").fields);

test("every assistant's file is loaded, under its own name", () => {
  const files = readdirSync(join(ROOT, "templates/assistants"));
  expect(ASSISTANTS.map(({ name, version }) => `${name}.json ${version}`).sort()).toEqual(
    files.map((file) => `${file} 1`).sort(),
  );
});

test("agents, commands and scripts are found in each layout, and home variables move them", async () => {
  box.env.CODEX_HOME = box.path("~/moved");
  box.write({
    "~/moved/agents/a.toml": 'name = "critic"\ndescription = "Reviews"\n',
    "~/moved/prompts/tidy.md": "Tidy up.\n",
    "~/.codex/prompts/unread.md": "Left behind.\n",
    ".github/agents/planner.agent.md": "Plans.\n",
    ".devin/agents/scout/AGENT.md": "Scouts.\n",
    ".gemini/commands/git/sum.toml": 'prompt = "Sum up"\n',
    ".claude/skills/outer/SKILL.md": skill("outer"),
    ".claude/skills/outer/references/inner/SKILL.md": skill("inner"),
    Makefile: "pack: ## Packs\n\ttrue\n",
  });
  const expected = [
    "/git:sum",
    "/prompts:tidy",
    "agent:critic",
    "agent:planner",
    "agent:scout",
    "make pack",
    "skill:outer",
  ];
  expect((await usages()).sort()).toEqual(expected);
});

test.skipIf(process.platform === "win32")("a project's links stay inside it; the user's are followed", async () => {
  box.write({ "~/kept/one/SKILL.md": skill("one"), "~/other/two/SKILL.md": skill("two") });
  for (const folder of [".claude/skills/file", "~/.claude/skills"]) mkdirSync(box.path(folder), { recursive: true });
  symlinkSync(box.path("~/other"), box.path("skills"));
  symlinkSync(box.path("~/other/two"), box.path(".claude/skills/two"));
  symlinkSync(box.path("~/other/two/SKILL.md"), box.path(".claude/skills/file/SKILL.md"));
  symlinkSync(box.path("~/kept/one"), box.path("~/.claude/skills/one"));
  symlinkSync(box.path("~/.claude/skills"), box.path("~/.claude/skills/loop"));
  expect(await usages()).toEqual(["skill:one"]);
});

test("needs are read in each spelling", () => {
  const hermes =
    "platforms: [macOS]\nprerequisites:\n  commands: [gh]\nrequired_environment_variables:\n  - name: A\n  - name: B\n    optional: true";
  expect(needsOf(hermes)).toMatchObject({ platforms: ["darwin"], programs: ["gh"], variables: ["A"] });
  const openClaw =
    'metadata:\n  {\n    "openclaw":\n      { "requires": { "bins": ["jq"], "anyBins": ["a", "b"], "env": ["K"] }, },\n  }';
  expect(needsOf(openClaw)).toMatchObject({ programs: ["jq"], anyProgram: ["a", "b"], variables: ["K"] });
  expect(needsOf(`description: broken: here\n${openClaw}`).programs).toEqual(["jq"]);
  expect(needsOf("compatibility: Requires git, docker, and access to the internet").programs).toEqual([
    "git",
    "docker",
  ]);
  expect(needsOf("compatibility: Requires podman or docker").programs).toEqual([]);
  expect(needsOf("requires:\n  services: postgres, redis").services).toEqual(["postgres", "redis"]);
});

test("a description is read in every style that the library writes", () => {
  const style = fc.constantFrom("PLAIN", "BLOCK_FOLDED", "BLOCK_LITERAL", "QUOTE_DOUBLE", "QUOTE_SINGLE");
  forAll(
    textFrom(["word ", "a: b ", "it's ", '"q" ', "#1 ", "é ", "\n", "- "], 30),
    style,
    (text, defaultStringType) => {
      const description = `Use ${text}now`;
      const yaml = stringify({ name: "x", description }, { defaultStringType, defaultKeyType: "PLAIN", lineWidth: 30 });
      expect(parseHead(`---\n${yaml}---\n`, "markdown").fields.description).toBe(description);
    },
  );
});

test("looking up rare words finds what comparing every pair finds", () => {
  const words = fc.uniqueArray(fc.constantFrom("oak", "elm", "ash", "fir", "yew", "pine"), { minLength: 1 });
  forAll(fc.array(words, { maxLength: 8 }), (lists) => {
    const alike = (a, b) => a.filter((word) => b.includes(word)).length / new Set([...a, ...b]).size >= TOO_ALIKE;
    const expected = lists.flatMap((list, index) =>
      lists.slice(0, index).some((other) => alike(list, other)) ? [index] : [],
    );
    expect(alikePairs(lists.map((list) => list.join(" "))).map(({ later }) => later)).toEqual(expected);
  });
});

test("lint reports an overflowing list, a long description and a pair too alike", async () => {
  for (let index = 0; index < 60; index++) {
    box.write({ [`.claude/skills/s${index}/SKILL.md`]: skill(`s${index}`, `w${index} `.repeat(75)) });
  }
  box.write({
    "skills/long/SKILL.md": skill("long", "x".repeat(1025)),
    "skills/twin/SKILL.md": skill("twin", "The w7"),
  });
  const { code, stdout } = await box.perseus(["skills", "lint", "--json"]);
  expect([code, ...JSON.parse(stdout).findings.map(({ rule }) => rule)]).toEqual([1, "description", "budget", "alike"]);
});
