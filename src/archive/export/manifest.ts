import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { parseRecord } from "../../core/json-lines.ts";
import { plural } from "../../text/markdown.ts";
import { conflictCopies, editNote, readVaultFile, type Vault } from "./vault.ts";

const NAME = "manifest.jsonl";

/** The first six fields are those that Hermes's archiver writes. */
export interface ManifestEntry {
  session_id: string;
  title: string;
  path: string;
  format: "md";
  message_count: number;
  exported_at: number;
  version: 1;
  /** `ASSISTANT:KEY`, which names the transcript. */
  transcript: string;
  signature: string;
}

/** As read: by anyone's hand, so any field may be missing or of another kind. */
export type Manifest = Map<string, Record<string, unknown>>;

function parse(text: string): { entries: Manifest; damaged: string[]; firstDamaged: number } {
  const found = { entries: new Map() as Manifest, damaged: [] as string[], firstDamaged: 0 };
  text.split("\n").forEach((line, index) => {
    const record = parseRecord(line);
    if (typeof record?.session_id === "string") {
      found.entries.set(String(record.transcript ?? `hermes:${record.session_id}`), record);
    } else if (line.trim() !== "") {
      found.damaged.push(line);
      found.firstDamaged ||= index + 1;
    }
  });
  return found;
}

/** By transcript; the last line for each wins. It only spares work: the notes themselves say what is exported. */
export function readManifest(vault: Vault, ctx: Context): Manifest {
  const path = join(vault.daily, NAME);
  const { entries, damaged, firstDamaged } = parse(readVaultFile(path));
  if (damaged.length > 0) {
    ctx.warn(
      `${path}:${firstDamaged}: skipped ${plural(damaged.length, "damaged line")}. No note is lost, and an export lists them again. Delete what is damaged.`,
    );
  }
  for (const copy of conflictCopies(vault.daily, NAME)) {
    ctx.warn(`${copy} is a sync-conflict copy, and is not read. No note depends on it, so you can delete it.`);
  }
  return entries;
}

/** Others' entries, unknown fields and damaged lines stay. */
export function updateManifest(vault: Vault, changed: readonly ManifestEntry[]): void {
  if (changed.length === 0) return;
  editNote(join(vault.daily, NAME), (text) => {
    const { entries, damaged } = parse(text);
    for (const entry of changed) entries.set(entry.transcript, { ...entries.get(entry.transcript), ...entry });
    const ordered = [...entries.values()].sort((a, b) => (Number(a.exported_at) || 0) - (Number(b.exported_at) || 0));
    return `${[...damaged, ...ordered.map((entry) => JSON.stringify(entry))].join("\n")}\n`;
  });
}
