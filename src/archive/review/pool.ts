import { hashAmong, tagOf } from "../../memory/candidates/identity.ts";
import { DuplicateIndex, type Wording, wordingOf } from "../../memory/candidates/likeness.ts";
import type { ChecklistLine, Verdict } from "./checklist.ts";
import type { Sighting } from "./sources.ts";

export interface Fact {
  tag: string;
  text: string;
  group: string;
  verdict: Verdict;
  wording: Wording;
  sightings: Sighting[];
  /** Its line in the list or the log. A new fact has none. */
  entry: ChecklistLine | undefined;
}

/** Every fact that is known, decided or not, each once. */
export class FactPool {
  readonly byTag = new Map<string, Fact>();
  private readonly index = new DuplicateIndex<Fact>();

  add(
    tag: string,
    { text, group }: Pick<Fact, "text" | "group">,
    entry?: ChecklistLine,
    wording: Wording = wordingOf(text),
  ): Fact {
    const fact: Fact = { tag, text, group, verdict: entry?.verdict ?? "pending", wording, sightings: [], entry };
    this.byTag.set(tag, fact);
    this.index.add(wording, fact);
    return fact;
  }

  /** Counts each sighting towards the fact that it repeats, or makes it a new one. Gives how many were repeats. */
  absorb(sightings: readonly Sighting[]): number {
    // Sightings of known facts go first, so that a reworded fact also absorbs near duplicates of its first wording.
    const unknown = sightings.filter((sighting) => {
      const fact = this.byTag.get(tagOf(hashAmong(sighting.text, this.byTag)));
      if (fact?.sightings.length === 0 && fact.text !== sighting.text) this.index.add(wordingOf(sighting.text), fact);
      fact?.sightings.push(sighting);
      return !fact;
    });
    for (const sighting of unknown) {
      const tag = tagOf(hashAmong(sighting.text, this.byTag));
      const wording = wordingOf(sighting.text);
      const fact = this.byTag.get(tag) ?? this.index.find(wording) ?? this.add(tag, sighting, undefined, wording);
      fact.sightings.push(sighting);
    }
    const order = new Map(sightings.map((sighting, index) => [sighting, index]));
    const seen = [...this.byTag.values()].filter((fact) => fact.sightings.length > 0);
    for (const fact of seen) fact.sightings.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
    return sightings.length - seen.length;
  }

  /** For each undecided fact, up to `limit` facts that contradict it, and how many there are. Rejected ones do not count. */
  conflicts(limit: number): Map<Fact, { shown: Fact[]; total: number }> {
    const standing = [...this.byTag.values()].filter(
      (fact) => fact.verdict !== "rejected" && fact.wording.claim !== "",
    );
    const found = new Map<Fact, { shown: Fact[]; total: number }>();
    for (const rivals of Map.groupBy(standing, (fact) => fact.wording.claim).values()) {
      if (rivals.length === 1) continue;
      const camps = [...Map.groupBy(rivals, (fact) => fact.wording.stance).values()];
      for (const camp of camps.length > 1 ? camps : []) {
        const others = camps.slice(0, limit + 1).filter((other) => other !== camp);
        const shown = others.slice(0, limit).map(([first]) => first as Fact);
        for (const fact of camp) found.set(fact, { shown, total: camps.length - 1 });
      }
    }
    return found;
  }
}
