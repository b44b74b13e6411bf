import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { CROWDED } from "../../../src/memory/notes/shortlist.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();

async function hook(box, event, input, host = "claude-code") {
  const stdin = JSON.stringify({ session_id: "a", cwd: box.ws, ...input });
  const run = await box.perseus(["hook", event, "--host", host], { stdin });
  expect(run.stderr).toBe("");
  return JSON.parse(run.stdout).hookSpecificOutput?.additionalContext ?? "";
}

async function add(box, ...words) {
  return JSON.parse((await box.perseus(["vault", "add", "--json", ...words])).stdout);
}

test("a prompt brings up a note by its meaning, once, and again after a compaction", async () => {
  const box = sandbox();
  await add(box, "Postgres is backed up nightly to the cold bucket");
  await add(box, "Icons are drawn as vectors");
  const prompt = { prompt: "where do the database backups go each night?" };
  expect(await hook(box, "prompt", { prompt: "rename this variable" })).toBe("");
  expect(await hook(box, "prompt", prompt)).toMatch(
    /^Matching note: Postgres is backed up nightly to the cold bucket \(.*\)$/,
  );
  expect(await hook(box, "prompt", prompt)).toBe("");
  await hook(box, "session-start", { source: "compact" });
  expect(await hook(box, "prompt", prompt)).toContain("cold bucket");
});

test("a prompt brings up the rule that it calls for, though they share no word, and a chore brings up none", async () => {
  const box = sandbox();
  await add(box, "Never edit a migration that has been merged. Write a new one.");
  await add(box, "We use pnpm here, not npm or yarn.");
  await add(box, "Icons are drawn as vectors.");
  expect(await hook(box, "prompt", { prompt: "give this variable a new name" })).toBe("");
  expect(await hook(box, "prompt", { prompt: "add a nullable column to the users table" })).toMatch(/^.*migration.*$/);
  expect(await hook(box, "prompt", { prompt: "install lodash" })).toMatch(/^.*pnpm.*$/);
});

test("many notes on one subject do not hide each other", async () => {
  const box = sandbox();
  for (const store of ["Postgres", "MySQL", "Redis", "Mongo", "Ledger", "Orders", "Search", "Audit"]) {
    await add(box, `The ${store} database is backed up nightly to the cold bucket`);
  }
  expect(await hook(box, "prompt", { prompt: "where do the database backups go each night?" })).toContain(
    "cold bucket",
  );
});

test("a prompt in another language brings up a note by its words", async () => {
  const box = sandbox();
  await add(box, "Резервные копии базы данных хранятся в холодном хранилище");
  await add(box, "Иконки рисуем в векторе");
  expect(await hook(box, "prompt", { prompt: "поправь отступы в схеме базы" })).toBe("");
  expect(await hook(box, "prompt", { prompt: "где хранятся резервные копии?" })).toContain("холодном");
});

test("a file or a command brings up the notes that cite it, for each subagent anew", async () => {
  const box = sandbox({ "src/money.ts": "", "old/money.ts": "" });
  await box.sh("git init -q && git add . && git commit -qm start");
  await add(box, "Amounts in src/money.ts are whole cents");
  await add(box, "`npm run migrate` locks the orders table");
  const use = (tool_input, more, host) => hook(box, "post-tool", { tool_input, ...more }, host);
  expect(await use({ file_path: box.path("old/money.ts") })).toBe("");
  expect(await use({ command: "npm run lint" })).toBe("");
  expect(await use({ file_path: box.path("src/money.ts") })).toContain("whole cents");
  expect(await use({ command: "cat src/money.ts" })).toBe("");
  expect(await use({ command: "cat money.ts" }, { agent_id: "sub", cwd: box.path("src") })).toContain("whole cents");
  expect(await use({ command: "cd src && npm run migrate -- --dry" })).toContain("locks the orders");
  expect(await use({ command: "*** Begin Patch\n*** Update File: src/money.ts\n" }, {}, "codex")).toContain(
    "whole cents",
  );
});

