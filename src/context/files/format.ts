import { capLines, codeSpan, oneLine, table } from "../../text/markdown.ts";
import { isDataMap } from "../../text/written-number.ts";
import { inOrder, type TreeEntry } from "./scan.ts";
import { valueText } from "./values.ts";

const MAX_CELL_LENGTH = 1000;
const MAX_COLUMNS = 50;

/** Spends the limit a level at a time, one entry per folder in turn, so that no large folder crowds out the rest. */
function chooseShown(entries: readonly TreeEntry[], limit: number): Set<TreeEntry> {
  const shown = new Set<TreeEntry>();
  for (let level = [entries]; level.length > 0; level = level.flat().map(({ children }) => children)) {
    for (let turn = 0, groups = level; groups.length > 0; turn++) {
      groups = groups.filter((group) => turn < group.length);
      for (const group of groups) {
        if (shown.size === limit) return shown;
        shown.add(group[turn] as TreeEntry);
      }
    }
  }
  return shown;
}

function countAll(entries: readonly TreeEntry[]): number {
  return entries.reduce((count, { children }) => count + 1 + countAll(children), 0);
}

function outline(entries: readonly TreeEntry[], limit: number, lead: string, spell: (name: string) => string): string {
  const shown = chooseShown(entries, limit);
  const lines: string[] = [];
  const add = (group: readonly TreeEntry[], indent: string): void => {
    for (const entry of group) {
      if (!shown.has(entry)) continue;
      const [first] = entry.children;
      const isFolded = first !== undefined && !shown.has(first);
      const remark = isFolded ? ` (${countAll(entry.children)} not shown)` : entry.isUnreadable ? " (unreadable)" : "";
      lines.push(indent + lead + spell(entry.isFolder ? `${entry.name}/` : entry.name) + remark);
      if (first && !isFolded) add(entry.children, `${indent}  `);
    }
    const left = countAll(group.filter((entry) => !shown.has(entry)));
    if (left > 0) lines.push(`${indent}${lead}… and ${left} more`);
  };
  add(entries, "");
  return lines.join("\n");
}

export function treeLines(rootName: string, entries: readonly TreeEntry[], limit: number): string {
  return `${oneLine(rootName)}/\n${outline(entries, limit, "  ", oneLine)}`;
}

/** A name such as `__init__.py` or `[id].tsx` would be read as markup. */
function bulletName(name: string): string {
  return /[*`<>[\]\\]|^[#+~-]|(?:^|\/)_|^\d+[.)] /.test(name) ? codeSpan(name) : oneLine(name);
}

export function folderBullets(entries: readonly TreeEntry[], limit: number): string {
  return outline(entries, limit, "- ", bulletName);
}

/** Without their folders on show, files are named by path. */
export function filesOnly(entries: readonly TreeEntry[]): TreeEntry[] {
  const below = (group: readonly TreeEntry[], way: string): TreeEntry[] =>
    group.flatMap((entry) =>
      entry.isFolder
        ? below(entry.children, `${way}${entry.name}/`)
        : { ...entry, name: way + entry.name, lowerName: way.toLowerCase() + entry.lowerName },
    );
  return below(entries, "").sort(inOrder);
}

function cell(value: unknown): string {
  return value === undefined ? "" : oneLine(valueText(value), MAX_CELL_LENGTH);
}

export function dataBullets(data: unknown[] | Record<string, unknown>, limit: number): string {
  const lines = Array.isArray(data)
    ? data.map((item) => `- ${cell(item)}`)
    : Object.entries(data).map(([key, item]) => `- ${cell(key)}: ${cell(item)}`);
  return capLines(lines, limit).join("\n");
}

function namedColumns(columns: string): [key: string, label: string][] {
  return columns.split(",").flatMap((column) => {
    const [key = "", label] = column.split(/:(.*)/).map((part) => part.trim());
    return key === "" ? [] : [[key, label || key]];
  });
}

function field(row: unknown, key: string): unknown {
  if (!isDataMap(row)) return undefined;
  const dot = key.indexOf(".");
  if (Object.hasOwn(row, key)) return row[key];
  return dot < 0 ? undefined : field(field(row, key.slice(0, dot)), key.slice(dot + 1));
}

/** A map gives rows of `key` and `value`, in which a column may also name a field of the value. */
export function dataTable(
  data: unknown[] | Record<string, unknown>,
  columns: string | undefined,
  limit: number,
): string {
  const rows: Record<string, unknown>[] = Array.isArray(data)
    ? data.map((item) => (isDataMap(item) ? item : { value: item }))
    : Object.entries(data).map(([key, value]) => ({ ...(isDataMap(value) ? value : {}), key, value }));
  const shown = rows.slice(0, limit);
  const named = namedColumns(columns ?? "");
  const found = Array.isArray(data)
    ? [...new Set(shown.flatMap(Object.keys))].map((key): [string, string] => [key, key])
    : namedColumns("key:Key,value:Value");
  const all = named.length > 0 ? named : found;
  const kept = all.slice(0, MAX_COLUMNS);
  const body = shown.map((row) => kept.map(([key]) => cell(field(row, key))));
  const headings = kept.map(([, label]) => cell(label));
  return [
    table(headings, body),
    ...(rows.length > limit ? [`… and ${rows.length - limit} more`] : []),
    ...(all.length > kept.length ? [`… and ${all.length - kept.length} more columns`] : []),
  ].join("\n\n");
}
