import { utimesSync } from "node:fs";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { jsonLines, replied, said, used, writeClaude } from "../../../test/support/transcripts.ts";
import { type Figure, measure, median, wordSource } from "../harness.ts";

const [FEW, MANY] = [50, 5000];
const ROUNDS = 5;
const FIRST_SECOND = 1_779_048_000;

/** The start hook among few conversations and among many, of 100 KB each: all this project's, then most of them others'. */
export default async function suite(box: Sandbox): Promise<Figure[]> {
  const words = wordSource();
  const work = Array.from({ length: 20 }, () => [
    ...used("Bash", { command: words(4) }, false, words(1050)),
    ...replied(words(80)),
  ]);
  const item = (role: string, text: string): object => ({
    type: "response_item",
    payload: { type: "message", role, content: [{ text }] },
  });
  const codexWork = jsonLines([item("user", "Mend the sail"), item("assistant", words(24_000))]);
  const claude = (index: number, folder: string): void =>
    writeClaude(box, `c${index}`, [said("Mend the sail"), ...work], { folder, at: FIRST_SECOND + index * 600 });
  const codex = (index: number, folder: string): void => {
    const at = FIRST_SECOND + index * 600;
    const stamp = new Date(at * 1000).toISOString().slice(0, 19).replaceAll(":", "-");
    const path = `~/.codex/sessions/${stamp.slice(0, 10).replaceAll("-", "/")}/rollout-${stamp}-c${index}.jsonl`;
    box.write({ [path]: jsonLines([{ type: "session_meta", payload: { id: `c${index}`, cwd: folder } }]) + codexWork });
    utimesSync(box.path(path), at, at);
  };
  const layouts: Record<string, (index: number) => void> = {
    "all in this project": (index) => claude(index, box.ws),
    "two assistants, a fifth in this project": (index) =>
      (index % 2 ? claude : codex)(index, index % 5 ? `/elsewhere/${index % 40}` : box.ws),
  };
  await box.sh('git init -q -b main && "$PERSEUS" init && git add -A && git commit -qm "Start"');
  const figures: Figure[] = [];
  let calls = 0;
  for (const [layout, write] of Object.entries(layouts)) {
    for (const count of [FEW, MANY]) {
      for (let index = 0; index < count; index++) write(index);
      await box.sh(
        `mkdir "$HOME/${count}" && for d in .claude .codex; do mkdir -p "$HOME/$d" && mv "$HOME/$d" "$HOME/${count}"; done`,
      );
    }
    const start = (count: number): number => {
      box.env.CLAUDE_CONFIG_DIR = box.path(`~/${count}/.claude`);
      box.env.CODEX_HOME = box.path(`~/${count}/.codex`);
      return measure(box, "", ["hook", "session-start", "--host", "claude-code"], {
        expect: "Mend the sail",
        get stdin() {
          return JSON.stringify({ session_id: `new${calls++}`, cwd: box.ws });
        },
      }).ms as number;
    };
    // In turns, so that a change in the machine's load falls on both.
    const pairs = Array.from({ length: ROUNDS }, () => [start(FEW), start(MANY)] as const);
    const ratio = median(pairs.map(([few, many]) => many / few));
    figures.push(
      { job: `\`hook session-start\`: 50 conversations, ${layout}`, ms: median(pairs.map(([few]) => few)) },
      {
        job: `\`hook session-start\`: 5,000 conversations (500 MB), ${layout}`,
        ms: median(pairs.map(([, many]) => many)),
        note: `${ratio.toFixed(2)} times as slow; the target is 1.5`,
      },
    );
    await box.sh(`rm -r "$HOME/${FEW}" "$HOME/${MANY}"`);
  }
  return figures;
}
