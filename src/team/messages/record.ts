import { basename } from "node:path";
import { Failure } from "../../system/failure.ts";
import { parseTimestamp, type Zone } from "../../text/time.ts";
import { parseYamlMap, textOf } from "../../text/yaml.ts";

export const FORMAT_VERSION = 1;
export const MAX_MESSAGE_BYTES = 2 * 1024 * 1024;
export const ANYONE = "anyone";

export interface Message {
  id: string;
  path: string;
  /** Epoch milliseconds. */
  sent: number;
  sender: string;
  recipient: string;
  subject: string;
  body: string;
  /** Times as written. */
  readAt?: string;
  dismissedAt?: string;
}

export function parseMessage(text: string, path: string, zone: Zone): Message {
  const written = Object.entries(parseYamlMap(text, { file: path }));
  const fields = new Map(written.map(([key, value]) => [key.toLowerCase(), textOf(value)]));
  const place = { file: path };
  if (Number(fields.get("schema")) > FORMAT_VERSION) {
    throw new Failure(`it is in format ${fields.get("schema")}`, { place, hint: "Upgrade Perseus." });
  }
  const id = basename(path, ".yaml");
  const sent = parseTimestamp(fields.get("sent_at") ?? "", zone) ?? parseTimestamp(id.slice(0, 17), zone);
  if (sent === undefined || !fields.has("subject")) {
    const missing = sent === undefined ? "`sent_at` time" : "`subject`";
    throw new Failure(`it has no ${missing}`, { place, hint: "Correct or delete the file." });
  }
  return {
    id,
    path,
    sent,
    sender: fields.get("sender") ?? "unknown",
    recipient: fields.get("recipient") ?? ANYONE,
    subject: fields.get("subject") ?? "",
    body: fields.get("body") ?? "",
    readAt: fields.get("read_at") || undefined,
    dismissedAt: fields.get("dismissed_at") || undefined,
  };
}

/** Within one instant, a longer id has the higher serial number. */
export function newestFirst(a: Message, b: Message): number {
  return b.sent - a.sent || b.id.length - a.id.length || (a.id < b.id ? 1 : -1);
}
