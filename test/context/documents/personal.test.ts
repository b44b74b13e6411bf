import { expect, test } from "bun:test";
import fc from "fast-check";
import { closeGaps, gapFor } from "../../../src/language/personal.ts";
import { forAll } from "../../support/properties.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();

async function repository(files = {}) {
  const box = sandbox({ "main.ts": "", ".gitignore": "local/\n.env\n", ...files });
  await box.sh("git init -q && git add -A && git commit -qm Start");
  return box;
}

async function written(box, source, output = "AGENTS.md") {
  expect((await box.render(source, { flags: ["-o", output], env: { STAGE: "mine" } })).code).toBe(0);
  return box.read(output);
}

test.each([
  ["an emptied heading goes", "# A\nText\n\n## B\n@git\n\n## C\nMore\n", "# A\nText\n\n## C\nMore\n"],
  ["so does its emptied parent", "Text\n\n# A\n<!-- priority: high -->\n## B\n\n@git\n\n## C\n@waypoint\n", "Text\n"],
  ["a parent with another child stays", "# A\n## B\n@git\n## C\nText\n", "# A\n## C\nText\n"],
  ["a heading that the author left empty stays", "# A\n# B\n@git\n", "# A\n"],
  ["a value in a line", 'Stage: @env "STAGE".\n', "Stage: (varies).\n"],
  ["both branches of a personal condition", "A\n\n@if env.set STAGE\nYes\n@else\nNo\n@endif\n\nB\n", "A\n\nB\n"],
  ["a condition on an ignored file", "@if file.exists .env\nYes\n@endif\n@if file.exists main.ts\nB\n@endif\n", "B\n"],
  ["an ignored file", 'A\n@read .env key="PORT"\n@include local/notes.md\n@list local\n', "A\n"],
  ["a personal part of an include", "# A\nText\n# B\n@include part.md\n", "# A\nText\n"],
  ["an untracked name", "@list . match=*.ts type=files\n", "- main.ts\n"],
])("in a shared file: %s", async (_, source, expected) => {
  const box = await repository({ ".env": "PORT=1\n", "local/notes.md": "Mine\n", "part.md": "@perseus\n@git\n" });
  box.write({ "draft.ts": "" });
  expect(await written(box, source)).toBe(expected);
});

test("a result that was cached for standard output does not reach a shared file, nor the other way", async () => {
  const box = await repository({ "part.md": "@perseus\nText\n\n@env STAGE\n" });
  const source = "@include part.md @cache ttl=600\n";
  const printed = async () => (await box.render(source, { env: { STAGE: "mine" } })).stdout;
  expect(await printed()).toBe("Text\n\nmine\n");
  expect(await written(box, source)).toBe("Text\n");
  expect(await written(box, source)).toBe("Text\n");
  expect(await printed()).toBe("Text\n\nmine\n");
});

test("git's own rules say which outputs are shared", async () => {
  const box = await repository({ "~/rules": "*.mine\n", "~/.gitconfig": "[core]\nexcludesFile = ~/rules\n" });
  box.write({ ".git/info/exclude": "excluded.md\n", "local/forced.md": "" });
  await box.sh("git add -f local/forced.md");
  const source = "A\n@env STAGE\n";
  for (const output of ["local/deep/a.md", "excluded.md", "a.mine", "../outside.md"])
    expect(await written(box, source, output)).toBe("A\nmine\n");
  for (const output of ["local/forced.md", "new/folder/a.md"]) expect(await written(box, source, output)).toBe("A\n");
});

test("a listing honours the global ignore file, which the repository's rules outrank", async () => {
  const box = await repository({ ".gitignore": "!kept.diary\n", "~/.config/git/ignore": "*.diary\n" });
  box.write({ "my.diary": "", "kept.diary": "" });
  expect((await box.render("@list . match=*.diary type=files\n")).stdout).toBe("- kept.diary\n");
});

test("an ignored lock file does not name the package manager in a shared file", async () => {
  const box = await repository({ "package.json": "{}", ".gitignore": "yarn.lock\n", "yarn.lock": "" });
  expect((await box.render("@project\n")).stdout).toContain("yarn");
  expect(await written(box, "@project\n")).not.toContain("yarn");
});

test("a synced agent holds no personal result", async () => {
  const box = await repository();
  await box.perseus(["checkpoint", "--task", "Draft the review"]);
  box.write({
    ".perseus/agents/helper.agent.md": "---\ndescription: Helps\n---\n@perseus\nHelp.\n\n## Now\n@waypoint\n",
  });
  const { stderr } = await box.perseus(["agents", "sync", "--target", "claude-code"]);
  expect(stderr).toContain("personal results stay out (@waypoint)");
  expect(box.read(".claude/agents/helper.md")).toContain("Help.");
  expect(box.read(".claude/agents/helper.md")).not.toMatch(/Draft|## Now/);
});

test("a commit subject's joiner stays out of a file that Hermes reads", async () => {
  const box = await repository({ ".gitignore": ".hermes.md\n" });
  await box.sh("git commit -q --allow-empty -m '🧑\u200d💻 Quicker'");
  expect(await written(box, "@git\n", ".hermes.md")).toContain("🧑💻 Quicker");
});

test("closing gaps leaves no mark and loses no line of prose", () => {
  const line = fc.constantFrom("# A", "## B", "### C", "", "Prose", "- item", gapFor("git"));
  const prose = (text) => text.split("\n").filter((one) => /^(?:Prose|- item)$/.test(one));
  forAll(fc.array(line), (lines) => {
    const source = lines.map((one) => `${one}\n`).join("");
    const { text } = closeGaps(source);
    expect(text).not.toMatch(/[\ufdd0\ufdd1]|varies/);
    expect(prose(text)).toEqual(prose(source));
  });
});
