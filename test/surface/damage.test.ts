// Spoils each format of spec/formats.md, and holds it to the page's rules for missing, damaged and newer files.
import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isValidSecret, makeSecret } from "../../src/attention/web/logins.ts";
import { Context } from "../../src/core/context.ts";
import { shortlistedNames } from "../../src/memory/checkpoints/shortlist.ts";
import { FEATURES } from "../../src/registry.ts";
import { readHealth, writeHeartbeat } from "../../src/servers/watch/store.ts";
import { FURNISHINGS } from "../../src/services/workers/workplace.ts";
import { describeError } from "../../src/system/failure.ts";
import { PROGRESS as WAVE_PROGRESS } from "../../src/team/waves/store.ts";
import { sha256 } from "../../src/text/scalars.ts";
import { cardWith } from "../attention/cards/inbox.ts";
import { addHermes } from "../attention/hermes/support.ts";
import { ROOT, useSandboxes } from "../support/sandbox.ts";
import { said, writeClaude } from "../support/transcripts.ts";

const sandbox = useSandboxes();
const fixture = (name) => readFileSync(join(ROOT, "test/fixtures", name), "utf8");
const put = (path, name) => (box) => box.write({ [path]: fixture(name) });
const render = (source) => (box) => box.render(`${source}\n`);
const fed = (line, input) => (box) => box.perseus(line.split(" "), { stdin: JSON.stringify(input) });
const git = (box) => box.sh("git init -q && git commit -q --allow-empty -m first");
const config = (values) => (box) => box.write({ "~/.perseus/config.yaml": JSON.stringify(values) });

/** For a store that only a server or a long run reaches. */
const direct = (work) => (box) => {
  const result = { code: 0, stdout: "", stderr: "" };
  try {
    work(new Context({ cwd: box.ws, env: box.env, stderr: (text) => (result.stderr += text) }, FEATURES), box);
    return result;
  } catch (error) {
    return { ...result, code: 1, stderr: describeError(error) };
  }
};

const SYNC = "agents sync --target codex";
const agent = (box) => box.write({ "agents/reader.agent.md": "---\ndescription: Reads\ntools: [read]\n---\nRead.\n" });
const skill = (box) => box.write({ ".claude/skills/deploy/SKILL.md": "---\ndescription: Deploy the site\n---\nGo.\n" });
const shell = (box) => box.write({ ".perseus/config.yaml": "render:\n  allow_query_shell: true\n" });
const settings = (box) => box.write({ ".claude/settings.json": "{}\n" });
const oldInstall = (box) =>
  put(
    `~/.perseus/installs/${sha256(box.path(".claude/settings.json")).slice(0, 16)}.json`,
    "install/record-v1.json",
  )(box);
const crowd = (box) => box.write(Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`many/${n}.yaml`, ""])));
const talk = (box) => {
  box.env.HERMES_VAULT_PATH = box.path("~/Brain");
  writeClaude(box, "one", [said("I prefer metric units. Never deploy on Fridays.")]);
};
const rejectOne = async (box) => {
  const { candidates } = JSON.parse((await box.perseus(["review", "--json"])).stdout);
  return box.perseus(["review", "reject", candidates[0].id]);
};
const ARCHIVE = [talk, "archive init", "archive export"];
const START = fed("hook session-start --host claude-code", { session_id: "one" });
const REMOVAL = [
  (box) => box.write({ "CLAUDE.md": "Start in `src/intake.js`.\n", "src/intake.js": "start();\n", "src/a.js": "" }),
  (box) => box.sh("git init -q && git add -A && git commit -qm a && git rm -q src/intake.js && git commit -qm b"),
];
const PROGRESS = { stage: "working", round: 0 };
const collector = config({ keryx: { collectors: [{ name: "mail", command: ["echo", '{"cards":[]}'] }] } });
const notifier = config({ keryx: { notify_target: "desktop" } });

