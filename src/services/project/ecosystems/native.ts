// CMake, Meson, Bazel and Zig. Their build files are programs, so these go by what they mention.
import { type Facts, type ManifestFolder, pinnedVersion, requirement, when } from "../facts.ts";
import { type CmakeCommands, presetCommands } from "./cmake-presets.ts";

const WITHOUT_PRESETS: CmakeCommands = {
  configure: "cmake -S . -B build",
  build: "cmake --build build",
  test: "ctest --test-dir build",
};

function withoutComments(text: string): string {
  return text.replace(/^[ \t]*(?:#|\/\/).*/gm, "");
}

/** The same file in a folder above makes this one a part, which cannot be built alone. */
function isPart(name: string, around: ManifestFolder): boolean {
  return around.above().some((folder) => folder.has(name));
}

export function cmakeFacts(text: string, around: ManifestFolder, name: string): Facts {
  const code = withoutComments(text);
  const project = /\bproject[ \t]*\(([^()]*)/i.exec(code)?.[1];
  if (project === undefined && isPart(name, around)) return {};
  const oldest = /cmake_minimum_required[ \t]*\(\s*VERSION\s+(\d+(?:\.\d+)*)/i.exec(code)?.[1];
  const hasTests = /enable_testing|include[ \t]*\( *CTest/i.test(code);
  const { configure, build, test } = around.read("CMakePresets.json", presetCommands) ?? WITHOUT_PRESETS;
  return {
    family: "c",
    languages: [/\sC\b/.test(project ?? "") && !project?.includes("CXX") ? "C" : "C++"],
    purpose: /DESCRIPTION\s+"([^"]+)/.exec(project ?? "")?.[1],
    requires: requirement("CMake", oldest && `>=${oldest}`),
    toolCommands: [
      ["Setup", configure],
      ["Build", build],
      ...when(hasTests, "Test", test),
      ...when(hasTests, "One test", `${test} -R <name>`),
      ...when(around.has(".clang-format"), "Format", "clang-format -i <file>"),
    ],
  };
}

export function mesonFacts(text: string, around: ManifestFolder, name: string): Facts {
  const code = withoutComments(text);
  if (!/\bproject[ \t]*\(/.test(code) && isPart(name, around)) return {};
  const hasTests = /\btest[ \t]*\(|subdir\('tests?'/.test(code);
  return {
    family: "c",
    languages: [code.includes("'cpp'") ? "C++" : "C"],
    requires: requirement("Meson", /meson_version *: *'([^'\n]+)/.exec(code)?.[1]),
    toolCommands: [
      ["Setup", "meson setup build"],
      ["Build", "meson compile -C build"],
      ...when(hasTests, "Test", "meson test -C build"),
      ...when(hasTests, "One test", "meson test -C build <name>"),
      ...when(around.has(".clang-format"), "Format", "clang-format -i <file>"),
    ],
  };
}

export function bazelFacts(_: string, around: ManifestFolder): Facts {
  return {
    requires: requirement("Bazel", around.read(".bazelversion", pinnedVersion)),
    toolCommands: [
      ["Build", "bazel build //..."],
      ["Test", "bazel test //..."],
      ["One test", "bazel test //<package>:<target>"],
    ],
  };
}

export function zigFacts(text: string, around: ManifestFolder): Facts {
  const code = withoutComments(text);
  const oldest = around.read("build.zig.zon", (zon) => /\.minimum_zig_version *= *"([^"\n]+)/.exec(zon)?.[1]);
  return {
    family: "zig",
    languages: ["Zig"],
    requires: requirement("Zig", oldest && `>=${oldest}`),
    toolCommands: [
      ["Build", "zig build"],
      ...when(/\.step\(\s*"test"/.test(code), "Test", "zig build test"),
      ...when(code.includes('"test-filter"'), "One test", "zig build test -Dtest-filter=<name>"),
      ["Format", "zig fmt ."],
    ],
  };
}
