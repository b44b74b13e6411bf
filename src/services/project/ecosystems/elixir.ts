import { type Facts, type ManifestFolder, type ProjectCommand, requirement, when } from "../facts.ts";

/** Aliases are written `name: ["task", …]` in a function of that name. */
function aliases(code: string): ProjectCommand[] {
  const list = /^ *defp? aliases\b([\s\S]*?)(?:^ {2}end|$(?![\s\S]))/m.exec(code)?.[1] ?? "";
  return Array.from(list.matchAll(/^ *"?([\w.-]+)"?: *\[([^[\]]*)/gm), ([, name = "", tasks = ""]) => {
    const body = Array.from(tasks.matchAll(/"([^"]+)"/g), ([, task]) => `mix ${task}`).join("\n");
    return { name, command: `mix ${name}`, source: "mix.exs", runner: "mix", body };
  });
}

export function elixirFacts(code: string, around: ManifestFolder): Facts {
  return {
    family: "elixir",
    languages: ["Elixir"],
    purpose: /\bdescription: *"([^"\n]+)/.exec(code)?.[1],
    manager: "mix",
    requires: requirement("Elixir", /\belixir: *"([^"\n]+)/.exec(code)?.[1]),
    commands: aliases(code),
    toolCommands: [
      ["Setup", "mix deps.get"],
      ["Build", "mix compile"],
      ["Test", "mix test"],
      ["One test", "mix test <file>:<line>"],
      ...when(code.includes("{:credo,"), "Lint", "mix credo"),
      ...when(code.includes("{:dialyxir,"), "Typecheck", "mix dialyzer"),
      ...when(around.has(".formatter.exs"), "Format", "mix format"),
    ],
  };
}
