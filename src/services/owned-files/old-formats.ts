import { basename, dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isText, StoredJson } from "../../core/stored-json.ts";
import { MAX_TEXT_BYTES } from "../../core/text-files.ts";
import { listNames } from "../../system/files.ts";
import { sha256 } from "../../text/scalars.ts";
import type { Original } from "./originals.ts";
import { copyAt, type SavedCopy } from "./store.ts";

// Where earlier releases kept what they replaced. Nothing is written in these forms.

const INSTALL_RECORD = new StoredJson<{ original: string | null; written: string; folder: string }>({
  version: 1,
  shape: { original: (bytes) => bytes === null || isText(bytes), written: isText, folder: isText },
  remedy: "Delete it if this repeats.",
  maxBytes: 2 * MAX_TEXT_BYTES,
});
const STARTED_BY_INIT = /[\\/]\.perseus[\\/](?:context\.md|pack\.yaml)$/;
const IN_HERMES_HOME = /^(.*)[\\/](plugins[\\/]keryx(?:[\\/].*)?|skill-bundles[\\/]keryx-[^\\/]*)$/;

function oldInstallRecord(file: string, ctx: Context): string {
  return join(ctx.stateDir, "installs", `${sha256(file).slice(0, 16)}.json`);
}

export function readOldOriginal(file: string, ctx: Context): Original | undefined {
  const record = INSTALL_RECORD.read(oldInstallRecord(file, ctx), ctx);
  if (!record) return undefined;
  const { original, written, folder } = record;
  return { bytes: original === null ? undefined : Buffer.from(original, "base64"), written, folder };
}

export function forgetOldOriginal(file: string, ctx: Context): void {
  INSTALL_RECORD.remove(oldInstallRecord(file, ctx));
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
