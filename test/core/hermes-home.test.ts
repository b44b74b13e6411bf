import { expect, test } from "bun:test";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const SKILL = "---\nname: tides\ndescription: Tide tables\n---\nSteps.\n";

test.each([
  ["the usual home's active profile", "~/.hermes/profiles/work", { "~/.hermes/active_profile": "\uFEFFWork\r\n" }],
  ["a profile that is gone", "~/.hermes", { "~/.hermes/active_profile": "gone\n" }],
  ["a profile that leads out", "~/.hermes", { "~/.hermes/active_profile": "..\n", "~/.hermes/profiles/a/b": "" }],
  [
    "the configured home's active profile",
    "~/agent/profiles/work",
    { "~/.perseus/config.yaml": "keryx:\n  hermes_home: ~/agent\n", "~/agent/active_profile": "work" },
  ],
  [
    "a profile in HERMES_HOME",
    "~/.hermes/profiles/play",
    { "~/.hermes/active_profile": "work", "~/.hermes/profiles/work/a": "" },
    true,
  ],
])("with %s, skills are read and install writes in %s", async (_, home, files, isNamed = false) => {
  const box = sandbox({ ...files, [`${home}/skills/tides/SKILL.md`]: SKILL });
  if (isNamed) box.env.HERMES_HOME = box.path(home);
  expect((await box.render("@skills")).stdout).toContain("Tide tables");
  await box.perseus(["install", "--target", "hermes", "--user"]);
  expect(box.read(`${home}/config.yaml`)).toContain("pre_llm_call");
});
