import type { YamlMap, YamlValue } from "./yaml.ts";

// The runtime's parser needs no loading, but it turns `1.10` into 1.1 and hides a repeated key. So a mark goes in
// front of whatever could be a number or a boolean, and a numbered one after each key, and they come out again below.
const MAY_BE_TYPED = /(?<![^\s[{,:])(?=[-+]?[\d.]|true|false)/gi;
const END_OF_KEY = /[^\s\\"':[\]{},-](?=["']? *:)/g;
const MARKS = /\^Q\d*;/g;

/** Text that could spell a mark, control characters, gaps to mend, merges, and lists as keys. */
const UNUSUAL = /\^Q|\\[xuU]0*5|[^\n -~\xa1-\ufefe\uff00-\uffff]|<<|\] *:|[{,]\s*\[/;
/** Several documents, anchors, tags, explicit keys, and a leading comma, which the runtime lets pass. */
const UNUSUAL_START = /\n(?:---|\.\.\.|%)|[\n:[{,-] *[&!?]|(?:\n|[-:] ) *,/;

function withoutMarks(text: string): string {
  return text.includes("^Q") ? text.replace(MARKS, "") : text;
}

function unmarked(value: unknown): YamlValue | undefined {
  if (typeof value === "string") return withoutMarks(value);
  if (typeof value !== "object" || value === null) return value === null ? null : undefined;
  if (Array.isArray(value)) {
    const items = value.map(unmarked);
    return items.includes(undefined) ? undefined : (items as YamlValue[]);
  }
  const map: YamlMap = {};
  for (const marked in value) {
    const key = withoutMarks(marked);
    const item = unmarked((value as Record<string, unknown>)[marked]);
    if (item === undefined || key === "null" || key === "[object Object]" || key in map) return undefined;
    map[key] = item;
  }
  return map;
}

/** For `yaml.ts` alone. Undefined means "ask the library", to which a property test holds it equal. Throws on a mistake. */
export function readNatively(text: string, mindsRepeats: boolean = false): YamlValue | undefined {
  if (UNUSUAL.test(text) || UNUSUAL_START.test(`\n${text}`)) return undefined;
  let count = 0;
  const marked = text.replace(MAY_BE_TYPED, "^Q;");
  return unmarked(Bun.YAML.parse(mindsRepeats ? marked.replace(END_OF_KEY, (end) => `${end}^Q${count++};`) : marked));
}
