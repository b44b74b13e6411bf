import type { Context } from "../core/context.ts";
import { type ArgsOf, allCommands, type Command, type Report } from "../core/definitions.ts";
import { COMMON_FLAGS } from "./arguments.ts";
import type { completionsCommand } from "./feature.ts";

// Each script holds one lookup, keyed by kind and command. It follows the typed words as far as they name
// commands, and falls back on file names when it has nothing to offer.

type Row = [key: string, items: string];

/** What may follow some words, as in `flags perseus vault add`. Every command and group has a `words` row. */
function rowsOf(commands: readonly Command[]): Row[] {
  const rows = new Map([["flags perseus", new Set(["--help", "--version"])]]);
  const add = (key: string, ...items: string[]): unknown =>
    rows.set(key, new Set([...(rows.get(key) ?? []), ...items]));
  for (const { name, params } of commands) {
    let typed = "perseus";
    for (const word of name.split(" ")) {
      add(`words ${typed}`, word);
      typed += ` ${word}`;
    }
    add(`words ${typed}`);
    for (const [flag, { positional, choices }] of Object.entries({ ...params, ...COMMON_FLAGS })) {
      if (!positional) add(`flags ${typed}`, `--${flag}`);
      if (choices) add(positional ? `words ${typed}` : `values ${typed} --${flag}`, ...choices);
    }
  }
  return Array.from(rows, ([key, items]) => [key, [...items].join(" ")]);
}

function posixLookup(rows: readonly Row[]): string {
  const cases = rows.map(([key, items]) => `    '${key}') _perseus_found='${items}' ;;`);
  return `_perseus_lookup() {
  case "$1" in
${cases.join("\n")}
    *) _perseus_found=''; return 1 ;;
  esac
}

# Takes the word being typed, then the words before it.
_perseus_offer() {
  local current="$1" key=perseus previous='' word
  shift
  for word in "$@"; do
    if _perseus_lookup "words $key $word"; then key="$key $word"; fi
    previous="$word"
  done
  case "$current" in
    -*) _perseus_lookup "flags $key" ;;
    *) _perseus_lookup "values $key $previous" || _perseus_lookup "words $key" ;;
  esac
}`;
}

function bash(rows: readonly Row[]): string {
  return `${posixLookup(rows)}

_perseus() {
  local _perseus_found current="\${COMP_WORDS[COMP_CWORD]}"
  _perseus_offer "$current" "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
  COMPREPLY=($(compgen -W "$_perseus_found" -- "$current"))
}
complete -o default -F _perseus perseus
`;
}

function zsh(rows: readonly Row[]): string {
  return `#compdef perseus
${posixLookup(rows)}

_perseus() {
  local _perseus_found
  _perseus_offer "\${words[CURRENT]}" "\${(@)words[2,CURRENT-1]}"
  compadd -- \${=_perseus_found} || _files
}
if [[ "\${funcstack[1]}" == _perseus ]]; then _perseus "$@"; else compdef _perseus perseus; fi
`;
}

function fish(rows: readonly Row[]): string {
  const cases = rows.map(([key, items]) => `    case '${key}'\n      echo '${items}'`);
  return `function __perseus_lookup
  switch $argv[1]
${cases.join("\n")}
    case '*'
      return 1
  end
end

function __perseus_offer
  set -l key perseus
  set -l typed (commandline -opc)
  for word in $typed[2..-1]
    __perseus_lookup "words $key $word" >/dev/null; and set key "$key $word"
  end
  begin
    if string match -q -- '-*' (commandline -ct)
      __perseus_lookup "flags $key"
    else
      __perseus_lookup "values $key $typed[-1]"; or __perseus_lookup "words $key"
    end
  end | string split -n ' '
end
complete -c perseus -f -n '__perseus_offer >/dev/null' -a '(__perseus_offer)'
`;
}

function powershell(rows: readonly Row[]): string {
  return `Register-ArgumentCompleter -Native -CommandName perseus -ScriptBlock {
  param($current, $command, $cursor)
  $table = @{
${rows.map(([key, items]) => `    '${key}' = '${items}'`).join("\n")}
  }
  $key = 'perseus'
  $previous = ''
  foreach ($element in $command.CommandElements | Select-Object -Skip 1) {
    if ($element.Extent.EndOffset -ge $cursor) { break }
    $previous = $element.Extent.Text
    if ($table.ContainsKey("words $key $previous")) { $key = "$key $previous" }
  }
  $found = if ($current.StartsWith('-')) { $table["flags $key"] }
    elseif ($table.ContainsKey("values $key $previous")) { $table["values $key $previous"] }
    else { $table["words $key"] }
  "$found".Split(' ') | Where-Object { $_ -and $_.StartsWith($current) }
}
`;
}

export function completions({ shell }: ArgsOf<typeof completionsCommand>, ctx: Context): Report {
  const script = { bash, zsh, fish, powershell }[shell](rowsOf(allCommands(ctx.features)));
  return { data: { shell, script }, text: () => script, verbatim: true };
}
