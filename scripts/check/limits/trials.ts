import { templateCard } from "../../../src/attention/cards/template.ts";
import { workspaceHash } from "../../../src/core/workspace.ts";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { claudePath, jsonLines, said } from "../../../test/support/transcripts.ts";
import { type Files, type Job, render, repeated } from "./run.ts";
import { command, filled, KIB, letters, MIB, piped, type Trial, trial } from "./trial.ts";

function nestedJson(depth: number): string {
  return `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
}

function includeChain(depth: number): Job {
  const links = Array.from({ length: depth }, (_, n) => [
    `${n}.md`,
    `@perseus\n${n + 1 < depth ? `@include ${n + 1}.md` : "end"}\n`,
  ]);
  return render("@include 0.md\n", Object.fromEntries(links));
}

function ownPattern(pattern: string): Job {
  return render("@date\n", { ".perseus/config.yaml": `redaction:\n  patterns:\n  - pattern: '${pattern}'\n` });
}

function stored(folder: string, box: Sandbox): string {
  return `~/.perseus/${folder}/${workspaceHash(box.ws)}`;
}

function shell(source: string, files: Files = {}): Job {
  const gate = { "~/.perseus/config.yaml": "render:\n  allow_query_shell: true\n" };
  return { ...render(source, { ...gate, ...files }), env: { PERSEUS_ALLOW_DANGEROUS: "1" } };
}

function longRecord(size: number, box: Sandbox): Job {
  const [first] = said("hello");
  const records = [{ ...first, cwd: box.ws }];
  const long = JSON.stringify(first).padEnd(size);
  return command("sessions show one", { [claudePath(box.ws, "one")]: `${jsonLines(records)}${long}\n` });
}

/** `size` counts the header. */
function lspMessage(size: number): string {
  const header = (length: number): string => `Content-Length: ${length}\r\n\r\n`;
  const length = size - header(size).length;
  return header(length) + '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}'.padEnd(length);
}

const AGENT = "---\nname: a\ndescription: d\n---\n";
const SKILL = { ".perseus/skills/a/SKILL.md": AGENT };
const POLICY = JSON.stringify({
  schema: "keryx.policy.v1",
  collector: "keryx-a",
  version: 1,
  updated_at: "2026-05-18T09:00:00Z",
  rules: [],
  thresholds: { spend_requires_approval_always: true },
  track_record: {},
});
const SCHEMA = { "s.yaml": "type: map\n" };

export const TRIALS: readonly Trial[] = [
  trial("config file", MIB, (n) => render("@date\n", { ".perseus/config.yaml": filled(n) })),
  trial(
    "YAML aliases",
    4096,
    (n) => render("@read a.yaml path=b\n", { "a.yaml": `a: &a ${letters(1023)}\nb: x\nc:\n${"- *a\n".repeat(n)}` }),
    /aliases repeat/,
  ),
  trial("YAML entries", 250_000, (n) =>
    render("@read a.yaml path=b\n", { "a.yaml": `b: &b x\n${"k: 1\n".repeat(n - 1)}` }),
  ),
  trial("JSON entries, read three times", 2_000_000, (n) =>
    render("@read a.json path=0\n".repeat(3), { "a.json": `[${"1,".repeat(n - 1)}1]` }),
  ),
  trial("TOML entries", 750_000, (n) =>
    render("@read a.toml path=k0\n", { "a.toml": repeated(n, (i) => `k${i}=1\n`) }),
  ),
  trial("length of a pattern", 20_000, (n) => ownPattern(letters(n))),
  trial("count in a pattern", 1000, (n) => ownPattern(`x{${n}}`), /repeat count/),
  trial("size of a pattern", 49, (n) => ownPattern(`(?:${letters(n)}){1000}`)),
  trial("** in an ignore rule", 4, (n) => render("@tree .\n", { ".gitignore": `${"**/a/".repeat(n)}b\n` })),
  trial("source", 16 * MIB, (n) => command("render s.md", { "s.md": filled(n, "@perseus\n") })),
  trial("nested blocks", 64, (n) => render(`${"@if env.set HOME\n".repeat(n)}x\n${"@endif\n".repeat(n)}`), /nest/),
  trial("nested includes", 5, includeChain, /max_include_depth/),
  trial("directives in a render", 20_000, (n) => render("@date\n".repeat(n))),
  trial("results in a render", 127, (n) => render("@read a.txt\n".repeat(n), { "a.txt": filled(512 * KIB) })),
  trial("input of validate", 16 * MIB, (n) => piped("validate --schema s.yaml", filled(n, "a: 1\n"), SCHEMA)),
  trial("pack", 256 * KIB, (n) =>
    command("pack show", {
      ".perseus/pack.yaml": filled(n, "version: 1\nrenders:\n- source: .perseus/context.md\n  output: o.md\n"),
    }),
  ),
  trial("@read", 512 * KIB, (n) => render("@read a.txt\n", { "a.txt": filled(n) }), /max_read_bytes/),
  trial("@include", 512 * KIB, (n) => render("@include a.md\n", { "a.md": filled(n) }), /max_include_bytes/),
  trial(
    "file that a directive opens",
    50 * MIB,
    (n) => render("@read a.txt\n", { "a.txt": filled(n) }),
    /max_safe_read_bytes/,
  ),
  trial(
    "parts of a path",
    32,
    (n) => render(`@read a.json path=a${".a".repeat(n - 1)}\n`, { "a.json": nestedJson(40) }),
    /⚠/,
  ),
  trial(
    "nesting of a value",
    128,
    (n) => render("@read a.json path=a\n", { "a.json": nestedJson(n + 1) }),
    /nests more/,
  ),
  trial("shift of @date", 365_000, (n) => render(`@date offset=+${n}d\n`)),
  trial("manifest of @project", MIB, (n) => render("@project\n", { Makefile: filled(n, "test:\n") })),
  trial(
    "output of @query",
    256 * KIB,
    (n) => shell('@query "cat a.txt"\n', { "a.txt": filled(n) }),
    /max_query_bytes|cut|truncated/,
  ),
  trial("time of @query", 1, (n) => shell(`@query "sleep ${n}" timeout=1.5\n`), /timed out/),
  trial("transcript record", 16 * MIB, longRecord, /skipped/),
  trial(
    "MCP message",
    4 * MIB,
    (n) => piped("mcp serve", `${'{"jsonrpc":"2.0","id":1,"method":"ping"}'.padEnd(n)}\n`),
    /error|limit/,
  ),
  trial("LSP message", 16 * MIB, (n) => piped("serve --lsp", lspMessage(n)), /^(?!.*capabilities)/s),
  trial(
    "file that names MCP servers",
    32 * MIB,
    (n) => command("suggest tides", { ...SKILL, ".mcp.json": '{"mcpServers": {"tides": {"command": "a"}}}'.padEnd(n) }),
    /^(?!.*mcp:tides)/s,
  ),
  trial("card document", MIB, (n) =>
    piped("keryx validate-card -", JSON.stringify(templateCard("a", "keryx-a", 0)).padEnd(n)),
  ),
  trial("services", 200, (n) => render(`@services\n${"- name: a\n".repeat(n)}@end\n`)),
  trial("checkpoint field", 32_768, (n) => command("checkpoint --task", {}, letters(n))),
  trial("checkpoint file", MIB, (n, box) =>
    command("recover", {
      "~/.perseus/checkpoints/2026-05-18T0900.yaml": filled(
        n,
        `written: 2026-05-18T09:00:00Z\ntask: t\nworkspace: ${box.ws}\n`,
      ),
    }),
  ),
  trial("narrative file", 16 * MIB, (n, box) =>
    command("memory status", { [`${stored("memory", box)}.md`]: filled(n) }),
  ),
  trial("federation manifest", MIB, (n) =>
    command("memory federation list", { "~/.perseus/memory/federation.yaml": filled(n, "version: 1\n") }),
  ),
  trial("new note", MIB, (n) => piped("vault add -", filled(n))),
  trial("note title", 200, (n) => command("vault add text --title", {}, letters(n))),
  trial("note file", 4 * MIB, (n) => command("vault reindex", { "~/.perseus/memory/vault/a.md": filled(n) })),
  trial("vault results", 1000, (n) => command(`vault search a --limit ${n}`), /--limit/),
  trial("task title", 300, (n) => command("agora add", {}, letters(n))),
  trial("task body", 200_000, (n) => piped("agora add a --body -", letters(n))),
  trial("task file", MIB, (n) => command("agora list", { "tasks/task-1.md": filled(n) })),
  trial("message subject", 1000, (n) => command("inbox send", {}, letters(n))),
  trial("message body", 200_000, (n) => piped("inbox send a --body -", letters(n))),
  trial("message file", 2 * MIB, (n, box) =>
    command("inbox list", { [`${stored("inbox", box)}/m.yaml`]: filled(n, "sent_at: 2026-05-18\nsubject: s\n") }),
  ),
  trial("task of suggest", 20_000, (n) => command("suggest", {}, letters(n))),
  trial("assistant's settings", 16 * MIB, (n) =>
    command("install --target claude-code", { ".claude/settings.json": `{"a": "${letters(n - 10)}"}\n` }),
  ),
  trial("agent source", MIB, (n) => command("agents list", { ".perseus/agents/a.agent.md": filled(n, AGENT) })),
  trial("file of a skill", 16 * MIB, (n) =>
    command("agents sync --target claude-code", { ...SKILL, ".perseus/skills/a/b.txt": filled(n) }),
  ),
  trial(
    "files of a skill",
    2000,
    (n) =>
      command("agents list", {
        ...SKILL,
        ...Object.fromEntries(Array.from({ length: n - 1 }, (_, i) => [`.perseus/skills/a/${i}.txt`, "x"])),
      }),
    /may hold/,
  ),
  trial("policy file", MIB, (n) =>
    command("keryx policy show keryx-a", { "~/.perseus/keryx/policies/keryx-a.json": POLICY.padEnd(n) }),
  ),
  trial("prefetched directives", 1000, (n) =>
    command("prefetch", {
      ".perseus/config.yaml": `prefetch:\n  rules:\n  - trigger: date\n    prefetch:\n${repeated(n, (i) => `    - "@env V${i} @cache ttl=9"\n`)}`,
      ".perseus/context.md": "@perseus\n@date\n",
    }),
  ),
];
