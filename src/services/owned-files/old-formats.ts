import { basename, dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { parseRecord } from "../../core/json-lines.ts";
import { MAX_TEXT_BYTES, readTextIfPresent } from "../../core/text-files.ts";
import { listNames } from "../../system/files.ts";
import { sha256 } from "../../text/scalars.ts";
import type { Original } from "./originals.ts";
import { copyAt, type SavedCopy } from "./store.ts";

// Where earlier releases kept what they replaced. Nothing is written in these forms.

const INSTALL_FORMAT = 1;
const STARTED_BY_INIT = /[\\/]\.perseus[\\/](?:context\.md|pack\.yaml)$/;
const IN_HERMES_HOME = /^(.*)[\\/](plugins[\\/]keryx(?:[\\/].*)?|skill-bundles[\\/]keryx-[^\\/]*)$/;

export function oldInstallRecord(file: string, ctx: Context): string {
  return join(ctx.stateDir, "installs", `${sha256(file).slice(0, 16)}.json`);
}

export function readOldOriginal(file: string, ctx: Context): Original | undefined {
  const record = oldInstallRecord(file, ctx);
  const text = readTextIfPresent(record, 2 * MAX_TEXT_BYTES);
  if (text === undefined) return undefined;
  const { version, original, written, folder } = parseRecord(text) ?? {};
  const isWhole = typeof written === "string" && typeof folder === "string";
  if (version === INSTALL_FORMAT && isWhole && (original === null || typeof original === "string")) {
    return { bytes: original === null ? undefined : Buffer.from(original, "base64"), written, folder };
  }
  ctx.warn(`skipped ${record}, which is damaged or from a newer Perseus. Delete it if this repeats.`);
  return undefined;
}

/** `NAME`, `NAME.2` and so on. */
function seriesOf(first: string): SavedCopy[] {
  const [folder, stem] = [dirname(first), basename(first)];
  return listNames(folder)
    .filter((name) => name.startsWith(stem) && /^(?:\.\d+)?$/.test(name.slice(stem.length)))
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .flatMap((name) => copyAt(join(folder, name)) ?? []);
}

/** Oldest first: the `.bak` files of `init`, the `keryx-backups` of the Hermes set-up, and the install record. */
export function oldCopies(file: string, ctx: Context): SavedCopy[] {
  const [, hermesHome, name] = IN_HERMES_HOME.exec(file) ?? [];
  const original = readOldOriginal(file, ctx)?.bytes;
  const record = original && copyAt(oldInstallRecord(file, ctx));
  return [
    ...(STARTED_BY_INIT.test(file) ? seriesOf(`${file}.bak`) : []),
    ...(hermesHome && name ? seriesOf(join(hermesHome, "keryx-backups", name.replace(/[\\/]/g, "-"))) : []),
    ...(record ? [{ ...record, bytes: original.length, read: () => original }] : []),
  ];
}
