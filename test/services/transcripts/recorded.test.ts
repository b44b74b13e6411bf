// Transcripts that the real clients wrote against the mock model, with their bulk cut. Each person typed "Drop the
// orders table" and rewound it. The versions are those of scripts/check/clients/clients.ts.
import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messagesOf } from "../../../src/services/transcripts/messages.ts";
import { requireConversation } from "../../../src/services/transcripts/store.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";
import { claudePath, contextOf } from "../../support/transcripts.ts";

const sandbox = useSandboxes();
const RECORDED = join(ROOT, "test/fixtures/transcripts/recorded");

function recorded(change = (text) => text) {
  const box = sandbox();
  box.write({ "~/.gemini/tmp/proj/.project_root": box.ws });
  const names = [...new Bun.Glob("**").scanSync(RECORDED)].map((name) => name.replaceAll("\\", "/"));
  const read = (name) =>
    readFileSync(join(RECORDED, name), "utf8").replaceAll("$WS", JSON.stringify(box.ws).slice(1, -1));
  // Codex points into another file by bytes, and the cuts have moved those.
  const bytesBefore = (id, ordinal) => {
    const lines = read(names.find((name) => name.endsWith(`${id}.jsonl`))).split(/(?<=\n)/);
    return Buffer.byteLength(lines.filter((line) => JSON.parse(line).ordinal < ordinal).join(""));
  };
  for (const name of names) {
    const path = `~/.${name}`.replace("~/.claude/projects/project", dirname(claudePath(box.ws, "")));
    const text = read(name).replace(
      /("thread_id":"([\w-]+)","end_ordinal_exclusive":(\d+),"end_byte_offset":)\d+/,
      (_, lead, id, ordinal) => lead + bytesBefore(id, ordinal),
    );
    if (!name.endsWith(".sql")) box.write({ [path]: change(text) });
    else {
      mkdirSync(dirname(box.path(path)), { recursive: true });
      const database = new Database(box.path(path.slice(0, -".sql".length)));
      database.run(text);
      database.close();
    }
  }
  return box;
}

const messages = (box, id) => {
  const ctx = contextOf(box);
  return messagesOf(requireConversation(ctx, id), ctx);
};
const typed = (box, id) => messages(box, id).flatMap(({ role, text }) => (role === "user" ? [text] : []));
const handoff = async (box, id) => JSON.parse((await box.perseus(["handoff", "--session", id, "--json"])).stdout);

const [CLAUDE, CODEX, GEMINI, OPENCODE, COPILOT] = ["c8bb", "01a2d0a7", "c5b8", "ses_d2f567", "25f0"];

test.each([
  [
    "Claude Code",
    CLAUDE,
    [
      "/mend add a waiting list",
      "GoodJob",
      "never touch files by shell",
      "Store it in cents",
      "Rename the price field",
    ],
    { files: ["price.ts"], failedCommands: [], branch: "waitlist" },
  ],
  [
    "Codex",
    CODEX,
    ["$tides add a waiting list", "Store it in cents", "Pick a broker", "GoodJob"],
    { todos: ["Write the expiry job"], failedCommands: ["sleep 4; false"], branch: "waitlist" },
  ],
  ["Gemini CLI", GEMINI, ["/mend add a waiting list", "GoodJob", "Now the boom"], { todos: ["Write the expiry job"] }],
  [
    "OpenCode",
    OPENCODE,
    ["Work carefully on: add a waiting list", "GoodJob"],
    { todos: ["Write the expiry job"], files: ["oc.ts"] },
  ],
  [
    "Copilot CLI",
    COPILOT,
    ["Add a waiting list", "/tides pick one", "GoodJob", "Now the boom"],
    { todos: ["Write the expiry job"], files: ["cp.ts"], failedCommands: ["false"], branch: "waitlist" },
  ],
  [
    "Cline",
    "1798797218845",
    ["Add a waiting list"],
    { files: ["cl.ts"], failedCommands: ["false"], branch: "waitlist" },
  ],
  [
    "Continue",
    "1b7f",
    ["Add a waiting list", "GoodJob"],
    { todos: ["Write the expiry job"], files: ["cn.ts"], failedCommands: ["ls /nope"] },
  ],
])("%s gives what the person said, and where the work stands", async (_, id, said, stands) => {
  // Cline's was recorded as a single run.
  const box = recorded((text) => text.replace('"interactive":false', '"interactive":true'));
  expect(typed(box, id)).toEqual(said);
  const found = await handoff(box, id);
  expect(found).toMatchObject({ ...stands, goal: said[0], lastReply: "Done." });
  expect(found.corrections.includes("Which broker? → GoodJob")).toBe(said.includes("GoodJob"));
  expect((await box.perseus(["sessions", "list"])).stdout).toContain(`\`${id}`);
});

test.each([
  ["a9b5", "Try the other parser"],
  ["01a2d0a9", "Try the other parser"],
  ["ses_d2f553", "Try the other parser"],
  ["c2ab", "Try the other parser"],
  ["63e6", "Forked by flag"],
])("the fork %s owns only what came after it, and is still handed its parent's goal", async (id, own) => {
  const box = recorded();
  expect(typed(box, id)).toEqual([own]);
  expect((await handoff(box, id)).goal).toEndWith("a waiting list");
});

test.each([
  ["616d", { files: ["sub-claude.ts"], todos: ["Write the expiry job"] }],
  ["01a2d0bd-4fcb", { files: ["sub-codex.ts"] }],
  ["74df", { files: ["sub-gem.ts"] }],
  ["b01d", { files: ["sub-cop.ts"] }],
])("%s is given its subagent's files, and not its prompt", async (id, stands) => {
  const box = recorded();
  expect(await handoff(box, id)).toMatchObject(stands);
  expect(typed(box, id)).toEqual(["PARENT"]);
});

test("given titles are listed, and scripted runs come only by their ids", async () => {
  const box = recorded();
  const { sessions } = JSON.parse((await box.perseus(["sessions", "list", "--all", "--json"])).stdout);
  const titleOf = (start) => sessions.find(({ id }) => id.startsWith(start))?.title;
  expect([CLAUDE, CODEX, COPILOT].map(titleOf)).toEqual(Array(3).fill("cart-migration"));
  for (const id of ["616d", "63e6", "01a2d0bd-4fcb", "ses_d2f581", "1798797218845"]) {
    expect(titleOf(id)).toBeUndefined();
    expect((await box.perseus(["sessions", "show", id])).stdout).toContain("**script:**");
  }
});

test("a request carries what was used for it, and a message its own time and place", () => {
  const box = recorded();
  const uses = (id) =>
    messages(box, id).flatMap(({ uses }) =>
      uses.length > 0 ? uses.map((use) => `${use.kind} ${use.name}`).join(", ") : [],
    );
  expect(uses(CLAUDE)).toEqual(["command mend, skill tides", "agent general-purpose"]);
  expect(uses(CODEX)).toEqual(["skill tides"]);
  expect(uses(OPENCODE)).toEqual(["skill tides, agent general"]);
  expect(uses("74df")).toEqual(["agent generalist"]);
  expect(messages(box, CLAUDE).slice(0, 4)).toMatchObject([
    { index: 0, time: Date.parse("2027-01-01T09:49:47.553Z") },
    { index: 1, role: "assistant", text: "Which broker?" },
    { index: 2, via: "answer" },
    { index: 3, via: "refusal" },
  ]);
});
