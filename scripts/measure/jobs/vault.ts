import { rmSync } from "node:fs";
import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure, wordSource } from "../harness.ts";

const STORE = "~/.perseus/memory";

export default function suite(box: Sandbox): Figure[] {
  const words = wordSource();
  const figures: Figure[] = [];
  box.write({ "recall.md": '@perseus\n@vault query="zeppelin"\n' });
  let written = 0;
  for (const size of [1000, 10_000]) {
    for (; written < size; written++) {
      const fields = `id: note-${written}\ntitle: ${words(5)}\ntype: decision\nsummary: ${words(15)}\ntags: [${words(1)}]`;
      const rare = written % 100 === 0 ? "The zeppelin calls parseReply in lib/db.ts." : "";
      box.write({ [`${STORE}/vault/note-${written}.md`]: `---\nschema: 2\n${fields}\n---\n${words(150)} ${rare}\n` });
    }
    const notes = `${size.toLocaleString("en")} notes`;
    Bun.spawnSync([BINARY, "vault", "reindex"], { cwd: box.cwd, env: box.env });
    const found = { expect: "zeppelin" };
    const removeIndex = (): void => rmSync(box.path(`${STORE}/vault.index`), { force: true });
    const editNote = (): void => box.write({ [`${STORE}/vault/edited.md`]: words(150) });
    figures.push(
      measure(box, `vault: index ${notes}`, ["vault", "search", "zeppelin"], {
        ...found,
        runs: 3,
        before: removeIndex,
      }),
      measure(box, `vault: search ${notes}`, ["vault", "search", "zeppelin"], found),
      measure(box, `vault: ask ${notes}, with a word that all hold`, ["vault", "search", "is w1 a zeppelin?"], found),
      measure(box, `vault: \`@vault\` on ${notes}`, ["render", "recall.md"], found),
      measure(box, `vault: search ${notes} after an edit`, ["vault", "search", "zeppelin"], {
        ...found,
        runs: 7,
        before: editNote,
      }),
    );
  }
  return figures;
}
