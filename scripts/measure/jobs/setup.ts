// Setting a project up and reviewing and recalling what was said in it.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";
import { replied, said, writeClaude } from "../../../test/support/transcripts.ts";
import { atTwoSizes, type Figure, measure, wordSource } from "../harness.ts";

const TARGETS = ["--target", "claude-code,codex,cursor"];

async function figuresAt(box: Sandbox, scale: number): Promise<Figure[]> {
  const [files, conversations] = [500 * scale, 20 * scale];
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
  const forget = (): void => rmSync(box.state, { recursive: true, force: true });
  const size = `${files.toLocaleString("en")} files`;
  const found = { expect: "on Fridays", runs: 3 };
  const history = `${conversations} conversations`;
  const recall = ["recall", "when do we never deploy?"];
  const listAfresh = (): string => {
    for (const store of ["review", "memory"]) rmSync(join(box.state, store), { recursive: true, force: true });
    const { stdout } = Bun.spawnSync([BINARY, "review", "--json"], { cwd: box.cwd, env: box.env });
    return JSON.parse(`${stdout}`).candidates[0].id;
  };
  const decide = (verb: string, expect: string): Figure =>
    measure(box, `\`review ${verb}\`: ${history}`, ["review", verb, listAfresh()], {
      expect,
      runs: 3,
      before: listAfresh,
    });
  return [
    measure(box, `\`quickstart\`: ${size}`, ["quickstart", ...TARGETS], { expect: "Codex", runs: 5, before: undo }),
    measure(box, `\`install\`, with nothing to change: ${size}`, ["install", ...TARGETS], { runs: 5 }),
    measure(box, `\`inspect\`: ${size}`, ["inspect", ...TARGETS], { expect: "AGENTS.md", runs: 5 }),
    measure(box, `\`review\`: ${history}, first run`, ["review"], { ...found, before: forget }),
    measure(box, `\`review\`: ${history}, run again`, ["review"], found),
    decide("accept", "Accepted"),
    decide("reject", "Rejected"),
    measure(box, `\`recall\`: ${history}, first run`, recall, { ...found, before: forget }),
    measure(box, `\`recall\`: ${history}, run again`, recall, found),
  ];
}

export default function suite(): Promise<Figure[]> {
  return atTwoSizes(figuresAt);
}
