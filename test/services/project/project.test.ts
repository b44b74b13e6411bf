import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";
import { projectCommands } from "../../../src/services/project/store.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const linesOf = async (box, call = "@project") => (await box.render(`${call}\n`)).stdout.trimEnd().split("\n");
/** Without what other tests are for: where each command was found, and how to set up or run one test. */
const briefLinesOf = async (box, call = "@project") =>
  (await linesOf(box, call))
    .filter((line) => !/^- (Setup|One test):/.test(line))
    .map((line) => line.replace(/` \([^)]+\)/g, "`"));
const commandsOf = (files) => {
  const box = sandbox(files);
  const found = projectCommands(new Context({ cwd: box.ws, env: box.env, stderr() {} }, FEATURES));
  return found.map(({ command, description }) => [command, description]);
};

test.each([
  ["nothing", {}, ["> No known manifest or build command found."]],
  [
    "npm's placeholder, and no lock file",
    { "package.json": JSON.stringify({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) },
    ["- Languages: JavaScript"],
  ],
  [
    "a declared manager beside another's lock file",
    {
      "package.json": JSON.stringify({
        packageManager: "yarn@4.1.0+sha224.ab",
        engines: { node: ">=20" },
        workspaces: { packages: ["apps/*"] },
        scripts: { "test:unit": "x", "test:watch": "x", "test:types": "x", "lint:fix": "x", "build:a b": "x" },
      }),
      "package-lock.json": "",
      "tsconfig.json": "",
    },
    [
      "- Languages: TypeScript",
      "- Package manager: yarn 4.1.0",
      "- Requires: Node >=20",
      "- Workspaces: `apps/*`",
      "- Build: `yarn run 'build:a b'`",
      "- Test: `yarn run test:unit`",
      "- Typecheck: `yarn run test:types`",
    ],
  ],
  [
    "a build backend, which is no manager, and no test tool",
    { "pyproject.toml": '[build-system]\n[tool.hatch.build]\n[project]\ndependencies = ["pytest-like"]' },
    ["- Languages: Python"],
  ],
  [
    "uv, with tools that are not installed by default",
    {
      "uv.lock": "",
      "pyproject.toml": `[project.optional-dependencies]\ntest = ["PyTest>=8"]
[dependency-groups]\ndev = [{ include-group = "lint" }]\nlint = ["ruff"]\ntyping = ["mypy"]`,
    },
    [
      "- Languages: Python",
      "- Package manager: uv",
      "- Test: `uv run --extra test pytest`",
      "- Lint: `uv run ruff check`",
      "- Typecheck: `uv run --group typing mypy .`",
    ],
  ],
  [
    "poetry",
    {
      "pyproject.toml":
        '[tool.poetry.dependencies]\npython = "^3.10"\n[tool.poetry.group.t.dependencies]\npytest = "*"',
    },
    ["- Languages: Python", "- Package manager: poetry", "- Requires: Python ^3.10", "- Test: `poetry run pytest`"],
  ],
  [
    "pipenv",
    { Pipfile: '[dev-packages]\npytest = "*"' },
    ["- Languages: Python", "- Package manager: pipenv", "- Test: `pipenv run pytest`"],
  ],
  [
    "a pdm script, which wins over its tool",
    { "pyproject.toml": '[tool.pytest]\n[tool.pdm.scripts]\ntest = { cmd = "pytest -x" }' },
    ["- Languages: Python", "- Package manager: pdm", "- Test: `pdm run test`"],
  ],
  [
    "hatch",
    { "pyproject.toml": '[tool.hatch.envs.default.scripts]\nlint = ["ruff check"]' },
    ["- Languages: Python", "- Package manager: hatch", "- Lint: `hatch run lint`"],
  ],
  [
    "a cargo workspace with a root package",
    {
      "Cargo.toml": '[package]\nrust-version = "1.80"\n[workspace]\nmembers = ["a"]\n[lints.clippy]',
      Justfile: "test:",
    },
    [
      "- Languages: Rust",
      "- Package manager: cargo",
      "- Requires: Rust >=1.80",
      "- Workspaces: `a`",
      "- Build: `cargo build --workspace`",
      "- Test: `just test`",
      "- Lint: `cargo clippy --workspace`",
    ],
  ],
  [
    "go, where make reads GNUmakefile first",
    {
      "go.mod": "module x\ngo 1.20",
      "go.work": "use (\n\t./a // one\n)\nuse ./b",
      GNUmakefile: "lint:",
      Makefile: "fmt:",
    },
    [
      "- Languages: Go",
      "- Requires: Go >=1.20",
      "- Workspaces: `./a`, `./b`",
      "- Build: `go build ./...`",
      "- Test: `go test ./...`",
      "- Lint: `make lint`",
      "- Format: `go fmt ./...`",
    ],
  ],
  [
    "fields of the wrong kind",
    { "package.json": '{"scripts": ["test"], "engines": null, "workspaces": [1], "packageManager": 2}' },
    ["- Languages: JavaScript"],
  ],
])("@project with %s", async (_, files, lines) => {
  expect(await briefLinesOf(sandbox(files))).toEqual(lines);
});

test("a broken, oversized or outside manifest is named, and the rest shows", async () => {
  const box = sandbox({ "package.json": "{", "Cargo.toml": "#".repeat(2 ** 20 + 1), makefile: "test:" });
  box.write({ "~/go.mod": "module x" });
  symlinkSync(box.path("~/go.mod"), box.path("go.mod"));
  expect(await briefLinesOf(box)).toEqual([
    "- Test: `make test`",
    expect.stringMatching(/^> ⚠ Cargo.toml .*over the limit/),
    expect.stringMatching(/^> ⚠ go.mod .*outside the workspace/),
    expect.stringMatching(/^> ⚠ package.json /),
  ]);
});

test("a package uses the lock file above it, but none above the workspace", async () => {
  const box = sandbox({ "web/package.json": '{"scripts": {"dev": "x"}}', "../yarn.lock": "" });
  expect(await briefLinesOf(box, "@project web")).toContain("- Dev: `npm run dev`");
  box.write({ "bun.lock": "" });
  expect(await briefLinesOf(box, "@project web")).toContain("- Dev: `bun run dev`");
});

test("a cached result follows its manifest", async () => {
  const box = sandbox({ Makefile: "test:" });
  await briefLinesOf(box, "@project @cache fingerprint");
  box.write({ Makefile: "build:" });
  expect(await briefLinesOf(box, "@project @cache fingerprint")).toEqual(["- Build: `make build`"]);
});

test("make targets are told from variables, recipes and files", () => {
  const Makefile = `A := b:c
B ::= d
URL = http://x
$(warning could not find lint, run: this)
define HELP
usage: make
endef
# Compile it
.PHONY: build docs/serve
build: main.o
\techo fake: target
test: FLAGS = -v
lint vet: a \\
  b ## Check it
%.o: %.c
main.o: main.c
docs/serve:
`;
  expect(commandsOf({ Makefile })).toEqual([
    ["make build", "Compile it"],
    ["make lint", "Check it"],
    ["make vet", "Check it"],
    ["make docs/serve", undefined],
  ]);
});

test("just recipes are told from settings, and private ones are left out", () => {
  const justfile = `set shell := ["sh", "-c"]
alias t := test
text := '''
fake: recipe
'''
# Run the tests
[group('ci')]
@test filter='a:b' *rest: build
  echo no: recipe
[private]
hidden:
_helper:
[doc("Ship it")]
deploy host +files:
`;
  expect(commandsOf({ ".justfile": justfile })).toEqual([
    ["just test", "Run the tests"],
    ["just deploy <host> <files>", "Ship it"],
  ]);
});

test("a script is described by its body", () => {
  expect(commandsOf({ "package.json": '{"scripts": {"//": "note", "e2e": "playwright test"}}' })).toEqual([
    ["npm run e2e", "playwright test"],
  ]);
});
