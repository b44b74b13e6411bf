import { pathSetting, textSetting } from "../../core/settings.ts";

export const ARCHIVE = {
  vault: pathSetting("archive.vault", null, "The Obsidian vault that the `archive` commands keep.", {
    guard: "always",
    env: ["HERMES_VAULT_PATH"],
  }),
  embedModel: textSetting(
    "archive.embed_model",
    null,
    "The embedding model that ranks `archive digest`, on the server of `llm.provider`. Without one, the built-in search does.",
    { guard: "always" },
  ),
};

/** The `--vault` flag of every `archive` command. */
export const vaultParam = {
  type: "string",
  label: "DIR",
  summary: "The Obsidian vault. By default `archive.vault`, else `HERMES_VAULT_PATH`",
} as const;
