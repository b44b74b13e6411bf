// What a command line does, told by its program, and the form of it that a person would type.
import type { Family } from "../languages.ts";
import { type Role, roleOfName } from "../roles.ts";

/** The first row that fits counts. Each is tried on the line without its launcher and its program's folder. */
const TOOLS: Partial<Record<Family | "any", Partial<Record<Role, RegExp>>>> = {
  js: {
    Setup: /^(?:npm (?:ci|install|i)|(?:pnpm|yarn|bun|deno) (?:install|i))(?: -(?!g|-global)\S+)*$/,
    Test: /^(?:vitest|jest|mocha|ava|(?:bun|deno) test|node --test)(?: |$)/,
    Format: /^(?:prettier|oxfmt|dprint|biome format|deno fmt)(?: |$)/,
    Lint: /^(?:eslint|oxlint|xo|biome (?:check|ci|lint)|deno lint)(?: |$)/,
    Typecheck: /^(?:(?:vue-)?tsc .*--noEmit|svelte-check|deno check)(?: |$)/,
  },
  python: {
    Setup:
      /^(?:uv sync|(?:poetry|pdm|pipenv) (?:install|sync)|(?:uv )?pip3? install(?= (?:\S+ )*(?:-r |--group |["']?\.(?:\[| |$))))(?: |$)/,
    Test: /^(?:pytest|unittest|manage\.py test|hatch test|tox(?: run)?$|nox$)(?: |$)/,
    Format: /^(?:ruff format|black)(?: |$)/,
    Lint: /^(?:ruff check|flake8|pylint)(?: |$)/,
    Typecheck: /^(?:mypy|(?:based)?pyright|(?:ty|pyrefly) check)(?: |$)/,
  },
  go: {
    Setup: /^go mod download$/,
    Build: /^go build /,
    Test: /^(?:go test|gotestsum)(?: |$)/,
    Format: /^(?:go fmt|gofmt|gofumpt|golangci-lint fmt) /,
    Lint: /^(?:golangci-lint run|go vet|staticcheck)(?: |$)/,
  },
  rust: {
    Build: /^cargo build(?: |$)/,
    Test: /^cargo (?:test|nextest run)(?: |$)/,
    Format: /^cargo (?:\+\S+ )?fmt(?: |$)/,
    Lint: /^cargo (?:\+\S+ )?clippy(?: |$)/,
  },
  ruby: {
    Setup: /^bundle install(?: |$)/,
    Test: /^(?:rspec|(?:rails|rake) (?:\S+ )*(?:test|spec))(?: |$)/,
    Lint: /^(?:rubocop|standardrb)(?: |$)/,
    Typecheck: /^(?:srb tc|steep check)(?: |$)/,
  },
  jvm: {
    Format: /^(?:mvnw?|gradlew?) (?:-\S+ )*(?:spotless(?:Check|Apply|:check|:apply))(?: -|$)/,
    Lint: /^(?:mvnw?|gradlew?) (?:-\S+ )*(?:ktlintCheck|detekt|lint|checkstyle\S*)(?: |$)/,
    Build:
      /^(?:mvnw? (?=.*-D(?:skipTests|maven.test.skip))(?:\S+ )*(?:install|package|verify)|gradlew? (?:\S+ )*(?:build|assemble)|sbt compile)(?: |$)/,
    Check: /^(?:mvnw? (?:\S+ )*(?:verify|install|package)|gradlew? (?:\S+ )*check)(?: |$)/,
    Test: /^(?:mvnw?|gradlew?|sbt) (?:\S+ )*(?<!-x )(?:test|allTests)(?: |$)/,
  },
  dotnet: {
    Setup: /^dotnet restore(?: |$)/,
    Build: /^dotnet build(?: |$)/,
    Test: /^dotnet test(?: |$)/,
    Format: /^(?:dotnet )?(?:format|csharpier)(?: |$)/,
  },
  php: {
    Setup: /^composer install(?: |$)/,
    Test: /^(?:(?:simple-)?phpunit|pest|paratest|artisan test)(?: |$)/,
    Format: /^(?:php-cs-fixer (?:fix|check)|pint)(?: |$)/,
    Lint: /^(?:phpstan|psalm|phpcs)(?: |$)/,
  },
  zig: { Test: /^zig build (?:-\S+ )*test(?: -|$)/, Build: /^zig build(?: -\S+)*$/, Format: /^zig fmt / },
  elixir: {
    Setup: /^mix deps\.get$/,
    Build: /^mix compile(?: |$)/,
    Test: /^mix test(?: |$)/,
    Format: /^mix format(?: |$)/,
    Lint: /^mix credo(?: |$)/,
    Typecheck: /^mix dialyzer(?: |$)/,
  },
  swift: {
    Build: /^swift build(?: |$)/,
    Test: /^swift test(?: |$)/,
    Format: /^swiftformat /,
    Lint: /^swiftlint(?: |$)/,
  },
  dart: {
    Setup: /^(?:dart|flutter) pub get$/,
    Test: /^(?:dart|flutter) test(?: |$)/,
    Format: /^dart format /,
    Lint: /^(?:dart|flutter) analyze(?: |$)/,
  },
  any: {
    Build: /^bazel(?:isk)? build /,
    Test: /^bazel(?:isk)? test /,
    Lint: /^(?:pre-commit|prek) run(?: |$)/,
  },
};

const LAUNCHER =
  /^(?:uv run(?: (?:--(?:group|extra|with|python|only-group|package|project|directory)|-p) \S+| -\S+)*|uvx|(?:poetry|pdm|pipenv|hatch|coverage) run(?: -\S+)*|(?:npx|bunx)(?: -\S+)*|(?:pnpm|bundle|npm|composer) exec(?: --)?|python[\d.]*(?: -[A-Z]\w*)*(?: -m)?|php|go tool) /;
/** One script of every package in a monorepo. */
const EVERY_PACKAGE =
  /^(?:pnpm (?:-r|--recursive)(?: run)?|(?:(?:pnpm|yarn|bun) )?(?:turbo(?: run)?|lerna run|nx run-many -t)) ([\w:-]+)$/;
/** Flags that pick one part or one configuration of the project. */
const NARROWING =
  /^(?:-p|-pl|-k|-m|-run|-bench|-fuzz|-c|-Z|-P\w\S*|-Dtest|--(?:package|projects?|filter|select|target|features|no-default-features|manifest-path|examples?|doc|lib|test|bin|benches|group|only|only-dev|only-group|platform|no-run|testsuite|release|no-dev|production|prod|shard|plt))(?:=|$)/;
/** Flags for logs, reports and the state of a build machine. */
const FOR_MACHINES =
  /^(?:-[vqBV]+|-ntp|-Werror|--(?:verbose|quiet|batch-mode|no-transfer-progress|show-version|no-(?:daemon|default-groups|progress|interaction|sync|build|restore|ansi|cache|audit|fund|plugins|scripts)|nologo|stacktrace|scan|info|ansi|ci|frozen(?:-lockfile)?|immutable|locked(?:-mode)?|prefer-(?:offline|dist)|show-diff-on-failure|coverage|cov|cover|enable-code-coverage)|-cover)$/;
const FOR_MACHINES_WITH_VALUE =
  /^--?(?:cov[\w.-]+|cov(?==)|junit[\w-]*|log[\w-]+|reporters?|(?:output|error|message|out)-format|format|colou?rs?|console|verbosity|collect|results-directory|durations|python|refresh-package)(?:=|$)/;
const TAKES_NO_VALUE = /^(?:--|-race|--(?:workspace|all\S*|no-\S+|release|dev|lib|tests|strict|parallel))$/;
/** What turns a formatter into a check, and what stands in its place to make it write. */
const ONLY_CHECKS =
  /^(?:--(?:check|check-formatted|diff|dry-run|verify-no-changes|test|set-exit-if-changed|list-different|lint|output=none)|-[lcd])$/;
const WRITING: [RegExp, string][] = [
  [/\b(prettier|biome format)(?!.*--write)/, "$1 --write"],
  [/\b(gofmt|gofumpt)(?!.* -w)/, "$1 -w"],
  [/\bspotlessCheck/, "spotlessApply"],
  [/\bspotless:check/, "spotless:apply"],
  [/\bdprint check/, "dprint fmt"],
  [/\bcsharpier check/, "csharpier format"],
  [/\bphp-cs-fixer check/, "php-cs-fixer fix"],
];
const MAX_LINE_LENGTH = 400;

export interface ToolUse {
  role: Role;
  family?: Family;
  /** The program, which tells two linters apart. */
  tool: string;
  command: string;
  /** The command from the tool's own name on. */
  bare: string;
  isLaunched: boolean;
  /** It does the job for only a part of the project, or with arguments that are worked out on the way. */
  isPartial: boolean;
}

/** The line from the tool's own name on: `uv run --frozen pytest -x` gives `pytest -x`. */
export function withoutLauncher(words: readonly string[]): string {
  const bare = words.join(" ").slice(0, MAX_LINE_LENGTH).replace(LAUNCHER, "").replace(LAUNCHER, "");
  return bare.replace(/^(?:\.\/)?(?:(?:vendor\/|node_modules\/\.)?bin\/)?/, "");
}

/** Without what serves only CI. A computed argument goes with its flag, and a computed file leaves its folder. */
function asTyped(words: readonly string[], role: Role): string {
  const kept: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const [word = "", next = "-"] = words.slice(at, at + 2);
    const takesNext =
      word.startsWith("-") && !TAKES_NO_VALUE.test(word) && !word.includes("=") && !next.startsWith("-");
    if (FOR_MACHINES.test(word) || (role === "Format" && ONLY_CHECKS.test(word))) continue;
    const namesOutput = (word === "-o" && words[0] === "go") || (word === "-f" && next === "github");
    if (FOR_MACHINES_WITH_VALUE.test(word) || namesOutput || (takesNext && /^["']?\$/.test(next)))
      at += Number(takesNext);
    else if (!word.includes("$")) kept.push(word);
    else if (role === "Test") kept.push(...(/^\w[\w/.-]*(?=\/[^/]*\$)/.exec(word) ?? []));
  }
  const line = kept
    .join(" ")
    .replace(/ --$/, "")
    .replace(/\bcoverage run (?:-\S+ )*-m (?=pytest)/, "");
  return role === "Format" ? WRITING.reduce((text, [check, write]) => text.replace(check, write), line) : line;
}

function findTool(line: string): Pick<ToolUse, "role" | "family"> | undefined {
  const script = roleOfName(EVERY_PACKAGE.exec(line)?.[1] ?? "");
  if (script?.fit === "exact") return { role: script.role, family: "js" };
  for (const [family, roles] of Object.entries(TOOLS)) {
    for (const [role, pattern] of Object.entries(roles)) {
      if (pattern.test(line)) return { role: role as Role, family: family === "any" ? undefined : (family as Family) };
    }
  }
  return undefined;
}

export function toolUse(words: readonly string[]): ToolUse | undefined {
  const line = withoutLauncher(words).replace(
    /^(?:pnpm|yarn|bun) (?=vitest|jest|eslint|prettier|biome|oxlint|tsc)/,
    "",
  );
  const found = /\s--(?:version|help)\b/.test(line) ? undefined : findTool(line);
  if (!found) return undefined;
  const command = asTyped(words, found.role);
  const bare = withoutLauncher(command.split(" "));
  const [tool = "", ...rest] = bare.split(" ");
  const narrows = (word: string): boolean => NARROWING.test(word) && !(found.role === "Setup" && word === "--group");
  // The files to work on were computed, and nothing stands in for them.
  const lostItsFiles = /^["']?\$/.test(words.at(-1) ?? "") && found.role !== "Setup" && !words.at(-2)?.startsWith("-");
  const skipsPackages = found.family === "go" && found.role === "Test" && !rest.includes("./...") && tool === "go";
  const isPartial =
    skipsPackages ||
    rest.some(narrows) ||
    (found.role === "Build" && rest.includes("--profile")) ||
    // It counts on an earlier step to have built what Dialyzer needs.
    (found.role === "Typecheck" && rest.includes("--no-check")) ||
    lostItsFiles ||
    command.length > 80 ||
    !findTool(bare);
  return { ...found, tool, command, bare, isLaunched: words[0] !== tool, isPartial };
}

const SHIPPING_WORD = /^(?:[\w:-]+:)?(?:deploy|publish|release|upload|push)(?:[:A-Z_-].*)?$/;
const SHIPPING_PROGRAM =
  /^(?:(?:\S*\/)?(?:deploy|publish|release|upload)[\w.-]*|semantic-release|np|vercel|scp|ssh|aws|gcloud|az|kubectl|helm (?:install|upgrade)|(?:terraform|tofu) apply|pulumi up|(?:op|doppler|infisical) run)(?: |$)/;
const HARMLESS =
  /^(?:echo|printf|cp|mv|rm|mkdir|ls|cat|grep|find|test|\[+|case|for|export|dotnet publish|cmake|shellcheck|puts|print)(?: |$)|--dry-run|--snapshot|MavenLocal/;

/** Whether a command sends something out of this machine, or asks for a secret. */
export function ships(words: readonly string[]): boolean {
  const line = withoutLauncher(words);
  if (HARMLESS.test(line) || (!/^(?:mvn|gradle|sbt|rake)/.test(line) && findTool(line))) return false;
  const isVerb = (word: string, at: number): boolean =>
    at > 0 &&
    SHIPPING_WORD.test(word) &&
    !/^(?:-c|--(?:config\w*|profile|mode|preset|buildtype))$/.test(words[at - 1] ?? "");
  return SHIPPING_PROGRAM.test(line) || words.some(isVerb);
}
