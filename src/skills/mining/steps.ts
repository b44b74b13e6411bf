/** A shell command that changed something, as a step of a procedure. */
export interface Step {
  command: string;
  /** The command with what changes from run to run, such as versions and messages, as `<value>`. */
  shape: string;
  /** Every project does it all day, so it is no procedure by itself. */
  isRoutine: boolean;
}

const MAX_COMMAND_LENGTH = 400;

const LOOKS_ONLY =
  /^(?:(?:ls|ll|cat|bat|head|tail|less|grep|rg|ag|find|fd|wc|pwd|tree|which|type|file|stat|du|df|ps|env|date|echo|printf|sleep|true|test|diff|nl|jq|awk|sort|whoami|lsof|cd|sed -n|command -v|dir|Get-\w+|Select-String)|git (?:-C \S+ |--no-pager )?(?:status|diff|log|show|blame|grep|ls-\w+|rev-\w+|remote -v|branch(?= -[avr]|$| --show))|(?:gh|docker|docker compose|kubectl) (?:\w+ )?(?:view|list|ps|logs|get|describe|status|diff|checks)|perseus|\S+ (?:--version|--help|-h))(?![\w./-])/;
const THROWAWAY = /<<|^(?:python3?|node|bun|ruby|perl) -[ce] |^(?:sed|perl) -\w*i|\s\/tmp\//;
const ROUTINE =
  /^(?:git (?:add|commit|push|pull|fetch|checkout|switch|stash|restore|rebase|merge|reset)|gh pr create|mkdir|touch|(?:(?:npx|bunx|uv run|poetry run|python3? -m) )?(?:pytest|jest|vitest|tsc|eslint|prettier|biome|ruff|black|mypy|gofmt)|(?:npm|pnpm|yarn|bun|make|just|cargo|go|uv|pip|mvn|gradle|\.\/gradlew|dotnet)(?: run)? (?:test|lint|build|check|typecheck|format|fmt|clippy|vet|install|ci|sync))(?![\w./-])/;
const OUTPUT_FILTER = /(?: 2>&1| 2>\/dev\/null| \| (?:head|tail)(?: -n)?(?: -?\d+)?)+$/;
const MESSAGE = /(?<= (?:-a?m|--message|--title|--body|--notes)[ =])(?:"[^"]*"|'[^']*')/g;
const CHANGING = /\bv?\d+\.\d+\.\d+(?!\.\d)\b|\b\d{4}-\d\d-\d\d\b|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b|(?<= )\d+(?= |$)/g;

/** A chain is split unless a part of it, such as `cd`, sets the scene for the rest. */
function partsOf(command: string): string[] {
  const isBound = /(?:^|&& )(?:cd|export|source|\.) |[;(]|\|\|/.test(command);
  return isBound
    ? [command]
    : (command.match(/(?:"[^"]*"|'[^']*'|[^&]|(?<!&)&(?!&))+/g) ?? []).map((part) => part.trim());
}

/** None for a command that only looks at things, or that was written for one occasion. */
export function stepsOf(typed: string, folder: string | undefined): Step[] {
  if (typed.length > MAX_COMMAND_LENGTH || typed.trim().includes("\n")) return [];
  let whole = typed.trim();
  for (const here of folder ? [`cd ${folder} && `, `cd "${folder}" && `] : []) {
    if (whole.startsWith(here)) whole = whole.slice(here.length);
  }
  return partsOf(whole).flatMap((part) => {
    const command = part.replace(OUTPUT_FILTER, "");
    const action = command.replace(/^(?:(?:cd|source|\.) \S+ && |[A-Z_]+=\S* )+/, "");
    if (action === "" || LOOKS_ONLY.test(action) || THROWAWAY.test(action)) return [];
    const shape = command.replace(MESSAGE, '"<value>"').replace(CHANGING, "<value>");
    return [{ command, shape, isRoutine: ROUTINE.test(action) }];
  });
}
