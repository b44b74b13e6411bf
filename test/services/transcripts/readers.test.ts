import { expect, test } from "bun:test";
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { MANY_FILES } from "../../../src/services/transcripts/readers/listing.ts";
import { readLines } from "../../../src/system/lines.ts";
import { useSandboxes } from "../../support/sandbox.ts";
import {
  claudePath,
  FIXTURE_PATHS,
  installFixture,
  jsonLines,
  replied,
  said,
  writeClaude,
} from "../../support/transcripts.ts";

const sandbox = useSandboxes();

const HANDOFF = `> - **Goal:** Mend the sail
> - **Latest request:** Now the boom
> - **Files changed:** \`sail.ts\`
> - **Failed commands:** \`make test\`
> - **Stopped:** Half sewn.
`;

/** The JSON transcripts of Hermes name no folder. */
const handoffOf = (name) => (name === "hermes.json" ? ["handoff", "--session", "one"] : ["handoff"]);

test.each(Object.keys(FIXTURE_PATHS))("%s gives what was typed and done, and nothing injected", async (name) => {
  const box = sandbox();
  installFixture(box, name)?.close();
  const handoff = await box.perseus(handoffOf(name));
  expect(handoff.stderr).toBe("");
  expect(handoff.stdout).toEndWith(HANDOFF);
  const { entries } = JSON.parse((await box.perseus(["sessions", "show", "one", "--json"])).stdout);
  expect(entries.map(({ role }) => role)).toEqual(["user", "tool", "tool", "user", "assistant"]);
  expect(JSON.stringify(entries)).not.toContain("INJECTED");
  expect((await box.render("@sess")).stdout).toMatch(/^- 2026-05-17 20:00 [a-z-]+: Mend the sail\n$/);
});

test.each([
  ["claude-code.jsonl", "~/.claude", "CLAUDE_CONFIG_DIR", ""],
  ["codex.jsonl", "~/.codex", "CODEX_HOME", ""],
  ["gemini.jsonl", "~/.gemini", "GEMINI_CLI_HOME", ".gemini"],
  ["opencode.sql", "~/.local/share", "XDG_DATA_HOME", ""],
  ["hermes.sql", "~/.hermes", "HERMES_HOME", ""],
  ["hermes.json", "~/.hermes/sessions", "PERSEUS_SESSIONS_DIR", ""],
])("%s moves from %s with %s", async (name, usual, variable, below) => {
  const box = sandbox({ "~/odd ?#%/keep": "" });
  installFixture(box, name)?.close();
  renameSync(box.path(usual), box.path(`~/odd ?#%/${below || "moved"}`));
  expect((await box.perseus(["sessions", "list", "--all"])).stdout).toStartWith("No conversation");
  const env = { [variable]: box.path(below ? "~/odd ?#%" : "~/odd ?#%/moved") };
  expect((await box.perseus(handoffOf(name), { env })).stdout).toEndWith(HANDOFF);
});

test("a database is read through its log, and none of its files is made or changed", async () => {
  const box = sandbox();
  const check = async (folder) => {
    const hashes = () => box.sh(`cd "${box.path(folder)}" && cksum *`);
    const before = await hashes();
    expect((await box.binary(["handoff"], { env: { HERMES_HOME: box.path(folder) } })).stdout).toEndWith(HANDOFF);
    expect(await hashes()).toEqual(before);
  };
  const writer = installFixture(box, "hermes.sql");
  await check("~/.hermes");
  cpSync(box.path("~/.hermes"), box.path("~/crashed"), { recursive: true });
  await check("~/crashed");
  rmSync(box.path("~/crashed/state.db-shm"));
  await check("~/crashed");
  writer.run("PRAGMA wal_checkpoint(TRUNCATE)");
  writer.close();
  box.write({ "~/closed/state.db": readFileSync(box.path("~/.hermes/state.db")) });
  await check("~/closed");
  expect(readdirSync(box.path("~/closed"))).toEqual(["state.db"]);
});

