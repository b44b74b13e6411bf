import { readConfig, setConfigKey } from "../../../text/config-edit.ts";
import { editBytes } from "../../../text/decode.ts";
import { valueAt } from "../../../text/key-path.ts";
import type { Adapter } from "../adapters.ts";
import { digestOf } from "../manifest.ts";
import type { Plan } from "../plan.ts";
import { fileAmong, type MayReplace, planEdit } from "../plan-shared.ts";
import type { SettingsEntry } from "./entries.ts";
import { digestOfItem, holderAt, type Item } from "./holders.ts";

// Adds entries beside a person's own, and removes only those that a sync added or an import took over.

export function entriesId(path: string, key: readonly string[]): string {
  return `${path}#${key.join("/")}`;
}

/** Where the last match wins, what we grant must not outrank a person's rule, nor our `ask` their denial. */
function inOrder(theirs: readonly Item[], ours: readonly Item[]): Item[] {
  const oursThat = (value: string): Item[] => ours.filter((item) => item.name !== undefined && item.value === value);
  const [allowed, asked] = [oursThat("allow"), oursThat("ask")];
  const start = theirs.findIndex(({ name }) => name === "*") + 1;
  const denial = theirs.findIndex(({ value }, at) => at >= start && value === "deny");
  const end = denial < 0 ? theirs.length : denial;
  const rest = ours.filter((item) => !allowed.includes(item) && !asked.includes(item));
  return [...theirs.slice(0, start), ...allowed, ...theirs.slice(start, end), ...asked, ...theirs.slice(end), ...rest];
}

interface Place {
  path: string;
  key: readonly string[];
  wanted: readonly SettingsEntry[];
  /** A killed sync wrote the file, so what is as wanted there is ours. */
  isUnfinished: boolean;
  mayReplace: MayReplace;
}

function withEntries(text: string, { path, key, wanted, isUnfinished, mayReplace }: Place, plan: Plan): string {
  const id = entriesId(path, key);
  const holder = holderAt(text, path, key);
  const found = new Map(holder.items.map((item) => [item, digestOfItem(item)]));
  const byDigest = new Map([...found].map(([item, digest]) => [digest, item]));
  const recorded = new Set(plan.manifest.entries.get(id));
  const [ours, replaced, digests] = [new Set<Item>(), new Set<Item>(), new Set<string>()];
  let keepsStale = plan.unread.length > 0;
  for (const entry of wanted) {
    const digest = digestOfItem(entry);
    const present = byDigest.get(digest);
    if (digests.has(digest) || (present && !recorded.has(digest) && !isUnfinished)) continue;
    const rival = present ?? holder.items.find(({ name }) => name !== undefined && name === entry.name);
    const isTheirs = rival && !present && !recorded.has(found.get(rival) ?? "");
    if (!present && entry.grants && !plan.mayGrant) {
      plan.waiting.add(path);
      // The hook that this one replaces may be a guard.
      keepsStale ||= entry.grants === "hook";
    } else if (isTheirs && (rival.value === "deny" || entry.value === "allow")) continue;
    else if (isTheirs && !mayReplace("hand-written", `the permission ${[...key.slice(1), entry.name].join(" ")}`))
      continue;
    else {
      ours.add(present ?? entry);
      if (rival && !present) replaced.add(rival);
    }
    digests.add(digest);
  }
  const others = holder.items.filter((item) => {
    const digest = found.get(item) ?? "";
    if (ours.has(item) || replaced.has(item)) return false;
    if (recorded.has(digest) && keepsStale) digests.add(digest);
    return digests.has(digest) || !recorded.has(digest);
  });
  if (digests.size > 0) plan.manifest.entries.set(id, [...digests].sort());
  else plan.manifest.entries.delete(id);
  const staying = holder.items.filter((item) => ours.has(item) || others.includes(item));
  const added = [...ours].filter((item) => !found.has(item));
  if (added.length === 0 && staying.length === holder.items.length) return text;
  return holder.withItems(holder.isOrdered && added.length > 0 ? inOrder(others, [...ours]) : [...staying, ...added]);
}

function withFrame(text: string, path: string, entries: readonly SettingsEntry[]): string {
  return (entries.find(({ frame }) => frame?.length)?.frame ?? []).reduce(
    (all, { key, value }) =>
      valueAt(readConfig(all, path), key) === undefined ? setConfigKey(all, key, value, path) : all,
    text,
  );
}

/** Whether nothing but a frame is left of a file. */
function isBare(text: string): boolean {
  return /^\{(?:"version":1|"permissions":\{(?:"\w+":\[\],?)*\})\}$/.test(text.replace(/\s/g, ""));
}

export function settingsFiles({ permissions, hooks, ignoreFile, context }: Adapter): string[] {
  const files = [permissions?.project, hooks?.project, ignoreFile, context?.setting?.files].flat();
  return files.filter((file): file is string => file !== undefined && !file.startsWith("~"));
}

export function planSettings(plan: Plan, byTarget: ReadonlyMap<string, readonly SettingsEntry[]>): void {
  const { disk, manifest } = plan;
  for (const adapter of [...plan.selected, ...plan.dropped]) {
    const byFile = Map.groupBy(byTarget.get(adapter.name) ?? [], ({ files }) => fileAmong(files, disk) ?? "");
    if (byFile.size + manifest.entries.size === 0) continue;
    for (const file of new Set([...byFile.keys(), ...settingsFiles(adapter)])) {
      const entries = byFile.get(file) ?? [];
      const start = entriesId(disk.resolve(file), []);
      const recorded = [...manifest.entries.keys()].filter((id) => id.startsWith(start));
      const lists = Map.groupBy(entries, ({ key }) => key.join("/"));
      const names = new Set([...lists.keys(), ...recorded.map((id) => id.slice(start.length))]);
      if (names.size === 0) continue;
      planEdit(plan, file, entries.length > 0, (bytes, path, mayReplace) => {
        const isUnfinished = plan.unfinished.get(path) === digestOf(bytes);
        return editBytes(bytes, path, (original) => {
          const text = [...names].reduce((all, name) => {
            const key = name === "" ? [] : name.split("/");
            return withEntries(all, { path, key, wanted: lists.get(name) ?? [], isUnfinished, mayReplace }, plan);
          }, original);
          return text === original ? text : isBare(text) ? "" : withFrame(text, path, entries);
        });
      });
    }
  }
}
