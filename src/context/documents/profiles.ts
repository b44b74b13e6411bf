import { ASSISTANTS } from "../../services/assistants/store.ts";

/** Each profile is named for an assistant, and gives the file that it writes. */
export const PROFILE_OUTPUTS: ReadonlyMap<string, string> = new Map([
  ["generic", "live-context.md"],
  ...ASSISTANTS.map(({ name, profileOutput = "AGENTS.md" }) => [name, profileOutput] as const),
]);

export const TRUST_PROFILES = ["strict", "balanced", "power-user"];
export const DEFAULT_TRUST_PROFILE = "balanced";
