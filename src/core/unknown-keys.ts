import { nearMiss } from "../text/near-miss.ts";
import type { WrittenKey } from "./config-keys.ts";
import type { Setting } from "./settings.ts";

/** Sections and keys of the Python Perseus whose features are not here. A file may serve both programs. */
const PYTHON_KEYS = new RegExp(
  `^(${[
    "audit|compress|doctor|federation|focus|formats|hooks|http|hygiene|identity|knows|kondukt|ledger|macros|merlin|mimir",
    "mneme|observability|plugins|plutus|profiles|research|speculate|tooltrim|update|validate|webhooks",
    "render\\.(bandit\\w*|dedup|default_tier|integrity_check|macros_file|parallel_max_workers|query_shell_meta_warning)",
    "render\\.staleness_(warn_hours|watch)",
    "memory\\.(backend|mneme_\\w+|narrative_touch_debounce_s|pattern_extractor|static_max_age_days)",
    "perseus_vault\\.(enabled|auto_inject|workspace_scope|transport|command|endpoint|timeout_s|merge_strategy)",
    "perseus_vault\\.(decay_priority_weight|fallback_to_local|circuit_breaker|retry_policy|expansion)",
    "mcp\\.(trusted_transport_identities|(stdio|sse)_transport_identity)",
    "generation\\.provider|redaction\\.detect_pii",
  ].join("|")})(\\.|$)`,
);

/** `x-` is the usual start of a key that only holds YAML anchors. */
export function isWorthNaming(key: string): boolean {
  return !key.startsWith("x-") && !PYTHON_KEYS.test(key);
}

const lastPart = (key: string): string => key.slice(key.lastIndexOf(".") + 1);
const sectionOf = (key: string): string => key.slice(0, key.lastIndexOf(".") + 1);
const lettersOf = (key: string): string => key.replace(/[^a-z0-9]/g, "");

/** The known key that an unknown one was most likely meant as: misspelt, wrongly indented, or cut short. */
export function meantKey(key: string, knownKeys: readonly string[]): string | undefined {
  const only = (matches: (known: string) => boolean): string | undefined => {
    const found = knownKeys.filter(matches);
    return found.length === 1 ? found[0] : undefined;
  };
  const letters = lettersOf(key);
  const name = lastPart(key);
  return (
    knownKeys.find((known) => lettersOf(known) === letters || key.endsWith(`.${known}`)) ??
    nearMiss(key, knownKeys) ??
    only((known) => lastPart(known) === name) ??
    only((known) => sectionOf(known) === sectionOf(key) && name.length > 3 && lastPart(known).includes(name))
  );
}

/** The first unknown key that may be a misspelling of a setting which protects something. */
export function attemptAt(
  setting: Setting<unknown>,
  unknown: readonly WrittenKey[],
  knownKeys: readonly string[],
): WrittenKey | undefined {
  const names = [setting.key, ...(setting.aliases ?? [])];
  return unknown.find(({ key, value }) => {
    if (value === null) return false;
    if (!isWorthNaming(key)) return !key.startsWith("x-") && names.some((name) => key.endsWith(`.${name}`));
    if (meantKey(key, names) === undefined && !setting.protects?.test(key)) return false;
    // `redaction.enabeld` looks like an attempt at a rule, but is a slip for another key.
    const slip = nearMiss(key, knownKeys);
    return slip === undefined || names.includes(slip);
  });
}
