import type { Context } from "../../../core/context.ts";
import { PERSEUS_FOLDER } from "../../../core/workspace.ts";
import {
  DECISIONS,
  type HookGroup,
  NO_SETTINGS,
  parseHooks,
  parseIgnored,
  parsePermission,
  readSettings,
  SETTINGS_FILES,
  type Settings,
} from "../../../services/assistants/settings-sources.ts";
import { catchFailure } from "../../../system/failure.ts";
import { isJsonMap, type Json, valueAt } from "../../../text/key-path.ts";
import { ANY_PERSEUS_HOOK } from "../../install/entries.ts";
import type { Adapter } from "../adapters.ts";
import { type LocalTest, NOTHING_LOCAL } from "../local-files.ts";
import type { SettingsEntry } from "../settings/entries.ts";
import { digestOfItem, holderAt } from "../settings/holders.ts";
import { translateSettings } from "../settings/translate.ts";
import type { Handover } from "./handover.ts";
import { hooksIn } from "./hooks.ts";
import { has, ignoredOriginalNote, type Layout, readOriginal, type SettingsOriginal, settingsIn } from "./layout.ts";
import { PERMISSION_READERS } from "./permissions.ts";

type Kind = keyof Settings;

/** One rule, hook or line of an original, and what it becomes. */
interface Found extends Pick<SettingsEntry, "key" | "name" | "value"> {
  source: Settings[Kind][number] | undefined;
}

function keyAndValue(source: Settings[Kind][number]): [string[], Json] {
  if ("event" in source) return [[source.event], source.group];
  return "decision" in source ? [[source.decision], source.written] : [[], source.pattern];
}

function hookSource({ event, group }: Omit<HookGroup, "file">, original: SettingsOriginal): HookGroup | undefined {
  const { file, adjustHandler = (handler) => handler } = original;
  const hooks = group.hooks.map(adjustHandler);
  if (hooks.includes(undefined)) return undefined;
  return catchFailure(() => parseHooks(JSON.stringify({ [event]: [{ ...group, hooks }] }), file)[0]);
}

function foundIn(original: SettingsOriginal, ctx: Context): Found[] {
  const { kind, file, adapter } = original;
  if (kind === "ignored")
    return parseIgnored(readOriginal(file, ctx), file).map((source) => ({ key: [], value: source.pattern, source }));
  const data = settingsIn(file, ctx);
  if (kind === "permissions") {
    const rules = PERMISSION_READERS[adapter.permissions?.spelling ?? "claude"]?.(data) ?? [];
    return rules.map(({ rule, decision, ...item }) => ({
      ...item,
      source: parsePermission(rule ?? null, decision, file),
    }));
  }
  const key = adapter.hooks?.key ?? [];
  return hooksIn(valueAt(data, key), adapter)
    .filter(({ value }) => !ANY_PERSEUS_HOOK.test(JSON.stringify(value)))
    .map(({ ownEvent, value, hook }) => ({
      key: [...key, ownEvent],
      value,
      source: hook && hookSource(hook, original),
    }));
}

/** Whether a sync would write the item again just as it is. */
function comesBack({ source, ...item }: Found, kind: Kind, adapter: Adapter): boolean {
  const entries = translateSettings({ ...NO_SETTINGS, [kind]: [source] }, [adapter], NOTHING_LOCAL, []);
  return (entries.get(adapter.name) ?? []).some(
    (entry) => Bun.deepEquals(entry.key, item.key) && digestOfItem(entry) === digestOfItem(item),
  );
}

/** The permissions, hooks and lines to ignore that an import would add. */
export class SettingsImport {
  readonly imported: { from: string; to: string }[] = [];
  readonly notes: string[] = [];
  private readonly added = new Map<string, [string[], Json][]>();
  private readonly known: Set<string>;
  private readonly handover: Handover;
  private readonly isLocal: LocalTest;
  private readonly ctx: Context;

  constructor(handover: Handover, isLocal: LocalTest, ctx: Context) {
    this.handover = handover;
    this.isLocal = isLocal;
    this.ctx = ctx;
    const sources = Object.values(readSettings(`${PERSEUS_FOLDER}/`, [], ctx)).flat();
    this.known = new Set(sources.map((source) => this.idOf(source)));
  }

  private idOf(source: Settings[Kind][number]): string {
    return digestOfItem({
      value: "decision" in source ? [source.decision, source.tool, source.pattern ?? ""] : keyAndValue(source),
    });
  }

  /** Gives the keys of the file that are accounted for. */
  add(original: SettingsOriginal, role: Layout["role"]): string[] {
    const { kind, file, adapter } = original;
    const places = SETTINGS_FILES[kind].map((name) => `${PERSEUS_FOLDER}/${name}`);
    const to = places.find((place) => has(place, this.ctx)) ?? places[0] ?? "";
    const found = foundIn(original, this.ctx).filter((item) => !this.handover.hasEntry(file, item));
    if (found[0] && this.isLocal(file) && !this.isLocal(to)) {
      this.notes.push(ignoredOriginalNote(file, to));
      return [];
    }
    const count = this.known.size;
    const left: string[] = [];
    for (const item of found) {
      const { source, key, name, value } = item;
      const isHandedOver = source && role === "assistant" && comesBack(item, kind, adapter);
      // Beside a hook that sync would spell otherwise, the original would run as well.
      if (!source || (kind === "hooks" && role === "assistant" && !isHandedOver)) {
        left.push(kind === "hooks" ? `a ${key.at(-1)} hook` : [key.at(-1), name, value].filter(Boolean).join(" "));
        continue;
      }
      if (isHandedOver) this.handover.offerEntry(file, item, adapter);
      if (!this.known.has(this.idOf(source))) this.added.getOrInsert(to, []).push(keyAndValue(source));
      this.known.add(this.idOf(source));
    }
    if (this.known.size > count) this.imported.push({ from: file, to });
    if (left[0]) this.notes.push(`${file}: not imported, since the sources cannot say the same: ${left.join(", ")}.`);
    return kind === "ignored" ? [] : this.wholeKeys(kind, file);
  }

  /** Claude Code's `permissions` may also hold keys such as `defaultMode`, which stay its own. */
  private wholeKeys(kind: Kind, file: string): string[] {
    if (kind === "hooks") return ["version", "description", "hooks"];
    const keys = Object.keys(settingsIn(file, this.ctx).permissions ?? {});
    return keys.every((key) => DECISIONS.some((each) => each === key)) ? ["permission", "permissions"] : [];
  }

  /** For each source file: the change to its text. */
  edits(): [string, (text: string) => string][] {
    return [...this.added].map(([file, items]) => [
      file,
      (original) =>
        [...Map.groupBy(items, ([key]) => key[0])].reduce((text, [name, group]) => {
          const outer = name && ["permissions", "hooks"].find((key) => isJsonMap(settingsIn(file, this.ctx)[key]));
          const holder = holderAt(
            text,
            file,
            [outer, name].filter((step) => step !== undefined),
          );
          return holder.withItems([...holder.items, ...group.map(([, value]) => ({ value }))]);
        }, original),
    ]);
  }
}
