import { type Facts, type ManifestFolder, requirement, when } from "../facts.ts";

export function swiftFacts(code: string, around: ManifestFolder): Facts {
  const oldest = /swift-tools-version: *([\d.]+)/i.exec(code)?.[1];
  const hasTests = code.includes(".testTarget");
  return {
    family: "swift",
    languages: ["Swift"],
    requires: requirement("Swift", oldest && `>=${oldest}`),
    toolCommands: [
      ["Build", "swift build"],
      ...when(hasTests, "Test", "swift test"),
      ...when(hasTests, "One test", "swift test --filter <name>"),
      ...when(around.has(".swiftlint.yml"), "Lint", "swiftlint"),
      ...when(around.has(".swift-format"), "Format", "swift format --in-place --recursive ."),
      ...when(around.has(".swiftformat"), "Format", "swiftformat ."),
    ],
  };
}
