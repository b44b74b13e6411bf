import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { fenced } from "../../text/markdown.ts";
import { findInData, formatOfFile, parseData } from "../../text/structured.ts";
import { WrittenNumber } from "../../text/written-number.ts";
import { fenceLanguage, readForParsing, readStart } from "./contents.ts";
import { withinBytes } from "./excerpts.ts";
import type { readDirective } from "./feature.ts";
import { FILES } from "./settings.ts";
import { valueText, withoutSecrets } from "./values.ts";

export interface Reading {
  text: string;
  isCut: boolean;
  /** What `schema=` checks. It is worked out only for that. */
  data?: unknown;
}

type ReadArgs = ArgsOf<typeof readDirective>;

export function readWholeFile(path: string, { file, schema }: ReadArgs, ctx: Context, call: Call): Reading {
  const { text, isCut } = readStart(path, ctx, ctx.setting(FILES.maxReadBytes));
  const data = schema === undefined ? undefined : parseData(readForParsing(path, file, ctx), file);
  return { text: call.inline ? text : fenced(text, fenceLanguage(file)), isCut, data };
}

/** Undefined when the file has no such value. */
export function readValue(path: string, wanted: string, args: ReadArgs, ctx: Context): Reading | undefined {
  const text = readForParsing(path, args.file, ctx);
  const format = formatOfFile(args.file) ?? (args.path === undefined ? "dotenv" : undefined);
  const quick = findInData(text, args.file, wanted, "quick", format);
  if (!quick) return undefined;
  const isSettled = typeof quick.value === "string" || quick.value instanceof WrittenNumber;
  const isEnough = isSettled && args.schema === undefined;
  if (!isEnough) ctx.host.checkDeadline?.();
  const exact = isEnough ? quick : findInData(text, args.file, wanted, "exact", format);
  const whole = valueText(withoutSecrets(isSettled ? quick : (exact ?? quick), ctx));
  const shown = withinBytes(whole, ctx.setting(FILES.maxReadBytes), "start");
  return { text: shown, isCut: shown !== whole, data: exact?.value };
}
