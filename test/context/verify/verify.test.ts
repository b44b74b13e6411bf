import { expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const COMMIT = "git add -A && git commit -qm Change";
const scripts = (map, more = {}) => JSON.stringify({ scripts: map, ...more }, null, 2);

/** A repository with a commit of `files`, and one more for each step: a shell line, or files to write. */
async function project(files, ...steps) {
  const box = sandbox(files);
  await box.sh(`git init -q -b main && ${COMMIT}`);
  for (const step of steps) {
    if (typeof step !== "string") box.write(step);
    expect(await box.sh(typeof step === "string" ? `${step} && ${COMMIT}` : COMMIT)).toMatchObject({ code: 0 });
  }
  return box;
}

async function findings(box, ...args) {
  const { stdout, stderr, code } = await box.perseus(["verify", "--json", ...args]);
  const found = JSON.parse(stdout).findings;
  expect([stderr, code]).toEqual(["", found.length > 0 ? 1 : 0]);
  return found;
}

async function brief(box, ...args) {
  const found = await findings(box, ...args);
  return found.map(({ kind, reference, suggestion }) => `${kind} ${reference}${suggestion ? ` > ${suggestion}` : ""}`);
}

const INTAKE = { "AGENTS.md": "Uploads start in `src/intake.js`.\n", "src/intake.js": "intake\n", "src/a.js": "a\n" };
const RENAME = "git mv src/intake.js src/upload.js";

test("a file that was split into a folder of its name gets that folder as a guess", async () => {
  const box = await project(INTAKE, "git rm -q src/intake.js && mkdir src/intake && echo new > src/intake/parse.js");
  const [finding] = await findings(box);
  expect(finding.message).toMatch(/^`src\/intake.js` was removed in \w+\. Did you mean `src\/intake\/`\?$/);
  expect([finding.suggestion, finding.sure]).toEqual(["src/intake/", undefined]);
});

test("a script of a package that is picked by name gets no guess from the top's manifest", async () => {
  const box = await project({
    "AGENTS.md": "Run `pnpm --filter web test:unit`.\n",
    "package.json": scripts({ "test:kit": "x" }),
    "web/package.json": scripts({}),
  });
  expect((await findings(box)).map(({ message }) => message)).toEqual(["the script `test:unit` is in no package.json"]);
});

test("a project without instructions is told that nothing was checked", async () => {
  const box = await project({ "src/a.js": "a\n" });
  expect(await box.perseus(["verify"])).toMatchObject({ code: 0, stdout: "No instructions or notes to check.\n" });
});

test("a rename is reported in every format", async () => {
  const box = await project(INTAKE, RENAME);
  const message = "`src/intake.js` is now `src/upload.js`";
  expect(await findings(box)).toMatchObject([
    { file: "AGENTS.md", line: 1, reference: "src/intake.js", kind: "path", message, suggestion: "src/upload.js" },
  ]);
  expect((await box.perseus(["verify"])).stdout).toBe(
    `AGENTS.md:1:19: ${message}\n  1 | Uploads start in \`src/intake.js\`.\n    |                   ^^^^^^^^^^^^^\n\n1 finding in 1 file. \`perseus verify --fix\` mends 1.\n`,
  );
  expect((await box.perseus(["verify", "--format", "github"])).stdout).toBe(
    `::error file=AGENTS.md,line=1,col=19,endColumn=32,title=perseus verify (path)::${message}\n`,
  );
  const { runs } = JSON.parse((await box.perseus(["verify", "--format", "sarif"])).stdout);
  expect(runs[0].results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: "AGENTS.md" },
    region: { startLine: 1, startColumn: 19, endColumn: 32 },
  });
  const { checks } = JSON.parse((await box.perseus(["doctor", "--json"])).stdout);
  expect(checks.find(({ id }) => id === "instructions")).toMatchObject({
    status: "warn",
    value: `1 out of date: AGENTS.md:1: ${message}`,
  });
});

