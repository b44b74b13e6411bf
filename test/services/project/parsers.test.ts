import { expect, test } from "bun:test";
import fc from "fast-check";
import { simpleCommands } from "../../../src/services/project/ci/shell.ts";
import { ships } from "../../../src/services/project/ci/shipping.ts";
import { githubSteps, gitlabSteps } from "../../../src/services/project/ci/steps.ts";
import { toolUse } from "../../../src/services/project/ci/tools.ts";
import { noxSessions, toxIniEnvironments } from "../../../src/services/project/ecosystems/python-tasks.ts";
import { rakeTasks } from "../../../src/services/project/ecosystems/ruby.ts";
import { openingOf } from "../../../src/services/project/layout.ts";
import { readManifests } from "../../../src/services/project/read-manifests.ts";
import { surveyPaths } from "../../../src/services/project/survey.ts";
import { taskfileTasks } from "../../../src/services/project/taskfile.ts";
import { forAll, textFrom } from "../../support/properties.ts";

const word = fc.constantFrom("go", "test", "./...", "'a; b'", '"c && d"', "a#b", "x=1");
const line = fc.tuple(fc.constantFrom("make", "bin/x"), fc.array(word, { maxLength: 4 })).map(([a, b]) => [a, ...b]);
const names = fc.uniqueArray(fc.stringMatching(/^[a-z][a-z_]{0,6}$/), { maxLength: 5 });

/** Data of any shape, under the keys that a reader looks for. */
function dataWith(keys, texts) {
  return fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 1, true, ...texts),
      fc.array(tie("value"), { maxLength: 2 }),
      tie("table"),
    ),
    table: fc.dictionary(fc.constantFrom(...keys), tie("value"), { maxKeys: 4 }),
  })).table;
}

test("commands come back from a script, however they are joined, led up to and redirected", () => {
  const lead = fc.constantFrom("", "A=1 ", "if ! ", "nix develop -c ", "sudo -E ");
  const end = fc.constantFrom("\n", " && ", "; ", " | ", " > log 2>&1\n", " # make fake\n", " <<EOF\nmake fake\nEOF\n");
  forAll(fc.array(fc.tuple(lead, line, fc.constantFrom(" ", " \\\n  "), end)), (parts) => {
    const script = parts.map(([before, words, gap, after]) => before + words.join(gap) + after).join("");
    expect(simpleCommands(script).map(({ words }) => words)).toEqual(parts.map(([, words]) => words));
  });
});

test("a command that is taken from CI holds nothing that only CI could work out", () => {
  const pieces = [
    "pytest ",
    "go test ",
    "uv run ",
    "-k ",
    "$A ",
    "$(a b) ",
    "`a` ",
    "a/$B ",
    '"$C" ',
    "(",
    ")",
    "'",
    "\n",
    "cd ",
  ];
  forAll(textFrom(pieces), (script) => {
    for (const { words } of simpleCommands(script)) expect(toolUse(words)?.command ?? "").not.toContain("$");
  });
});

test.each([
  ["npm publish", true],
  ["./mvnw clean deploy", true],
  ["./gradlew build publishAllPublications", true],
  ["git push", true],
  ["scripts/deploy.sh", true],
  ["op run -- jest", true],
  ["cargo build --release", false],
  ["echo deploy", false],
  ["dotnet build -c Release", false],
  ["swift build -c release", false],
  ["ruff check deploy", false],
])("whether `%s` ships something", (command, wanted) => {
  expect(ships(command.split(" "))).toBe(wanted);
});

test("a workflow or pipeline of any shape gives steps of text", () => {
  const keys = [
    "steps",
    "run",
    "env",
    "with",
    "uses",
    "working-directory",
    "script",
    "extends",
    "a",
    ".t",
    "variables",
  ];
  forAll(dataWith(keys, ["a", ".t", "./a", "make $a", "script"]), (data) => {
    const text = JSON.stringify({ on: "push", jobs: { a: data } });
    for (const step of [
      ...githubSteps(text, "ci.yml", () => ({ runs: data })),
      ...gitlabSteps({ a: data, ".t": data }),
    ]) {
      expect(step).toEqual({ script: expect.any(String), folder: expect.any(String) });
    }
  });
});

test.each([
  ["a Rakefile", (all) => rakeTasks(all.map((name) => `task :${name} do\n  # task :no\nend\n`).join(""), "rake")],
  [
    "tox.ini",
    (all) =>
      toxIniEnvironments(all.map((name) => `[testenv:${name}]\ncommands =\n  a [b]\n[flake8]\n`).join(""), "tox"),
  ],
  [
    "a noxfile",
    (all) => noxSessions(all.map((name) => `@nox.session\ndef ${name}(s):\n  pass\ndef no(): pass\n`).join(""), "nox"),
  ],
  [
    "a Taskfile",
    (all) => taskfileTasks(JSON.stringify({ tasks: Object.fromEntries(all.map((name) => [name, ["a"]])) }), ""),
  ],
])("the tasks written into %s come back", (_, read) => {
  forAll(names, (all) => void expect(read(all).map(({ name }) => name)).toEqual(all));
});

test("a manifest of any shape gives commands that are whole", () => {
  const keys = [
    "scripts",
    "tasks",
    "require",
    "config",
    "bin-dir",
    "cmds",
    "deps",
    "dependencies",
    "test",
    "description",
  ];
  const files = fc.constantFrom(
    "composer.json",
    "deno.json",
    "Taskfile.yml",
    "pubspec.yaml",
    "package.json",
    "mix.exs",
    "build.gradle",
    "CMakeLists.txt",
    "meson.build",
    "build.zig",
    "Package.swift",
    "Gemfile",
  );
  forAll(files, dataWith(keys, ["a b", "@test"]), (file, data) => {
    const around = {
      has: (...wanted) => wanted.includes(file),
      matching: (pattern) => [file].filter((name) => pattern.test(name)),
      above: () => [],
      read: (name, parse) => (name === file ? parse(JSON.stringify(data)) : undefined),
    };
    const [{ commands = [], toolCommands = [] }] = readManifests(around);
    const lines = [...commands.map(({ command }) => command), ...toolCommands.map(([, command]) => command)];
    expect(lines.filter((one) => /undefined|\[object|^$/.test(one))).toEqual([]);
  });
});

test("a survey does not depend on the order of paths, or on files that are not ours", () => {
  const path = fc
    .tuple(textFrom(["src/", "a/", "b/", "test/"], 3), fc.constantFrom("a.go", "b.go", "c.ts", "go.mod", "README.md"))
    .map((parts) => parts.join(""));
  forAll(fc.uniqueArray(path, { maxLength: 40 }), (paths) => {
    expect(surveyPaths([...paths.toReversed(), "vendor/x/a.c", "a/node_modules/b/package.json"])).toEqual(
      surveyPaths(paths),
    );
  });
});

test("a README's opening is found past any title, badges and comments", () => {
  forAll(
    textFrom(["[![a](b)](c)\n\n", "<!-- one two three -->\n\n", '<p align="center">\n\n', "> A note for you\n\n"]),
    (clutter) => {
      expect(openingOf(`# Title\n\n${clutter}It reads tides.\n\n## Use\nRun it so.`)?.trim()).toBe("It reads tides.");
    },
  );
});
