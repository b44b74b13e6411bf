import { appendFileSync } from "node:fs";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { claudePath, jsonLines, replied, said, used, writeClaude } from "../../../test/support/transcripts.ts";
import { type Figure, measure, wordSource } from "../harness.ts";

export default function suite(box: Sandbox): Figure[] {
  const words = wordSource();
  const turn = (): object[] => [
    ...said(words(30)),
    ...used("Bash", { command: words(4) }, false, words(900)),
    ...used("Edit", { file_path: `${words(1)}.ts`, new_string: words(150) }),
    ...replied(words(120)),
  ];
  const block = jsonLines(Array.from({ length: 200 }, turn).flat());
  const writeLarge = (id: string, megabytes: number): void => {
    writeClaude(box, id, [said("Mend the sail")]);
    const path = box.path(claudePath(box.ws, id));
    for (let size = 0; size < megabytes * 2 ** 20; size += block.length) appendFileSync(path, block);
    appendFileSync(path, jsonLines(replied(`Finished ${id}`)));
  };
  const figures = [measure(box, "`handoff`: no transcripts", ["handoff"], { expect: "No conversation" })];
  writeLarge("first", 200);
  figures.push(measure(box, "`handoff`: a 200 MB transcript", ["handoff"], { expect: "Finished first" }));
  writeLarge("second", 300);
  figures.push(
    measure(box, "`sessions search`: 500 MB, indexed", ["sessions", "search", "finished"], {
      expect: "Finished first",
    }),
    measure(box, "`recall`: 500 MB, indexed", ["recall", "finished first"], { expect: "Finished first" }),
  );
  for (let index = 0; index < 3000; index++) {
    const payload = { id: `c${index}`, cwd: `/elsewhere/${index % 40}`, base_instructions: { text: words(1000) } };
    box.write({
      [`~/.codex/sessions/2026/05/${index % 28}/rollout-c${index}.jsonl`]: jsonLines([
        { type: "session_meta", payload },
      ]),
    });
  }
  figures.push(
    measure(box, "`handoff`: behind 3,000 newer Codex transcripts", ["handoff"], { expect: "Finished second" }),
  );
  return figures;
}
