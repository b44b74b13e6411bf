import type { Settings } from "../../../services/assistants/settings-sources.ts";
import type { Adapter } from "../adapters.ts";
import type { LocalTest } from "../local-files.ts";
import { KEPT_LOCAL, LOCAL_SOURCE, type Loss, lossReporter } from "../losses.ts";
import type { SettingsEntry } from "./entries.ts";
import { settingsFiles } from "./plan.ts";
import { translateHook } from "./translate-hooks.ts";
import { translatePermissions } from "./translate-permissions.ts";

/** The entries that each target should have, by its name. What one cannot express is added to `losses`. Pure. */
export function translateSettings(
  settings: Settings,
  adapters: readonly Adapter[],
  isLocal: LocalTest,
  losses: Loss[],
): Map<string, SettingsEntry[]> {
  const entriesFor = (adapter: Adapter): SettingsEntry[] => {
    const job = { adapter, adapters, lossIn: lossReporter(adapter.name, losses) };
    const mayGo = (source: { file: string }): boolean => {
      if (!isLocal(source.file) || settingsFiles(adapter).every(isLocal)) return true;
      job.lossIn(source)(KEPT_LOCAL, LOCAL_SOURCE);
      return false;
    };
    const [permissions, ignored] = [settings.permissions.filter(mayGo), settings.ignored.filter(mayGo)];
    return [
      ...translatePermissions({ permissions, ignored, hooks: [] }, job),
      ...settings.hooks.filter(mayGo).flatMap((hook) => translateHook(hook, job)),
    ];
  };
  return new Map(adapters.map((adapter) => [adapter.name, entriesFor(adapter)]));
}
