import { parseYamlMap } from "../../../text/yaml.ts";
import { type Facts, type ManifestFolder, requirement, tableAt, textsIn, when } from "../facts.ts";

export function dartFacts(text: string, around: ManifestFolder, file: string): Facts {
  const manifest = parseYamlMap(text, { file });
  const tool = "flutter" in tableAt(manifest, "dependencies") ? "flutter" : "dart";
  return {
    family: "dart",
    languages: ["Dart"],
    purpose: textsIn(manifest.description)[0],
    requires: requirement("Dart", tableAt(manifest, "environment").sdk),
    workspaces: textsIn(manifest.workspace),
    toolCommands: [
      ["Setup", `${tool} pub get`],
      ...when(around.has("test"), "Test", `${tool} test`),
      ...when(around.has("test"), "One test", `${tool} test <file>`),
      ["Lint", `${tool} analyze`],
      ["Format", "dart format ."],
    ],
  };
}
