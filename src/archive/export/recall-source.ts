import type { Context } from "../../core/context.ts";
import type { Passage, StoredThread, Thread } from "../../core/recall-source.ts";
import { Project } from "../../services/transcripts/project.ts";
import { UNATTENDED_SOURCES } from "../../services/transcripts/settings.ts";
import { fileFacts } from "../../system/files.ts";
import { parseTimestamp } from "../../text/time.ts";
import { exportedNote } from "./exported-notes.ts";
import { headFields, isOurs } from "./note-head.ts";
import { readNote } from "./store.ts";
import { hermesTurns, quotedTurns } from "./turns.ts";
import { listNotes, vaultAt, vaultRoot } from "./vault.ts";

function passagesIn(path: string, created: number, ctx: Context): Passage[] {
  const text = readNote(path, ctx) ?? "";
  return [...(isOurs(headFields(text)) ? [] : hermesTurns(text)), ...quotedTurns(text)]
    .filter(({ role, text }) => (role === "User" || role === "Assistant") && text !== "")
    .map(({ role, time, text }, place) => ({
      role: role === "User" ? "user" : "assistant",
      place,
      time: parseTimestamp(time ?? "", ctx.zone) ?? created,
      text,
    }));
}

/** The exported conversations. Assistants delete their own copies after a time. */
export function archivedThreads(everywhere: boolean, ctx: Context): StoredThread[] {
  const project = new Project(ctx);
  const open = (path: string): Thread | undefined => {
    const note = exportedNote(path, ctx);
    if (!note || UNATTENDED_SOURCES.includes(note.source.toLowerCase())) return undefined;
    const created = parseTimestamp(note.created, ctx.zone) ?? 0;
    const place = project.place(note.folder, created);
    const isOwn = place.placement === "here" || place.placement === "sibling";
    if (!(everywhere || isOwn) || project.excludes(place, created)) return undefined;
    const { assistant, transcript: original } = note;
    return { id: path, assistant, folder: place.folder, original, passages: () => passagesIn(path, created, ctx) };
  };
  return listNotes(vaultAt(vaultRoot(undefined, ctx)).daily).notes.map((path) => {
    const facts = fileFacts(path);
    return { name: path, signature: `${facts?.size}:${facts?.mtimeMs}`, open: () => open(path) };
  });
}