test("a damaged store is named, and hides no other", async () => {
  const box = sandbox({ "~/.hermes/state.db": "not a database ".repeat(99), "~/.hermes/sessions/session_x.json": "{" });
  installFixture(box, "codex.jsonl");
  const { code, stdout, stderr } = await box.perseus(["sessions", "list", "--all"]);
  expect([code, stdout]).toEqual([0, "- 2026-05-17 20:00 codex `one`: Mend the sail\n"]);
  expect(stderr).toContain("state.db: file is not a database");
  expect(stderr).toContain("session_x.json: skipped");
});

test("cut at any byte, a file's two parts give each line within the limit once", () => {
  const path = join(sandbox().root, "lines");
  const line = fc.tuple(fc.constantFrom("a", "é", "語"), fc.constantFrom(0, 1, 9, 32_767, 32_768, 70_000));
  const property = fc.property(fc.array(line, { maxLength: 6 }), fc.nat(), fc.boolean(), (shapes, seed, isEnded) => {
    const lines = [...shapes.map(([letter, count]) => letter.repeat(count)), "last"];
    const bytes = Buffer.from(lines.join("\n") + (isEnded ? "\n" : ""));
    writeFileSync(path, bytes);
    const [cut, maxLineBytes] = [seed % (bytes.length + 1), 100_000];
    const read = [...readLines(path, { maxLineBytes, end: cut }), ...readLines(path, { maxLineBytes, start: cut })];
    expect(read).toEqual(lines.filter((text) => Buffer.byteLength(text) <= maxLineBytes));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("the handoff looks only at recent Codex transcripts, and the listing reaches all", async () => {
  const box = sandbox();
  installFixture(box, "codex.jsonl");
  const other = '{"type":"session_meta","payload":{"cwd":"/elsewhere"}}\n';
  for (let index = 0; index < 600; index++)
    box.write({ [`~/.codex/sessions/2026/05/18/rollout-${index}.jsonl`]: other });
  expect((await box.perseus(["handoff"])).stdout).toStartWith("No conversation");
  expect((await box.perseus(["sessions", "list"])).stdout).toContain("`one`: Mend the sail");
  expect((await box.perseus(["handoff", "--session", "one"])).stdout).toEndWith(HANDOFF);
});

test("Claude Code's project folder is found in another letter case, as a drive letter may be", async () => {
  const box = sandbox();
  box.write({ [claudePath(box.ws.toUpperCase(), "one")]: jsonLines([{ cwd: box.ws, ...said("Mend the sail")[0] }]) });
  expect((await box.perseus(["handoff"])).stdout).toContain("Mend the sail");
});

const shown = async (box, id) => {
  const { entries } = JSON.parse((await box.perseus(["sessions", "show", id, "--json"])).stdout);
  return entries.flatMap(({ role, text }) => (role === "user" ? [text] : []));
};

test("of any tree of Claude Code's prompts, only the path to the last one is history", async () => {
  const box = sandbox();
  const property = fc.asyncProperty(fc.array(fc.nat(3), { minLength: 1, maxLength: 12 }), async (rewinds) => {
    let path = [];
    const turns = rewinds.map((back, index) => {
      path = path.slice(0, Math.max(0, path.length - back));
      const parentUuid = path.length > 0 ? `reply${path.at(-1)}` : null;
      path.push(`Step ${index}`);
      const uuid = path.at(-1);
      return [
        { ...said(uuid)[0], uuid, parentUuid },
        { ...replied("Done")[0], uuid: `reply${uuid}`, parentUuid: uuid },
      ];
    });
    writeClaude(box, "one", turns);
    expect(await shown(box, "one")).toEqual(path);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a message typed mid-turn counts once, however it was recorded", async () => {
  const box = sandbox();
  const queue = (content) => [{ type: "queue-operation", operation: "remove", reason: "absorbed_mid_turn", content }];
  const attached = (prompt, commandMode = "prompt") => [
    { type: "attachment", attachment: { type: "queued_command", commandMode, prompt } },
  ];
  const both = (text, mode) => [...queue(text), ...attached(text, mode)];
  writeClaude(box, "one", [
    said("Go"),
    queue("A"),
    attached("B"),
    attached("B"),
    both("C"),
    both("C"),
    both("D", "task"),
  ]);
  expect(await shown(box, "one")).toEqual(["Go", "A", "B", "B", "C", "C"]);
});

test("Codex's rolled-back turns are left out", async () => {
  const box = sandbox();
  const record = (type, payload) => ({ timestamp: "2026-05-17T20:00:00Z", type, payload });
  const prompt = (text) => record("response_item", { type: "message", role: "user", content: [{ text }] });
  const lines = [
    prompt("A"),
    prompt("B"),
    prompt("C"),
    record("event_msg", { type: "thread_rolled_back", num_turns: 2 }),
  ];
  box.write({
    "~/.codex/sessions/rollout-one.jsonl": jsonLines([record("session_meta", { cwd: box.ws }), ...lines, prompt("D")]),
  });
  expect(await shown(box, "one")).toEqual(["A", "D"]);
});

test("Cursor's project is found from its folder's name, and a prompt's time from its wrapper", async () => {
  const box = sandbox({ "my app/.perseus/config.yaml": "" });
  box.cwd = box.path("my app");
  const text =
    "<timestamp>Sunday, May 17, 2026, 10:00 PM (UTC+2)</timestamp>\n<user_query>\nMend the sail\n</user_query>";
  const edit = { type: "tool_use", name: "StrReplace", input: { path: join(box.cwd, "sail.ts") } };
  const project = box.cwd.replace(/[^A-Za-z0-9]+/g, "-").replace(/^-/, "");
  box.write({
    [`~/.cursor/projects/${project}/agent-transcripts/one/one.jsonl`]: jsonLines([
      { role: "user", message: { content: [{ type: "text", text }] } },
      { role: "assistant", message: { content: [edit] } },
      { type: "turn_ended", status: "success" },
    ]),
  });
  expect((await box.perseus(["handoff"])).stdout).toContain("Mend the sail\n> - **Files changed:** `sail.ts`");
  box.cwd = box.ws;
  const { sessions } = JSON.parse((await box.perseus(["sessions", "list", "--all", "--json"])).stdout);
  expect(sessions).toMatchObject([{ folder: box.path("my app"), started: "2026-05-17T20:00:00+00:00" }]);
});

test("a Hermes skill's text is left out and the request kept, in every profile of the configured home", async () => {
  const session = (content) => JSON.stringify({ messages: [{ role: "user", content }] });
  const invoked =
    '[IMPORTANT: The user has invoked the "tides" skill. The full skill content is loaded below.]\n\nBody.';
  const box = sandbox({
    "~/.perseus/config.yaml": "keryx:\n  hermes_home: ~/agent\n",
    "~/agent/sessions/session_bare.json": session(invoked),
    "~/agent/profiles/work/sessions/session_one.json": session(
      `${invoked}\n\nThe user has provided the following instruction alongside the skill invocation: Mend it\n\n[Runtime note: x]`,
    ),
    "~/agent/profiles/play/sessions/session_two.json": session(
      '[IMPORTANT: The user has invoked the "/a /b" skill bundle, loading 2 skills.]\nUser instruction: Mend it\n\n[Loaded as part of the bundle]\nBody.',
    ),
  });
  const all = [...(await shown(box, "bare")), ...(await shown(box, "one")), ...(await shown(box, "two"))];
  expect(all).toEqual(["/tides", "/tides Mend it", "/a /b Mend it"]);
});

test("in a crowded folder, a new or resumed conversation is found, and a damaged list is made again", async () => {
  const box = sandbox();
  const write = (id, at) => writeClaude(box, id, [said("Mend the sail")], { at });
  const last = async (env) => JSON.parse((await box.perseus(["handoff", "--json"], { env })).stdout).id;
  for (let index = 0; index <= MANY_FILES; index++) write(`c${index}`, 1000 + index);
  expect(await last()).toBe(`c${MANY_FILES}`);
  write("new", 5000);
  expect(await last()).toBe("new");
  write("c1", 6000);
  box.write({ "~/.claude/history.jsonl": jsonLines([{ sessionId: "c1" }]) });
  expect(await last()).toBe("c1");
  write("c2", 7000);
  const later = { PERSEUS_NOW: "2040-01-01T00:00:00Z" };
  expect(await last(later)).toBe("c2");
  write("c3", 8000);
  const lists = join(box.state, "cache/transcripts");
  writeFileSync(join(lists, readdirSync(lists)[0]), "{");
  expect(await last(later)).toBe("c3");
});
