import type { Event } from "../../services/transcripts/store.ts";
import { plural, quoted } from "../../text/markdown.ts";
import { inert, inertLine } from "../../text/obsidian.ts";

const MAX_MESSAGE_LENGTH = 200_000;
const MAX_TOOL_LENGTH = 2000;
const MAX_FAILURE_LENGTH = 500;
const MAX_NOTE_LENGTH = 16_000_000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: one in front of a secret would hide it from the rules
const COLOUR_CODE = /\x1b\[[\d;]*[A-Za-z]/g;

/** A message or a tool call, as Markdown under its own heading. */
export interface Section {
  isMessage: boolean;
  time: number | undefined;
  /** Masked, but otherwise as it was said. */
  text: string;
  markdown: string;
}

export function isoTime(time: number | undefined): string {
  return time === undefined ? "" : `${new Date(time).toISOString().slice(0, 19)}Z`;
}

function quotation(text: string, maxLength: number): string {
  if (text.length <= maxLength) return quoted(inert(text));
  const cut = plural(text.length - maxLength, "more character");
  return `${quoted(inert(text.slice(0, maxLength).toWellFormed()))}\n\n_${cut} left out._`;
}

/** The output of a tool that succeeded is left out: it is most of a transcript's bulk, and of its secrets. */
export function sectionsOf(events: Iterable<Event>, redact: (text: string) => string): Section[] {
  const mask = (text: string): string => redact(text.replace(COLOUR_CODE, ""));
  const sections: Section[] = [];
  const calls = new Map<string, Section>();
  let length = 0;
  let leftOut = 0;
  for (const event of events) {
    if (event.kind === "gap") continue;
    if (event.kind === "result") {
      const call = event.failed && length <= MAX_NOTE_LENGTH ? calls.get(event.id) : undefined;
      if (!call) continue;
      const failure = event.text ? `Failed:\n\n${quotation(mask(event.text), MAX_FAILURE_LENGTH)}` : "Failed.";
      call.markdown += `\n\n${failure}`;
      length += failure.length;
    } else if (length > MAX_NOTE_LENGTH) leftOut++;
    else {
      const isCall = event.kind === "call";
      const text = mask(isCall ? (event.command ?? event.files.join("\n")) : event.text);
      const role = isCall ? `Tool — ${inertLine(mask(event.tool), 80)}` : event.kind === "user" ? "User" : "Assistant";
      const heading = `### ${role}${event.time === undefined ? "" : ` — ${isoTime(event.time)}`}`;
      const markdown = text
        ? `${heading}\n\n${quotation(text, isCall ? MAX_TOOL_LENGTH : MAX_MESSAGE_LENGTH)}`
        : heading;
      const section = { isMessage: !isCall, time: event.time, text, markdown };
      sections.push(section);
      if (isCall) calls.set(event.id, section);
      length += markdown.length;
    }
  }
  const last = sections.at(-1);
  if (last && leftOut > 0) last.markdown += `\n\n_${plural(leftOut, "later item")} left out: the note is full._`;
  return sections;
}
