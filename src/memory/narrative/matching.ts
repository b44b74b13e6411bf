import { TABLE_HEAD } from "./entries.ts";
import { PLACEHOLDER } from "./listing.ts";
import type { Outline } from "./outline.ts";
import type { NarrativeEntry } from "./story.ts";

const MAX_WORDS = 32;
const QUESTION_WORD =
  /^(?:a|about|an|and|are|at|be|by|did|do|does|for|from|how|i|in|is|it|of|on|or|our|that|the|this|to|was|we|were|what|when|where|which|who|why|with)$/;

/** Each bullet, row and paragraph; a `###` heading takes the lines right below it. */
export function entriesOf({ preamble, sections }: Outline): NarrativeEntry[] {
  const entries: NarrativeEntry[] = [];
  const intro = { heading: "Introduction", lines: preamble.filter((line) => !line.startsWith("# ")) };
  for (const { heading, lines } of [intro, ...sections]) {
    let open: NarrativeEntry | undefined;
    for (const line of lines) {
      if (line.trim() === "" || TABLE_HEAD.includes(line) || PLACEHOLDER.test(line)) open = undefined;
      else if (open && (open.text.startsWith("#") || !/^(?:[-*] |\|)/.test(line))) open.text += `\n${line}`;
      else {
        open = { section: heading, text: line };
        entries.push(open);
      }
    }
  }
  return entries;
}

function folded(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

function wordsOf(question: string): string[] {
  const typed = folded(question).split(/\s+/);
  const words = typed.map((word) => word.replace(/^["'“‘(`]+|(?<!["'”’)`?!.,:;。])["'”’)`?!.,:;。]+$/g, "") || word);
  const telling = words.filter((word) => !QUESTION_WORD.test(word));
  return [...new Set(telling.length > 0 ? telling : words)].slice(0, MAX_WORDS);
}

/** A Latin word matches at the start of one, so `log` finds `logs` and not `catalog`. A number must be whole. */
function finderOf(word: string): RegExp {
  const before = /^[a-z\d]/.test(word) ? "(?<![a-z\\d])" : "";
  return new RegExp(before + RegExp.escape(word) + (/\d$/.test(word) ? "(?!\\d)" : ""));
}

/** The entries that hold every word. When none does, those that hold any, with rarer words counting for more. */
export function bestMatches<T extends NarrativeEntry>(entries: readonly T[], question: string): T[] {
  const words = wordsOf(question).map(finderOf);
  const seen = new Set<string>();
  const holders = new Map<RegExp, number>();
  const hits = entries.flatMap((entry) => {
    const text = folded(`${entry.section}\n${entry.text}`);
    const held = words.filter((word) => word.test(text));
    if (held.length === 0 || seen.has(text)) return [];
    seen.add(text);
    for (const word of held) holders.set(word, (holders.get(word) ?? 0) + 1);
    return { entry, held };
  });
  const whole = hits.filter(({ held }) => held.length === words.length);
  if (whole.length > 0) return whole.map(({ entry }) => entry);
  return hits
    .map(({ entry, held }) => ({ entry, score: held.reduce((sum, word) => sum + 1 / (holders.get(word) ?? 1), 0) }))
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry);
}