test.each(["copilot", "gemini-cli", "qwen-code", "droid"])("%s is given the note on a file too", async (host) => {
  const box = sandbox({ "money.ts": "" });
  await add(box, "Amounts are whole cents", "--cite", "money.ts");
  expect(await hook(box, "post-tool", { tool_input: { file_path: "money.ts" } }, host)).toContain("whole cents");
});

test("Gemini CLI's compaction hook, which runs before every request, brings no note back within a turn", async () => {
  const box = sandbox({ "money.ts": "" });
  await add(box, "Amounts are whole cents", "--cite", "money.ts");
  const send = (event) => box.perseus(["hook", event, "--host", "gemini-cli"], { stdin: '{"session_id":"a"}' });
  const useAfter = async (event) => {
    await send(event);
    return hook(box, "post-tool", { tool_input: { file_path: "money.ts" } }, "gemini-cli");
  };
  expect(await useAfter("pre-compact")).toContain("whole cents");
  expect(await useAfter("pre-compact")).toBe("");
  expect(await useAfter("stop")).toContain("whole cents");
});

test("a subagent gets the facts", async () => {
  const box = sandbox();
  expect(await hook(box, "subagent-start", { agent_id: "one" })).toBe("");
  await add(box, "Staging is reset nightly", "--type", "fact");
  expect(await hook(box, "subagent-start", { agent_id: "two" })).toBe("## Facts\n- Staging is reset nightly");
});

test("a submodule has its superproject's notes and context, and a clone that only lies inside has not", async () => {
  const box = sandbox({
    ".gitmodules": '[submodule "lib"]\n\tpath = lib\n',
    ".perseus/context.md": "@perseus\n# Harbour\nMind the tide.\n",
    "src/queue.ts": "",
  });
  await box.sh("git init -q && git add . && git commit -qm start && git init -q lib && git init -q stray");
  await add(box, "The queue is in src/queue.ts", "--type", "fact");
  const inside = await hook(box, "session-start", { cwd: box.path("lib") });
  expect(inside).toContain("Mind the tide");
  expect(inside).toContain("- The queue is in src/queue.ts");
  expect(await hook(box, "session-start", { cwd: box.path("stray") })).not.toMatch(/tide|queue/);
});

test("among other projects' notes, a hook still notices each edit, addition and deletion of its own", async () => {
  const box = sandbox();
  for (let index = 0; index < CROWDED; index++) {
    box.write({
      [`~/.perseus/memory/vault/other-${index}.md`]: "---\ntype: fact\nrepository: git-0123456789abcdef\n---\nTheirs\n",
    });
  }
  const { path } = await add(box, "The gate code is blue", "--type", "fact");
  let count = 0;
  const facts = () => hook(box, "subagent-start", { agent_id: `s${count++}` });
  const after = async (change) => {
    // The shortlist is made only once the files are older than a tick of the disk's clock.
    for (let round = 0; round < 3; round++) await Bun.sleep(40).then(facts);
    await change();
    return facts();
  };
  const fact = (text) => `---\ntype: fact\n---\n${text}\n`;
  expect(await after(() => box.write({ [path]: box.read(path).replaceAll("blue", "pink") }))).toBe(
    "## Facts\n- The gate code is pink",
  );
  expect(await after(() => box.write({ "~/.perseus/memory/vault/new.md": fact("Added") }))).toContain("Added");
  expect(await after(() => box.write({ "~/.perseus/memory/more/new.md": fact("Deeper") }))).toContain("Deeper");
  // What a command has indexed meanwhile may be another project's, this one's or everyone's.
  box.write({ "~/other/.perseus/context.md": "" });
  const addIn = (folder, ...words) =>
    box.perseus(["vault", "add", ...words, "--type", "fact", "--workspace", box.path(folder)]);
  expect(await after(() => addIn("~/other", "Their tide is low"))).not.toContain("tide");
  expect(await after(() => addIn(".", "Our buoy is red"))).toContain("buoy");
  expect(await after(() => addIn("~/other", "All times are UTC", "--global"))).toContain("UTC");
  const beside = async () => {
    await addIn("~/other", "Their quay is long");
    box.write({ "~/.perseus/memory/vault/by-hand.md": fact("Written by hand") });
  };
  expect(await after(beside)).toContain("by hand");
  expect(await after(() => rmSync(path))).not.toContain("gate");
});
