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

/** The folder that each target gets its skills from. Those with the fewest choices choose first. */
export function placeSkills(adapters: readonly Adapter[]): Map<Adapter, string> {
  const placed = new Map<Adapter, string>();
  for (const adapter of adapters.toSorted((a, b) => skillFoldersOf(a).length - skillFoldersOf(b).length)) {
    const chosen = [...placed.values()];
    const fedFrom = (each: Adapter): string | undefined =>
      skillFoldersOf(each).find((folder) => chosen.includes(folder));
    const folder = fedFrom(adapter) ?? leastSharedFolder(adapter, adapters.filter(fedFrom));
    if (folder !== undefined) placed.set(adapter, folder);
  }
  return placed;
}

/** The other target whose copy of a rule reaches this one too. A context file holds only always-on rules in full. */
export function ruleProvider(adapter: Adapter, adapters: readonly Adapter[], isAlwaysOn: boolean): Adapter | undefined {
  const reads = (path: string | undefined): boolean =>
    path !== undefined && (adapter.instructionsAlsoRead ?? []).includes(path);
  return adapters.find(
    (other) => other !== adapter && (reads(other.instructionsOutputDir) || (isAlwaysOn && reads(other.contextFile))),
  );
}
