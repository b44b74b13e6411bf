import { Database } from "bun:sqlite";
import { mkdirSync, readFileSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { Context } from "../../src/core/context.ts";
import { FEATURES } from "../../src/registry.ts";
import { ROOT } from "./sandbox.ts";

export const contextOf = (box) => new Context({ cwd: box.cwd, env: box.env, stderr() {} }, FEATURES);

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const claudePath = (folder, id) => `~/.claude/projects/${folder.replace(/[^A-Za-z0-9]/g, "-")}/${id}.jsonl`;

export const said = (text) => [{ type: "user", message: { content: text } }];
export const replied = (text) => [{ type: "assistant", message: { content: [{ type: "text", text }] } }];
export const used = (name, input, failed = false, output = "") => [
  { type: "assistant", message: { content: [{ type: "tool_use", id: "t", name, input }] } },
  {
    type: "user",
    message: { content: [{ type: "tool_result", tool_use_id: "t", is_error: failed, content: output }] },
  },
];

/** A Claude Code conversation made of `said`, `replied` and `used` turns, last changed at second `at`. */
export function writeClaude(box, id, turns, { folder = box.ws, at = 1_779_048_000 } = {}) {
  box.write({ [claudePath(folder, id)]: jsonLines(turns.flat().map((record) => ({ cwd: folder, ...record }))) });
  utimesSync(box.path(claudePath(folder, id)), at, at);
}

/** Where each fixture belongs. All hold the same conversation, with the word INJECTED wherever nobody typed. */
export const FIXTURE_PATHS = {
  "claude-code.jsonl": (box) => claudePath(box.ws, "one"),
  "codex.jsonl": () => "~/.codex/sessions/2026/05/17/rollout-2026-05-17T20-00-00-one.jsonl",
  "gemini.jsonl": () => "~/.gemini/tmp/ws/chats/session-2026-05-17T20-00-one.jsonl",
  "opencode.sql": () => "~/.local/share/opencode/opencode.db",
  "hermes.sql": () => "~/.hermes/state.db",
  "hermes.json": () => "~/.hermes/sessions/session_one.json",
};

/** For a database, gives the connection of its writer, still open and with everything in the write-ahead log. */
export function installFixture(box, name) {
  const path = FIXTURE_PATHS[name](box);
  const folder = JSON.stringify(box.ws).slice(1, -1);
  const text = readFileSync(join(ROOT, "test/fixtures/transcripts", name), "utf8").replaceAll("$WS", folder);
  if (name.startsWith("gemini")) box.write({ "~/.gemini/tmp/ws/.project_root": box.ws });
  if (!name.endsWith(".sql")) return box.write({ [path]: text });
  mkdirSync(dirname(box.path(path)), { recursive: true });
  const database = new Database(box.path(path));
  database.run(`PRAGMA journal_mode = WAL; ${text}`);
  return database;
}
