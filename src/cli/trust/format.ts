import { oneLine, plural } from "../../text/markdown.ts";
import type { YamlValue } from "../../text/yaml.ts";

export interface RequestedKey {
  key: string;
  value: YamlValue;
  state: "approved" | "lapsed" | "waiting";
  changed: boolean;
}

export interface TrustView {
  workspace: string;
  profile: string;
  environment_gate: boolean;
  gates: Record<string, boolean>;
  requests: RequestedKey[];
}

const NOTHING_ASKED = "This workspace's config asks for nothing that needs approval.";

/** Whole and on one line, with invisible characters spelled out: the user must see exactly what they approve. */
function shownValue(value: YamlValue): string {
  if (typeof value === "string" && /^[\w./-]+$/.test(value)) return value;
  return JSON.stringify(value).replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

function requestLines(requests: readonly RequestedKey[]): string[] {
  return requests.map(
    ({ key, value, state, changed }) =>
      `  ${state.padEnd(8)}  ${key}: ${shownValue(value)}${changed ? "  (changed)" : ""}`,
  );
}

export function formatTrust({ workspace, profile, environment_gate, gates, requests }: TrustView): string {
  const approved = requests.filter(({ state }) => state === "approved").length;
  const asker = requests.some(({ key }) => key.startsWith("agents sync")) ? "The workspace" : ".perseus/config.yaml";
  const advice =
    approved === requests.length
      ? "Run `perseus trust deny` to withdraw the approval."
      : approved > 0
        ? "Those that are not approved count once you run `perseus trust allow`."
        : "None of these counts until you run `perseus trust allow`.";
  return [
    `Workspace: ${oneLine(workspace)}`,
    `Profile: ${shownValue(profile)}`,
    `Environment gate: ${environment_gate ? "open" : "shut (shell commands also need PERSEUS_ALLOW_DANGEROUS=1)"}`,
    "",
    "In force:",
    ...Object.entries(gates).map(([key, isOn]) => `  ${isOn ? "on " : "off"}  ${key}`),
    "",
    ...(requests.length === 0 ? [NOTHING_ASKED] : [`${asker} asks for:`, ...requestLines(requests), "", advice]),
  ].join("\n");
}

export function formatApproval({ workspace, approved }: { workspace: string; approved: RequestedKey[] }): string {
  if (approved.length === 0) return NOTHING_ASKED;
  return [`Approved ${plural(approved.length, "key")} for ${oneLine(workspace)}:`, ...requestLines(approved)].join(
    "\n",
  );
}
