import { DAY_MS, HOUR_MS, MINUTE_MS, parseTimestamp, UTC, wallClock, type Zone } from "../../text/time.ts";

const UNIT_MS: Record<string, number> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

/** Where each token's digits are in `2026-05-18T06:49:00`. */
const DIGITS: Record<string, [start: number, end: number]> = {
  YYYY: [0, 4],
  MM: [5, 7],
  DD: [8, 10],
  HH: [11, 13],
  mm: [14, 16],
  ss: [17, 19],
};
const PERCENT_TOKENS: Record<string, string> = { Y: "YYYY", m: "MM", d: "DD", H: "HH", M: "mm", S: "ss", Z: "z" };
/** A run of letters that is all tokens, such as `DDTHH`, `HHhmm` or `ssZ`, and so is not a word. */
const TOKEN_RUN = /^(?:z|T?(?:YYYY|MM|DD|HH|mm|ss)(?:[Th]?(?:YYYY|MM|DD|HH|mm|ss))*[TZhz]?)$/;

/** Milliseconds for `14d` or `-2h`. A bare number counts days. */
export function parseSpan(text: string): number | undefined {
  const [, count, unit] = /^([+-]?\d{1,7}) ?([mhdw]?)$/.exec(text.trim().toLowerCase()) ?? [];
  return count === undefined ? undefined : Number(count) * (UNIT_MS[unit || "d"] ?? 0);
}

export function formatDate(format: string, time: number, zone: Zone): string {
  const clock = wallClock(time, zone);
  const fill = (token: string): string =>
    token === "z" ? zone.abbreviation(time) : clock.slice(...(DIGITS[token] ?? []));
  return format.replace(/%[YmdHMSZ%]|[A-Za-z\u00c0-\u024f]+/g, (run) => {
    if (run[0] === "%") return run === "%%" ? "%" : fill(PERCENT_TOKENS[run.slice(1)] ?? "");
    if (TOKEN_RUN.test(run)) return run.replace(/YYYY|MM|DD|HH|mm|ss|z/g, fill);
    return run.replace(/YYYY(?:MM(?:DD)?)?/g, (tokens) => tokens.replace(/YYYY|MM|DD/g, fill));
  });
}

/** The ISO day that a heading names. An ISO date goes before other spellings, which a version number may resemble. */
export function dayInHeading(heading: string): string | undefined {
  const spellings = [
    /(?<!\d)\d{4}-\d\d?-\d\d?(?!\d)/g,
    /\b(?:\d\d?[ -][a-z]{3,9}\.?|[a-z]{3,9}\.? \d\d?),?[ -]\d{4}\b/gi,
    /(?<![\w.])\d{4}(?:\/\d\d?\/\d\d?|\.\d\d\.\d\d)(?!\d)/g,
  ];
  for (const spelling of spellings) {
    for (const written of heading.match(spelling) ?? []) {
      const time = parseTimestamp(written, UTC);
      if (time !== undefined) return wallClock(time, UTC).slice(0, 10);
    }
  }
  return undefined;
}
