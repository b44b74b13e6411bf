import { withoutMarks } from "../../search/excerpt.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";
import type { FoundNote, NoteEntry } from "./view.ts";

function labels({ id, type, scope, reach, stale }: NoteEntry): string {
  const kind = stale ? `out of date: ${stale}` : type === "note" ? "" : type;
  return [kind, scope, reach === "shared" ? reach : "", codeSpan(id)].filter(Boolean).join(", ");
}

export function entryLine(entry: NoteEntry): string {
  return `- ${entry.title} (${labels(entry)})`;
}

/** A title is often the start of the text, cut short. */
function opensWith(text: string, title: string): boolean {
  return text.startsWith(title.replace(/…$/, ""));
}

/** A note's text on one line, after its title where that adds something. */
export function titledText(title: string, body: string): string {
  const text = oneLine(body.replace(/^(?:#{1,6}|[-*>]) +/, ""));
  return opensWith(text, title) ? text : [title, text].filter(Boolean).join(": ");
}

/** One line that says nothing twice: the title of a short note is often its whole text. */
export function foundLine(
  note: NoteEntry & Pick<FoundNote, "excerpt">,
  showExcerpt: (excerpt: string) => string,
): string {
  const { title, summary, excerpt } = note;
  const plain = withoutMarks(excerpt);
  if (opensWith(plain, title) && summary === "") return `- ${plain} (${labels(note)})`;
  const isNew = summary !== title && !plain.includes(summary);
  const details = [isNew ? summary : "", showExcerpt(excerpt)].filter(Boolean).join(" — ");
  return details === "" ? entryLine(note) : `${entryLine(note)}: ${details}`;
}
