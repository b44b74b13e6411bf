import { type Matcher, RE2JS } from "re2js";
import { Failure } from "../system/failure.ts";
import { oneLine } from "./markdown.ts";
import {
  fromPython,
  hasLookAhead,
  OWN_MATCH,
  splitOpeningLookAheads,
  withoutFinalLookAhead,
} from "./pattern-syntax.ts";

const MAX_PATTERN_LENGTH = 20_000;
const MAX_PROGRAM_SIZE = 50_000;
/** Of processor time, so that a busy or sleeping machine changes no answer. Each million characters add as much again. */
const SEARCH_TIMEOUT_MS = 4000;
/** Characters read, times the size of the pattern, between two looks at the clock. */
const STEPS_BETWEEN_CHECKS = 2_000_000;

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** One search is linear, but a huge pattern or a search for every match can still be slow. Reading this can end it. */
class WatchedText extends String {
  constructor(
    readonly text: string,
    private readonly onRead: () => void,
  ) {
    super(text);
  }

  override charCodeAt(index: number): number {
    this.onRead();
    return this.text.charCodeAt(index);
  }

  override indexOf(part: string, from?: number): number {
    this.onRead();
    return this.text.indexOf(part, from);
  }
}

function compileProgram(source: string, flags: string): RE2JS {
  const rebuilt = withoutFinalLookAhead(source);
  if (hasLookAhead(rebuilt)) throw new Error("a look-ahead is not supported in this place");
  const options =
    RE2JS.LOOKBEHINDS |
    (flags.includes("i") ? RE2JS.CASE_INSENSITIVE : 0) |
    (flags.includes("m") ? RE2JS.MULTILINE : 0) |
    (flags.includes("s") ? RE2JS.DOTALL : 0);
  const program = RE2JS.compile(RE2JS.translateRegExp(rebuilt), options);
  if (program.programSize() > MAX_PROGRAM_SIZE)
    throw new Error(`its counted repeats make it over ${MAX_PROGRAM_SIZE} steps long`);
  return program;
}

/** Has the interface of a `RegExp`, so that it can stand among the built-in rules, but never runs as one. */
class LinearPattern extends RegExp {
  private readonly written: string;
  private readonly program: RE2JS;
  private readonly groupNames: string[];
  private readonly openingTests: { wanted: boolean; program: RE2JS }[];
  private readonly readsBetweenChecks: number;
  private readonly interrupt: (() => void) | undefined;
  private search: { input: WatchedText; matcher: Matcher } | undefined;
  private spent = { reads: 0, characters: 0, since: 0 };

  constructor(written: string, givenFlags: string, interrupt?: () => void) {
    const { source, flags } = fromPython(written, givenFlags);
    super(source, flags);
    const { rest, tests } = flags.includes("m") ? { rest: source, tests: [] } : splitOpeningLookAheads(source);
    this.written = written;
    this.interrupt = interrupt;
    this.program = compileProgram(rest, flags);
    this.groupNames = Object.keys(this.program.namedGroups());
    this.openingTests = tests.map((test) => ({ wanted: test.wanted, program: compileProgram(test.source, flags) }));
    const size = this.openingTests.reduce(
      (sum, { program }) => sum + program.programSize(),
      this.program.programSize(),
    );
    this.readsBetweenChecks = Math.ceil(STEPS_BETWEEN_CHECKS / size);
  }

  private readonly onRead = (): void => {
    const { spent } = this;
    if (++spent.reads < this.readsBetweenChecks) return;
    spent.reads = 0;
    spent.since ||= processorMs();
    this.interrupt?.();
    if (processorMs() - spent.since <= SEARCH_TIMEOUT_MS * (1 + spent.characters / 1e6)) return;
    throw new Failure(`the pattern /${this.written}/ takes too many steps on this text`, {
      hint: "Give it smaller counts, and no alternative that reads to the end of a line.",
    });
  };

  /** A global pattern gets its time anew for each text. Any other shares it among all that it tests. */
  private begin(text: string): { input: WatchedText; matcher: Matcher } {
    if (this.global) this.spent = { reads: 0, characters: 0, since: 0 };
    this.spent.characters += text.length;
    const input = new WatchedText(text, this.onRead);
    return { input, matcher: this.program.matcher(input as unknown as string) };
  }

  private opensRightly(input: WatchedText): boolean {
    return this.openingTests.every(({ wanted, program }) => program.test(input as unknown as string) === wanted);
  }

  override test(text: string): boolean {
    if (this.global) return this.exec(text) !== null;
    const { input } = this.begin(text);
    return this.opensRightly(input) && this.program.test(input as unknown as string);
  }

  /** The match has the named groups, but not the numbered ones. */
  override exec(text: string): RegExpExecArray | null {
    const from = this.global ? this.lastIndex : 0;
    // Going on with the same matcher spares a look-behind from reading the text again from its start.
    if (from === 0 || this.search?.input.text !== text) this.search = this.begin(text);
    const { input, matcher } = this.search;
    this.lastIndex = 0;
    // Most texts hold no match, and the engine says whether there is one much sooner than where.
    const mayMatch = from === 0 ? this.program.test(input as unknown as string) : from <= text.length;
    if (!mayMatch || !matcher.find(from) || !this.opensRightly(input)) {
      this.search = undefined;
      return null;
    }
    const part = (name: string): string | undefined =>
      matcher.start(name) < 0 ? undefined : text.slice(matcher.start(name), matcher.end(name));
    const groups = Object.fromEntries(this.groupNames.map((name) => [name, part(name)]));
    const index = matcher.start();
    const found = groups[OWN_MATCH] ?? text.slice(index, matcher.end());
    if (this.global) this.lastIndex = index + found.length;
    return Object.assign([found] as [string], { index, input: text, groups: groups as Record<string, string> });
  }
}

/**
 * A user's or a repository's pattern, for `exec` and `test`. Those throw a `Failure` where the answer is unknown, and
 * call `interrupt` now and then in a long search. A pattern that cannot be run is a `Failure` here.
 */
export function compileUserPattern(written: string, flags: string = "", interrupt?: () => void): RegExp {
  try {
    if (written.length > MAX_PATTERN_LENGTH) throw new Error(`it is over ${MAX_PATTERN_LENGTH} characters`);
    return new LinearPattern(written, flags, interrupt);
  } catch (error) {
    const cause = (error as Error).message.replace(/^(?:Invalid regular expression|error parsing regexp): /, "");
    throw new Failure(`invalid regular expression /${oneLine(written, 80)}/: ${cause}`, {
      hint: /not supported|repeat count/.test(cause)
        ? "Write it with no back-reference, no count over 1000, and a look-ahead only at its end or after an opening `^`."
        : "Correct the pattern.",
    });
  }
}
