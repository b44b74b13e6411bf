import { rmSync } from "node:fs";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { jsonLines, replied, said, used, writeClaude } from "../../../test/support/transcripts.ts";
import { atTwoSizes, type Figure, measure, wordSource } from "../harness.ts";

const BYTES_EACH = 256 * 1024;

function figuresAt(box: Sandbox, scale: number): Figure[] {
  const count = 200 * scale;
  const words = wordSource();
  const turns = Array.from({ length: 500 }, (_, index) => {
    const records = [
      ...said(words(40)),
      ...used("Bash", { command: words(6) }, index % 10 === 0, `${words(60)}\n`.repeat(8)),
      ...used("Edit", { file_path: `${words(1)}.ts`, new_string: words(100) }),
      ...replied(`${words(150)}\n\nSet the \`key\` with a token:\n\`\`\`ts\nconst a = b<C>(d);\n\`\`\`\n${words(150)}`),
    ].map((record) => ({ ...record, timestamp: "2026-05-17T10:00:00Z" }));
    return { records, bytes: jsonLines(records).length };
  });
  for (let index = 0, next = 0; index < count; index++) {
    const own: object[][] = [];
    for (let size = 0; size < BYTES_EACH; next++) {
      const { records, bytes } = turns[next % turns.length] as (typeof turns)[number];
      own.push(records);
      size += bytes;
    }
    writeClaude(box, `c${index}`, own, { folder: `/projects/${index % 40}` });
  }
  const archive = (...rest: string[]): string[] => ["archive", ...rest, "--vault", box.path("~/Brain")];
  const before = (): void => {
    rmSync(box.path("~/Brain"), { recursive: true, force: true });
    box.write({ "~/Brain/Home.md": "" });
  };
  const notes = `${count.toLocaleString("en")} notes`;
  return [
    measure(box, `\`archive export\`: ${notes}, from ${50 * scale} MB`, archive("export"), {
      expect: `${count} new`,
      runs: 1,
      before,
    }),
    measure(box, `\`archive export\`: ${notes}, none new`, archive("export"), {
      expect: `${count} unchanged`,
      runs: 5,
    }),
    measure(box, `\`archive status\`: ${notes}`, archive("status"), { expect: `${count} conversations`, runs: 3 }),
    measure(box, `\`archive index\`: ${notes}`, archive("index"), { expect: "40 projects", runs: 3 }),
    measure(box, `\`archive digest\`: ${notes}`, archive("digest", "token"), { expect: "[[Daily/", runs: 1 }),
  ];
}

export default function suite(): Promise<Figure[]> {
  return atTwoSizes(figuresAt);
}
