import { Failure } from "../../system/failure.ts";
import { parseBoolean } from "../../text/scalars.ts";
import { parseTimestamp, type Zone } from "../../text/time.ts";
import { parseYamlMap, textOf, textsOf, withLowerCaseKeys, type YamlMap, type YamlValue } from "../../text/yaml.ts";
import { formatYaml, type WritableMap } from "../../text/yaml-write.ts";

export const FORMAT_VERSION = 1;

/** What a writer supplies. */
export interface CheckpointDraft {
  task: string;
  status?: string;
  next?: string;
  notes?: string;
  /** Written by a hook, not by choice. It never displaces a written one. */
  automatic?: boolean;
}

export interface Checkpoint extends CheckpointDraft {
  id: string;
  path: string;
  /** Epoch milliseconds. */
  written: number;
  /** As stored: the Python Perseus kept what was typed, which may be relative. */
  workspace?: string;
  /** The key of its workspace, where the path does not give it. */
  worktree?: string;
  branch?: string;
  commit?: string;
  /** Every stored field, unknown ones included. */
  fields: YamlMap;
}

/** People also write a field as a list. */
function prose(value: YamlValue | undefined): string | undefined {
  return (Array.isArray(value) ? textsOf(value).join("\n") : textOf(value)?.trim()) || undefined;
}

export function parseCheckpoint(text: string, id: string, path: string, zone: Zone): Checkpoint {
  const fields = withLowerCaseKeys(parseYamlMap(text, { file: path }));
  // `written` sorts last, so a file that was cut short always fails here.
  const written = parseTimestamp(textOf(fields.written) ?? "", zone);
  if (written === undefined || fields.task === undefined) {
    throw new Failure(`it has no ${written === undefined ? "`written` time" : "`task`"}`, {
      place: { file: path },
      hint: "Correct or delete the file.",
    });
  }
  if (Number(fields.version) > FORMAT_VERSION) {
    throw new Failure(`it is in format ${fields.version}`, { place: { file: path }, hint: "Upgrade Perseus." });
  }
  return {
    id,
    path,
    written,
    task: prose(fields.task) ?? "",
    status: prose(fields.status),
    next: prose(fields.next),
    notes: prose(fields.notes),
    automatic: parseBoolean(textOf(fields.automatic) ?? "") ?? false,
    workspace: textOf(fields.workspace),
    worktree: textOf(fields.worktree),
    branch: textOf(fields.branch),
    commit: textOf(fields.commit),
    fields,
  };
}

export function formatRecord(fields: WritableMap): string {
  return formatYaml(Object.fromEntries(Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1))));
}

export function isSameRecord(a: Checkpoint, b: Checkpoint): boolean {
  return a.fields.written === b.fields.written && a.task === b.task && a.workspace === b.workspace;
}

/** The `workspace` of a whole record as either Perseus writes it, without parsing. Undefined when in any doubt. */
export function glanceAtWorkspace(text: string): string | undefined {
  const match = /\nworkspace: (?:(\/[^\n#]*[^\s#])|'([^\n']+)')\nwritten: '[^\n']+'\n$/.exec(text);
  return match?.[1] ?? match?.[2];
}
