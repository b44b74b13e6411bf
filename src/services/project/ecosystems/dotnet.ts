import { shellWord } from "../../../text/shell-word.ts";
import { type Facts, jsonTable, type ManifestFolder, requirement, tableAt, textsIn, when } from "../facts.ts";

const DOTNET_MANIFEST = /\.(?:slnx?|[cf]sproj)$/i;

export function dotnetFacts(text: string, around: ManifestFolder, name: string): Facts {
  const isSolution = !/proj$/i.test(name);
  const groups = isSolution ? [] : [tableAt(Bun.XML.parse(text), "Project").PropertyGroup].flat();
  // With several to choose from, dotnet asks for a name.
  const target = around.matching(DOTNET_MANIFEST).length > 1 ? ` ${shellWord(name)}` : "";
  const settings = around.read("global.json", jsonTable);
  const hasTests = isSolution || /test/i.test(name) || /xunit|nunit|mstest|Test\.Sdk/i.test(text);
  return {
    family: "dotnet",
    languages: [/\.fsproj/i.test(name + text) && !/\.csproj/i.test(text) ? "F#" : "C#"],
    purpose: textsIn(groups.map((group) => tableAt(group).Description))[0],
    requires: requirement(".NET SDK", tableAt(settings, "sdk").version),
    toolCommands: [
      ["Setup", `dotnet restore${target}`],
      ["Build", `dotnet build${target}`],
      ...when(hasTests, "Test", `dotnet test${target}`),
      // The newer test platform leaves filters to each framework.
      ...when(hasTests && !tableAt(settings, "test").runner, "One test", `dotnet test${target} --filter <name>`),
    ],
  };
}
