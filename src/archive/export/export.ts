import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { startProgress } from "../../core/terminal.ts";
import {
  type Conversation,
  conversationOpener,
  findTranscripts,
  type Transcript,
} from "../../services/transcripts/store.ts";
import { describeError, errorCode, Failure } from "../../system/failure.ts";
import { exists, fileFacts } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import { inertLine } from "../../text/obsidian.ts";
import { messageCount, notePathParts, transcriptName, updatedNote } from "./daily-note.ts";
import { exportedNotes } from "./exported-notes.ts";
import { type Manifest, type ManifestEntry, readManifest, updateManifest } from "./manifest.ts";
import { sectionsOf } from "./sections.ts";
import { editNote, type Vault, vaultPath } from "./vault.ts";
import { warnOfMovedLines } from "./write-block.ts";

/** After one of these, every other note would fail too. */
const DISK_FAULTS = ["ENOSPC", "EDQUOT", "EROFS"];

export type Tally = Record<"created" | "updated" | "unchanged" | "failed", number>;

export function isExported(transcript: Transcript, manifest: Manifest): boolean {
  return manifest.get(transcriptName(transcript))?.signature === transcript.signature;
}

function freePath(vault: Vault, conversation: Conversation): string {
  const stem = join(vault.daily, ...notePathParts(conversation));
  let path = `${stem}.md`;
  for (let number = 2; exists(path); number++) path = `${stem}-${number}.md`;
  return path;
}

/** Where a person has copied a note, the one that the manifest names is ours. */
function notePaths(vault: Vault, manifest: Manifest, ctx: Context): Map<string, string> {
  const paths = new Map<string, string>();
  for (const { transcript, path } of exportedNotes(vault, ctx)) {
    const listed = String(manifest.get(transcript)?.path).replaceAll("\\", "/");
    if (!paths.has(transcript) || listed.endsWith(vaultPath(vault, path))) paths.set(transcript, path);
  }
  return paths;
}

function writeNote(
  conversation: Conversation,
  path: string,
  lastTitle: unknown,
  ctx: Context,
): { changed: boolean; messages: number; isMasked: boolean } {
  const counts: Record<string, number> = {};
  const mask = (text: string): string => conversation.redact(text, counts);
  const sections = sectionsOf(conversation.transcript.events({}), mask);
  const isRenamed = lastTitle !== inertLine(conversation.title);
  let movedLines = false;
  const changed = editNote(path, (old) => {
    const update = updatedNote(old, path, { conversation, sections, isRenamed, now: ctx.now(), mask });
    movedLines = update.movedLines;
    return update.text;
  });
  if (movedLines) warnOfMovedLines(path, ctx);
  return { changed, messages: messageCount(sections), isMasked: Object.keys(counts).length > 0 };
}

/** Hold the vault's lock. A conversation that fails is reported, and tried again by the next run. */
export function exportConversations(vault: Vault, force: boolean, ctx: Context): Tally {
  const manifest = readManifest(vault, ctx);
  const all = findTranscripts(ctx);
  const due = force ? all : all.filter((transcript) => !isExported(transcript, manifest));
  const tally: Tally = { created: 0, updated: 0, unchanged: all.length - due.length, failed: 0 };
  const open = conversationOpener(ctx);
  const entries: ManifestEntry[] = [];
  const progress = startProgress(ctx.host, "Exporting conversations");
  let maskedNotes = 0;
  let paths: Map<string, string> | undefined;
  const exportOne = (transcript: Transcript): void => {
    const conversation = open(transcript);
    if (!conversation) return;
    const name = transcriptName(transcript);
    paths ??= notePaths(vault, manifest, ctx);
    const path = paths.get(name) ?? freePath(vault, conversation);
    const { changed, messages, isMasked } = writeNote(conversation, path, manifest.get(name)?.title, ctx);
    if (changed && isMasked) maskedNotes++;
    tally[!paths.has(name) ? "created" : changed ? "updated" : "unchanged"]++;
    entries.push({
      session_id: inertLine(conversation.id),
      title: inertLine(conversation.title),
      path: vaultPath(vault, path),
      format: "md",
      message_count: messages,
      exported_at: (fileFacts(path)?.mtimeMs ?? ctx.now()) / 1000,
      version: 1,
      transcript: name,
      signature: transcript.signature,
    });
  };
  try {
    due.forEach((transcript, done) => {
      progress.update(done, due.length);
      try {
        exportOne(transcript);
      } catch (error) {
        if (!(error instanceof Failure) || DISK_FAULTS.includes(errorCode(error) ?? "")) throw error;
        ctx.warn(describeError(error));
        tally.failed++;
      }
    });
  } finally {
    progress.finish();
  }
  updateManifest(vault, entries);
  if (maskedNotes > 0) ctx.warn(`masked what looks like a secret in ${plural(maskedNotes, "note")}.`);
  return tally;
}
