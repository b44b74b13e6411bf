import { join, posix } from "node:path";
import type { Context } from "../../../core/context.ts";
import { catchFailure } from "../../../system/failure.ts";
import { isFolder } from "../../../system/files.ts";
import type { Json } from "../../../text/key-path.ts";
import { ANY_PERSEUS_HOOK } from "../../install/entries.ts";
import { SOURCE_FOLDERS } from "../read-sources.ts";
import { has, namesIn, settingsIn } from "./layout.ts";

const SETTINGS = /\.(?:jsonc?|toml)$/;
const NO_SET_UP = /^(?:readme\.md|licen[sc]e(?:\.\w+)?|\.gitkeep|\.gitignore)$/i;
const MAX_KEYS = 8;

/** Hooks that `install` or a sync wrote are no part of the team's set-up. */
function runsOnlyPerseus(value: Json | undefined): boolean {
  const commands = JSON.stringify(value).match(/"command":"(?:[^"\\]|\\.)*"/g);
  return commands?.every((command) => ANY_PERSEUS_HOOK.test(command)) ?? false;
}

/**
 * What lies in `places` and was not imported, with the keys that are left of a settings file. `taken` are the files
 * and skills that are accounted for, and `readKeys` the keys that were imported, by file.
 */
export function leftovers(
  places: readonly string[],
  taken: ReadonlySet<string>,
  readKeys: ReadonlyMap<string, readonly string[]>,
  ctx: Context,
): string[] {
  const partlyTaken = new Set<string>();
  for (const path of [...taken, ...readKeys.keys()])
    for (let above = posix.dirname(path); /[^./]/.test(above); above = posix.dirname(above)) partlyTaken.add(above);
  const quietly = <T>(read: () => T): T | undefined => catchFailure(read, () => undefined);
  const visit = (path: string): string[] => {
    if (taken.has(path) || NO_SET_UP.test(posix.basename(path)) || !has(path, ctx)) return [];
    if (isFolder(join(ctx.workspace, path))) {
      const names = quietly(() => namesIn(path, ctx)) ?? [];
      if (partlyTaken.has(path)) return names.flatMap((name) => visit(`${path}/${name}`));
      return names.length === 0 || SOURCE_FOLDERS.includes(path) ? [] : [`${path}/`];
    }
    const settings = SETTINGS.test(path) ? quietly(() => settingsIn(path, ctx)) : undefined;
    if (!settings) return [path];
    const keys = Object.keys(settings).filter(
      (key) => key !== "$schema" && !runsOnlyPerseus(settings[key]) && !readKeys.get(path)?.includes(key),
    );
    return keys.length === 0 ? [] : [`${path} (${keys.slice(0, MAX_KEYS).join(", ")}${keys[MAX_KEYS] ? ", …" : ""})`];
  };
  const outermost = places.filter((place) => !places.some((other) => place.startsWith(`${other}/`)));
  return [...new Set(outermost)].flatMap(visit);
}
