import { expect, test } from "bun:test";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { Context } from "../../../src/core/context.ts";
import { findRepository } from "../../../src/services/git/repository.ts";
import { trackedTest } from "../../../src/services/git/tracked.ts";
import { finished, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();

async function git(box, ...args) {
  expect((await finished(box.spawn(["git", ...args]))).code).toBe(0);
}

/** An optional extension that git passes over. A checksum of zeros is one that it does not check. */
function enlarge(box) {
  const path = box.path(".git/index");
  const extension = Buffer.alloc(8 + 17 * 2 ** 20 + 20);
  extension.write("ZPAD");
  extension.writeUInt32BE(17 * 2 ** 20, 4);
  writeFileSync(path, readFileSync(path).subarray(0, -20));
  appendFileSync(path, extension);
}

test.each([
  ["plain", () => {}],
  ["split", (box) => git(box, "update-index", "--split-index")],
  ["version 4", (box) => git(box, "update-index", "--index-version", "4")],
  ["sparse", (box) => git(box, "sparse-checkout", "set", "--sparse-index", ".perseus")],
  ["17 MB", enlarge],
])("a %s index tells what is tracked, and a tracked output gets nothing personal", async (_, change) => {
  const source = "@perseus\n@list .\n@env NICKNAME\n";
  const box = sandbox({ ".gitignore": "AGENTS.md\n", ".perseus/context.md": source, "docs/日.md": "", "kept.ts": "" });
  box.env.NICKNAME = "zeppelin";
  await git(box, "init", "-q");
  await box.perseus(["render", ".perseus/context.md", "-o", "AGENTS.md"]);
  expect(readFileSync(box.path("AGENTS.md"), "utf8")).toContain("zeppelin");
  await git(box, "add", "--force", ".gitignore", ".perseus/context.md", "AGENTS.md", "docs", "kept.ts");
  await git(box, "commit", "-qm", "Start");
  await change(box);
  box.write({ "untracked.ts": "" });

  const ctx = new Context({ cwd: box.ws, env: box.env }, []);
  const tracked = [".gitignore", ".perseus/context.md", "AGENTS.md", "docs/日.md", "kept.ts"];
  const asked = [...tracked, "untracked.ts", "kept", "docs/月.md"];
  expect(asked.filter(trackedTest(findRepository(ctx), ctx))).toEqual(tracked);
  await box.perseus(["render", ".perseus/context.md", "-o", "AGENTS.md"]);
  const output = readFileSync(box.path("AGENTS.md"), "utf8");
  expect(output).toContain("kept.ts");
  expect(output).not.toMatch(/zeppelin|untracked\.ts/);
});
