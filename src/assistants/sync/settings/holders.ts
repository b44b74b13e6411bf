import { Failure } from "../../../system/failure.ts";
import { readConfig, removeConfigKey, setConfigKey } from "../../../text/config-edit.ts";
import { isJsonMap, type Json, valueAt } from "../../../text/key-path.ts";
import { digestOfEntry } from "../manifest.ts";
import type { SettingsEntry } from "./entries.ts";

// The three things that hold entries: a list, a map of patterns to decisions, and a file of lines or paragraphs.

export type Item = Pick<SettingsEntry, "name" | "value">;

export interface Holder {
  items: Item[];
  /** A later item overrides an earlier one. */
  isOrdered: boolean;
  /** The text of the file with these items. Those that were there are the very objects of `items`. */
  withItems(next: readonly Item[]): string;
}

export function digestOfItem({ name, value }: Item): string {
  return digestOfEntry(name === undefined ? value : [name, value]);
}

function textHolder(text: string, path: string): Holder {
  const gap = path.endsWith(".toml") ? "\n\n" : "\n";
  const parts = text.trim() === "" ? [] : text.replace(/\n$/, "").split(gap);
  const written = new Map<Item, string>(parts.map((part) => [{ value: part.trim() }, part]));
  const partOf = (item: Item): string => written.get(item) ?? String(item.value);
  return {
    items: [...written.keys()],
    isOrdered: path.endsWith("ignore"),
    withItems: (next) => (next.length === 0 ? "" : `${next.map(partOf).join(gap)}\n`),
  };
}

function listHolder(text: string, path: string, key: readonly string[], found: Json[]): Holder {
  const items = found.map((value) => ({ value }));
  const withItems = (next: readonly Item[]): string => {
    const values = next.map(({ value }) => value);
    if (next.length === 0) return removeConfigKey(text, key, path);
    // Item by item is slower, and only needed to keep the comments between them.
    if (found.length === 0 || !/(?:^|\s)(?:\/[/*]|#)/.test(text)) return setConfigKey(text, key, values, path);
    const added = next.filter((item) => !items.includes(item));
    const longer = added.reduce(
      (all, { value }, at) => setConfigKey(all, [...key, found.length + at], value, path),
      text,
    );
    return items.reduceRight(
      (all, item, at) => (next.includes(item) ? all : removeConfigKey(all, [...key, at], path)),
      longer,
    );
  };
  return { items, isOrdered: false, withItems };
}

/** One decision in place of the map is one for every pattern. */
function mapHolder(text: string, path: string, key: readonly string[], found: Json | undefined): Holder {
  const map = isJsonMap(found) ? found : found ? { "*": found } : {};
  const items = Object.entries(map).map(([name, value]) => ({ name, value }));
  const withItems = (next: readonly Item[]): string => {
    const differing = next.findIndex((item, at) => item !== items[at]);
    const same = differing < 0 ? next.length : differing;
    if (next.length === 0) return removeConfigKey(text, key, path);
    if (!isJsonMap(found) || items.length === 0)
      return setConfigKey(text, key, Object.fromEntries(next.map(({ name, value }) => [name, value])), path);
    // A key is always added last, so all from the first difference on are written again.
    const shorter = items.slice(same).reduce((all, { name }) => removeConfigKey(all, [...key, name], path), text);
    return next
      .slice(same)
      .reduce((all, { name = "", value }) => setConfigKey(all, [...key, name], value, path), shorter);
  };
  return { items, isOrdered: true, withItems };
}

export function holderAt(text: string, path: string, key: readonly string[]): Holder {
  if (key.length === 0) return textHolder(text, path);
  const data = readConfig(text, path);
  const found = valueAt(data, key) ?? undefined;
  if (key[0] === "permission") {
    const { permission: all } = data;
    const spelledOut = typeof all === "string" ? setConfigKey(text, ["permission"], { "*": all }, path) : text;
    return mapHolder(spelledOut, path, key, found);
  }
  if (found === undefined || Array.isArray(found)) return listHolder(text, path, key, found ?? []);
  throw new Failure(`\`${key.join(".")}\` must be a list`, {
    place: { file: path },
    hint: "Correct it, or remove it.",
  });
}
