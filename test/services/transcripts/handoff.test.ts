import { expect, test } from "bun:test";
import fc from "fast-check";
import { findHandoff } from "../../../src/services/transcripts/handoff.ts";
import { kindOfRemark } from "../../../src/services/transcripts/remarks.ts";
import { cutToTokens, estimateTokens } from "../../../src/text/token-count.ts";
import { forAll, textFrom } from "../../support/properties.ts";
import { useSandboxes } from "../../support/sandbox.ts";
import { contextOf, installFixture, replied, said, used, writeClaude } from "../../support/transcripts.ts";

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
  const ctx = contextOf(box);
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

test.each([
  [
    "pleasantry",
    [
      "hi",
      "Good morning, Claude!",
      "ok thanks, that's it for today",
      "Thanks, let’s pick this up tomorrow",
      "LGTM",
      "I have to go, see you next week",
    ],
  ],
  ["go-ahead", ["continue", "Yes please", "ok", "looks good, go ahead", "Continue from where you left off.", "👍"]],
  ["question", ["what does git stash do", "Is the cache on?", "Can you explain the lock?", "これは何？"]],
  [
    "request",
    [
      "Thanks. Now add an index",
      "hi, fix the login",
      "Can you add an index?",
      "continue with the mailer",
      "no",
      "修好它",
    ],
  ],
])("a %s is told by its wording", (kind, texts) => {
  expect(texts.filter((text) => kindOfRemark(text) !== kind)).toEqual([]);
});

const todo = (...open) =>
  used("TodoWrite", {
    todos: [{ content: "Model", status: "completed" }, ...open.map((content) => ({ content, status: "pending" }))],
  });

test("small talk and a side question displace nothing, and corrections and open items are kept", async () => {
  const box = sandbox();
  writeClaude(box, "one", [
    said("hello"),
    replied("Hello!"),
    said("Add a waiting list"),
    todo("Mailer", "Migration"),
    said("we use GoodJob here, not Sidekiq"),
    replied("Understood."),
    said("Add the migration"),
    said("continue"),
    todo("Mailer"),
    replied(`Migrated. ${"Some detail. ".repeat(300)}The mailer is next.`),
    said("what does git stash do"),
    replied("It shelves changes."),
    said("ok thanks, that's it for today"),
    replied("Until tomorrow, and enjoy the evening!"),
  ]);
  expect(JSON.parse(await handoff(box, "--json"))).toMatchObject({
    goal: "Add a waiting list",
    corrections: ["we use GoodJob here, not Sidekiq"],
    latestRequest: "Add the migration",
    todos: ["Mailer"],
    lastReply: expect.stringMatching(/^Migrated\. .*… .*The mailer is next\.$/),
  });
  expect((await box.render("@session")).stdout).toEndWith(": Add a waiting list\n");
});

test("a farewell is no last reply, whatever the person said before it", async () => {
  const box = sandbox();
  writeClaude(box, "one", [
    said("Mend the sail"),
    replied("Half sewn."),
    said("off to the pub"),
    replied("See you tomorrow!"),
  ]);
  expect(await handoff(box)).toEndWith("**Stopped:** Half sewn.\n");
});

test("a goal that was given up is replaced, and one that was only defended is not", async () => {
  const box = sandbox();
  const goalAfter = async (text) => {
    writeClaude(box, "one", [said("Add a waiting list"), said(text), said("Add a test")]);
    return JSON.parse(await handoff(box, "--json")).goal;
  };
  expect(await goalAfter("Scrap that, build a lottery for berths")).toBe("Scrap that, build a lottery for berths");
  for (const text of [
    "Don't forget the index on berths and owners",
    "never mind",
    "Review it before moving on to the next phase of work",
    "Drop that column from the list view",
  ])
    expect(await goalAfter(text)).toBe("Add a waiting list");
});

test("a later question or greeting does not displace work, and other threads are named by branch", async () => {
  const box = sandbox();
  const write = (id, text, gitBranch, at) => writeClaude(box, id, [[{ ...said(text)[0], gitBranch }]], { at });
  write("tides", "Import the tides", "tides", 100);
  for (const at of [200, 201, 202]) write(`old${at}`, "Sketch the list", "waitlist", at);
  write("work", "Add a waiting list", "waitlist", 300);
  write("aside", "what does git stash do", "waitlist", 400);
  write("hi", "hi", "main", 500);
  const { id, threads, text } = JSON.parse(await handoff(box, "--json"));
  expect([id, threads.map((thread) => thread.id)]).toEqual(["work", ["aside", "old202", "tides"]]);
  expect(text).toContain(">   - `tides`: Import the tides (claude-code `tides`, 1970-01-01)");
});

test("every part at its longest still fits, with the newest correction kept", async () => {
  const box = sandbox();
  const long = "word ".repeat(400);
  const turns = Array.from({ length: 30 }, (_, index) => [
    ...said(`Never use ${index} ${long}`),
    ...said(`Add ${index} ${long}`),
    ...used("Bash", { command: index + long }, true),
    ...used("Write", { file_path: index + long }),
  ]);
  for (const id of ["a", "b", "c", "d"])
    writeClaude(box, id, [said(long), ...turns, todo(...Array(20).fill(long)), replied(long)]);
  const { text, corrections } = JSON.parse(await handoff(box, "--json"));
  expect(estimateTokens(text)).toBeLessThanOrEqual(500);
  expect(corrections.at(-1)).toStartWith("Never use 29");
});

test("after a compaction a conversation gets its own task, and never a neighbour's", async () => {
  const box = sandbox({ ".perseus/context.md": "@perseus\n@waypoint\n\n@handoff\n" });
  const hook = async (event, session_id) => {
    const stdin = JSON.stringify({ session_id, cwd: box.ws, source: "compact" });
    return (await box.perseus(["hook", event, "--host", "claude-code"], { stdin })).stdout;
  };
  writeClaude(box, "cart", [said("Fix the cart"), said("No, store cents"), said("Add a test"), todo("Rounding")], {
    at: 1,
  });
  writeClaude(box, "manual", [said("Write the manual")], { at: 2 });
  for (const id of ["cart", "manual"]) await hook("pre-compact", id);
  const own = await hook("session-start", "cart");
  expect(own).toMatch(/Fix the cart.*store cents.*Rounding/);
  expect(own + (await hook("session-start", "unsaved"))).not.toContain("Write the manual");
});
