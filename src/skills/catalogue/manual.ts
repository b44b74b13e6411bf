// The marks that keep a skill or command for people alone.
import { dirname, join } from "node:path";
import { readTextIfPresent } from "../../core/text-files.ts";
import { MANUAL, POLICY_FILE, POLICY_KEY } from "../../services/assistants/manual-marks.ts";
import { type Table, tableAt } from "../../services/project/facts.ts";
import { catchFailure } from "../../system/failure.ts";
import { fileFacts } from "../../system/files.ts";
import { parseYamlIfValid } from "../../text/yaml.ts";
import type { FoundFile } from "./scan.ts";

function policyPath({ root, path }: FoundFile): string | undefined {
  return root.kind === "skill" && root.assistants.includes("codex") ? join(dirname(path), POLICY_FILE) : undefined;
}

/** Changes with the mark that lies outside the skill's own file. */
export function policyStamp(found: FoundFile): number | undefined {
  const path = policyPath(found);
  return path ? fileFacts(path)?.mtimeMs : undefined;
}

export function isManual(found: FoundFile, fields: Table): boolean {
  if (/^(?:true|yes|on|1)\b/i.test(String(fields[MANUAL]))) return true;
  const path = policyPath(found);
  const policy = path && catchFailure(() => readTextIfPresent(path));
  const [table = "", key = ""] = POLICY_KEY;
  return !!policy && /^false$/i.test(String(tableAt(parseYamlIfValid(policy), table)[key]));
}
