import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { conversationOpener, findTranscripts } from "../../services/transcripts/store.ts";
import { oneLine, plural } from "../../text/markdown.ts";
import { transcriptName } from "./daily-note.ts";
import { isExported } from "./export.ts";
import { exportedNotes } from "./exported-notes.ts";
import type { statusCommand } from "./feature.ts";
import { readManifest } from "./manifest.ts";
import { conflictCopies, LIST, openVault, readVaultFile, type Vault } from "./vault.ts";

function countCandidates(vault: Vault, ctx: Context): Record<"pending" | "stale" | "ticked", number> {
  for (const copy of conflictCopies(vault.review, LIST)) {
    ctx.warn(`${copy} is a sync-conflict copy, and is not counted. Run \`perseus archive consolidate\`.`);
  }
  const text = readVaultFile(join(vault.review, LIST));
  const pending = text.match(/^[-*+] \[ \] .*/gm) ?? [];
  return {
    pending: pending.length,
    stale: pending.filter((line) => /_\((?:[^()]*, )?stale \d+d\b/.test(line)).length,
    ticked: text.match(/^[-*+] \[[xX]\] /gm)?.length ?? 0,
  };
}

export function status(args: ArgsOf<typeof statusCommand>, ctx: Context): Report {
  const vault = openVault(args.vault, ctx);
  const manifest = readManifest(vault, ctx);
  const notes = new Map(exportedNotes(vault, ctx).map((note) => [note.transcript, note]));
  const open = conversationOpener(ctx);
  const waiting = { new: 0, changed: 0, deleted: 0 };
  for (const transcript of findTranscripts(ctx)) {
    const hasNote = notes.has(transcriptName(transcript));
    if (isExported(transcript, manifest)) waiting.deleted += hasNote ? 0 : 1;
    else if (open(transcript)) waiting[hasNote ? "changed" : "new"]++;
  }
  const assistants = [...Map.groupBy(notes.values(), ({ assistant }) => oneLine(assistant, 30))]
    .map(([name, own]): [string, number] => [name, own.length])
    .sort();
  const candidates = countCandidates(vault, ctx);
  const remedy = (count: number, words: string): string => (count > 0 ? `. Run \`perseus archive ${words}\`.` : "");
  const split = assistants.map(([name, count]) => `${name} ${count}`).join(", ");
  const lines = [
    `Vault: ${vault.root}`,
    `Exported: ${plural(notes.size, "conversation")}${split && ` (${split})`}`,
    `To export: ${waiting.new} new, ${waiting.changed} changed${remedy(waiting.new + waiting.changed, "export")}`,
    waiting.deleted > 0 && `Deleted notes: ${waiting.deleted}. \`perseus archive export --force\` restores them.`,
    `To review: ${candidates.pending} pending, ${candidates.stale} of them stale${remedy(candidates.pending, "review")}`,
    candidates.ticked > 0 && `Ticked: ${candidates.ticked}${remedy(candidates.ticked, "promote")}`,
  ];
  return {
    data: { vault: vault.root, exported: notes.size, assistants: Object.fromEntries(assistants), waiting, candidates },
    text: () => lines.filter(Boolean).join("\n"),
  };
}