test("what is not a claim about this repository is no finding", async () => {
  const lines = [
    "Import `@scope/pkg/sub.js`, `react-dom/client` and `github.com/a/b.go`. Send `application/json` to `/api/users`.",
    "Tests lie beside the code, e.g. `src/cart.test.js`. Name it `src/your-feature.js`. See `src/vX.Y.Z.md`.",
    "The bundle is `dist/main.js`, and keys are in `.env`. See `src/cache/data.json` and `vendor/lib/x.c`.",
    "Create `src/plugin.js`. Never add `src/helpers.js`. Do not bring back `src/old.js`.",
    "`src/old.js` was removed. We build with React/Next.js.",
    "In `web/`, the entry is `src/main.ts`; run `npm run dev`. It imports `pages/home` and `pages/home.js`.",
    "Run `npm run <script>`, `npx eslint`, `yarn tsc` and `make sure`.",
  ];
  const box = await project(
    {
      "AGENTS.md": lines.join("\n\n"),
      "web/AGENTS.md": "See `src/main.ts`, [the top](../AGENTS.md) and `src/a.js`.\n",
      "test/fixtures/AGENTS.md": "Read `src/nothing.js`.\n",
      ".gitignore": "dist/\nsrc/cache\n",
      ".gitmodules": '[submodule "lib"]\n\tpath = vendor/lib\n',
      "package.json": scripts({}),
      "web/package.json": scripts({ dev: "vite" }),
      ...Object.fromEntries(
        ["src/a.js", "src/old.js", "src/main.ts", "web/src/main.ts", "web/src/pages/home.tsx", "vendor/x"].map(
          (name) => [name, name],
        ),
      ),
    },
    "git rm -q src/old.js src/main.ts",
  );
  expect(await brief(box)).toEqual([]);
});

test("every kind of file that an assistant is given is checked, once", async () => {
  const files = [
    ".claude/agents/a.md",
    ".claude/commands/c.md",
    ".claude/skills/s/SKILL.md",
    ".cursor/rules/r.mdc",
    ".github/copilot-instructions.md",
    ".perseus/notes/n.md",
    "CLAUDE.local.md",
    "docs/more.md",
    "web/AGENTS.md",
  ];
  const box = await project({
    ...Object.fromEntries([...files, "README.md"].map((name) => [name, "Read `src/lost.js`.\n"])),
    ".perseus/context.md": '@perseus\n@read "src/other.js"\nRead `src/lost.js`.\n',
    "AGENTS.md": "@docs/more.md\n",
    ".gitignore": "CLAUDE.local.md\n.claude/\n",
    "src/a.js": "",
  });
  symlinkSync("AGENTS.md", box.path("web/CLAUDE.md"));
  expect((await findings(box)).map(({ file }) => file).sort()).toEqual([...files, ".perseus/context.md"].sort());
  expect((await findings(box, "README.md", "web")).map(({ file }) => file)).toEqual(["README.md", "web/AGENTS.md"]);
  expect((await box.perseus(["verify", "nothing.md"])).stderr).toContain("nothing.md: not found");
});

test("folders, globs, links and imports follow a chain of renames, and --fix rewrites them as they were written", async () => {
  const text =
    "\ufeff---\r\nglobs: lib/**/*.js\r\n---\r\nSee `lib/`, `./lib/a.js:3` and [it](../../docs/a%20b.md#top).\r\n@../../docs/c.md\r\n`docs/gone.md`\r\n";
  const box = await project(
    {
      ".cursor/rules/r.mdc": text,
      "lib/a.js": "a",
      "lib/b.js": "b",
      "docs/a b.md": "ab",
      "docs/c.md": "c",
      "docs/gone.md": "g",
    },
    "git mv lib core && git rm -q docs/gone.md",
    "git mv core src && git mv 'docs/a b.md' 'docs/x y.md' && git mv docs/c.md docs/d.md",
  );
  const { stdout, code } = await box.perseus(["verify", "--fix", "--json"]);
  expect([code, JSON.parse(stdout).fixed.length]).toEqual([1, 5]);
  expect(box.read(".cursor/rules/r.mdc")).toBe(
    text.replaceAll("lib/", "src/").replace("a%20b", "x%20y").replace("c.md", "d.md"),
  );
  expect(await brief(box)).toEqual(["path docs/gone.md"]);
  await box.perseus(["restore", ".cursor/rules/r.mdc"]);
  expect(readFileSync(box.path(".cursor/rules/r.mdc"), "utf8")).toBe(text);
});

