// What a repository supplies: CI workflows, manifests, instruction files, plans, and the sources of agent sync.
import type { Growth } from "./growth.ts";
import { type Files, type Job, render, repeated } from "./run.ts";
import { command, filled, KIB, MIB, piped, type Trial, trial } from "./trial.ts";

const WORKFLOW = ".github/workflows/ci.yml";
const JOB = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n";
const SCRIPT_STEP = `${JOB}    - run: |\n`;
const PYTEST = "    - run: pytest -x\n";
/** Output that lacks the last thing in the input. */
const LEFT_OUT = /^(?!.*pytest -x)/s;
const SYNC = "agents sync --target all";

const project = (files: Files): Job =>
  render("@project\n@project layout=true\n", { "pyproject.toml": "[project]\n", ...files });
const verify = (text: string, files: Files = {}): Job => command("verify", { "AGENTS.md": text, ...files });
const plan = (text: string): Job => piped("agora add --plan -", text);
const sync = (name: string, text: string): Job => command(SYNC, { [`.perseus/${name}`]: text });
const rule = (glob: string): Job => sync("instructions/a.md", `---\nglobs: "${glob}"\n---\nBe brief.\n`);

function numbered<T>(count: number, item: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => item(index));
}

function filesOf(count: number, file: (index: number) => [string, string]): Files {
  return Object.fromEntries(numbered(count, file));
}

function workflows(count: number): Job {
  const step = (index: number): string => (index === count - 1 ? PYTEST : "    - run: echo\n");
  return project(filesOf(count, (i) => [`.github/workflows/w${100 + i}.yml`, JOB + step(i)]));
}

function scripts(count: number, body: (index: number) => string): Files {
  const chain = Object.fromEntries(numbered(count, (i) => [`test:${i}`, body(i)]));
  return { "package.json": JSON.stringify({ scripts: { test: "npm run test:0", ...chain } }) };
}

export const PROJECT_TRIALS: readonly Trial[] = [
  trial("workflow file", MIB, (n) => project({ [WORKFLOW]: filled(n, JOB + PYTEST) })),
  trial("workflow files", 60, workflows, LEFT_OUT),
  trial(
    "workflow steps",
    3000,
    (n) => project({ [WORKFLOW]: JOB + "    - run: ruff check .\n".repeat(n - 1) + PYTEST }),
    LEFT_OUT,
  ),
  trial("manifest in JSON", MIB, (n) => project({ "package.json": '{"scripts": {"test": "jest"}}'.padEnd(n) })),
  trial("manifest in TOML", MIB, (n) => project({ "Cargo.toml": filled(n, '[package]\nname = "a"\n') })),
  trial("instruction file", 4 * MIB, (n) => verify(filled(n))),
  trial("instruction references", 5000, (n) => verify("See [a](a.md).\n".repeat(n), { "a.md": "" }), /not checked/),
  {
    ...trial("instruction line", 10_000, (n) => verify(`${"See [a](gone.md).".padEnd(n, " x")}\n`), /^(?!.*gone)/s),
    code: 1,
  },
  trial(
    "instruction files",
    5000,
    (n) =>
      command(
        "verify",
        filesOf(n - 1, (i) => [`.claude/rules/${i}.md`, "Be brief.\n"]),
      ),
    /only the first/,
  ),
  {
    ...trial("instruction findings", 200, (n) => verify(repeated(n, (i) => `See [a](a${i}.md).\n`)), /The first 200/),
    code: 1,
  },
  trial("plan", 200, (n) => plan(repeated(n, (i) => `- title: Task ${i}\n`))),
  trial("sync of permissions", 64 * KIB, (n) => sync("permissions.json", '{"deny": ["Read(.env)"]}'.padEnd(n))),
  trial("sync of hooks", 64 * KIB, (n) => sync("hooks.json", '{"Stop": [{"hooks": [{"command": "a"}]}]}'.padEnd(n))),
  trial("sync of files to ignore", 64 * KIB, (n) => sync("ignore", filled(n, ".env\n"))),
  trial("sync of a rule's braces", 1000, (n) => rule(`src/{${numbered(n, String).join()}}/*`)),
];

