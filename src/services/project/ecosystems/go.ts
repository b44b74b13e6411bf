import { Failure } from "../../../system/failure.ts";
import { type Facts, type ManifestFolder, requirement, when } from "../facts.ts";

const LINTER_SETTINGS = [".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"];

function goVersion(text: string): string[] {
  const version = /^[ \t]*go[ \t]+(\d\S*)/m.exec(text)?.[1];
  return requirement("Go", version && `>=${version}`);
}

export function goFacts(text: string, around: ManifestFolder): Facts {
  if (!/^[ \t]*module\b/m.test(text)) throw new Failure("it has no `module` line");
  return {
    family: "go",
    languages: ["Go"],
    requires: goVersion(text),
    toolCommands: [
      ["Build", "go build ./..."],
      ["Test", "go test ./..."],
      ["One test", "go test ./<package> -run <name>"],
      ["Format", "go fmt ./..."],
      ...when(around.has(...LINTER_SETTINGS), "Lint", "golangci-lint run"),
    ],
  };
}

export function goWorkspaceFacts(text: string): Facts {
  const uses = text.replace(/\/\/.*/g, "").matchAll(/^[ \t]*use[ \t]*(?:\(([^)]*)|(\S+))/gm);
  const workspaces = Array.from(uses).flatMap((use) => (use[1] ?? use[2])?.match(/[^\s"]+/g) ?? []);
  return { family: "go", languages: ["Go"], requires: goVersion(text), workspaces };
}