test("a file that moved deeper, or that has a namesake elsewhere, is still missed", async () => {
  const box = await project(
    { ...INTAKE, "web/src/intake.js": "web" },
    "mkdir -p api/src && git mv src/intake.js api/src/",
  );
  expect(await brief(box)).toEqual(["path src/intake.js > api/src/intake.js"]);
});

test("a file of the same name elsewhere is a guess, unless it is another tool's", async () => {
  const text = "Read `src/cart.js` and `.claude/settings.json`.\n";
  const box = await project({ "AGENTS.md": text, "lib/cart.js": "", ".claude/a": "", ".vscode/settings.json": "" });
  expect(await brief(box, "--fix")).toEqual(["path src/cart.js > lib/cart.js", "path .claude/settings.json"]);
});

test("work that is not committed counts", async () => {
  const box = await project(INTAKE);
  await box.sh("mv src/intake.js src/upload.js");
  expect(await brief(box)).toEqual(["path src/intake.js"]);
  await box.sh("git add -A");
  expect(await brief(box)).toEqual(["path src/intake.js > src/upload.js"]);
});

test("a rename is found behind many commits, and not on a branch that lacks it", async () => {
  const box = await project(INTAKE, RENAME);
  const commit = (index) =>
    `commit refs/heads/main\ncommitter T <t@example.invalid> 1 +0000\ndata 0\n${index ? "" : "from main^0\n"}`;
  await box.sh("git fast-import --quiet", { stdin: Array.from({ length: 600 }, (_, index) => commit(index)).join("") });
  expect(await brief(box)).toEqual(["path src/intake.js > src/upload.js"]);
  await box.sh(`git checkout -q -b other main~601 && git rm -q src/intake.js && ${COMMIT}`);
  expect((await findings(box))[0].message).toMatch(/was removed in \w{7}$/);
});

test("a shallow clone and a folder outside git get the findings that need no history", async () => {
  const box = await project(
    { ...INTAKE, "CLAUDE.md": "Run `npm run tset`.\n", "package.json": scripts({ test: "x" }) },
    RENAME,
  );
  await box.sh(`git clone -q --depth 1 "file://${box.ws}" ../shallow`);
  box.cwd = box.path("../shallow");
  const expected = ["path src/intake.js", "script tset > test"];
  expect((await brief(box)).sort()).toEqual(expected);
  await box.sh("rm -rf .git");
  expect((await brief(box)).sort()).toEqual(expected);
});

test("scripts and targets are checked, and followed through a rename", async () => {
  const defined = (name) => ({
    "package.json": scripts({ [name]: "biome check", test: "x" }),
    Makefile: `${name}:\n\tbiome check\n`,
    justfile: `alias l := ${name}\n${name}:\n  biome check\n`,
    "Taskfile.yml": `tasks:\n  ${name}:\n    cmds: [biome check]\n`,
  });
  const text =
    "Run `npm run lint`, `make lint`, `just lint` or `task lint`.\n\n```sh\njust l\nmake docs\ncd web\nnpm test\n```\n";
  const box = await project(
    { "AGENTS.md": text, ...defined("lint"), "web/package.json": scripts({}) },
    defined("style"),
  );
  const renames = ["script", "target", "target", "target"].map((kind) => `${kind} lint > style`);
  expect(await brief(box)).toEqual([...renames, "target docs", "script test"]);
  await box.perseus(["verify", "--fix"]);
  expect(box.read("AGENTS.md")).toBe(text.replaceAll("lint", "style"));
  box.write({ Makefile: "include more.mk\n" });
  expect(await brief(box)).toEqual(["script test"]);
});

test("the package manager and tool versions are checked", async () => {
  const box = await project({
    "AGENTS.md":
      "We use yarn.\n\nRun `npm install` with Node.js 18.\n\nNever run `npm ci`. Run `npm install -g pnpm`.\n\nNode 22 works.\n\nThat is available in Node 16+.\n",
    "package.json": scripts({}, { engines: { node: ">=20" } }),
    "pnpm-lock.yaml": "",
  });
  expect(await brief(box)).toEqual(["manager yarn > pnpm", "manager npm > pnpm", "version Node.js 18 > Node.js >=20"]);
});

