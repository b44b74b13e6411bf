// Which command `@project` gives for each job, and on what evidence.
import { expect, test } from "bun:test";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";
import { commandFor } from "../../../src/services/project/store.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const CI = ".github/workflows/ci.yml";
const workflow = (steps, more = {}) =>
  JSON.stringify({ on: "push", jobs: { check: { steps: steps.map((run) => (run.at ? { run } : run)) } }, ...more });
const npm = (scripts) => JSON.stringify({ scripts });
const secret = (name) => ["$", `{{ secrets.${name} }}`].join("");
const GO = { "go.mod": "module x" };
const UV = { "uv.lock": "", "pyproject.toml": '[dependency-groups]\ndev = ["pytest", "ruff", "black"]' };
const sources = (folder, extension, count = 3) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/f${n}.${extension}`, ""]));

// Each row: the files, then for each label what its line says, or undefined where there must be none.
test.each([
  [
    "Rails",
    { Gemfile: "", "bin/rails": "", "bin/setup": "#!/usr/bin/env ruby", "test/a": "", ".ruby-version": "ruby-3.4.1" },
    { Requires: "Ruby 3.4.1", Setup: "`bin/setup` (script)", Test: "`bin/rails test` (Gemfile)", Lint: undefined },
  ],
  [
    "Rake",
    { Gemfile: "", Rakefile: "RSpec::Core::RakeTask.new\nnamespace :docs do\n  task :build\nend\n" },
    { Test: "`bundle exec rake spec` (Rakefile)", Build: undefined },
  ],
  [
    "Gradle",
    { "build.gradle.kts": '// detekt\nplugins { id("com.diffplug.spotless") }', gradlew: "" },
    { Format: "`./gradlew spotlessApply` (build.gradle.kts)", Lint: undefined },
  ],
  [
    "Maven, whose wrapper CI does without",
    {
      "pom.xml": "<project><!-- <modules><module>x</module></modules> --></project>",
      mvnw: "",
      [CI]: workflow(["mvn -B -ntp verify"]),
    },
    { Check: "`./mvnw verify` (CI)", Workspaces: undefined },
  ],
  [
    ".NET, with npm for its documentation",
    { "App.sln": "", "App.Samples.sln": "", "package.json": npm({ build: "x" }), ...sources("src", "cs") },
    { Languages: "C#", Build: "`dotnet build App.sln` (App.sln)" },
  ],
  [
    "PHP",
    { "composer.json": '{"scripts": {"test": "pest"}, "require-dev": {"laravel/pint": "*"}}' },
    { Test: "`composer test` (composer.json)", Format: "`vendor/bin/pint` (composer.json)" },
  ],
  [
    "CMake, whose headers are C++",
    { "CMakeLists.txt": "project(x)\n# enable_testing()", ...sources("a", "h", 9), "b.cc": "" },
    { Languages: "C++", Build: "`cmake --build build` (CMakeLists.txt)", Test: undefined },
  ],
  [
    "C with plain make and pre-commit",
    { Makefile: "CFLAGS = -O2\nall: a", ".pre-commit-config.yaml": "" },
    { Build: "`make` (Makefile)", Lint: "`pre-commit run --all-files` (.pre-commit-config.yaml)" },
  ],
  [
    "CI's commands for one part",
    { ...GO, "lib/x/build.sh": "", [CI]: workflow(["lib/x/build.sh", "go test ./slow/..."]) },
    { Build: "`go build ./...` (go.mod)", Test: "`go test ./...` (go.mod)" },
  ],
  ["Meson", { "meson.build": "project('x', 'c')\ntest('a', a)" }, { Test: "`meson test -C build` (meson.build)" }],
  ["Bazel", { "MODULE.bazel": "" }, { Test: "`bazel test //...` (MODULE.bazel)" }],
  ["Zig", { "build.zig": 'b.step("test", "")' }, { Languages: "Zig", Test: "`zig build test` (build.zig)" }],
  [
    "Elixir",
    { "mix.exs": '  defp aliases do\n    [\n      setup: ["deps.get"]\n    ]\n  end' },
    { Setup: "`mix setup` (mix.exs)" },
  ],
  ["Swift", { "Package.swift": ".testTarget(" }, { Test: "`swift test` (Package.swift)" }],
  [
    "Flutter",
    { "pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter" },
    { Lint: "`flutter analyze` (pubspec.yaml)" },
  ],
  [
    "Deno",
    { "deno.jsonc": '{"tasks": {"test": "deno test -A"}, // why\n}' },
    { Test: "`deno task test` (deno.jsonc)" },
  ],
  [
    "Task, mise, tox and nox",
    {
      "Taskfile.yml": "tasks:\n  test: x\n  build:\n    internal: true",
      "mise.toml": '[tasks]\nfmt = "x"',
      "setup.py": "",
      "tox.ini": "[testenv:lint]\ncommands = flake8",
      "noxfile.py": '@nox.session(name="typing")\ndef t(session): pass',
    },
    {
      Test: "`task test` (Taskfile.yml)",
      Build: undefined,
      Format: "`mise run fmt` (mise.toml)",
      Lint: "`tox -e lint` (tox.ini)",
      Typecheck: "`nox -s typing` (noxfile.py)",
    },
  ],
  [
    "CI's formatter, in the form that writes",
    { ...UV, [CI]: workflow(["ruff format --check ."]) },
    { Format: "`uv run ruff format .` (CI)" },
  ],
  [
    "CI's flags and variables",
    {
      "Cargo.toml": "[package]",
      [CI]: workflow(["$CARGO test --verbose --workspace $FLAGS", "cargo test -p a"], { env: { CARGO: "cargo" } }),
    },
    { Test: "`cargo test --workspace` (CI)" },
  ],
  [
    "a target that CI reaches through a script",
    {
      ...GO,
      Makefile: "lint:\n\tgo vet ./...",
      "ci/run.sh": "make lint",
      [CI]: workflow(["nix develop -c bash ci/run.sh"]),
    },
    { Lint: "`make lint` (CI)" },
  ],
  [
    "a target that runs two others",
    { Makefile: "mypy:\npyright:\ntypecheck: mypy pyright", [CI]: workflow(["make typecheck"]) },
    { Typecheck: "`make typecheck` (CI)" },
  ],
  [
    "a target that only repeats a script",
    { Makefile: "test:\n\tnpm run test", "package.json": npm({ test: "x" }) },
    { Test: "`npm run test` (package.json)" },
  ],
  [
    "a local action, and a linter that only CI installs",
    {
      ...GO,
      ".github/actions/a/action.yml": "runs:\n  steps:\n    - run: bin/golangci-lint run",
      [CI]: workflow([{ uses: "./.github/actions/a" }]),
    },
    { Lint: "`golangci-lint run` (CI)" },
  ],
  [
    "GitLab's templates, references and includes",
    {
      ...GO,
      "ci/more.yml": ".t:\n  script: [go test -race ./...]\n.v:\n  script: [go vet ./...]",
      ".gitlab-ci.yml":
        "include:\n  - local: /ci/more.yml\nunit:\n  extends: .t\nvet:\n  script:\n    - !reference [.v, script]\nship:\n  environment: live\n  script: [go build ./cmd/x]",
    },
    { Test: "`go test -race ./...` (CI)", Lint: "`go vet ./...` (CI)", Build: "`go build ./...` (go.mod)" },
  ],
  [
    "steps with a secret, in another folder or for a tag",
    {
      ...GO,
      [CI]: workflow([{ run: "go test -tags live ./...", env: { KEY: secret("KEY") } }, "cd tools && go vet ./..."]),
      ".github/workflows/tag.yml": workflow(["go build ./cmd/x"], { on: { push: { tags: ["v*"] } } }),
    },
    { Test: "`go test ./...` (go.mod)", Lint: undefined, Build: "`go build ./...` (go.mod)" },
  ],
  [
    "a script that CI runs only with a secret, and what calls it",
    {
      "package.json": npm({ test: "jest", "test:unit": "jest unit", check: "npm test", build: "tsc" }),
      [CI]: workflow([
        { run: "npm test", env: { KEY: secret("STRIPE_KEY") } },
        { run: "npm run build", env: { KEY: secret("STRIPE_KEY") } },
        "npm run build",
      ]),
    },
    { Test: "`npm run test:unit` (package.json)", Check: undefined, Build: "`npm run build` (CI)" },
  ],
  [
    "a secret of the whole workflow, which is for its tests",
    { ...UV, [CI]: workflow(["uv sync", "uv run pytest -v"], { env: { KEY: secret("STRIPE_KEY") } }) },
    { Test: undefined, Setup: "`uv sync` (pyproject.toml)" },
  ],
  [
    "the usual command, where the project's own needs a secret",
    {
      ...GO,
      Makefile: "test:\n\tgo test -race ./...\ntest-unit:\n\tgo test -short ./...",
      [CI]: workflow([{ run: "make test", env: { KEY: secret("STRIPE_KEY") } }]),
    },
    { Test: "`make test-unit` (Makefile)" },
  ],
  [
    "secrets for a report, or with a stand-in",
    {
      "package.json": npm({ test: "jest" }),
      [CI]: workflow([
        { run: "npm test", env: { CODECOV_TOKEN: secret("A"), B: secret("SONAR_TOKEN"), C: secret("KEY || 'none'") } },
      ]),
    },
    { Test: "`npm run test` (CI)" },
  ],
  [
    "the files that a Makefile includes",
    {
      ...GO,
      Makefile: "include hack/*.mk $(TOOLS)/x.mk\n-include .env ../up.mk lib/common.mk\nbuild: upload\n",
      "hack/test.mk": "include Makefile more.mk\ntest:\n\tgo test -race ./...",
      "more.mk": "lint:\n\tgo vet ./...\nupload:\n\tdocker push x",
      "lib/.git": "gitdir: ../.git/modules/lib",
      "lib/common.mk": "check:\n\ttrue",
    },
    {
      Test: "`make test` (Makefile)",
      Lint: "`make lint` (Makefile)",
      Build: "`go build ./...` (go.mod)",
      Check: undefined,
    },
  ],
  [
    "included files, as far as their limit",
    {
      Makefile: "include *.mk",
      "a.mk": `test:\n#${"x".repeat(600_000)}`,
      "b.mk": `lint:\n#${"x".repeat(600_000)}`,
    },
    { Test: "`make test` (Makefile)", Lint: undefined },
  ],
  [
    "the files that a justfile imports",
    { justfile: "import 'dev/a.just'", "dev/a.just": 'import? "b.just"\ntest:\n  x', "dev/b.just": "lint:\n  y" },
    { Test: "`just test` (justfile)", Lint: "`just lint` (justfile)" },
  ],
  [
    "CI's run of the slow tests alone",
    { ...UV, [CI]: workflow(["pytest tests/e2e", "pytest --ignore tests/e2e"]) },
    { Test: "`uv run pytest --ignore tests/e2e` (CI)" },
  ],
  [
    "the format script that writes",
    {
      "package.json": npm({ format: "prettier --check .", "format:fix": "prettier --write ." }),
      [CI]: workflow(["npm run format"]),
    },
    { Format: "`npm run format:fix` (package.json)" },
  ],
  [
    "mise's file tasks",
    {
      ".mise/tasks/test/_default": "#!/bin/sh\ngo test ./...",
      "mise-tasks/lint.sh": '#!/bin/sh\n#MISE description="Vet"\n#MISE sources=[\ngo vet ./...',
      "mise-tasks/format": "#!/bin/sh\n#MISE hide=true",
      "mise-tasks/build": '#!/bin/sh\n#MISE depends=["up"]',
      "mise-tasks/up": "#!/bin/sh\ndocker push x",
    },
    { Test: "`mise run test` (mise)", Lint: "`mise run lint` (mise)", Format: undefined, Build: undefined },
  ],
  [
    "the tasks that mise is told to include",
    {
      "mise.toml": 'task_config.includes = ["dev/jobs.toml"]',
      "dev/jobs.toml": 'test = "x"',
      "mise-tasks/lint": "#!/bin/sh",
    },
    { Test: "`mise run test` (jobs.toml)", Lint: undefined },
  ],
  [
    "CMake presets",
    {
      "CMakeLists.txt": "project(x)\nenable_testing()",
      "CMakePresets.json": JSON.stringify({
        configurePresets: [
          { name: "default", hidden: true, binaryDir: ["$", "{sourceDir}/out/$", "{presetName}"].join("") },
          { name: "dev-windows", inherits: "default", condition: { type: "equals" } },
          { name: "release", inherits: "default" },
          { name: "debug", inherits: ["default", "debug"] },
        ],
        testPresets: [{ name: "unit", configurePreset: "debug" }],
      }),
    },
    {
      Setup: "`cmake --preset debug` (CMakeLists.txt)",
      Build: "`cmake --build out/debug` (CMakeLists.txt)",
      Test: "`ctest --preset unit` (CMakeLists.txt)",
    },
  ],
  [
    "a reusable workflow, whose folder is an input",
    {
      ...GO,
      [CI]: workflow([{ run: "go test -race ./...", "working-directory": ["$", "{{ inputs.in-folder }}"].join("") }], {
        on: { workflow_call: { inputs: { "in-folder": { default: "." } } } },
      }),
    },
    { Test: "`go test -race ./...` (CI)" },
  ],
  [
    "a step that only prepares a tool",
    {
      "mix.exs": "",
      [CI]: workflow(["mix dialyzer --plt", "mix dialyzer --no-check", "mix dialyzer --halt-exit-status"]),
    },
    { Typecheck: "`mix dialyzer --halt-exit-status` (CI)" },
  ],
  [
    "commands that publish, however far down",
    {
      "package.json": npm({
        build: "tsc",
        postbuild: "npm run up",
        up: "aws s3 sync . s3://x",
        test: "API=$API_TOKEN jest",
        lint: "eslint deploy",
      }),
      Makefile: "check:\n\tdocker push x\ninstall:\n\tcp a /usr/bin",
    },
    { Build: undefined, Test: undefined, Check: undefined, Setup: undefined, Lint: "`npm run lint` (package.json)" },
  ],
  [
    "a command that publishes through a pattern of names",
    { "package.json": npm({ build: "run-s 'build:*'", "build:js": "tsc", "build:up": "aws s3 sync . s3://x" }) },
    { Build: "`npm run build:js` (package.json)" },
  ],
  [
    "vendored code and examples",
    { ...GO, ...sources("pkg", "go"), ...sources("vendor", "c", 9), ...sources("examples", "py", 9) },
    { Languages: "Go" },
  ],
  [
    "tools that only a package script has on its path",
    {
      "package.json": JSON.stringify({
        scripts: { validate: "eslint core && tsc --noEmit && prettier --check ." },
        devDependencies: { eslint: "9", typescript: "5" },
      }),
      "pnpm-lock.yaml": "",
      [CI]: workflow(["pnpm run validate"]),
    },
    {
      Lint: "`pnpm exec eslint core` (CI)",
      Typecheck: "`pnpm exec tsc --noEmit` (CI)",
      Format: "`prettier --write .` (CI)",
    },
  ],
  [
    "a top that tests only its own scripts",
    {
      "package.json": npm({ "test:scripts": "x" }),
      ...Object.fromEntries([..."abcd"].map((name) => [`clients/${name}/package.json`, npm({ test: "x" })])),
    },
    { Test: "`npm run test:scripts` (package.json), `npm run test` (in each package)" },
  ],
  [
    "Gradle, with its own ways to include a project and to make it multiplatform",
    {
      "settings.gradle.kts": 'includeBuild("conventions")\ninclude(":bom")\nincludePublic(":rpc:core")',
      "rpc/core/src/commonMain/a.kt": "",
    },
    { Workspaces: "`bom`, `rpc:core`", Test: "`gradle check` (settings.gradle.kts)", "One test": undefined },
  ],
  [
    "packages that agree",
    Object.fromEntries(
      [..."abcd"].map((name) => [`src/${name}/composer.json`, '{"require-dev": {"phpunit/phpunit": "*"}}']),
    ),
    { Languages: "PHP", Test: "`vendor/bin/phpunit` (in each package)" },
  ],
  [
    "a workflow as Windows saves it",
    {
      ...GO,
      [CI]: Buffer.from(
        "\ufeffon: push\r\njobs:\r\n  a:\r\n    steps:\r\n      - run: |\r\n          go test \\\r\n            -race ./...\r\n",
        "utf16le",
      ),
    },
    { Test: "`go test -race ./...` (CI)" },
  ],
])("%s", async (_, files, wanted) => {
  const { stdout } = await sandbox(files).render("@project\n");
  const said = Object.keys(wanted).map((label) => [label, new RegExp(`^- ${label}: (.*)`, "m").exec(stdout)?.[1]]);
  expect(Object.fromEntries(said)).toEqual(wanted);
  expect(stdout).not.toContain("⚠");
});