/** Its name on the page, its files, and the steps that make it. After the damage, the last step runs again. */
const JSON_FORMATS = [
  ["Output record", "outputs/*/written.json", render("Hello"), "render .perseus/context.md -o OUT.md"],
  ["Cache entry", "cache/*.json", render("@env HOME @cache ttl=600")],
  ["Approval", "trust/*.json", shell, "trust allow"],
  ["Original of an installed file", "installed.json", settings, "install --target claude-code", "uninstall --dry-run"],
  ["Earlier install record", "installs/*.json", settings, oldInstall, "install --target claude-code --dry-run"],
  ["Hook marks", "conversations/*.json", "init", START],
  ["Watch heartbeat", "watch/*.json", direct((ctx) => [readHealth(ctx), writeHeartbeat(undefined, ctx)])],
  ["Where a workspace has been", "stays/*.json", git, "handoff"],
  ["Registration of a workspace", "workspaces/*.json", git, "checkpoint --task Tides"],
  [
    "List of a workspace's checkpoints",
    "cache/checkpoints/*.json",
    crowd,
    direct((ctx, box) => shortlistedNames(box.path("many"), () => false, ctx)),
  ],
  [
    "The tasks of a crowded folder",
    "cache/tasks/*.json",
    (box) => box.write(Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`tasks/task-${n}.md`, "# Job\n"]))),
    () => Bun.sleep(40),
    render("@agora"),
  ],
  ["Claim", "perseus-claims/*.json", git, "agora add Tides", "agora claim task-01 --agent a", "agora list"],
  ["Baseline of `@context-diff`", "context-diff-*.json", render("@context-diff")],
  [
    "Progress of a task",
    "progress.json",
    direct((_, box) => [
      WAVE_PROGRESS.read(box.path("progress.json")),
      WAVE_PROGRESS.write(box.path("progress.json"), PROGRESS),
    ]),
  ],
  [
    "Furnishings",
    "furnishings.json",
    direct((_, box) => [
      FURNISHINGS.read(box.path("furnishings.json")),
      FURNISHINGS.write(box.path("furnishings.json"), { files: [".env"], leavings: [] }),
    ]),
  ],
  [
    "What conversations used",
    "skill-uses/*.json",
    skill,
    (box) => void writeClaude(box, "one", [said("/deploy the new landing page")]),
    "suggest deploy",
  ],
  ["Conversations that `suggest` has read", "suggest/*.look", skill, "suggest deploy"],
  [
    "Skills that the hook brought up",
    "suggest/*.hints",
    skill,
    fed("hook prompt --host claude-code", { prompt: "deploy the site" }),
  ],
  ["Its tally", "suggestion-tally.json", skill, "suggest deploy"],
  [
    "Skill candidate",
    "skill-candidates/*.json",
    put("~/.perseus/skill-candidates/a.json", "skill-candidates/v1/reset-staging-data.json"),
    "skills list --all",
  ],
  ["Sync manifest", "agents.lock.json", agent, SYNC],
  [
    "Codex tool limits",
    "*.limits.json",
    agent,
    SYNC,
    fed("hook pre-tool --host codex", { agent_type: "reader", tool_name: "Bash" }),
  ],
  [
    "Sync journal",
    "last.json",
    agent,
    SYNC,
    (box) => box.write({ "agents/reader.agent.md": "---\ndescription: New\n---\nGo.\n" }),
    "restore .codex/agents/reader.toml --list",
  ],
  ["Seal key", "seal.json", fed("keryx create-card -", cardWith(1)), "keryx list"],
  [
    "Inbox login",
    "logins/*.json",
    direct((ctx) => expect(isValidSecret("token", makeSecret("token", ctx), ctx)).toBe(true)),
  ],
  [
    "Policy",
    "policies/*.json",
    put("~/.perseus/keryx/policies/keryx-mail.json", "attention/policy-v1.json"),
    "keryx policy show keryx-mail",
  ],
  ["Collector state", "collectors/mail.json", collector, "keryx collect mail"],
  ["Waiting conversation", "waits/*.json", fed("hook notify", { session_id: "one", message: "May I?" })],
  [
    "What each collector's last policy scan",
    "scanned.json",
    put("~/.perseus/keryx/policies/keryx-mail.json", "attention/policy-v1.json"),
    "keryx tick",
  ],
  ["Digest clock", "digest.json", notifier, "keryx tick"],
  ["Hermes plugin record", "perseus.json", (box) => void addHermes(box), "keryx setup"],
  ["Review state", ".consolidate_state.json", ...ARCHIVE, "archive consolidate"],
  [
    "What `@project` last found",
    "project/*.json",
    (box) =>
      box.write({
        "a.md": "@perseus\n@project\n",
        ...Object.fromEntries(Array.from({ length: 80 }, (_, n) => [`src/${n}.go`, ""])),
      }),
    (box) => box.sh("git init -q && git add -A"),
    "render a.md",
  ],
  ["What git said of removed paths", "verify/*.history.json", ...REMOVAL, "verify"],
  [
    "What git said of removed paths, and the start hook's last findings",
    "verify/*.claude-code.json",
    ...REMOVAL,
    START,
  ],
  ["Review decisions", "decided.json", talk, rejectOne, "review"],
  ["Gathered candidates", "gathered.json", talk, "review", "review"],
  ["What was read for them", "look.json", talk, "review", "review"],
  ["Statement cache", "statements-*.json", ...ARCHIVE, "archive consolidate"],
];

