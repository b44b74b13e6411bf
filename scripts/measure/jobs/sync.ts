import { existsSync, rmSync } from "node:fs";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure, median, wordSource } from "../harness.ts";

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
];

export default function suite(box: Sandbox): Figure[] {
  const words = wordSource();
  for (let index = 0; index < 30; index++) {
    const text = `---\nname: agent-${index}\ndescription: ${words(20)}\n---\n${words(600)}\n`;
    box.write({ [`.perseus/agents/agent-${index}.agent.md`]: text, [`.rulesync/subagents/agent-${index}.md`]: text });
  }
  for (let index = 0; index < 60; index++) {
    const text = `---\nname: skill-${index}\ndescription: ${words(30)}\n---\n${words(600)}\n`;
    box.write({
      [`.perseus/skills/skill-${index}/SKILL.md`]: text,
      [`.rulesync/skills/skill-${index}/SKILL.md`]: text,
    });
  }
  const clear = (): void => {
    for (const name of OUTPUTS) rmSync(box.path(name), { recursive: true, force: true });
  };
  const timePeer = (command: string[], before?: () => void): number => {
    before?.();
    const startedAt = performance.now();
    const flags = ["--targets", Object.values(TARGETS).join(), "--features", "subagents,skills"];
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
    measure(box, `\`agents sync\`, 30 agents and 60 skills: ${name}`, args, { ...job, runs: 11 }),
  );
  return ours.map((figure, index) => {
    if (!PEER) return { ...figure, note: "Set RULESYNC to compare" };
    const ms = median(Array.from({ length: 3 }, () => timePeer(PEER, jobs[index]?.before)));
    return { ...figure, note: `rulesync: ${ms.toFixed(0)} ms, ${(ms / (figure.ms ?? ms)).toFixed(1)} times as long` };
  });
}
