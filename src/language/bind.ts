import type { Directive } from "../core/definitions.ts";
import { type AnyArgs, bindParams, paramName, positionalNames } from "../core/params.ts";
import { Failure } from "../system/failure.ts";
import { nearMiss } from "../text/near-miss.ts";
import { parseNumber } from "../text/scalars.ts";
import { CACHE_MODES, strayTokens, switchNamed, takesAllWords } from "./parse-call.ts";
import type { CallNode, Token } from "./tree.ts";

export interface CacheSpec {
  mode: "session" | "ttl" | "persist" | "fingerprint" | "nofingerprint" | "mock";
  ttl?: number;
  mock?: string;
}

const CACHE_HINT =
  'Use `session`, `ttl=SECONDS`, `persist`, `fingerprint`, `nofingerprint ttl=SECONDS` or `mock="text"`.';

/** What follows `@cache`, or the directive's own shorthand for it. */
export function bindCache({ cacheTokens, directive }: CallNode, args: AnyArgs): CacheSpec | undefined {
  const ownTtl = args[directive.ttlOption ?? ""];
  if (!cacheTokens) return typeof ownTtl === "number" ? { mode: "ttl", ttl: ownTtl } : undefined;
  const named = new Map(cacheTokens.map((token) => [(token.key ?? token.value).toLowerCase(), token]));
  const unknown = [...named.keys()].find(
    (word) => word !== "ttl" && !word.startsWith("@tier:") && !CACHE_MODES.some((mode) => mode === word),
  );
  if (unknown !== undefined) throw new Failure(`\`@cache ${unknown}\` is not a cache mode`, { hint: CACHE_HINT });
  const ttlText = named.get("ttl")?.value;
  const ttl = ttlText === undefined ? undefined : parseNumber(ttlText);
  if (ttlText !== undefined && (ttl === undefined || ttl < 0)) {
    throw new Failure(`\`@cache ttl=\` needs a number of seconds, not "${ttlText}"`, {
      hint: "For an hour, write `ttl=3600`.",
    });
  }
  const mode = CACHE_MODES.find((word) => named.has(word)) ?? (ttl === undefined ? undefined : "ttl");
  if (!mode) throw new Failure("`@cache` needs a mode", { hint: CACHE_HINT });
  const mock = named.get("mock");
  return { mode, ttl, mock: mock?.key === undefined ? undefined : mock.value };
}

/** Options that the directive does not declare. */
export function unknownOptions({ directive, tokens }: CallNode): Token[] {
  return takesAllWords(directive)
    ? []
    : tokens.filter(({ key }) => key !== undefined && !paramName(directive.params, key));
}

export function unknownOptionFailure({ params, name }: Directive, key: string): Failure {
  const options = Object.keys(params).filter((option) => !params[option]?.positional);
  const near = nearMiss(key, options);
  const known = options.length > 0 ? `Its options are ${options.join(", ")}.` : "It takes none.";
  return new Failure(`\`@${name}\` has no option \`${key}\``, { hint: near ? `Did you mean \`${near}\`?` : known });
}

function refuseMalformed(node: CallNode): void {
  const { directive, tokens, cacheTokens, problem } = node;
  if (problem) throw new Failure(problem.message, { hint: problem.hint });
  if ([...tokens, ...(cacheTokens ?? [])].some((token) => token.unclosed)) {
    throw new Failure("a quote is not closed", { hint: "Add the closing quote." });
  }
  const unknown = directive.strictOptions ? unknownOptions(node)[0]?.key : undefined;
  if (unknown) throw unknownOptionFailure(directive, unknown);
  // Running the first half of a command is worse than running none of it.
  if (directive.effects.includes("shell") && strayTokens(node).length > 0) {
    throw new Failure("text follows the quoted command", { hint: "Use the other kind of quote inside it." });
  }
}

/** A word for a program: its quotes go, as a shell would take them. */
function programWord({ key, value, quoted }: Token): string {
  return (key === undefined ? "" : `${key}=`) + (quoted ? value : value.replace(/=(["'])(.*)\1$/, "=$2"));
}

/** Starts again from the source, where `\\n` can still be told from `\n`. */
function decodedValue({ key = "", value, quoted, start, end }: Token, { source, span }: CallNode): string {
  if (!quoted || !value.includes("\\")) return value;
  const written = source.slice(start - span.column + 1, end - span.column + 1).slice(`${key}="`.length, -1);
  return written.replace(/\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|([nt\\"']))/g, (_, byte, unit, letter) => {
    if (!letter) return String.fromCharCode(Number.parseInt(byte ?? unit, 16));
    return letter === "n" ? "\n" : letter === "t" ? "\t" : letter;
  });
}

export function bindArguments(node: CallNode): AnyArgs {
  refuseMalformed(node);
  const { params, example } = node.directive;
  const waiting = positionalNames(params);
  const given: Record<string, string | string[]> = {};
  const words: string[] = [];
  for (const token of node.tokens) {
    const next = waiting[0] ?? "";
    const option = token.key === undefined ? undefined : paramName(params, token.key);
    if (params[next]?.type === "list") {
      words.push(programWord(token));
      given[next] = words;
    } else if (option) given[option] = params[option]?.escapes ? decodedValue(token, node) : token.value;
    else if (token.key !== undefined || token.value.startsWith("@tier:")) continue;
    else if (waiting.shift()) given[next] = token.value;
    else {
      const name = switchNamed(node.directive, token.value);
      if (name) given[name] = "true";
    }
  }
  try {
    return bindParams(params, given, (name, param) => (param.positional ? `the ${name}` : `\`${name}=\``));
  } catch (error) {
    throw new Failure((error as Error).message, { hint: `For example: \`${example.split("\n")[0]}\`` });
  }
}
