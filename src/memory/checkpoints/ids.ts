import { HOUR_MS, parseTimestamp, UTC, wallClock, type Zone } from "../../text/time.ts";

// An id is the local minute, as `2026-05-18T0930`, then `_1`, `_2` and so on within that minute, then random digits
// that keep two machines apart. Earlier releases wrote no random digits.
export const ID_PATTERN = String.raw`\d{4}-\d\d-\d\dT\d{4}(?:_\d{1,15})?(?:-[0-9a-f]{8})?`;

const MINUTE_LENGTH = 15;
const FILE_NAME = new RegExp(String.raw`^${ID_PATTERN}\.yaml$`);
/** The furthest that a local minute can be behind UTC, and a margin. */
const MAX_LAG_MS = 13 * HOUR_MS;

export function idOfFile(name: string): string | undefined {
  return FILE_NAME.test(name) ? name.slice(0, -".yaml".length) : undefined;
}

function serialOf(id: string): number {
  return id[MINUTE_LENGTH] === "_" ? Number.parseInt(id.slice(MINUTE_LENGTH + 1), 10) : 0;
}

/** Plain text order would put `_10` before `_2`. Across time zones this is not the order of writing. */
export function compareIds(a: string, b: string): number {
  const [minuteA, minuteB] = [a.slice(0, MINUTE_LENGTH), b.slice(0, MINUTE_LENGTH)];
  if (minuteA !== minuteB) return minuteA < minuteB ? -1 : 1;
  return serialOf(a) - serialOf(b) || Number(a > b) - Number(a < b);
}

/** Oldest first, by real time. */
export function byTime(a: { id: string; written: number }, b: { id: string; written: number }): number {
  return a.written - b.written || compareIds(a.id, b.id);
}

/** True when the name alone shows, in whatever zone it was given, that the checkpoint is older than `time`. */
export function isSurelyBefore(id: string, time: number): boolean {
  return (parseTimestamp(id.slice(0, MINUTE_LENGTH), UTC) ?? time) + MAX_LAG_MS < time;
}

/** An id without its random digits, which is enough for a reader. */
export function stemOf(id: string): string {
  return id.replace(/-[0-9a-f]{8}$/, "");
}

/** The start of a new id: the minute, with a serial number above any that `taken` has for that minute. */
export function nextStem(time: number, zone: Zone, taken: readonly string[] = []): string {
  const minute = wallClock(time, zone).slice(0, 16).replace(":", "");
  const serials = taken.filter((id) => id.startsWith(minute)).map(serialOf);
  return serials.length === 0 ? minute : `${minute}_${Math.max(...serials) + 1}`;
}
