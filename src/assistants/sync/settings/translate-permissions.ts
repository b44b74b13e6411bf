import { posix } from "node:path";
import { asIgnoreLine, asReadDenial } from "../../../services/assistants/permission-paths.ts";
import { DECISIONS, type Permission, type Settings } from "../../../services/assistants/settings-sources.ts";
import type { Adapter } from "../adapters.ts";
import type { Job } from "../job.ts";
import type { SettingsEntry } from "./entries.ts";
import { SPELLINGS } from "./spellings.ts";

export type SettingsJob = Pick<Job, "adapter" | "adapters" | "lossIn">;

const NOUNS = { allow: "allow rule", ask: "ask rule", deny: "denial" };
const GEMINI_SETTINGS = ".gemini/settings.json";

/** Gemini CLI loads a project's policy only when its settings name it, and then the person's own only if named too. */
function policyPaths({ permissions }: Adapter): SettingsEntry[] {
  const [file] = permissions?.project ?? [];
  if (permissions?.spelling !== "gemini" || !file || !permissions.user[0]) return [];
  return [file, posix.dirname(permissions.user[0])].map((value) => ({
    files: [GEMINI_SETTINGS],
    key: ["policyPaths"],
    value,
  }));
}

/** An assistant without an ignore file is denied the reading of those files. */
function ignoredAsRules({ ignored }: Settings, { adapter, lossIn }: SettingsJob): Permission[] {
  if (adapter.ignoreFile) return [];
  return ignored.flatMap((line) => {
    if (!line.pattern.startsWith("!")) return asReadDenial(line);
    if (adapter.permissions?.project[0]) lossIn(line)("ignore", `it cannot make the exception ${line.pattern}`);
    return [];
  });
}

/** Two rules may come to one pattern, and the stricter counts. */
function strictest(entries: SettingsEntry[]): SettingsEntry[] {
  const idOf = ({ files, key, name, value }: SettingsEntry): string => JSON.stringify([files, key, name ?? value]);
  return [...new Map(entries.map((entry) => [idOf(entry), entry])).values()];
}

export function translatePermissions(settings: Settings, job: SettingsJob): SettingsEntry[] {
  const { permissions: { project: files = [], spelling } = {}, ignoreFile, ignoreBlocksReads } = job.adapter;
  const rules = [...settings.permissions, ...ignoredAsRules(settings, job)];
  const lines = settings.ignored.map(({ pattern }) => pattern);
  const entries = DECISIONS.flatMap((decision) => rules.filter((rule) => rule.decision === decision)).flatMap(
    (rule) => {
      const { decision, written } = rule;
      const lose = job.lossIn(rule);
      const { entries: spelled = [], isStricter = false } = spelling && files[0] ? SPELLINGS[spelling](rule) : {};
      const line = ignoreFile && ignoreBlocksReads ? asIgnoreLine(rule) : undefined;
      if (line) lines.push(line);
      else if (spelled.length === 0)
        lose(decision, `the ${NOUNS[decision]} ${written} is left out`, decision !== "allow");
      else if (spelling === "cursor" && decision === "deny") lose(decision, "only its CLI applies denials", true);
      else if (spelling === "copilot")
        lose(decision, "only its CLI applies denials, through a hook that needs `perseus` on the PATH", true);
      else if (isStricter) lose(decision, `the ${NOUNS[decision]} ${written} covers more there`);
      return spelled.map(
        (entry): SettingsEntry => ({ ...entry, files, ...(decision === "allow" && { grants: decision }) }),
      );
    },
  );
  const [first] = settings.ignored;
  if (first && ignoreFile && !ignoreBlocksReads)
    job.lossIn(first)("ignore", `${ignoreFile} may not stop it from reading a file that it is asked for`);
  return strictest([
    ...entries,
    ...(entries.length > 0 ? policyPaths(job.adapter) : []),
    ...(ignoreFile ? lines.map((value) => ({ files: [ignoreFile], key: [], value })) : []),
  ]);
}
