import { command, type Feature } from "../core/definitions.ts";

export const completionsCommand = command({
  name: "completions",
  summary: "Print a shell's tab completions",
  details:
    'Load them in ~/.bashrc or ~/.zshrc with `eval "$(perseus completions bash)"` (or `zsh`, after `compinit`), in fish with `perseus completions fish | source`, and in PowerShell with `perseus completions powershell | Out-String | Invoke-Expression`.',
  example: "perseus completions zsh",
  params: {
    shell: {
      type: "string",
      positional: true,
      required: true,
      choices: ["bash", "zsh", "fish", "powershell"],
      summary: "The shell",
    },
  },
}).loads(async () => (await import("./completions.ts")).completions);

export const shell: Feature = { title: "Set-up", commands: [completionsCommand] };
