import { twinKey } from "../../search/twins.ts";
import { markFencedLines } from "../../text/fences.ts";

/** Shorter lines, such as "None yet", repeat by chance. */
const MIN_WORDS = 3;

export interface KeptText {
  tier: "fact" | "memory bank" | "checkpoint";
  /** The id or file that holds it. */
  name: string;
  text: string;
}

/** Each line of prose, each of its sentences, and each paragraph, which may have been wrapped. */
function statements(text: string): string[] {
  const lines = text.split("\n");
  const isFenced = markFencedLines(lines);
  const prose = lines.map((line, at) => (isFenced[at] || /^\s*(?:#|<!--)/.test(line) ? "" : line));
  const paragraphs = prose.join("\n").split(/\n\s*\n|\n(?=\s*(?:[-*+>]|\d+\.) )/);
  return [...prose, ...paragraphs]
    .map((part) => part.replace(/^\s*(?:[-*+>]|\d+\.) +/, "").replaceAll("\n", " "))
    .flatMap((part) => [part, ...part.split(/(?<=[.!?]) +(?=[A-Z])/)]);
}

/** One line for each statement that more than one tier holds, which names the holders first. */
export function repeatsAcrossTiers(kept: readonly KeptText[]): string[] {
  const seen = new Map<string, { statement: string; holders: Set<KeptText> }>();
  for (const holder of kept) {
    for (const statement of new Set(statements(holder.text))) {
      const key = twinKey(statement);
      if (key.split(" ").length < MIN_WORDS) continue;
      seen.getOrInsert(key, { statement: statement.trim(), holders: new Set() }).holders.add(holder);
    }
  }
  const repeats = [...seen.values()].flatMap(({ statement, holders }) => {
    const tiers = [...Map.groupBy(holders, ({ tier }) => tier)];
    if (tiers.length < 2) return [];
    return [{ statement, where: tiers.map(([tier, [first]]) => `${tier} ${first?.name}`).join(" and ") }];
  });
  // A repeated paragraph is reported once, and not again for each of its sentences.
  return [...Map.groupBy(repeats, ({ where }) => where)].flatMap(([where, group]) =>
    group
      .filter((one) => !group.some((other) => other !== one && other.statement.includes(one.statement)))
      .map(({ statement }) => `${where}: ${statement}`),
  );
}
