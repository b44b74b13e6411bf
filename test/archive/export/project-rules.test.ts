import { expect, test } from "bun:test";
import { replied, said, writeClaude } from "../../support/transcripts.ts";
import { useVaults } from "./support.ts";

const vault = useVaults();

function withOtherProject(pattern) {
  const box = vault();
  box.write({
    "~/other/.perseus/config.yaml": `redaction:\n  patterns:\n    - name: customer\n      pattern: '${pattern}'\n`,
    "~/other/src/main.c": "",
  });
  writeClaude(box, "theirs", [said("Invoice ACME-4711"), replied("Sent to ACME-4711.")], {
    folder: box.path("~/other/src"),
  });
  writeClaude(box, "ours", [said("Mend the sail")]);
  return box;
}

test("a conversation is masked by its own project's rules, wherever it is exported or shown", async () => {
  const box = withOtherProject("ACME-[0-9]+");
  expect((await box.archive("export")).stderr).toContain("masked what looks like a secret in 1 note");
  expect(box.everything()).toContain("Sent to");
  expect(box.everything()).not.toMatch(/4711/);
  for (const words of [
    "sessions list --all",
    "sessions show theirs",
    "sessions search invoice --all",
    "handoff --session theirs",
  ]) {
    const { stdout } = await box.perseus(words.split(" "));
    expect(stdout).toContain("REDACTED:customer");
    expect(stdout).not.toContain("4711");
  }
});

test("a project's unusable rule holds back its conversations, and no others", async () => {
  const box = withOtherProject("ACME-(");
  const exported = await box.perseus(["archive", "export"]);
  expect(exported.code).toBe(1);
  expect(exported.stderr).toContain("the redaction pattern `customer` cannot be used");
  expect(box.everything()).toContain("Mend the sail");
  expect(box.everything()).not.toContain("4711");
  const listed = await box.perseus(["sessions", "list", "--all"]);
  expect(listed.stdout).toContain("Mend the sail");
  expect(listed.stdout).not.toContain("4711");
});
