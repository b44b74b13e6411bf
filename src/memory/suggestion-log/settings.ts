import { integerSetting } from "../../core/settings.ts";

/** The older names of `guide.KEY`. The newest wins. */
export function guideAliases(key: string): { aliases: string[] } {
  return { aliases: [`pythia.${key}`, `oracle.${key}`] };
}

export const SUGGESTION_LOG = {
  maxEntries: integerSetting(
    "guide.max_entries",
    10_000,
    "Entries kept in the suggestion log. Unlabelled ones go first; 0 keeps all.",
    // The log belongs to every workspace, so one repository may not shorten it.
    { ...guideAliases("max_entries"), guard: "keeps-less" },
  ),
};
