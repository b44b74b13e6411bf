import { Failure } from "../system/failure.ts";
import { isDataMap, WrittenNumber } from "./written-number.ts";

// The runtime's parser rounds floats, refuses big integers and moves times to UTC. So numbers and dates are
// quoted before it sees them, numbers behind a mark by which they are found again.
const NUMBER_MARK = "\0number:";

const TOKEN =
  /"""(?:[^\\]|\\[\s\S])*?(?:"{3,5}|$)|'''[\s\S]*?(?:'{3,5}|$)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\n]*'?|#.*|(?:\d{4}-\d\d-\d\d (?=\d\d:))?[\w.:+-]+|[=,[\]{}]/g;
const NUMBER =
  /^(?:[+-]?(?:(?:0|[1-9][\d_]*)(?:\.\d[\d_]*)?(?:[eE][+-]?\d[\d_]*)?|inf|nan)|0x[\da-fA-F_]+|0[ob][0-7_]+)$/;
const DATE = /^\d{4}-\d\d-\d\d(?:[Tt ]\d\d:[\d:.]+(?:[Zz]|[+-]\d\d:\d\d)?)?$|^\d\d:\d\d[\d:.]*$/;

function quotedValue(token: string): string {
  if (!/^[\d+in-]/.test(token)) return token;
  if (NUMBER.test(token)) return JSON.stringify(NUMBER_MARK + token);
  return DATE.test(token) ? `"${token.replace(" ", "T").toUpperCase()}"` : token;
}

function quoteNumbersAndDates(text: string): string {
  const open: string[] = [];
  let valueIsNext = false;
  return text.replace(TOKEN, (token) => {
    if (token[0] === "#") return token;
    const isValue = valueIsNext;
    if (isValue && (token === "[" || token === "{")) open.push(token);
    else if (token === "]" || token === "}") open.pop();
    valueIsNext = token === "=" || ((token === "," || token === "[") && open.at(-1) === "[");
    return isValue ? quotedValue(token) : token;
  });
}

function withNumbers(value: unknown): unknown {
  if (typeof value === "string" && value.startsWith(NUMBER_MARK)) {
    const text = value.slice(NUMBER_MARK.length);
    return new WrittenNumber(text, Number(text.replaceAll("_", "")));
  }
  if (Array.isArray(value)) return value.map(withNumbers);
  if (!isDataMap(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withNumbers(item)]));
}

/** TOML with numbers as written and dates as ISO text. */
export function parseToml(text: string, file: string): unknown {
  try {
    return withNumbers(Bun.TOML.parse(quoteNumbersAndDates(text)));
  } catch (error) {
    if (error instanceof RangeError)
      throw new Failure("invalid TOML: it nests too deeply", { place: { file }, hint: "Flatten it." });
    // What follows a colon or a quote in the message is the file's own text, which may hold secrets.
    const cause = (error as Error).message.replace("TOML Parse error: ", "").replace(/(?:: | ["']\w).*/s, "");
    throw new Failure(`invalid TOML: ${cause}`, { place: { file }, hint: "Check its quotes and brackets." });
  }
}
