import { join, posix } from "node:path";
import type { Context } from "../../../core/context.ts";
import { catchFailure } from "../../../system/failure.ts";
import { isFolder, isLink } from "../../../system/files.ts";
import { SOURCE_FOLDERS } from "../read-sources.ts";
import type { Handover } from "./handover.ts";
import { has, namesIn, settingsIn } from "./layout.ts";

const SETTINGS = /\.(?:jsonc?|toml)$/;
/** The files that `install` writes whole bear our name. */
const NO_SET_UP = /^(?:readme\.md|licen[sc]e(?:\.\w+)?|\.gitkeep|\.gitignore|perseus(?:\.[jt]s|\.md)?)$/i;
const MAX_KEYS = 8;

/**
 * What lies in `places` and was not imported, with the keys that are left of a settings file. `taken` are the files
 * and skills that are accounted for, and `readKeys` the keys that were imported, by file.
 */
export function leftovers(
  places: readonly string[],
  taken: ReadonlySet<string>,
  readKeys: ReadonlyMap<string, readonly string[]>,
  handover: Handover,
  ctx: Context,
): string[] {
  const partlyTaken = new Set<string>();
  for (const path of [...taken, ...readKeys.keys()])
    for (let above = posix.dirname(path); /[^./]/.test(above); above = posix.dirname(above)) partlyTaken.add(above);

  const visit = (path: string): string[] => {
    if (taken.has(path) || NO_SET_UP.test(posix.basename(path)) || !has(path, ctx)) return [];
    if (isFolder(join(ctx.workspace, path))) {
      const names = catchFailure(() => namesIn(path, ctx)) ?? [];
      if (partlyTaken.has(path)) return names.flatMap((name) => visit(`${path}/${name}`));
      // A link may lead back to a folder above, so it is not searched.
      const isLeft = (name: string): boolean =>
        isLink(join(ctx.workspace, path)) || visit(`${path}/${name}`).length > 0;
      return !SOURCE_FOLDERS.includes(path) && names.some(isLeft) ? [`${path}/`] : [];
    }
    const settings = SETTINGS.test(path) ? catchFailure(() => settingsIn(path, ctx)) : undefined;
    if (!settings) return [path];
    const keys = Object.keys(settings).filter(
      (key) =>
        key !== "$schema" && !handover.holdsOnlyOurs(path, [key], settings[key]) && !readKeys.get(path)?.includes(key),
    );
    return keys.length === 0 ? [] : [`${path} (${keys.slice(0, MAX_KEYS).join(", ")}${keys[MAX_KEYS] ? ", …" : ""})`];
  };
  const outermost = places.filter((place) => !places.some((other) => place.startsWith(`${other}/`)));
  return [...new Set(outermost)].flatMap(visit);
}
