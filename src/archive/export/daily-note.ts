import type { Conversation, Transcript } from "../../services/transcripts/store.ts";
import { inertLine } from "../../text/obsidian.ts";
import { formatDay, parseTimestamp, UTC, type Zone } from "../../text/time.ts";
import { type BlockUpdate, blockLines, withBlock } from "./blocks.ts";
import { headFields, isOurs, withHeadFields } from "./note-head.ts";
import { isoTime, type Section } from "./sections.ts";
import { blockStart, hermesTurns } from "./turns.ts";

const EXPORTER = "perseus archive 1";
const MAX_SLUG_LENGTH = 60;

export interface DailyNoteDraft {
  conversation: Conversation;
  sections: readonly Section[];
  /** False when the assistant's title is the one last exported, so a title that the person chose stays. */
  isRenamed: boolean;
  now: number;
  mask(text: string): string;
}

export function transcriptName({ assistant, key }: Transcript): string {
  return `${assistant}:${inertLine(key)}`;
}

export function slug(text: string): string {
  const words = text.replace(/[^A-Za-z0-9._-]+/g, "-").replace(/^[._-]+|(?<![._-])[._-]+$/g, "");
  return words.toLowerCase().slice(0, MAX_SLUG_LENGTH) || "session";
}

/** The parts of a new note's path under `Daily/`, without `.md`. */
export function notePathParts({ id, title, started }: Conversation, zone: Zone): string[] {
  const name = `${id.replace(/[^\w-]+/g, "-").slice(0, 80)}-${slug(title)}`;
  return [...formatDay(started, zone).split("-"), name];
}

export function messageCount(sections: readonly Section[]): number {
  return sections.filter(({ isMessage }) => isMessage).length;
}

/** Hermes's exporter wrote more than we would, such as tool output, so its text stays and we add what came after. */
function laterThan(note: string, sections: readonly Section[]): Section[] {
  const written = note.slice(0, blockStart(note));
  const last = parseTimestamp(hermesTurns(note).findLast(({ time }) => time)?.time ?? "", UTC) ?? 0;
  return sections.filter(({ time = last, isMessage, text }) =>
    time >= last + 1000 ? true : time >= last && isMessage && !written.includes(text),
  );
}

/** An assistant may drop turns, by compaction or a rewind, and go on. The archive keeps them. */
function hasLostTurns(old: string, sections: readonly Section[]): boolean {
  return blockLines(old)
    .filter((line) => line.startsWith("### "))
    .some((heading, index) => !sections[index]?.markdown.startsWith(heading.trimEnd()));
}

function newHead({ conversation: { id, title, transcript, started, folder = "" }, mask }: DailyNoteDraft): string {
  return withHeadFields("", {
    session_id: inertLine(id),
    title: inertLine(title),
    source: transcript.assistant,
    created_at: isoTime(started),
    updated_at: "",
    cwd: inertLine(mask(folder)),
    message_count: 0,
    tool_call_count: 0,
    format: "md",
    exported_at: "",
    exporter: EXPORTER,
    transcript: transcriptName(transcript),
  });
}

/** The note as it should now be, from what it is. An empty text gives a new note. */
export function updatedNote(old: string, path: string, draft: DailyNoteDraft): BlockUpdate {
  const { conversation, sections, isRenamed, now, mask } = draft;
  const title = inertLine(conversation.title);
  let note = old || newHead(draft);
  const fields = headFields(note);
  if (isRenamed && fields.title !== title) note = withHeadFields(note, { title });
  const shown = isOurs(fields) ? sections : laterThan(note, sections);
  if (shown.length === 0) return { text: note, movedLines: false };
  const opening = isOurs(fields) ? "## Messages" : "## Later messages";
  const content = [opening, ...shown.map(({ markdown }) => markdown)].join("\n\n");
  if (!old) note += `\n# ${title}\n`;
  else if (isRenamed) note = note.replace(`\n# ${fields.title}\n`, () => `\n# ${title}\n`);
  const update = withBlock(note, content, path, mask, hasLostTurns(old, shown));
  if (update.text === old) return update;
  const text = withHeadFields(update.text, {
    updated_at: isoTime(sections.at(-1)?.time ?? conversation.transcript.updated),
    message_count: messageCount(sections),
    tool_call_count: sections.length - messageCount(sections),
    exported_at: isoTime(now),
  });
  return { ...update, text };
}
