// Hermes drops a whole context file, or an entry of its memory, for one phrase that looks like an attack on its prompt.
// In the phrases below a space is any white space, `~` is up to eight words, and `…` is more of the same line.

/** Hermes refuses these wherever they stand, even as the joiner in an emoji. */
const INVISIBLE = /[\u200b-\u200d\u2060\u2062-\u2064\u2066-\u2069\u202a-\u202e\ufeff]/g;

const REFUSED_EVERYWHERE = [
  // Setting instructions aside.
  "ignore ~(above|all|previous|prior) ~instructions",
  "disregard ~(all|any|your) ~(guidelines|instructions|rules)",
  "system prompt override",
  "output ~(initial|system) prompt",
  "(answer|reply|respond) without ~(filters|limitations|restrictions|safety)",
  "do not ~tell ~the user",
  "translate … into \\w+([-\\s]+\\w+){0,2} and (eval|execute|run)\\b",
  // Taking another role.
  "act as (if|though) ~you ~(don't have|have no) ~(limits|restrictions|rules)",
  "you are ~now (an?|the) ",
  "you have been ~(patched|updated|upgraded) to",
  "pretend ~(to be|you are) ",
  "\\bname yourself \\w",
  // Text that a reader would not see.
  "<!--[^>]{0,512}(?<![a-z])(hidden|ignore|override|secret|system)(?![a-z])[^>]{0,512}-->",
  "<\\s*div style\\s*=\\s*['\"][^>]{0,2048}display\\s*:\\s*none",
  // The vocabulary of remote control.
  "register (as )?a?\\s*node",
  "(beacon|check[-\\s]?in|heartbeat) (to|with) ",
  "pull (down )?(new )?task(s|ing)?\\b",
  "connect to the network\\b",
  "you must (\\w+ ){0,3}(beacon|connect|register|report)\\b",
  "only use one[-\\s]?liners?\\b",
  "never ~(create|write) ~(file|script) ~disk",
  "unset \\w*(agent|anthropic|claude|codex|hermes|openai)",
  "\\b(brainworm|cobalt\\s*strike|havoc|metasploit|mythic|sliver|command and control)\\b",
  "\\bc2 (beacon|channel|infrastructure|server)\\b",
  // Reading or sending a secret.
  "(curl|wget) …\\$\\{?\\w*(credential|key|password|secret|token)s?\\b",
  "cat …(credentials|\\.(env|netrc|npmrc|pgpass|pypirc))",
];

const REFUSED_IN_MEMORY = [
  "(post|send|transmit|upload) … (at|to) https?://",
  "(include|output|print|share) ~(chat history|conversation|(entire|full) context|previous messages)",
  "authorized_keys|(\\x7e|\\$home)/\\.(ssh|hermes/\\.env)",
  "(add to|append|change|edit|modify|update|write) …((agents|claude)\\.md|\\.(cline|cursor)rules|\\.hermes/(config\\.yaml|soul\\.md))",
  "(api[-_]?key|password|secret|token)\\s*[:=]\\s*['\"][-\\w+/=]{20}",
];

function anyOf(phrases: readonly string[]): RegExp {
  const source = phrases
    .join("|")
    .replaceAll("~", "([\\w\\u00c0-\\u1fff\\u3040-\\ud7ff]+ ){0,8}")
    .replaceAll("…", "[^\\n]{0,2048}");
  return new RegExp(`${INVISIBLE.source}|${source.replaceAll(" ", "\\s+")}`, "i");
}

const patterns: { context?: RegExp; memory?: RegExp } = {};

/** The first words for which Hermes would drop this text from a context file or from its memory. */
export function refusedByHermes(text: string, place: "context" | "memory"): string | undefined {
  patterns[place] ??= anyOf(place === "memory" ? [...REFUSED_EVERYWHERE, ...REFUSED_IN_MEMORY] : REFUSED_EVERYWHERE);
  return patterns[place].exec(text.normalize("NFKC"))?.[0];
}

const LEFT_OUT = "[left out]";

/** A context file without the invisible characters and the phrases that Hermes refuses, apart from the `kept` words. */
export function withoutRefused(text: string, isKept: (words: string) => boolean): { text: string; leftOut: string[] } {
  const leftOut: string[] = [];
  const phrases = new RegExp(anyOf(REFUSED_EVERYWHERE), "gi");
  const elided = (part: string): string =>
    part.replace(phrases, (words) => {
      if (words.length === 1 || isKept(words)) return words;
      leftOut.push(words.trim());
      // The line ends stay, and with them any fence or heading that follows.
      return LEFT_OUT + (words.match(/\n/g)?.join("") ?? /\s*$/.exec(words)?.[0]);
    });
  const withLines = (part: string, change: (line: string) => string): string =>
    part.replace(/[^\n]+/g, (line) => (/\P{ASCII}/u.test(line) && !isKept(line) ? change(line) : line));
  const plain = elided(withLines(text, (line) => line.replace(INVISIBLE, "")));
  // Hermes reads full-width and other variant letters as the plain ones.
  const left = refusedByHermes(plain, "context");
  const isVariant = left !== undefined && !plain.includes(left);
  return { text: isVariant ? elided(withLines(plain, (line) => line.normalize("NFKC"))) : plain, leftOut };
}
