import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { Failure } from "../../system/failure.ts";
import { isSecretEntry, redactionMark } from "../../text/redaction.ts";
import type { Found } from "../../text/structured.ts";
import { isDataMap, WrittenNumber } from "../../text/written-number.ts";

const MAX_DATA_DEPTH = 128;

function masked(value: unknown, key: string, depth: number): unknown {
  if (depth > MAX_DATA_DEPTH) {
    throw new Failure(`the data nests more than ${MAX_DATA_DEPTH} deep`, { hint: "Name a smaller part with `path=`." });
  }
  if (Array.isArray(value)) return value.map((item) => masked(item, key, depth + 1));
  if (isDataMap(value)) {
    const entries = Object.entries(value).map(([name, item]) => [name, masked(item, name, depth + 1)]);
    return Object.fromEntries(entries);
  }
  return isSecretEntry(key, valueText(value)) ? redactionMark("secret") : value;
}

/** Once a value is shown without its name, the rules that mask by name can no longer see it. */
export function withoutSecrets({ value, key }: Found, ctx: Context): unknown {
  return ctx.setting(CORE.redactionEnabled) ? masked(value, key, 0) : value;
}

/** Text is bare and the rest is JSON. */
export function valueText(value: unknown): string {
  if (typeof value === "string") return value;
  return value instanceof WrittenNumber ? value.text : JSON.stringify(value);
}

export function missingValue(path: string, file: string): Failure {
  return new Failure(`\`${path}\` is not found in ${file}`, { hint: "Check its spelling and letter case." });
}
