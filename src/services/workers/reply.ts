// Reads what a program said when it ended.
import { oneLine } from "../../text/markdown.ts";

export interface Reply {
  summary: string;
  changed: string | undefined;
  blocked: string | undefined;
}

/** Separates a worker's last message from its `CHANGED:` and `BLOCKED:` lines. */
export function readReply(output: string): Reply {
  const lines = output.split(/\r?\n/);
  const marked = lines.map((line) => /^[\s*`]{0,8}(CHANGED|BLOCKED)\**:[\s*]*(.*)/.exec(line));
  const said = (word: string): string | undefined => marked.findLast((match) => match?.[1] === word)?.[2]?.trim();
  const summary = lines.filter((_, index) => !marked[index]).join("\n");
  return { summary: summary.trim(), changed: said("CHANGED"), blocked: said("BLOCKED") };
}

/** The words have to come at the start, since a real result may well speak of a login or a quota. */
const REFUSAL =
  /^\W*(?:\S+ ){0,3}(?:limit (?:reached|exceeded)|(?:hit|reached|exceeded) your .{0,20}(?:limit|quota)|quota (?:exceeded|exhausted)|credit balance is|invalid api key|not logged in|please (?:run \/)?log ?in)\b.{0,260}$/is;

/** Whether the whole reply is an assistant's notice that it cannot work at all. Some exit 0 even so. */
export function isRefusal(reply: string): boolean {
  return REFUSAL.test(reply);
}

const MAX_GIST_LENGTH = 300;
/** Stack frames, and what runtimes print around them. */
const TRACE_LINE = /^\s+(?:at |File "|from \S+:\d)|^[\s^~]*$|^(?:Node\.js|Bun) v\d/;
const ERROR_LINE = /^(?:[\w.]*(?:error|exception)|fatal|panic)\b/i;

/** What went wrong, from a program's error output. Node prints that before its stack, and Python after. */
export function gistOfError(output: string): string {
  const lines = Bun.stripANSI(output.slice(-65_536))
    .split(/\r?\n/)
    .filter((line) => !TRACE_LINE.test(line));
  const start = lines.findLastIndex((line) => ERROR_LINE.test(line));
  if (start >= 0) return oneLine(lines.slice(start).join(" "), MAX_GIST_LENGTH);
  const text = oneLine(lines.join(" "));
  const half = MAX_GIST_LENGTH / 2;
  return text.length > MAX_GIST_LENGTH ? `${text.slice(0, half)} … ${text.slice(-half)}`.toWellFormed() : text;
}
