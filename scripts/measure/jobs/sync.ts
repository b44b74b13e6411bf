import { existsSync, rmSync } from "node:fs";
import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";
import { atTwoSizes, type Figure, measure, median, wordSource } from "../harness.ts";

// RULESYNC is the command line of rulesync, installed anywhere, such as "node /opt/rulesync/dist/cli/index.js".
const PEER = process.env.RULESYNC?.split(" ");
/** Our name and the peer's for each assistant that both support. */
const TARGETS = {
  "claude-code": "claudecode",
  codex: "codexcli",
  opencode: "opencode",
  copilot: "copilot",
  cursor: "cursor",
  cline: "cline",
  windsurf: "devin",
  rovodev: "rovodev",
  continue: "continue",
  hermes: "hermesagent",
};
const OUTPUTS = [
  ".claude",
  ".codex",
  ".agents",
  ".opencode",
  ".github",
  ".cursor",
  ".cline",
  ".devin",
  ".rovodev",
  ".continue",
  ".hermes",
  ".perseus/agents.lock.json",
  "CLAUDE.md",
  "AGENTS.md",
  "opencode.json",
  "opencode.jsonc",
  ".cursorignore",
  ".clineignore",
  ".codeiumignore",
  ".continueignore",
];

/** The same rules, permissions, hooks and files to ignore, in each tool's own sources. */
function writeSetUp(box: Sandbox, words: (count: number) => string): void {
  for (let index = 0; index < 10; index++) {
    const [head, body] = [index === 0 ? "root: true" : `globs: ["part-${index}/**"]`, words(150)];
    const text = `---\ndescription: Rule ${index}\n${head}\n---\n${body}\n`;
    box.write({ [`.perseus/instructions/rule-${index}.md`]: text, [`.rulesync/rules/rule-${index}.md`]: text });
  }
  const patterns = (start: string): string[] => Array.from({ length: 15 }, (_, index) => `${start}-${index} *`);
  const decided = { allow: patterns("build"), deny: patterns("deploy") };
  const bash = Object.entries(decided).flatMap(([decision, all]) => all.map((pattern) => [pattern, decision]));
  const rules = Object.entries(decided).map(([decision, all]) => [decision, all.map((pattern) => `Bash(${pattern})`)]);
  const [matcher, command, ignored] = ["Bash", "./guard.sh", ".env\nsecrets/\n*.pem\n"];
  box.write({
    ".perseus/permissions.json": JSON.stringify(Object.fromEntries(rules)),
    ".rulesync/permissions.json": JSON.stringify({ permission: { bash: Object.fromEntries(bash) } }),
    ".perseus/hooks.json": JSON.stringify({ PreToolUse: [{ matcher, hooks: [{ command }] }] }),
    ".rulesync/hooks.json": JSON.stringify({ version: 1, hooks: { preToolUse: [{ matcher, command }] } }),
    ".perseus/ignore": ignored,
    ".rulesync/.aiignore": ignored,
  });
  Bun.spawnSync([BINARY, "trust", "allow"], { cwd: box.cwd, env: box.env });
}

function figuresAt(box: Sandbox, scale: number): Figure[] {
  const [agents, skills] = [30 * scale, 60 * scale];
  const words = wordSource();
  for (let index = 0; index < agents; index++) {
    const text = `---\nname: agent-${index}\ndescription: ${words(20)}\n---\n${words(600)}\n`;
    box.write({ [`.perseus/agents/agent-${index}.agent.md`]: text, [`.rulesync/subagents/agent-${index}.md`]: text });
  }
  for (let index = 0; index < skills; index++) {
    const text = `---\nname: skill-${index}\ndescription: ${words(30)}\n---\n${words(600)}\n`;
    box.write({
      [`.perseus/skills/skill-${index}/SKILL.md`]: text,
      [`.rulesync/skills/skill-${index}/SKILL.md`]: text,
    });
  }
  writeSetUp(box, words);
  const clear = (): void => {
    for (const name of OUTPUTS) rmSync(box.path(name), { recursive: true, force: true });
  };
  const timePeer = (command: string[], before?: () => void): number => {
    before?.();
    const startedAt = performance.now();
    const flags = [
      "--targets",
      Object.values(TARGETS).join(),
      "--features",
      "subagents,skills,rules,permissions,hooks,ignore",
    ];
    const run = Bun.spawnSync([...command, "generate", ...flags], { cwd: box.cwd, env: box.env });
    const ms = performance.now() - startedAt;
    if (run.exitCode === 0 && existsSync(box.path(".codex/agents/agent-29.toml"))) return ms;
    throw new Error(`rulesync went wrong:\n${run.stdout}${run.stderr}`);
  };
  const args = ["agents", "sync", "--target", Object.keys(TARGETS).join()];
  const jobs = [
    { name: "first sync", expect: "files changed, 0 up to date", before: clear },
    { name: "no change", expect: ": up to date" },
  ];
  const ours = jobs.map(({ name, ...job }) =>
    measure(box, `\`agents sync\`, ${agents} agents, ${skills} skills and a set-up: ${name}`, args, {
      ...job,
      runs: 11,
    }),
  );
  return ours.map((figure, index) => {
    if (scale > 1) return figure;
    if (!PEER) return { ...figure, note: "Set RULESYNC to compare" };
    const ms = median(Array.from({ length: 3 }, () => timePeer(PEER, jobs[index]?.before)));
    return { ...figure, note: `rulesync: ${ms.toFixed(0)} ms, ${(ms / (figure.ms ?? ms)).toFixed(1)} times as long` };
  });
}

export default function suite(): Promise<Figure[]> {
  return atTwoSizes(figuresAt);
}
