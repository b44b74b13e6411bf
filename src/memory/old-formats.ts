// How the Python Perseus named and filled the stores of this area. They are opened where they lie.
import type { Identity } from "../core/identity.ts";
import type { YamlMap } from "../text/yaml.ts";

/** Newest first. A log is never renamed, so each Python release still finds its own. */
export const LOG_NAMES = ["guide_log.jsonl", "pythia_log.jsonl", "oracle_log.jsonl"];

const LOG_COUNT_KEYS = ["guide_entries_processed", "pythia_entries_processed", "oracle_entries_processed"];

/** What it wrote afresh on each update of a narrative, and would only go out of date. */
export const PYTHON_BANNERS =
  /^> (?:Narrative last updated |Source: \d+ checkpoints?, |Run `perseus memory compact` |⚠ Above sections preserved |Review after deterministic ).*\n?|^(?:---\n)?## Operator-Added Sections\n/gm;

/** Every name that a workspace's narrative may have, the current one first. */
export function narrativeNames({ keyPath, storedNames }: Identity): string[] {
  return keyPath ? [...storedNames, Bun.MD5.hash(keyPath, "hex").slice(0, 16)] : storedNames;
}

/** Each Python release has its own name for this count, and a narrative keeps the one it has. */
export function logCountKey({ fields }: { fields: YamlMap }): string {
  return LOG_COUNT_KEYS.find((key) => key in fields) ?? "pythia_entries_processed";
}

/** Python 1.0.26 kept an excerpt of the body as the `summary`, unmasked. This takes its place. */
export function replacedSummary({ summary }: YamlMap): string | undefined {
  return String(summary).startsWith("Project at ") ? "The narrative of this workspace" : undefined;
}

/** The file name of a narrative, under today's key or an older, shorter one. */
export const NARRATIVE_NAME = /^([0-9a-f]{12}|[0-9a-f]{16})\.md$/;
