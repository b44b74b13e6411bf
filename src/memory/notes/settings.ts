import { booleanSetting, integerSetting, pathSetting, textSetting } from "../../core/settings.ts";

export const MAX_CAPTURED = 1000;

export const FACTS_BUDGET = 2000;

export const VAULT = {
  path: pathSetting(
    "memory.vault_path",
    null,
    "The folder of notes. By default all of `memory.store`, with new notes in its `vault/`.",
  ),
  // The file there is replaced, so a repository may not choose it even among its own.
  indexPath: pathSetting(
    "memory.vault_index_path",
    null,
    "The search index, which is safe to delete. By default `vault.index` in `memory.store`.",
    { guard: "always" },
  ),
  capture: booleanSetting("perseus_vault.capture.enabled", false, "Copy checkpoints into the vault automatically."),
  captureOnCheckpoint: booleanSetting("perseus_vault.capture.on_checkpoint", true, "Capture after each checkpoint."),
  captureOnUpdate: booleanSetting(
    "perseus_vault.capture.on_memory_update",
    true,
    "Capture after each update of the narrative.",
  ),
  captureCategory: textSetting("perseus_vault.capture.category", "session", "The `type` of captured notes."),
  captureLimit: integerSetting("perseus_vault.capture.limit", 5, "How many of the latest checkpoints are captured.", {
    min: 1,
    max: MAX_CAPTURED,
  }),
};
