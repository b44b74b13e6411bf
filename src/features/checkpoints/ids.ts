import { wallClock, type Zone } from "../../text/time.ts";

// An id is the local minute, as `2026-05-18T0930`, and then `_1`, `_2` and so on.
const MINUTE_LENGTH = 15;
const FILE_NAME = /^\d{4}-\d\d-\d\dT\d{4}(?:_\d{1,15})?\.yaml$/;

export function idOfFile(name: string): string | undefined {
  return FILE_NAME.test(name) ? name.slice(0, -".yaml".length) : undefined;
}

function serialOf(id: string): number {
  return Number(id.slice(MINUTE_LENGTH + 1));
}

/** Oldest first. Plain text order would put `_10` before `_2`. */
export function compareIds(a: string, b: string): number {
  const [minuteA, minuteB] = [a.slice(0, MINUTE_LENGTH), b.slice(0, MINUTE_LENGTH)];
  if (minuteA !== minuteB) return minuteA < minuteB ? -1 : 1;
  return serialOf(a) - serialOf(b);
}

/** Always above `highest`: when the clock is behind it, its minute goes on counting. */
export function nextId(time: number, zone: Zone, highest?: string): string {
  const minute = wallClock(time, zone).slice(0, 16).replace(":", "");
  if (highest === undefined || compareIds(minute, highest) > 0) return minute;
  return `${highest.slice(0, MINUTE_LENGTH)}_${serialOf(highest) + 1}`;
}
