import { basename, dirname } from "node:path";
import { Failure } from "../../system/failure.ts";
import {
  type FrontmatterParts,
  parseFrontmatter,
  setFrontmatterFields,
  splitFrontmatter,
} from "../../text/frontmatter.ts";
import { textOf, textsOf, type YamlMap } from "../../text/yaml.ts";
import { removeYamlKey } from "../../text/yaml-edit.ts";
import type { WritableMap } from "../../text/yaml-write.ts";
import { BACKLOG_STATUSES, isBacklog } from "./backlog.ts";

export const FORMAT_VERSION = 1;
export const MAX_TASK_BYTES = 1024 * 1024;
export const STATUSES = ["open", "in_progress", "blocked", "completed"];

/** What a listing needs of a task. */
export interface TaskHead {
  id: string;
  path: string;
  title: string;
  /** One of `STATUSES`, or a word of the user's own. */
  status: string;
  scope: string;
  dependsOn: string[];
  claimedBy?: string;
  /** The dates as written. */
  opened?: string;
  closed?: string;
  /** Set when `status` and `claimedBy` are those of a sibling worktree's copy: the way to that worktree. */
  worktree?: string;
  /** The completed tasks in an archive folder that it depends on. */
  archived?: this[];
}

export interface Task extends TaskHead {
  body: string;
  /** Every stored field, unknown ones included, under its plain name. */
  fields: YamlMap;
}

const STATUS_SPELLINGS = new Map([
  ["todo", "open"],
  ["to_do", "open"],
  ["inprogress", "in_progress"],
  ["doing", "in_progress"],
  ["wip", "in_progress"],
  ["complete", "completed"],
  ["done", "completed"],
  ["closed", "completed"],
]);
const NOTHING = new Set(["none", "n/a", "-", "—"]);
const DEPENDENCY_KEYS = ["depends_on", "dependencies", "blocked_by"];

export function plainName(written: string): string {
  const name = written.trim().toLowerCase();
  return name.includes(" ") || name.includes("-") ? name.replace(/[ -]+/g, "_") : name;
}

export function statusNamed(written: string): string {
  const name = plainName(written);
  return STATUS_SPELLINGS.get(name) ?? name;
}

/** `**Status: open**` and `**Status:** open` lines, which stand in for missing keys. */
function bodyFields(body: string): Map<string, string> {
  const found = new Map<string, string>();
  if (!body.includes("**")) return found;
  for (const [, name = "", value = ""] of body.matchAll(/^\*\*(status|scope|depends[-_ ]on):(?:\*\*)?([^*\n]*)/gim)) {
    if (!found.has(plainName(name))) found.set(plainName(name), value.trim());
  }
  return found;
}

/** Frontmatter that lacks one of its lines of dashes would read as a body, and its task as open. */
function requireWholeFrontmatter(text: string, path: string): void {
  if (!/^\s*(?:[-—–]{2,}|[\w-]+:)/.test(text)) return;
  if (!/^(?:id|title|status|approval|depends_on|dependencies|blocked_by):/im.test(text)) return;
  throw new Failure("its frontmatter is not between two `---` lines", {
    place: { file: path, line: 1 },
    hint: "Put one above the first key and one below the last.",
  });
}

/** People and Backlog.md write `assignee: @ada`, which YAML does not allow without quotes. */
function withQuotedHandles(text: string): string {
  const parts = text.includes("@") ? splitFrontmatter(text) : undefined;
  if (!parts) return text;
  const line = /^(?:assignee|reporter|agent|claimed_by):[ \t]*\[?@.*/gim;
  const yaml = parts.yaml.replace(line, (whole) => whole.replace(/(?<=[:,[ ])@[\w./-]+(?= *(?:[,\]#]|$))/g, '"$&"'));
  return parts.opening + yaml + parts.closing + parts.body;
}

export function parseTask(text: string, path: string): Task {
  if (text.trim() === "")
    throw new Failure("it is empty", { place: { file: path }, hint: "Give it a `# title`, or delete it." });
  const { fields: written, body } = parseFrontmatter(withQuotedHandles(text), path);
  if (body === text) requireWholeFrontmatter(text, path);
  const fields: YamlMap = {};
  for (const key in written) fields[plainName(key)] = written[key] ?? null;
  if (Number(fields.perseus_format) > FORMAT_VERSION) {
    throw new Failure(`it is in format ${fields.perseus_format}`, { place: { file: path }, hint: "Upgrade Perseus." });
  }
  const field = (name: string): string | undefined => textOf(fields[name])?.trim() || undefined;
  const inBody = (name: string): string | undefined => bodyFields(body).get(name) || undefined;
  const id = field("id") ?? /^task-\d+/i.exec(basename(path))?.[0].toLowerCase() ?? basename(path).slice(0, -3);
  const claimedBy = field("claimed_by");
  const keys = DEPENDENCY_KEYS.filter((key) => key in fields);
  const dependencies = keys.length > 0 ? keys.flatMap((key) => textsOf(fields[key])) : textsOf(inBody("depends_on"));
  return {
    id,
    path,
    title: field("title") ?? /^# (.+)/m.exec(body)?.[1]?.trim() ?? id,
    status: statusNamed(field("status") ?? inBody("status") ?? "open"),
    scope: (field("scope") ?? inBody("scope") ?? "medium").toLowerCase(),
    dependsOn: [...new Set(dependencies)].filter((name) => !NOTHING.has(name.toLowerCase())),
    claimedBy: claimedBy && !NOTHING.has(claimedBy.toLowerCase()) ? claimedBy : undefined,
    opened: field("opened") ?? field("created_date"),
    closed: field("closed"),
    body,
    fields,
  };
}

/** Each key keeps the spelling that the file gave it. An empty text removes its key. */
export function withTaskFields(written: string, changes: WritableMap, path: string): string {
  const text = withQuotedHandles(written);
  const keys = Object.keys(parseFrontmatter(text, path).fields);
  const status = isBacklog(dirname(path)) && BACKLOG_STATUSES[String(changes.status)];
  const spelled = Object.entries(status ? { ...changes, status } : changes).map(
    ([name, value]) => [keys.findLast((key) => plainName(key) === name) ?? name, value] as const,
  );
  const edited = setFrontmatterFields(text, Object.fromEntries(spelled.filter(([, value]) => value !== "")), path);
  const { opening, yaml, closing, body } = splitFrontmatter(edited) as FrontmatterParts;
  const removed = spelled.filter(([key, value]) => value === "" && keys.includes(key));
  return opening + removed.reduce((rest, [key]) => removeYamlKey(rest, [key]) ?? rest, yaml) + closing + body;
}
