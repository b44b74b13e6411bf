import { rmSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, type Job, measure, measureBeside, median } from "../harness.ts";

// CTXLINT is the command line of ctxlint, installed anywhere, such as "node /opt/ctxlint/dist/index.js".
const PEER = process.env.CTXLINT?.split(" ");
// REPOSITORIES names real ones to compare the two on, as PATH names folders.
const REPOSITORIES = process.env.REPOSITORIES?.split(delimiter) ?? [];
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

function besidePeer(box: Sandbox, peer: string[], name: string, job: Job, peerFinds?: string): Figure {
  return measureBeside(
    `A first \`verify\` beside ctxlint: ${name}`,
    { ...job, box, argv: [BINARY, "verify"] },
    { box, argv: [...peer, "--checks", "paths,commands"], expect: peerFinds },
    "of ctxlint",
  );
}

export default async function suite(box: Sandbox): Promise<Figure[]> {
  const figures: Figure[] = [];
  const before = (): void => rmSync(join(box.state, "cache"), { recursive: true, force: true });
  for (const files of [1000, 10_000, 100_000]) {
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
    const first = measure(box, `\`verify\`: ${size}, first run`, ["verify"], { ...job, before });
    const git = median(gitTimes);
    figures.push(
      { ...first, note: `git alone: ${git.toFixed(0)} ms, so ${((first.ms ?? 0) / git).toFixed(1)} times as long` },
      measure(box, "The same, run again", ["verify"], job),
    );
    if (PEER && files <= 10_000) figures.push(besidePeer(box, PEER, size, { ...job, before }, "src/intake.ts"));
  }
  if (!PEER) return figures;
  for (const [index, repository] of REPOSITORIES.entries()) {
    box.cwd = box.ws;
    await box.sh(`git clone -q "$FROM" clone${index}`, { env: { FROM: resolve(repository) } });
    box.cwd = join(box.ws, `clone${index}`);
    const { code } = await box.binary(["verify"]);
    figures.push(besidePeer(box, PEER, repository, { exitCode: Math.min(code, 1), runs: 3, before }));
  }
  return figures;
}
