import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure, median } from "../harness.ts";

const RUNS = 5;
const NAMED_FILES = 50;
/** The least that git must do for the same answer: list the files, and find the commit that took one away. */
const GIT_ALONE = "git ls-files --cached --others --exclude-standard && git log --diff-filter=D -- src/intake.ts";

function fileAt(index: number): string {
  return `src/area${index % 40}/part${Math.floor(index / 40) % 50}/file${index}.ts`;
}

/** For `git fast-import`. The second commit renames a file that AGENTS.md names, so the whole history has to be read. */
function history(files: number, commits: number): string {
  const data = (text: string): string => `data ${text.length}\n${text}\n`;
  const put = (path: string, text: string): string => `M 644 inline ${path}\n${data(text)}`;
  const commit = (index: number, changes: string): string =>
    `commit refs/heads/main\ncommitter Test <test@example.invalid> ${1_600_000_000 + index} +0000\n${data("Change")}${changes}`;
  const named = Array.from({ length: NAMED_FILES }, (_, index) => `- Read \`${fileAt(index * 7)}\`.\n`).join("");
  const start = Array.from({ length: files }, (_, index) => put(fileAt(index), `export const a = ${index};\n`));
  start.push(put("src/intake.ts", "export {};\n"), put("AGENTS.md", `${named}- Uploads start in \`src/intake.ts\`.\n`));
  const edits = Array.from({ length: commits - 2 }, (_, index) => put(fileAt((index * 7919) % files), `// ${index}\n`));
  return [start.join(""), "R src/intake.ts src/upload.ts\n", ...edits]
    .map((changes, index) => commit(index, changes))
    .join("");
}

export default async function suite(box: Sandbox): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const files of [10_000, 100_000]) {
    box.cwd = join(box.ws, String(files));
    box.write({ "../import": history(files, files / 2), ".keep": "" });
    await box.sh("git init -q -b main && git fast-import --quiet < ../import && git reset -q --hard");
    const gitTimes = Array.from({ length: RUNS }, () => {
      const startedAt = performance.now();
      Bun.spawnSync(["sh", "-c", GIT_ALONE], { cwd: box.cwd, env: box.env });
      return performance.now() - startedAt;
    });
    const size = `${files.toLocaleString("en")} files, ${(files / 2).toLocaleString("en")} commits`;
    const job = { expect: "is now `src/upload.ts`", exitCode: 1, runs: RUNS };
    const before = (): void => rmSync(join(box.state, "cache"), { recursive: true, force: true });
    const first = measure(box, `\`verify\`: ${size}, first run`, ["verify"], { ...job, before });
    const git = median(gitTimes);
    figures.push(
      { ...first, note: `git alone: ${git.toFixed(0)} ms, so ${((first.ms ?? 0) / git).toFixed(1)} times as long` },
      measure(box, "The same, run again", ["verify"], job),
    );
  }
  return figures;
}
