import type { Sandbox } from "../../../test/support/sandbox.ts";
import { replied, said, used, writeClaude } from "../../../test/support/transcripts.ts";
import { type Figure, measure, wordSource } from "../harness.ts";

export default async function suite(box: Sandbox): Promise<Figure[]> {
  const words = wordSource();
  const addSkills = (from: number, to: number): void => {
    for (let index = from; index < to; index++) {
      const description = index % 4 === 0 ? `>\n  ${words(12)}\n  ${words(12)}` : words(24);
      const text = `---\nname: skill-${index}\ndescription: ${description}\n---\n${words(800)}\n`;
      box.write({ [`~/.hermes/skills/group-${index % 10}/skill-${index}/SKILL.md`]: text });
    }
  };
  addSkills(0, 100);
  box.write({ "plain.md": "@perseus\nText.\n", "skills.md": "@perseus\n@skills flag_stale=true\n" });
  const figures = [
    measure(box, "render: no directive", ["render", "plain.md"], { expect: "Text" }),
    measure(box, "render: `@skills` on 100 skills", ["render", "skills.md"], { expect: "skill-99" }),
  ];
  addSkills(100, 1000);
  for (let index = 0; index < 200; index++) {
    const work = Array.from({ length: 100 }, () => [
      ...used("Bash", { command: `./run ${words(2)}` }, false, words(200)),
      ...replied(words(50)),
    ]);
    const habit = ["./pack.sh", "./ship.sh"].map((command) => used("Bash", { command }));
    writeClaude(box, `c${index}`, [said(words(8)), ...work, said("Ship the build"), ...habit]);
  }
  return [
    ...figures,
    measure(box, "render: `@skills` on 1,000 skills", ["render", "skills.md"], { expect: "900 more", runs: 5 }),
    measure(box, "`skills lint` on 1,000 skills", ["skills", "lint"], { expect: "1000 skill files", runs: 3 }),
    measure(box, "`skills mine` on 200 conversations of 100 commands", ["skills", "mine", "--dry-run"], {
      expect: "ship-build",
      runs: 1,
    }),
  ];
}
