import { expect } from "bun:test";

/** Turns a sandbox into the project that the manual's examples show: `~/harbour`, with two commits and one edit. */
export async function harbour(box) {
  const scripts = { build: "tsc", test: "vitest" };
  box.cwd = box.path("~/harbour");
  box.write({
    "package.json": JSON.stringify({ name: "harbour", version: "3.1.4", packageManager: "pnpm@10.0.0", scripts }),
    "tsconfig.json": "{}",
    "berths.ts": "export {};\n",
  });
  const { code } = await box.sh(
    `git init -qb main && git add -A && git commit -qm "Add the berth planner" &&
     echo "// tides" > tides.ts && git add -A && git commit -qm "Read tide tables" && echo "// more" >> tides.ts`,
  );
  expect(code).toBe(0);
  return box;
}
