import { expect, test } from "bun:test";
import { useSandboxes } from "../support/sandbox.ts";
import { harbour } from "./harbour.ts";
import { PAGES, perseusCalls, shellLines } from "./pages.ts";

const sandbox = useSandboxes();
const { blocks } = PAGES.find(({ name }) => name === "README.md");

test("the first source renders to the output shown", async () => {
  const first = blocks.findIndex(({ text }) => text.startsWith("@perseus"));
  const box = await harbour(sandbox());
  box.write({ ".git/info/exclude": ".perseus/\n", ".perseus/context.md": blocks[first].text });
  const anyCommit = (text) => text.replace(/^[0-9a-f]{7,} \d{4}-\d\d-\d\d /gm, "COMMIT ");
  expect(anyCommit((await box.perseus(["render"])).stdout)).toBe(anyCommit(blocks[first + 1].text));
});

test("the quick start fills a block in AGENTS.md and leaves the author's text alone", async () => {
  const box = await harbour(sandbox());
  box.write({ "AGENTS.md": "# Rules\n\nMind the tide.\n", ".claude/settings.json": "{}\n" });
  const callsOf = (block) => shellLines(block).flatMap(perseusCalls);
  const calls = blocks.map(callsOf).find((lines) => lines.some(([name]) => name === "quickstart"));
  for (const words of calls) expect(await box.perseus(words), words.join(" ")).toMatchObject({ code: 0 });
  expect(box.read("AGENTS.md")).toStartWith("# Rules\n\nMind the tide.\n");
  expect(box.read("AGENTS.md")).toContain("pnpm run test");
  expect(box.read("AGENTS.md")).not.toContain("⚠");
});