const OTHER_FORMATS = [
  ["Pack", "pack.yaml", "init", "render"],
  ["Checkpoint", "checkpoints/2*.yaml", "checkpoint --task Tides", "recover"],
  ["Narrative", "memory/*.md", "checkpoint --task Tides", "memory update"],
  ["Federation manifest", "federation.yaml", "memory federation subscribe self .", "memory federation list"],
  ["Note", "vault/**/*.md", "vault add Tides", "vault list"],
  ["Note index", "vault.index", "vault add Tides", "vault search tides"],
  ["Repository id", "perseus-id", git, "vault add Tides"],
  ["Task", "tasks/*.md", "agora add Tides", "agora list"],
  ["Message", "inbox/*/*.yaml", "inbox send Hello", "inbox list"],
  ["Suggestion log", "pythia_log.jsonl", skill, "suggest deploy", "oracle log"],
  ["Suggestion index", "suggest/*.index", skill, "suggest deploy"],
  ["Recall index", "recall/*.db", "vault add Tides", "recall tides"],
  ["Vectors", "vectors.db", skill, "suggest deploy"],
  ["Attention board", "board.db", fed("keryx create-card -", cardWith(1)), "keryx list"],
];

/** These lie inside a person's own file or have a rule of their own, which the tests of their feature hold. */
const NOT_HERE = [
  "Managed block",
  "Saved copies",
  "A plan that is being added",
  "Narrative archive",
  "Older transcripts",
  "Worktree id",
  "Hermes comment cache",
  "When a hook last had texts encoded",
  "Conversation note",
  "A whole state folder",
];

const ROWS = readFileSync(join(ROOT, "spec/formats.md"), "utf8")
  .split("\n## ")[0]
  .match(/^\|.*\|$/gm)
  .slice(2)
  .map((row) => row.split(/ ?\| ?/))
  .map(([, name, , rebuilt]) => ({ name: name.replace(/\[(.*?)\]\(.*?\)/, "$1"), isRebuilt: rebuilt !== "no" }));
const rowOf = (name) => ROWS.find((row) => row.name === name) ?? ROWS.find((row) => row.name.startsWith(name));

const DAMAGE = {
  "cut short": (text) => text.slice(0, text.length / 2),
  "not an object": () => "[]",
  "without its fields": (text) =>
    JSON.stringify(JSON.parse(text), (key, value) => (/^(|version|schema)$/.test(key) ? value : false)),
  newer: (text) =>
    text.replace(
      /("schema": ?(?:"[^"]*v)?)1/.test(text) ? /("schema": ?(?:"[^"]*v)?)1/ : /("(?:version|schema)": ?"?)\d/,
      "$19",
    ),
};

async function spoil([name, pattern, ...steps], damages) {
  const box = sandbox();
  const take = (step) => (typeof step === "string" ? box.perseus(step.split(" ")) : step(box));
  const find = (glob) => Array.from(new Bun.Glob(`**/${glob}`).scanSync({ cwd: box.root, dot: true, absolute: true }));
  let healthy = {};
  for (const step of steps) healthy = await take(step);
  const [path] = find(pattern);
  const text = readFileSync(path, "utf8");
  for (const [kind, damage] of Object.entries(damages)) {
    const spoilt = damage(text);
    expect(spoilt).not.toBe(text);
    writeFileSync(path, spoilt);
    const { code, stdout, stderr } = await take(steps.at(-1));
    if (rowOf(name).isRebuilt) {
      expect({ kind, code, stderr }).toEqual({ kind, code: healthy.code, stderr: healthy.stderr });
      continue;
    }
    expect(stderr + stdout).toContain(basename(path));
    if (damages === DAMAGE)
      expect(stderr + stdout).toMatch(kind === "newer" ? /newer Perseus\. Upgrade/ : /it is damaged: .+\. [A-Z]/);
    const copies = kind === "newer" ? [] : find(`${pattern}.damaged-*`);
    expect([path, ...copies].map((each) => readFileSync(each, "utf8"))).toContain(spoilt);
  }
}

for (const format of JSON_FORMATS) test(`damaged or newer: ${format[0]}`, () => spoil(format, DAMAGE));
for (const format of OTHER_FORMATS)
  test(`damaged: ${format[0]}`, () => spoil(format, { torn: () => `---\n${"a: [torn\n".repeat(20)}---\n` }));

test("every format on the page is here", () => {
  const covered = [...[...JSON_FORMATS, ...OTHER_FORMATS].map(([name]) => name), ...NOT_HERE].map(rowOf);
  expect(ROWS.filter((row) => !covered.includes(row))).toEqual([]);
});
