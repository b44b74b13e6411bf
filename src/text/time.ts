export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

/** The time zone that a command runs in. Times themselves are epoch milliseconds. */
export interface Zone {
  offsetMinutes(time: number): number;
  abbreviation(time: number): string;
}

export const UTC: Zone = { offsetMinutes: () => 0, abbreviation: () => "UTC" };

function zoneName(time: number, locale: string): string {
  const parts = new Intl.DateTimeFormat(locale, { timeZoneName: "short" }).formatToParts(time);
  return parts.find((part) => part.type === "timeZoneName")?.value ?? "";
}

const LOCAL: Zone = {
  offsetMinutes: (time) => -new Date(time).getTimezoneOffset(),
  abbreviation(time) {
    // Each locale spells out only its own region's zones and writes the rest as an offset.
    const american = zoneName(time, "en-US");
    return american.startsWith("GMT") ? zoneName(time, "en-GB") : american;
  },
};

/** Loading the zone database takes over a millisecond, which UTC does not need to pay. */
export function zoneFor(tzVariable: string | undefined): Zone {
  return ["UTC", "UTC0", "Etc/UTC", ":UTC"].includes(tzVariable ?? "") ? UTC : LOCAL;
}

/** `2026-05-18T06:49:00`, as a clock on the wall shows it. */
export function wallClock(time: number, zone: Zone): string {
  return new Date(time + zone.offsetMinutes(time) * MINUTE_MS).toISOString().slice(0, 19);
}

/** `2026-05-18T06:49:00-05:00`: the spelling of every stored time. */
export function formatTimestamp(time: number, zone: Zone): string {
  const offset = zone.offsetMinutes(time);
  const hoursAndMinutes = new Date(Math.abs(offset) * MINUTE_MS).toISOString().slice(11, 16);
  return `${wallClock(time, zone)}${offset < 0 ? "-" : "+"}${hoursAndMinutes}`;
}

export function formatDay(time: number, zone: Zone): string {
  return wallClock(time, zone).slice(0, 10);
}

export function formatMinute(time: number, zone: Zone): string {
  return wallClock(time, zone).slice(0, 16).replace("T", " ");
}

const TIMESTAMP =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:(?:T|\s+)(\d\d?):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?\s*(AM|PM)?\s*(Z|UTC|GMT|[+-](?:[01]?\d|2[0-3])(?::?[0-5]\d)?)?)?$/i;
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

function withNumericMonth(text: string): string {
  const match = /^(?:[a-z]{3,9},? )??(?:(\d\d?)[ -]([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d\d?)),?[ -](\d{4}),?/i.exec(text);
  const month = MONTHS.indexOf((match?.[2] ?? match?.[3] ?? "").slice(0, 3).toLowerCase()) + 1;
  return match && month > 0 ? `${match[5]}-${month}-${match[1] ?? match[4]}${text.slice(match[0].length)}` : text;
}

function offsetOf(written: string): number {
  const [, sign, hours = "0", minutes = "0"] = /^([+-])(\d\d?):?(\d\d)?$/.exec(written) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

/**
 * Reads year-first dates and dates with a month name, with or without a time; `zone` applies when no offset
 * is written. Undefined for anything else: `01/02/2026` could be either of two days.
 */
export function parseTimestamp(text: string, zone: Zone): number | undefined {
  const match = TIMESTAMP.exec(text.trim()) ?? TIMESTAMP.exec(withNumericMonth(text.trim()));
  if (!match) return undefined;
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match.slice(1, 7).map((n) => Number(n ?? 0));
  const [fraction = "0", half, offset] = match.slice(7) as (string | undefined)[];
  const midnight = Date.UTC(year, month - 1, day);
  if (new Date(midnight).getUTCMonth() !== month - 1 || hour > 23 || minute > 59 || second > 60) return undefined;
  // `Date.UTC` would move such a year into the 1900s.
  if (year < 100) return undefined;
  const hour24 = half ? (hour % 12) + (half.toUpperCase() === "PM" ? 12 : 0) : hour;
  const wall =
    midnight + hour24 * HOUR_MS + minute * MINUTE_MS + second * 1000 + Math.floor(Number(`0.${fraction}`) * 1000);
  if (offset) return wall - offsetOf(offset) * MINUTE_MS;
  return wall - zone.offsetMinutes(wall - zone.offsetMinutes(wall) * MINUTE_MS) * MINUTE_MS;
}

/** `45s`, `12m`, `3h` or `9d`. Keep it out of renders, whose bytes must not change with the clock. */
export function formatDuration(milliseconds: number): string {
  const size = Math.abs(milliseconds);
  if (size < MINUTE_MS) return `${Math.floor(size / 1000)}s`;
  if (size < HOUR_MS) return `${Math.floor(size / MINUTE_MS)}m`;
  return size < 2 * DAY_MS ? `${Math.floor(size / HOUR_MS)}h` : `${Math.floor(size / DAY_MS)}d`;
}
