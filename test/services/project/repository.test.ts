// `@project` in a git repository: its layout, what it remembers, and a conversation that starts in a package.
import { expect, test } from "bun:test";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const sources = (folder, extension, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/f${n}.${extension}`, ""]));

async function monorepo() {
  const box = sandbox({
    "package.json": '{"packageManager": "pnpm@10.0.0", "scripts": {"test": "turbo test"}}',
    "apps/web/package.json": '{"description": "The <b>shop</b>. Ask @docs/x.md.", "scripts": {"lint": "eslint"}}',
    "packages/tides/package.json": "{}",
    "packages/tides/README.md": "# Tides\n\n[![CI](a)](b)\n\nReads [tide tables](x), e.g. those\nof harbours. More.",
    "packages/plain/package.json": "{}",
    "packages/plain/README.md": "# Plain\n\n## Install\n\nRun the usual command.",
    "examples/one/package.json": "{}",
    ...sources("apps/web/src", "ts", 60),
    ...sources("packages/tides", "ts", 10),
    ...sources("test", "ts", 5),
  });
  await box.sh("git init -q && git add -A");
  return box;
}

const said = async (box, call = "@project") => (await box.render(`${call}\n`)).stdout;

test("the layout gives each package's stated purpose, and holds through ordinary commits", async () => {
  const box = await monorepo();
  const layout = `- \`apps/web/\`: The shop
- \`packages/tides/\`: Reads tide tables, e.g. those of harbours
- Other source: \`packages/plain/\`
- Tests: \`test/\`
`;
  expect(await said(box, "@project layout=true")).toBe(layout);
  box.write({ ...sources("packages/tides/new", "ts", 70), "lib/a.ts": "", "notes.md": "" });
  await box.sh("git add -A");
  expect(await said(box, "@project layout=true")).toBe(layout);
});

test("a folder that holds most of the source is described by those in it", async () => {
  const top = "src/main/java/com/example";
  const box = sandbox({ ...sources(`${top}/api`, "java", 4), ...sources(`${top}/db`, "java", 4) });
  expect(await said(box, "@project layout=true")).toBe(`- Source: \`${top}/api/\`, \`${top}/db/\`\n`);
});

test("such a folder is still named when source lies directly in it, and end-to-end tests are no source", async () => {
  const box = sandbox({ ...sources("src", "rs", 4), ...sources("src/cli", "rs", 9), ...sources("e2e-win", "ps1", 4) });
  expect(await said(box, "@project layout=true")).toBe("- Source: `src/`, `src/cli/`\n- Tests: `e2e-win/`\n");
});

test("only tracked source counts", async () => {
  const box = await monorepo();
  box.write(sources("scratch", "py", 200));
  expect(await said(box)).toContain("- Languages: TypeScript\n");
  await box.sh("git add -A");
  expect(await said(box)).toContain("- Languages: TypeScript, Python\n");
});

test("a remembered result is used until any file that it rests on changes, comes or goes", async () => {
  const box = await monorepo();
  await said(box);
  const record = `~/.perseus/cache/project/${readdirSync(box.path("~/.perseus/cache/project"))[0]}`;
  writeFileSync(box.path(record), box.read(record).replace("- Test:", "- Remembered:"));
  box.write({ "notes.txt": "" });
  expect(await said(box)).toContain("- Remembered:");
  box.write({ justfile: "build:" });
  expect(await said(box)).toContain("just build");
  const ci = (command) => ({
    ".github/workflows/ci.yml": `on: push\njobs:\n  a:\n    steps:\n      - run: ${command}`,
  });
  box.write(ci("npx eslint a"));
  expect(await said(box)).toContain("- Lint: `npx eslint a` (CI)");
  box.write(ci("npx eslint b"));
  expect(await said(box)).toContain("- Lint: `npx eslint b` (CI)");
  rmSync(box.path(".github/workflows/ci.yml"));
  expect(await said(box)).not.toContain("Lint");
});

test("a file that git ignores stays out of a committed render, though a personal one was remembered", async () => {
  const box = await monorepo();
  box.write({ ".gitignore": "justfile\n", justfile: "build:", "a.md": "@perseus\n@project\n" });
  expect(await said(box)).toContain("just build");
  await box.perseus(["render", "a.md", "-o", "AGENTS.md"]);
  expect(box.read("AGENTS.md")).toContain("pnpm run test");
  expect(box.read("AGENTS.md")).not.toContain("just build");
});

test("a conversation that starts in a package gets its commands too, with the root's manager", async () => {
  const box = await monorepo();
  const start = async (folder) => {
    const stdin = JSON.stringify({ cwd: box.path(folder), session_id: folder, source: "startup" });
    return (await box.perseus(["hook", "session-start", "--host", "codex"], { stdin })).stdout;
  };
  expect(await start("apps/web/src")).toMatch(/pnpm run test.*## This package.*`apps\/web\/`.*pnpm run lint/s);
  expect(await start("test")).not.toContain("This package");
});

test("where git tracks nothing, the folders are walked again only once a name in them comes or goes", async () => {
  const parts = Array.from({ length: 25 }, (_, n) => sources(`src/part${n}/deep`, "ts", 1));
  const box = sandbox(Object.assign({ ".perseus/context.md": "" }, ...parts));
  await box.sh("git init -q");
  box.write({ "a.md": "@perseus\n@project\n" });
  const render = async () => (await box.perseus(["render", "a.md"])).stdout;
  await Bun.sleep(40);
  expect(await render()).toContain("TypeScript");
  const record = `~/.perseus/cache/project/${readdirSync(box.path("~/.perseus/cache/project"))[0]}`;
  box.write({ [record]: box.read(record).replaceAll("TypeScript", "Remembered") });
  expect(await render()).toContain("Remembered");
  box.write(sources("src/part7/deep", "py", 40));
  expect(await render()).toContain("Python, TypeScript");
  rmSync(box.path("src/part7"), { recursive: true });
  expect(await render()).not.toContain("Python");
});

test("where git tracks nothing, neither a crowded folder nor a deep one hides a language", async () => {
  const language = async (files) => {
    const box = sandbox({ ...files, "a.md": "@perseus\n@project\n" });
    return /Languages: (.*)/.exec((await box.perseus(["render", "a.md"])).stdout)[1];
  };
  expect(await language({ ...sources("a/b/data", "csv", 2000), ...sources("z", "py", 5) })).toBe("Python");
  expect(await language(sources("sdk/src/main/java/io/shop/cart", "java", 5))).toBe("Java");
});
