// Which reader each manifest goes to.
import { dartFacts } from "./ecosystems/dart.ts";
import { dotnetFacts } from "./ecosystems/dotnet.ts";
import { elixirFacts } from "./ecosystems/elixir.ts";
import { goFacts, goWorkspaceFacts } from "./ecosystems/go.ts";
import { gradleFacts, mavenFacts } from "./ecosystems/jvm.ts";
import { bazelFacts, cmakeFacts, mesonFacts, zigFacts } from "./ecosystems/native.ts";
import { denoFacts, nodeFacts } from "./ecosystems/node.ts";
import { phpFacts } from "./ecosystems/php.ts";
import { pythonFacts } from "./ecosystems/python.ts";
import { rubyFacts } from "./ecosystems/ruby.ts";
import { rustFacts } from "./ecosystems/rust.ts";
import { swiftFacts } from "./ecosystems/swift.ts";
import { type Facts, type ManifestFolder, type ProjectCommand, tomlTable, when } from "./facts.ts";
import { miseFacts } from "./mise.ts";
import { JUSTFILE_NAME, justRecipes, MAKEFILE_NAMES, makeTargets } from "./recipes.ts";
import { TASKFILE_NAME, taskfileTasks } from "./taskfile.ts";

type Reader = (text: string, around: ManifestFolder, name: string) => Facts;

function tasks(read: (text: string, source: string) => ProjectCommand[]): Reader {
  return (text, _, name) => ({ commands: read(text, name) });
}

/** A Makefile that compiles C builds with no target named. */
function makeFacts(text: string, _: ManifestFolder, name: string): Facts {
  const commands = makeTargets(text, name);
  const compiles = /\b(?:C|CXX)FLAGS\b/.test(text) && commands[0]?.name === "all";
  return { commands, toolCommands: when(compiles, "Build", "make") };
}

/** Task runners come first, since they wrap the other tools. Of a row's names, the first that is present is read. */
const READERS: [Reader, ...names: (string | RegExp)[]][] = [
  [tasks(justRecipes), JUSTFILE_NAME],
  [makeFacts, ...MAKEFILE_NAMES],
  [tasks(taskfileTasks), TASKFILE_NAME],
  [miseFacts, "mise.toml", ".mise.toml"],
  [rustFacts, "Cargo.toml"],
  [goFacts, "go.mod"],
  [goWorkspaceFacts, "go.work"],
  [
    (text, around, name) => pythonFacts(name === "pyproject.toml" ? tomlTable(text) : {}, around),
    ...["pyproject.toml", "setup.py", "Pipfile", "requirements.txt"],
  ],
  [rubyFacts, "Gemfile", /\.gemspec$/],
  [gradleFacts, /^(?:settings|build)\.gradle(?:\.kts)?$/],
  [mavenFacts, "pom.xml"],
  [dotnetFacts, /\.slnx$/i, /\.sln$/i, /\.[cf]sproj$/i],
  [phpFacts, "composer.json"],
  [elixirFacts, "mix.exs"],
  [swiftFacts, "Package.swift"],
  [dartFacts, "pubspec.yaml"],
  [zigFacts, "build.zig"],
  [cmakeFacts, "CMakeLists.txt"],
  [mesonFacts, "meson.build"],
  [denoFacts, "deno.json", "deno.jsonc"],
  [nodeFacts, "package.json"],
  [() => ({ toolCommands: [["Lint", "pre-commit run --all-files"]] }), ".pre-commit-config.yaml"],
  [bazelFacts, "MODULE.bazel", "WORKSPACE.bazel", "WORKSPACE"],
];

export function readManifests(around: ManifestFolder): Facts[] {
  // Of `App.sln` and `App.Samples.sln`, the shorter is the main one.
  const present = (name: string | RegExp): string[] =>
    typeof name !== "string"
      ? around.matching(name).sort((a, b) => a.length - b.length)
      : around.has(name)
        ? [name]
        : [];
  return READERS.flatMap(([read, ...names]) => {
    const [source = ""] = names.flatMap(present);
    return around.read(source, (text) => ({ ...read(text, around, source), source })) ?? [];
  });
}
