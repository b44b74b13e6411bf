import { expect, test } from "bun:test";
import { useSandboxes } from "../support/sandbox.ts";
import { harbour } from "./harbour.ts";
import { readPage } from "./pages.ts";

const sandbox = useSandboxes();
const { blocks } = readPage("README.md");

test("the quick start prints what is shown of another project, and leaves the author's text alone", async () => {
  const box = await harbour(sandbox());
  box.write({
    "AGENTS.md": "# Rules\n\nMind the tide.\n",
    ".claude/CLAUDE.md": "@../AGENTS.md\n",
    ".codex/config.toml": "",
  });
  const { text } = blocks.find((block) => block.text.startsWith("$ perseus quickstart"));
  const alike = (printed) => printed.replace(/^Set up .*/m, "").replace(/\d+ tokens/g, "tokens");
  const shown = alike(text.slice(text.indexOf("\n") + 1, text.indexOf("  …")));
  expect(alike((await box.perseus(["quickstart"])).stdout)).toStartWith(shown);
  expect(box.read("AGENTS.md")).toStartWith("# Rules\n\nMind the tide.\n");
  expect(box.read("AGENTS.md")).toContain("## Project\n- Languages: TypeScript");
  expect(await box.perseus(["doctor"])).toMatchObject({ code: 0 });
});
