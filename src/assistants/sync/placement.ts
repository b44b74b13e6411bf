import type { Adapter } from "./adapters.ts";

// Several assistants read each other's folders. These choices give each one a thing once, where that is possible.

export function skillFoldersOf({ skillsOutputDir, skillsAlsoRead = [] }: Adapter): string[] {
  return skillsOutputDir === undefined ? [] : [skillsOutputDir, ...skillsAlsoRead];
}

/** Of the folders that `adapter` loads, the first that the fewest of `others` load. */
export function leastSharedFolder(adapter: Adapter, others: readonly Adapter[]): string | undefined {
  const readers = (folder: string): number => others.filter((other) => skillFoldersOf(other).includes(folder)).length;
  return skillFoldersOf(adapter).toSorted((a, b) => readers(a) - readers(b))[0];
}

/** Where a target gets its skills from, and every target that gets them from the same files. */
export interface SkillPlace {
  folder: string;
  readers: Adapter[];
}

/**
 * Those with the fewest choices choose first. `homes` are the folders that held skills before they were imported, and
 * `resolve` follows links, since two assistants' folders are often one.
 */
export function placeSkills(
  adapters: readonly Adapter[],
  homes: readonly string[],
  resolve: (folder: string) => string,
): Map<Adapter, SkillPlace> {
  const placed = new Map<Adapter, SkillPlace>();
  const readersOf = new Map<string, Adapter[]>();
  const fedFrom = (each: Adapter): string | undefined =>
    skillFoldersOf(each).find((folder) => readersOf.has(resolve(folder)));
  for (const adapter of adapters.toSorted((a, b) => skillFoldersOf(a).length - skillFoldersOf(b).length)) {
    const folder =
      fedFrom(adapter) ??
      skillFoldersOf(adapter).find((each) => homes.includes(resolve(each))) ??
      leastSharedFolder(adapter, adapters.filter(fedFrom));
    if (folder === undefined) continue;
    const readers = readersOf.getOrInsert(resolve(folder), []);
    readers.push(adapter);
    placed.set(adapter, { folder, readers });
  }
  return placed;
}

/**
 * The other target whose copy of a rule reaches this one too. A context file counts only `withBlocks`, and then comes
 * first, since its readers cannot do without it.
 */
export function ruleProvider(adapter: Adapter, adapters: readonly Adapter[], withBlocks: boolean): Adapter | undefined {
  const through = (place: "contextFile" | "instructionsOutputDir"): Adapter | undefined =>
    adapters.find((other) => other !== adapter && adapter.instructionsAlsoRead?.includes(other[place] ?? ""));
  return (withBlocks ? through("contextFile") : undefined) ?? through("instructionsOutputDir");
}
