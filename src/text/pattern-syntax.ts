// The linear-time engine has no look-ahead. The forms that people commonly write are rebuilt here from what it has.

/** An escape, a class, the opening of a group, or any other character. */
const TOKEN = /\\.|\[(?:\\.|[^\\\]])*\]|\(\?(?:P[<=]|<?[=!]|:)?|./gs;
const ONE_CHARACTER = /^(?:\[.*\]|\\[^bBAzk1-9]|[^\\()|^$*+?])$/s;

/** The group that holds the match itself, where the engine must also match the text after it. */
export const OWN_MATCH = "perseus_match";

export interface Spelling {
  source: string;
  flags: string;
}

function tokensOf(source: string): string[] {
  return source.match(TOKEN) ?? [];
}

/** Patterns in existing configs were written for Python, which spells flags, named groups and a text's end its own way. */
export function fromPython(written: string, flags: string): Spelling {
  const [prefix = "", inlineFlags = ""] = /^\(\?([ims]+)\)/.exec(written) ?? [];
  const respelt = tokensOf(written.slice(prefix.length)).map((token) => {
    if (token === "(?P=" || /^\\[1-9k]$/.test(token)) throw new Error("back-references are not supported");
    if (token === "(?P<") return "(?<";
    if (token === "\\Z") return "\\z";
    // The engine knows only LF as the end of a line.
    if (token === "$" && inlineFlags.includes("m")) return "(?:\\r?$)";
    // It also refuses a needless backslash before a letter outside ASCII, and `\b` for a backspace.
    return token.replace(/\\(.)/gs, (escaped, letter) =>
      letter > "\x7f" ? letter : letter === "b" && token[0] === "[" ? "\\x08" : escaped,
    );
  });
  return { source: respelt.join(""), flags: [...new Set(flags + inlineFlags)].join("") };
}

/** The tokens outside all groups, and each outermost group as one. */
function outerParts(source: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  for (const token of tokensOf(source)) {
    if (depth === 0) parts.push(token);
    else parts[parts.length - 1] += token;
    depth += token[0] === "(" ? 1 : token === ")" ? -1 : 0;
  }
  return parts;
}

function lookAheadIn(part: string = ""): { wanted: boolean; source: string } | undefined {
  return /^\(\?[=!]/.test(part) ? { wanted: part[2] === "=", source: part.slice(3, -1) } : undefined;
}

export function hasLookAhead(source: string): boolean {
  return tokensOf(source).some((token) => token === "(?=" || token === "(?!");
}

/** A final `(?=…)`, or a final `(?!…)` of one character, becomes text that is matched after the group `OWN_MATCH`. */
export function withoutFinalLookAhead(source: string): string {
  const parts = outerParts(source);
  const ahead = lookAheadIn(parts.pop());
  if (!ahead || parts.includes("|")) return source;
  const own = `(?<${OWN_MATCH}>${parts.join("")})`;
  if (ahead.wanted) return `${own}(?:${ahead.source})`;
  const tokens = tokensOf(ahead.source);
  const isOneCharacter = tokens.every((token, index) => (index % 2 ? token === "|" : ONE_CHARACTER.test(token)));
  return isOneCharacter && tokens.length % 2 === 1 ? `${own}(?:[^](?<!${ahead.source})|\\z)` : source;
}

/** `^(?=a)(?!b)c` holds where `^a` and `^c` match and `^b` does not. */
export function splitOpeningLookAheads(source: string): { rest: string; tests: { wanted: boolean; source: string }[] } {
  const parts = outerParts(source);
  const tests = [];
  if ((parts[0] === "^" || parts[0] === "\\A") && !parts.includes("|")) {
    for (let ahead = lookAheadIn(parts[1]); ahead; ahead = lookAheadIn(parts[1])) {
      tests.push({ wanted: ahead.wanted, source: `^(?:${ahead.source})` });
      parts.splice(1, 1);
    }
  }
  return { rest: parts.join(""), tests };
}