test("a root with only a frontend and a backend describes both", async () => {
  const box = sandbox({
    "backend/go.mod": "module x",
    "frontend/package.json": npm({ test: "x" }),
    ...sources("backend", "go", 4),
    ...sources("frontend", "ts"),
    [CI]: workflow([{ run: "npm test", "working-directory": "frontend" }]),
  });
  const { stdout } = await box.render("@project\n");
  expect(stdout).toMatch(
    /^- Languages: Go, TypeScript\n- In `backend\/`:\n.*go build[\s\S]*\n- In `frontend\/`:\n {2}- Test: `npm run test` \(CI\)\n$/,
  );
  const ctx = new Context({ cwd: box.ws, env: box.env, stderr() {} }, FEATURES);
  expect([box.ws, box.path("backend")].map((folder) => commandFor("Test", folder, ctx))).toEqual([
    undefined,
    "go test ./...",
  ]);
});

test("a broken workflow is named with its line, and the rest shows", async () => {
  const { stdout } = await sandbox({ ...GO, [CI]: "on: push\njobs: [" }).render("@project\n");
  expect(stdout).toMatch(/go test[\s\S]*⚠ \.github\/workflows\/ci\.yml is left out: .*2/);
});

test("warnings count toward the 1,200 bytes", async () => {
  const scripts = Object.fromEntries(["build", "test", "lint"].map((name) => [`${name}:${"x".repeat(70)}`, "x"]));
  const { stdout } = await sandbox({
    ...Object.fromEntries([..."abc"].map((name) => [`${name}/package.json`, npm(scripts)])),
    ...Object.fromEntries(
      [..."abcde"].map((name) => [`.github/workflows/${name}${"é".repeat(60)}.yml`, "on: push\njobs: ["]),
    ),
  }).render("@project\n");
  expect(Buffer.byteLength(stdout)).toBeLessThan(1200);
  expect(stdout).toMatch(/npm run build[\s\S]*⚠ \.github[\s\S]*⚠ … and 2 more\n$/);
});

test("it stays under 1,200 bytes, and cuts no command short", async () => {
  const scripts = Object.fromEntries(
    ["build", "test", "lint", "format"].map((name) => [`${name}:${"é".repeat(90)}`, "x"]),
  );
  const { stdout } = await sandbox(
    Object.fromEntries([..."abc"].map((name) => [`${name}/package.json`, npm(scripts)])),
  ).render("@project\n");
  expect(Buffer.byteLength(stdout)).toBeLessThan(1200);
  expect(stdout).toMatch(/^[^…]*… and \d+ more\n$/);
});
