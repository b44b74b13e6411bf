const MONTHS = "January February March April May June July August September October November December".split(" ");
/** "May" and "march" are other words too, so a month needs a number beside it or a word such as "in" before it. */
const MONTH = new RegExp(
  `(?:\\b(?:in|of|on|last|during|early|late|mid|\\d\\d?(?:st|nd|rd|th)?)[ -](${MONTHS.join("|")})|\\b(${MONTHS.join("|")})(?=,? \\d))\\b(?:(?: \\d\\d?\\w{0,2})?,? (\\d{4})\\b)?`,
  "i",
);

/** Matches the days, as `YYYY-MM-DD`, of the month that a query names. Undefined when it names none. */
export function periodOf(query: string): RegExp | undefined {
  const [written] = /\b\d{4}-\d\d(?:-\d\d)?\b/.exec(query) ?? [];
  if (written) return new RegExp(`^${written}`);
  const [, afterWord, beforeNumber, year = "\\d{4}"] = MONTH.exec(query) ?? [];
  const month = MONTHS.findIndex((name) => name.toLowerCase() === (afterWord ?? beforeNumber)?.toLowerCase()) + 1;
  return month === 0 ? undefined : new RegExp(`^${year}-${String(month).padStart(2, "0")}`);
}
