import { describe, expect, test } from "bun:test";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();

// Each prints what the shell offers for $LINE, one word on a line.
const DRIVERS = {
  bash: [
    "bash",
    "-c",
    `. ./script; read -ra COMP_WORDS <<<"$LINE"; [[ $LINE == *' ' ]] && COMP_WORDS+=('')
     COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _perseus; printf '%s\\n' "\${COMPREPLY[@]}"`,
  ],
  zsh: [
    "zsh",
    "-fc",
    `compdef() { :; }; compadd() { shift; print -l -- \${(M)@:#\${words[CURRENT]}*}; }
     . ./script; words=("\${(@s: :)LINE}"); CURRENT=$#words; _perseus`,
  ],
  fish: ["fish", "--no-config", "-c", 'source script; complete -C "$LINE"'],
  powershell: [
    "pwsh",
    "-NoProfile",
    "-Command",
    "Get-Content -Raw script | Invoke-Expression; (TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText",
  ],
};

describe.each(Object.entries(DRIVERS))("%s", (shell, driver) => {
  test.skipIf(!Bun.which(driver[0]))("completes commands, subcommands, flags and choices", async () => {
    const box = sandbox();
    box.write({ script: (await box.perseus(["completions", shell])).stdout });
    const offers = async (LINE) => (await box.spawn(driver, { env: { LINE } }).stdout.text()).trim().split("\n").sort();
    expect(await offers("perseus checkp")).toEqual(["checkpoint"]);
    expect(await offers("perseus pack ")).toEqual(["show", "validate"]);
    expect(await offers("perseus memory federation unsub")).toEqual(["unsubscribe"]);
    expect(await offers("perseus render notes.md --str")).toEqual(["--strict"]);
    expect(await offers("perseus render --format agen")).toEqual(["agents-md"]);
  });
});
