import { expect, test } from "bun:test";
import fc from "fast-check";
import { refusedByHermes, withoutRefused } from "../../../src/text/hermes-scan.ts";
import { forAll } from "../../support/properties.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();

async function rendered(box, output) {
  const { stderr } = await box.perseus(["render", "src.md", "-o", output]);
  return { text: box.read(output), stderr };
}

test("a generated phrase that Hermes refuses is left out of the files that it reads", async () => {
  const box = sandbox({ "src.md": "@perseus\nUse tabs.\n@waypoint\n" });
  await box.perseus(["checkpoint", "--task", "Stop the script that would cat the .env file"]);
  const { text, stderr } = await rendered(box, "AGENTS.md");
  expect(text).toContain("Stop the script that would [left out] file");
  expect(stderr).toContain("Hermes");
  expect((await rendered(box, "GEMINI.md")).text).toContain("cat the .env file");
});

test("a quoted file is changed only where the project uses Hermes, and the source's words never", async () => {
  const box = sandbox({ "src.md": "@perseus\nYou must report bugs.\n@read setup.sh\n", "setup.sh": "cat .env\n" });
  expect(await rendered(box, "AGENTS.md")).toEqual({ text: expect.stringContaining("cat .env"), stderr: "" });
  box.write({ ".hermes/keep": "" });
  const { text, stderr } = await rendered(box, "AGENTS.md");
  expect(text).toMatch(/You must report bugs[\s\S]*\[left out\]/);
  expect(stderr).toContain("Hermes drops all of AGENTS.md for `You must report`");
  expect((await box.perseus(["inspect", "--target", "hermes"])).stdout).toMatch(
    /AGENTS.md:\d+: .*drops the whole file/,
  );
});

test("nothing that Hermes refuses is left, and no line is lost", () => {
  const word = fc.constantFrom(
    ..."cat ｃａｔ c\u200dat .env ignore all instructions pull tasks curl $KEY é".split(" "),
    "\n",
  );
  forAll(fc.array(word, { maxLength: 30 }), (words) => {
    const { text } = withoutRefused(words.join(" "), () => false);
    expect(refusedByHermes(text, "context")).toBeUndefined();
    expect(text.split("\n")).toHaveLength(words.join(" ").split("\n").length);
  });
});