function growth(name: string, count: number, job: Growth["job"], code?: number): Growth {
  return { name, count, job, code };
}

export const PROJECT_GROWTH: readonly Growth[] = [
  ...["a && ", "$(", "${{ ", '"', "(", "cd a; ", "A=1 ", "<<E\n        "].map((piece) =>
    growth(`workflow line ${JSON.stringify(piece)}`, Math.floor(15_000 / piece.length), (n) =>
      project({ [WORKFLOW]: `${SCRIPT_STEP}        ${piece.repeat(n)}\n` }),
    ),
  ),
  growth("workflow jobs", 2500, (n) =>
    project({ [WORKFLOW]: `on: push\njobs:\n${repeated(n, (i) => `  j${i}:\n    steps:\n    - run: make t${i}\n`)}` }),
  ),
  growth("workflow that extends", 2500, (n) =>
    project({ ".gitlab-ci.yml": repeated(n, (i) => `j${i}:\n  extends: [j${i + 1}, j0]\n  script: [pytest a${i}]\n`) }),
  ),
  growth("manifest of chained scripts", 3000, (n) =>
    project(scripts(n, (i) => `npm run test:${i + 1} && npm run test:${(i + 2) % n}`)),
  ),
  growth("manifest of script patterns", 3000, (n) => project(scripts(n, () => "run-s test:*"))),
  growth("manifest of make chains", 5000, (n) =>
    project({ Makefile: `test: t0\n${repeated(n, (i) => `t${i}: t${i + 1} t${i + 2}\n\tpytest a${i}\n`)}` }),
  ),
  growth("manifest of open XML tags", 15_000, (n) => project({ "pom.xml": `<project>${"<module><!--".repeat(n)}` })),
  growth("manifests of a monorepo", 200, (n) =>
    project({
      "package.json": '{"workspaces": ["packages/*"]}',
      ...filesOf(n, (i) => [`packages/p${i}/package.json`, `{"name": "p${i}", "scripts": {"test": "jest"}}`]),
    }),
  ),
  ...["`", "[", "[a](", "a/", "@a", "*", "<!--", "npm run "].map((piece) =>
    growth(`instruction lines ${JSON.stringify(piece)}`, Math.floor(2400 / piece.length), (n) =>
      verify(`x ${piece.repeat(n)}\n`.repeat(100)),
    ),
  ),
  growth("instruction links that are gone", 1200, (n) => verify(repeated(n, (i) => `See [a](docs/a${i}.md).\n`)), 1),
  growth("instruction imports", 250, (n) =>
    verify(
      "@0.md\n",
      filesOf(n, (i) => [`${i}.md`, `@${(i + 1) % n}.md\n@0.md\n`]),
    ),
  ),
  growth("plan with every dependency", 50, (n) =>
    plan(repeated(n, (i) => `- {name: t${i}, title: T, depends_on: [${numbered(i, (j) => `t${j}`)}]}\n`)),
  ),
  growth("sync of many permissions", 700, (n) =>
    sync("permissions.json", JSON.stringify({ deny: numbered(n, (i) => `Bash(a${i} b:*)`) })),
  ),
  growth("sync of many hooks", 250, (n) =>
    sync(
      "hooks.json",
      JSON.stringify({ PreToolUse: numbered(n, (i) => ({ matcher: "Bash", hooks: [{ command: `a${i}` }] })) }),
    ),
  ),
  growth("sync of many files to ignore", 1500, (n) =>
    sync(
      "ignore",
      repeated(n, (i) => `a${i}/*\n`),
    ),
  ),
  growth("sync of nested braces", 200, (n) => rule(`${"{a,".repeat(n)}b${"}".repeat(n)}`)),
];
