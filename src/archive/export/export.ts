import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { withProgress } from "../../core/terminal.ts";
import {
  type Conversation,
  conversationOpener,
  findTranscripts,
  type Transcript,
} from "../../services/transcripts/store.ts";
import { catchFailure, describeError, errorCode, type Failure } from "../../system/failure.ts";
import { exists, fileFacts } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import { inertLine } from "../../text/obsidian.ts";
import { editBlock } from "./blocks.ts";
import { messageCount, notePathParts, transcriptName, updatedNote } from "./daily-note.ts";
import { exportedNotes } from "./exported-notes.ts";
import { type Manifest, type ManifestEntry, readManifest, updateManifest } from "./manifest.ts";
import { sectionsOf } from "./sections.ts";
import { type Vault, vaultPath } from "./vault.ts";

/** After one of these, every other note would fail too. */
const DISK_FAULTS = ["ENOSPC", "EDQUOT", "EROFS"];

export type Tally = Record<"created" | "updated" | "unchanged" | "failed", number>;

export function isExported(transcript: Transcript, manifest: Manifest): boolean {
  return manifest.get(transcriptName(transcript))?.signature === transcript.signature;
}

function freePath(vault: Vault, conversation: Conversation, ctx: Context): string {
  const stem = join(vault.daily, ...notePathParts(conversation, ctx.zone));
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

/** Hold the vault's lock. A conversation that fails is reported, and tried again by the next run. */
export function exportConversations(vault: Vault, force: boolean, ctx: Context): Tally {
  const manifest = readManifest(vault, ctx);
  const all = findTranscripts(ctx);
  const due = force ? all : all.filter((transcript) => !isExported(transcript, manifest));
  const tally: Tally = { created: 0, updated: 0, unchanged: all.length - due.length, failed: 0 };
  const open = conversationOpener(ctx);
  const entries: ManifestEntry[] = [];
  let maskedNotes = 0;
  let paths: Map<string, string> | undefined;
  const exportOne = (transcript: Transcript): void => {
    const conversation = open(transcript);
    if (!conversation) return;
    const name = transcriptName(transcript);
    paths ??= notePaths(vault, manifest, ctx);
    const path = paths.get(name) ?? freePath(vault, conversation, ctx);
    const secrets: Record<string, number> = {};
    const mask = (text: string): string => conversation.redact(text, secrets);
    const sections = sectionsOf(transcript.events({}), mask);
    const title = inertLine(conversation.title);
    const draft = { conversation, sections, isRenamed: manifest.get(name)?.title !== title, now: ctx.now(), mask };
    const changed = editBlock(path, (old) => updatedNote(old, path, draft), ctx);
    if (changed && Object.keys(secrets).length > 0) maskedNotes++;
    tally[!paths.has(name) ? "created" : changed ? "updated" : "unchanged"]++;
    entries.push({
      session_id: inertLine(conversation.id),
      title,
      path: vaultPath(vault, path),
      format: "md",
      message_count: messageCount(sections),
      exported_at: (fileFacts(path)?.mtimeMs ?? ctx.now()) / 1000,
      version: 1,
      transcript: name,
      signature: transcript.signature,
    });
  };
  const reportFailure = (failure: Failure): void => {
    if (DISK_FAULTS.includes(errorCode(failure) ?? "")) throw failure;
    ctx.warn(describeError(failure));
    tally.failed++;
  };
  for (const transcript of withProgress(due, "Exporting conversations", ctx.host)) {
    catchFailure(() => exportOne(transcript), reportFailure);
  }
  updateManifest(vault, entries);
  if (maskedNotes > 0) ctx.warn(`masked what looks like a secret in ${plural(maskedNotes, "note")}.`);
  return tally;
}
