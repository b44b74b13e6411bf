// Reads the checkbox lists: the candidates, and the log that decided lines move to.

import { asciiHash, factHash, tagOf } from "../../memory/candidates/identity.ts";
import { oneLine } from "../../text/markdown.ts";
import { fromInert } from "../../text/obsidian.ts";

export type Verdict = "pending" | "approved" | "rejected";

export interface ChecklistLine {
  verdict: Verdict;
  text: string;
  /** Missing on a line that was added by hand. */
  tag: string | undefined;
  group: string;
  /** As written, and its place among the lines. */
  line: string;
  index: number;
  /** The generated line under it that gives its sources. */
  seen?: string;
  /** What the person wrote under it. */
  notes: string[];
}

export interface Checklist {
  entries: ChecklistLine[];
  /** The person's other lines, by the heading that they are under: "" above the first. */
  prose: Map<string, string[]>;
  /** The tags that the file held when it was written. Those that are now missing were deleted. */
  listed: string[] | undefined;
}

export const TITLE = "# Promotion Candidates";
export const BY_HAND = "  - Added by hand";
export const INSTRUCTIONS = [
  "Tick a fact to approve it, delete its line to reject it, or add a line of your own. You can reword a fact: keep its tag.",
  "`perseus archive consolidate` records your decisions, and `perseus archive promote` gives ticked facts to your assistants.",
];

const CHECKBOX = /^\s*[-*+]\s+\[([\sxX-]?)\]\s+(\S.*)$/;
const TAGGED = /^(.*)`#([0-9a-f]{8})`(.*)$/i;
const FLAGS = /_\((?:transient|stale \d+d|, )+\)_\s*$/i;
const SEEN = /^\s+- (?:Seen \d+ times?[:,]|Added by hand$)/i;
const FOR_PROJECT = /, for the project (`+) ?(.+?) ?\1(?=:)/i;
const CONFLICT = /^\s+- Conflicts with /i;
const MERGE_MARK = /^(?:<{7}|={7}|>{7})(?: |$)/;
const HEADER = /^# Promotion|^\W*(?:last )?(?:re)?generated\b|^- .*\bdedup/i;
const FOOTER = /^<!-- perseus:listed 1 ((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?) ?-->/;

/** Packed, so that it is short and a search for a tag finds only that tag's line. */
export function formatFooter(tags: readonly string[]): string {
  return `<!-- perseus:listed 1 ${Uint8Array.fromHex(tags.join("")).toBase64()} -->`;
}

export function parseEntry(line: string, index: number = 0, group: string = ""): ChecklistLine | undefined {
  const [, box = "", rest] = CHECKBOX.exec(line.trimEnd()) ?? [];
  if (rest === undefined) return undefined;
  const [, before = rest, written, after = ""] = TAGGED.exec(rest) ?? [];
  const text = oneLine(fromInert(before.replace(FLAGS, "")));
  const tag = written?.toLowerCase();
  // hermes-brain-template gave one tag to many facts in other scripts.
  const isBlind = /[^ -~]/.test(text) && tag === tagOf(asciiHash(text));
  const verdict = box === "-" ? "rejected" : box.trim() ? "approved" : "pending";
  const notes = after.trim() && verdict === "pending" ? [`  - ${after.trim()}`] : [];
  return { verdict, text, tag: isBlind ? tagOf(factHash(text)) : tag, group, line, index, notes };
}

export function parseChecklist(text: string): Checklist {
  const list: Checklist = { entries: [], prose: new Map(), listed: undefined };
  let group = "";
  let open: ChecklistLine | undefined;
  for (const [index, line] of text.split("\n").entries()) {
    const entry = parseEntry(line, index, group);
    if (entry) {
      list.entries.push(entry);
      open = entry;
    } else if (/^##\s/.test(line)) {
      group = line.slice(3).trim();
      open = undefined;
      if (!/^(?:\d{4}-|Undated$)/.test(group)) list.prose.set(group, list.prose.get(group) ?? []);
    } else if (line.startsWith("<!-- perseus:listed")) {
      const packed = FOOTER.exec(line)?.[1];
      const tags = packed === undefined ? undefined : (Buffer.from(packed, "base64").toHex().match(/.{8}/g) ?? []);
      if (tags) list.listed = [...(list.listed ?? []), ...tags];
    } else if (SEEN.test(line)) {
      // Deleting a fact leaves its line of sources behind, which must not be taken for that of the fact above.
      if (open?.tag) open.seen ??= line.trimEnd();
    } else if (open && /^\s+\S/.test(line)) {
      if (!CONFLICT.test(line)) open.notes.push(line);
    } else if (!CONFLICT.test(line) && !MERGE_MARK.test(line) && !INSTRUCTIONS.includes(line.trim())) {
      if (group === "" && HEADER.test(line)) continue;
      const lines = list.prose.get(group) ?? [];
      if (!line.trim() && !lines.at(-1)) continue;
      lines.push(line.trim() && line);
      list.prose.set(group, lines);
    }
  }
  return list;
}

/** The folder that an entry's line of sources ties it to. */
export function projectOf(seen: string = ""): string | undefined {
  const written = FOR_PROJECT.exec(seen)?.[2];
  return written && fromInert(written);
}

/** Marks one line as a person would. Undefined when no line has that tag. */
export function marked(text: string, tag: string, box: "x" | "-", everywhere: boolean): string | undefined {
  const lines = text.split("\n");
  const index = lines.findIndex((line) => line.includes(tag) && parseEntry(line)?.tag === tag);
  if (index < 0) return undefined;
  lines[index] = (lines[index] as string).replace(/\[[\sxX-]?\]/, `[${box}]`);
  const next = lines[index + 1] ?? "";
  if (everywhere && SEEN.test(next)) lines[index + 1] = next.replace(FOR_PROJECT, "");
  return lines.join("\n");
}
