import { expect, test } from "bun:test";
import fc from "fast-check";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";
import { findHandoff } from "../../../src/services/transcripts/handoff.ts";
import { cutToTokens, estimateTokens } from "../../../src/text/token-count.ts";
import { forAll, textFrom } from "../../support/properties.ts";
import { useSandboxes } from "../../support/sandbox.ts";
import { installFixture, replied, said, used, writeClaude } from "../../support/transcripts.ts";

const sandbox = useSandboxes();
const handoff = async (box, ...flags) => (await box.perseus(["handoff", ...flags])).stdout;

test("this worktree comes first, then a sibling, and another project never", async () => {
  const box = sandbox({ "src/a": "" });
  await box.sh(
    "git init -q && git commit -q --allow-empty -m One && git worktree add -q ../twin && git init -q nested",
  );
  writeClaude(box, "near", [said("Near name")], { folder: `${box.ws}-other`, at: 900 });
  writeClaude(box, "nested", [said("Nested")], { folder: box.path("nested"), at: 800 });
  expect(await handoff(box)).toStartWith("No conversation");
  writeClaude(box, "twin", [said("In the twin")], { folder: box.path("../twin"), at: 700 });
  expect(await handoff(box)).toContain(`in the worktree \`${box.path("../twin")}\``);
  writeClaude(box, "own", [said("In a subfolder")], { folder: box.path("src"), at: 600 });
  writeClaude(box, "empty", [said("<command-name>/clear</command-name>")], { at: 1000 });
  expect(await handoff(box)).toContain("In a subfolder");
  expect((await box.render("@session")).stdout).toMatch(/^- .* in `.*twin`: In the twin\n- .*code: In a subfolder\n$/);
  expect(await handoff(box, "--session", "nes")).toContain("Nested");
  expect((await box.perseus(["handoff", "--session", "ne"])).stderr).toContain("2 conversations");
  box.cwd = box.path("../twin");
  expect(await handoff(box)).toContain("In the twin");
});

test("a caller can leave out its own conversation, and one with no folder comes only by its id", () => {
  const box = sandbox();
  writeClaude(box, "new", [said("Hello")]);
  installFixture(box, "hermes.json");
  const ctx = new Context({ cwd: box.ws, env: box.env }, FEATURES);
  expect(findHandoff(ctx).conversation.id).toBe("new");
  expect(findHandoff(ctx, { session: "one" }).conversation.id).toBe("one");
  expect(findHandoff(ctx, { leaveOut: "new" })).toBeUndefined();
});

test("a command that later passed, and an edit that failed, are left out", async () => {
  const box = sandbox();
  const run = (command, failed) => used("Bash", { command }, failed);
  const edit = used("Edit", { file_path: "a.ts" }, true);
  writeClaude(box, "one", [said("Go"), run("lint", true), run("test", true), edit, run("build && lint", false)]);
  expect(await handoff(box)).toEndWith(
    "Go\n> - **Failed commands:** `test`\n> - **Stopped:** At the tool call `Bash build && lint`.\n",
  );
});

test.each(["word ", "漢字", "😀", "`", "9Zq-"])("a flood of %p stays within the budget", async (unit) => {
  const box = sandbox();
  const long = unit.repeat(600);
  const work = Array.from({ length: 20 }, (_, index) => [
    ...used("Bash", { command: index + long }, true),
    ...used("Write", { file_path: index + long }),
  ]);
  writeClaude(box, "one", [said(long), said(`Next ${long}`), ...work, replied(long)]);
  const text = await handoff(box);
  expect(estimateTokens(text)).toBeLessThanOrEqual(501);
  expect(text.match(/^> - /gm)).toHaveLength(5);
});

test("a secret is masked wherever the cut falls", async () => {
  const box = sandbox();
  for (let length = 0; length < 700; length += 13) {
    writeClaude(box, "one", [said(`${"x".repeat(length)} ghp_${"Q7".repeat(18)}`)]);
    expect((await handoff(box, "--json")) + (await box.render("@session")).stdout).not.toContain("ghp_");
  }
  expect((await box.perseus(["sessions", "search", "Q7Q7"])).stdout).toBe("No conversation matches.\n");
});

test("of a long conversation only the ends are read, and it says so", async () => {
  const box = sandbox();
  const filler = Array.from({ length: 20 }, () => used("Read", {}, false, "x".repeat(50_000)));
  const early = used("Write", { file_path: "early.ts" });
  writeClaude(box, "one", [
    said("First"),
    ...filler,
    ...filler,
    early,
    ...Array(5).fill(filler).flat(),
    said("Last"),
    ...filler,
    replied("Done"),
  ]);
  expect(await handoff(box)).toEndWith(
    "was skipped.\n> - **Goal:** First\n> - **Latest request:** Last\n> - **Stopped:** Done\n",
  );
});

test("text cut to a number of tokens fits it, and is whole when it already did", () => {
  forAll(textFrom(["the", " ", "A", "7", "語", "😀", "é", "."], 40), fc.integer({ min: 3, max: 60 }), (text, limit) => {
    const cut = cutToTokens(text, limit);
    expect(estimateTokens(cut)).toBeLessThanOrEqual(limit);
    expect(cut.isWellFormed()).toBe(true);
    expect(cut === text).toBe(estimateTokens(text) <= limit);
  });
});

test("a search finds other forms of its words", async () => {
  const box = sandbox();
  writeClaude(box, "one", [said("Deploy the migration")]);
  expect((await box.perseus(["sessions", "search", "deploying", "migrations"])).stdout).toContain("> Deploy the");
});