test("a symbol that the code lost is reported, and a library's is not", async () => {
  const box = await project(
    {
      "AGENTS.md":
        "Call `parseReply()` in `src/a.js`, then `src/a.js:send`.\n\nUse `formatDate`, `keptOne`, `useState` and `WebSocket`.\n",
      "src/a.js":
        "function parseReply() {}\nfunction send() {}\nfunction formatDate() {}\nconst keptOne = new WebSocket();\n",
    },
    { "src/a.js": "function send() {}\nconst keptOne = 1;\n" },
  );
  expect(await brief(box)).toEqual(["symbol parseReply", "symbol formatDate"]);
});

test("a rendered file is mended at its source", async () => {
  const box = await project(
    { "src/intake.js": "intake", ".perseus/context.md": "@perseus\nRead `src/intake.js`.\n" },
    RENAME,
  );
  await box.perseus(["render", ".perseus/context.md", "-o", "AGENTS.md"]);
  expect((await findings(box)).map(({ file }) => file)).toEqual([".perseus/context.md"]);
});

test("a note is one finding, and --fix mends its title, citation and text", async () => {
  const box = await project({ "src/intake.js": "intake" });
  const { path } = JSON.parse((await box.perseus(["vault", "add", "Uploads start in src/intake.js", "--json"])).stdout);
  await box.sh(`${RENAME} && ${COMMIT}`);
  expect(await brief(box)).toEqual(["path src/intake.js > src/upload.js"]);
  expect((await box.perseus(["verify", "--fix"])).code).toBe(0);
  expect(box.read(path).match(/src\/\w+\.js/g)).toEqual(Array(3).fill("src/upload.js"));
});

test("the start hook says what is out of date, and asks git again only after a change", async () => {
  const box = await project(INTAKE);
  const start = async (env) => {
    const stdin = JSON.stringify({ session_id: crypto.randomUUID(), cwd: box.ws });
    const { stdout } = await box.perseus(["hook", "session-start", "--host", "codex"], { stdin, env });
    return /## Out-of-date instructions\n((?:- .*\n)+)/.exec(
      JSON.parse(stdout).hookSpecificOutput.additionalContext,
    )?.[1];
  };
  expect(await start()).toBeUndefined();
  await box.sh(RENAME);
  const line = "- AGENTS.md:1: `src/intake.js` is now `src/upload.js`\n";
  expect(await start()).toBe(line);
  await box.sh(COMMIT);
  expect(await start()).toBe(line);
  expect(await start({ PATH: "" })).toBe(line);
  box.write({ "AGENTS.md": [..."abcdefg"].map((name) => `Read \`src/${name}/lost.js\`.\n`).join("") });
  expect((await start()).trim().split("\n").slice(4)).toEqual([
    "- AGENTS.md:5: `src/e/lost.js` does not exist",
    "- … and 2 more: `perseus verify`",
  ]);
});

test.each([
  ["\r", "\r"],
  ["\r\n", "\n"],
])("--fix keeps the line ends %j and %j", async (first, second) => {
  const text = (name) => `# Guide${first}Read \`src/${name}.js\`.${second}Thanks.${first}`;
  const box = await project({ "AGENTS.md": text("old"), "src/old.js": "export {};\n" }, "git mv src/old.js src/new.js");
  await box.perseus(["verify", "--fix"]);
  expect(await Bun.file(box.path("AGENTS.md")).text()).toBe(text("new"));
});

test("a file that is too large is named as unchecked", async () => {
  const { stderr } = await sandbox({ "AGENTS.md": "x\n".repeat(3 * 2 ** 20) }).perseus(["verify"]);
  expect(stderr).toMatch(/AGENTS.md is not checked: .*over the limit/);
});

test("a file with a NUL byte is named as unchecked", async () => {
  const box = await project({ "AGENTS.md": "Read `src/lost.js`.\0\n" });
  expect((await box.perseus(["verify"])).stderr).toContain("AGENTS.md is not checked: it holds a NUL byte");
});

test("a skill's samples and another project's files are no findings", async () => {
  const box = await project({
    ".claude/skills/s/SKILL.md":
      "- `see @docs/a.md.` imports `docs/a.md`.\n- See `react`'s own `docs/b.md`.\n- Read `docs/c.md`.\n",
    "docs/index.md": "",
  });
  expect((await findings(box)).map(({ reference }) => reference)).toEqual(["docs/c.md"]);
});
