import { rmSync } from "node:fs";
import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure, wordSource } from "../harness.ts";

const LOG = "~/.perseus/pythia_log.jsonl";
const SUGGEST = ["suggest", "rotate the zeppelin certificate"];
const DIFFERENT_TASKS = 97;
const FOUND = { expect: "skill:skill-42\n" };

export default function suite(box: Sandbox): Figure[] {
  const words = wordSource();
  // Encoding 10,000 different tasks would take minutes, and the suite `encoder` measures that. A repeated task is
  // encoded once, but each label of it is still learnt and compared.
  const tasks = Array.from({ length: DIFFERENT_TASKS }, () => words(12));
  const writeSkill = (index: number): void => {
    const about = index === 42 ? "Rotate the zeppelin certificate" : words(index < 100 ? 25 : 3);
    const text = `---\nname: skill-${index}\ndescription: ${about}\n---\n${words(300)}\n`;
    box.write({ [`~/.hermes/skills/group${index % 10}/skill-${index}/SKILL.md`]: text });
  };
  for (let index = 0; index < 100; index++) writeSkill(index);
  const reindex = (): unknown => Bun.spawnSync([BINARY, "vault", "reindex"], { cwd: box.cwd, env: box.env });
  reindex();
  const small = measure(box, "suggest: 100 skills", SUGGEST, FOUND);

  for (let index = 100; index < 1000; index++) writeSkill(index);
  const entries = Array.from({ length: 10_000 }, (_, index) => {
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, index)).toISOString();
    const entry = {
      version: 1,
      timestamp,
      task: tasks[index % DIFFERENT_TASKS],
      response: `skill:skill-${index % 1000}`,
    };
    return `${JSON.stringify({ ...entry, accepted: index % 7 > 0 })}\n`;
  });
  box.write({ [LOG]: entries.join("") });
  reindex();
  const large = `suggest: 1,000 short skills, 10,000 labels of ${DIFFERENT_TASKS} tasks`;
  const after = (before: () => void): { expect: string; runs: number; before(): void } => ({
    ...FOUND,
    runs: 5,
    before,
  });
  const removeIndex = (): void => rmSync(box.path("~/.perseus/cache/suggest"), { recursive: true, force: true });
  const acceptLatest = (): void => {
    const { success } = Bun.spawnSync([BINARY, "oracle", "accept", "latest"], { cwd: box.cwd, env: box.env });
    if (!success) throw new Error("`oracle accept` went wrong");
  };
  const labelOneMore = (): void => {
    entries.push(entries[entries.length % 1000] as string);
    box.write({ [LOG]: entries.join("") });
  };
  return [
    small,
    measure(box, `${large}, no index`, SUGGEST, after(removeIndex)),
    measure(box, large, SUGGEST, FOUND),
    measure(box, `${large}, after \`oracle accept\``, SUGGEST, after(acceptLatest)),
    measure(box, `${large}, after another program adds a label`, SUGGEST, after(labelOneMore)),
    measure(
      box,
      `${large}, after a skill is reworded`,
      SUGGEST,
      after(() => writeSkill(7)),
    ),
  ];
}
