// The start hook with the starter, where `@project` has most to find out. With PERSEUS_BENCH_BEFORE set to an earlier
// binary, each job is set beside that one on its own starter. Otherwise it is set beside an empty repository.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, hookCall, measureBeside, newSandbox, type Subject } from "../harness.ts";

const BEFORE = process.env.PERSEUS_BENCH_BEFORE;
const PACKAGES = 12;
const FILES = 3000;

function writeMonorepo(box: Sandbox): void {
  const scripts = { build: "tsc -b", test: "vitest run", lint: "eslint .", dev: "vite" };
  const job = (name: string): string =>
    `  ${name}:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v4\n      - run: pnpm install\n      - run: pnpm ${name}\n`;
  box.write({
    "package.json": JSON.stringify({ packageManager: "pnpm@9.0.0", scripts }),
    "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
    ".gitignore": "node_modules\ndist\n",
  });
  for (const name of ["build", "test", "lint"])
    box.write({ [`.github/workflows/${name}.yml`]: `on: [push]\njobs:\n${job(name)}` });
  for (let index = 0; index < PACKAGES; index++) {
    const manifest = { name: `part${index}`, description: `Part ${index} of the shop`, scripts };
    box.write({ [`packages/part${index}/package.json`]: JSON.stringify(manifest) });
  }
  for (let index = 0; index < FILES; index++)
    box.write({ [`packages/part${index % PACKAGES}/src/area${index % 25}/file${index}.ts`]: "export {};\n" });
}

interface Project {
  box: Sandbox;
  binary: string;
}

async function project(binary: string, isEmpty: boolean): Promise<Project> {
  const box = newSandbox();
  if (!isEmpty) writeMonorepo(box);
  await box.sh('git init -q -b main && "$PERSEUS" init', { env: { PERSEUS: binary } });
  return { box, binary };
}

export default async function suite(): Promise<Figure[]> {
  const ours = await project(BINARY, false);
  const base = await project(BEFORE ?? BINARY, !BEFORE);
  const row = (name: string, isRemembered: boolean): Figure => {
    const call = ({ box, binary }: Project): Subject => {
      const forget = (): void => rmSync(join(box.state, "cache", "project"), { recursive: true, force: true });
      const expect = box === ours.box ? "Package manager: pnpm" : "## Git";
      return hookCall(box, "session-start", { expect, before: isRemembered ? undefined : forget }, binary);
    };
    const baseName = BEFORE ? "of the earlier binary" : "in an empty repository";
    return measureBeside(`\`hook session-start\`: 3,000 files, ${name}`, call(ours), call(base), baseName);
  };
  const untracked = [row("none tracked", true), row("none tracked and nothing remembered", false)];
  // Git reads a file again for as long as the index is no newer than it.
  await Bun.sleep(1000);
  for (const { box } of [ours, base]) await box.sh("git add -A && git commit -qm Start");
  return [row("`@project` remembered", true), row("nothing remembered", false), ...untracked];
}
