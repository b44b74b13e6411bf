/** Each profile is named for an assistant, and gives the file that it writes. */
export const PROFILE_OUTPUTS: ReadonlyMap<string, string> = new Map([
  ["generic", "live-context.md"],
  ["hermes", ".hermes.md"],
  ["codex", "AGENTS.md"],
  ["claude-code", "CLAUDE.md"],
  ["cursor", ".cursorrules"],
  ["rovodev", "AGENTS.md"],
]);

export const TRUST_PROFILES = ["strict", "balanced", "power-user"];
export const DEFAULT_TRUST_PROFILE = "balanced";
