// Setting a project up and reviewing what was said in it, at an ordinary size and at ten times that.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { replied, said, writeClaude } from "../../../test/support/transcripts.ts";
import { type Figure, measure, newSandbox, wordSource } from "../harness.ts";

const TARGETS = ["--target", "claude-code,codex,cursor"];

async function figuresAt(files: number, conversations: number): Promise<Figure[]> {
  const box = newSandbox();
  const words = wordSource();
  box.write({ "package.json": '{"scripts": {"test": "vitest run"}}', "AGENTS.md": "Start in `src/part0/file0.ts`.\n" });
  for (let index = 0; index < files; index++) box.write({ [`src/part${index % 40}/file${index}.ts`]: "export {};\n" });
  for (let index = 0; index < conversations; index++) {
    const turns = Array.from({ length: 10 }, () => [said(`Mend ${words(20)}`), replied(words(200))]).flat();
    writeClaude(box, `c${index}`, [...turns, said(`Never deploy service ${index} on Fridays.`)]);
  }
  await box.sh("git init -q -b main && git add -A && git commit -qm Start");
  const undo = (): void => {
    for (const command of ["checkout -q .", "clean -fdxq"])
      Bun.spawnSync(["git", ...command.split(" ")], { cwd: box.cwd, env: box.env });
    rmSync(box.state, { recursive: true, force: true });
  };
  const forget = (): void => rmSync(join(box.state, "cache"), { recursive: true, force: true });
  const size = `${files.toLocaleString("en")} files`;
  const review = { expect: "on Fridays", runs: 3 };
  return [
    measure(box, `\`quickstart\`: ${size}`, ["quickstart", ...TARGETS], { expect: "Codex", runs: 5, before: undo }),
    measure(box, `\`install\`, with nothing to change: ${size}`, ["install", ...TARGETS], { runs: 5 }),
    measure(box, `\`inspect\`: ${size}`, ["inspect", ...TARGETS], { expect: "AGENTS.md", runs: 5 }),
    measure(box, `\`review\`: ${conversations} conversations, no cache`, ["review"], { ...review, before: forget }),
    measure(box, "The same, run again", ["review"], review),
  ];
}

export default async function suite(): Promise<Figure[]> {
  return [...(await figuresAt(500, 20)), ...(await figuresAt(5000, 200))];
}
