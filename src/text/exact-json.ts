import { Failure } from "../system/failure.ts";
import { WrittenNumber } from "./written-number.ts";

function keepSpelling(_key: string, value: unknown, context?: { source: string }): unknown {
  return typeof value === "number" && context ? new WrittenNumber(context.source, value) : value;
}

/** Comments and trailing commas go; line numbers stay. */
function withoutExtras(text: string): string {
  return text
    .replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, (found) =>
      found[0] === '"' ? found : found.replace(/[^\n]+/g, " "),
    )
    .replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[{[]\s*,|,(?=\s*[}\]])/g, (found) => (found === "," ? "" : found));
}

/** The runtime names no line, so this finds the usual slips: a stray word or sign, and a missing or spare comma. */
function lineOfSlip(json: string): number | undefined {
  let afterValue = false;
  for (const match of json.matchAll(/("[^"\\\n]*(?:\\.[^"\\\n]*)*"|-?\d[\d.eE+-]*|true|false|null)|\S/g)) {
    const [token, scalar] = match;
    const starts = scalar !== undefined || "[{".includes(token);
    const fits = starts ? !afterValue : "]}".includes(token) || (",:".includes(token) && afterValue);
    if (!fits) return json.slice(0, match.index).split("\n").length;
    afterValue = scalar !== undefined || "]}".includes(token);
  }
  return undefined;
}

/** JSON that may hold comments and trailing commas. Keeping the spelling of numbers makes it several times slower. */
export function parseJson(text: string, file: string, numbers: "written" | "rounded" = "written"): unknown {
  const reviver = numbers === "written" ? keepSpelling : undefined;
  try {
    return JSON.parse(text, reviver);
  } catch {
    const json = withoutExtras(text);
    try {
      return JSON.parse(json, reviver);
    } catch {
      // The runtime's own message quotes the file, which may hold secrets.
      throw new Failure("invalid JSON", {
        place: { file, line: lineOfSlip(json) },
        hint: "Check its commas, quotes and brackets.",
      });
    }
  }
}
