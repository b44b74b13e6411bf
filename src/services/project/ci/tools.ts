// What a command line does, told by its program.
import type { Family } from "../languages.ts";
import { type Role, roleOfName } from "../roles.ts";
import { asTyped } from "./as-typed.ts";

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
/** A folder of the slow tests alone, unless the flag before it leaves that folder out. */
const SLOW_TESTS = /(?<!--(?:ignore|exclude|deselect)\S*) (?:[\w.]+\/)+(?:system|e2e|integration|acceptance|smoke)\b/;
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

export function findTool(line: string): Pick<ToolUse, "role" | "family"> | undefined {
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
    (found.role === "Test" && SLOW_TESTS.test(bare)) ||
    (found.role === "Build" && rest.includes("--profile")) ||
    // It counts on an earlier step to have built what Dialyzer needs.
    (found.role === "Typecheck" && rest.includes("--no-check")) ||
    lostItsFiles ||
    command.length > 80 ||
    !findTool(bare);
  return { ...found, tool, command, bare, isLaunched: words[0] !== tool, isPartial };
}
