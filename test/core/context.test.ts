import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Context } from "../../src/core/context.ts";
import { ROOT } from "../support/sandbox.ts";

const root = () => new Context({ cwd: ROOT, env: { HOME: "/nowhere" }, stderr() {} }, []);

test("only the entry point builds a context", () => {
  const building = [...new Bun.Glob("**/*.{ts,tsx}").scanSync(join(ROOT, "src"))].filter((file) =>
    readFileSync(join(ROOT, "src", file), "utf8").includes("new Context("),
  );
  expect(building.sort()).toEqual([join("cli", "run.ts"), join("core", "context.ts")]);
});

test.each([
  ["isLook", "isDryRun"],
  ["isDryRun", "isLook"],
])("%s reaches every derived context, and is not %s", (flag, other) => {
  const ctx = root().derive({ [flag]: true });
  const derived = [ctx.fresh(), ctx.inWorkspace("src"), ctx.derive({ host: { env: {} }, features: [], [flag]: false })];
  for (const each of derived) expect([each[flag], each[other], each.leavesNoTrace]).toEqual([true, false, true]);
  expect(root().leavesNoTrace).toBe(false);
});
