import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call, Resolved } from "../../core/definitions.ts";
import { confinedPath } from "../../core/gates.ts";
import { isDeniedVariable } from "../../core/secrets.ts";
import { displayPath } from "../../core/workspace.ts";
import { Failure, systemFailure } from "../../system/failure.ts";
import { exists, fileFacts } from "../../system/files.ts";
import { codeSpan, fenced, noteLine } from "../../text/markdown.ts";
import { findInData, parseData } from "../../text/structured.ts";
import { DAY_MS } from "../../text/time.ts";
import { isDataMap } from "../../text/written-number.ts";
import { readForParsing, truncationWarning } from "./contents.ts";
import { formatDate, parseSpan } from "./dates.ts";
import type {
  dateDirective,
  envDirective,
  includeDirective,
  listDirective,
  readDirective,
  treeDirective,
} from "./feature.ts";
import { dataBullets, dataTable, filesOnly, folderBullets, treeLines } from "./format.ts";
import { includeContents, isHostLoaded } from "./include.ts";
import { type Reading, readValue, readWholeFile } from "./read.ts";
import { scanFolder } from "./scan.ts";
import { FILES } from "./settings.ts";
import { missingValue, withoutSecrets } from "./values.ts";

const MAX_SHIFT_DAYS = 365_000;

function locate(typed: string, ctx: Context, call: Call): string {
  const path = confinedPath(typed, call.base, ctx);
  call.dependOn("file", path);
  return path;
}

async function checkSchema(name: string, value: unknown, ctx: Context, call: Call): Promise<void> {
  (await import("../../language/schemas.ts")).requireSchema(name, value, ctx, call);
}

export async function read(args: ArgsOf<typeof readDirective>, ctx: Context, call: Call): Promise<Resolved> {
  const { file, fallback, schema } = args;
  const wanted = args.path ?? args.key;
  let reading: Reading | undefined;
  try {
    const path = locate(file, ctx, call);
    // Looking first is much cheaper than an exception.
    if (fallback === undefined || exists(path)) {
      reading = wanted === undefined ? readWholeFile(path, args, ctx, call) : readValue(path, wanted, args, ctx);
    }
  } catch (error) {
    if (fallback === undefined || !(error instanceof Failure)) throw error;
  }
  if (!reading) {
    if (fallback === undefined) throw missingValue(wanted ?? "", file);
    if (schema !== undefined) await checkSchema(schema, fallback, ctx, call);
    return { text: fallback, status: "fallback" };
  }
  if (schema !== undefined) await checkSchema(schema, reading.data, ctx, call);
  if (!reading.isCut) return reading.text;
  return { text: `${reading.text}\n\n${truncationWarning(file, FILES.maxReadBytes, ctx)}`, status: "warning" };
}

export async function env(args: ArgsOf<typeof envDirective>, ctx: Context, call: Call): Promise<Resolved> {
  const { name, required, fallback, schema } = args;
  if (isDeniedVariable(name, ctx)) {
    throw new Failure(`${name} is denied, since its name suggests a secret or fits \`env.deny_list\``, {
      hint: `To tell whether it is set, use \`@if env.set ${name}\`.`,
    });
  }
  call.dependOn("env", name);
  const isSet = typeof ctx.host.env[name] === "string";
  const text = isSet ? ctx.host.env[name] : required ? undefined : fallback;
  if (text === undefined) {
    throw new Failure(`${name} is ${required ? "required but " : ""}not set`, {
      hint: required ? "Set it." : 'Set it, or add `fallback="…"`.',
    });
  }
  if (schema !== undefined) await checkSchema(schema, text, ctx, call);
  return isSet ? text : { text, status: "fallback" };
}

export function include(args: ArgsOf<typeof includeDirective>, ctx: Context, call: Call): Resolved | Promise<Resolved> {
  const pointer = (remark: string): string => noteLine(`See ${codeSpan(args.file)}${remark}.`);
  if (isHostLoaded(args.file, ctx, call)) return pointer(", which the assistant loads by itself");
  const path = locate(args.file, ctx, call);
  if (call.outputs.includes(path)) return pointer(", which this render writes");
  if (args.mode === "inline") return includeContents(path, args, ctx, call);
  if (!exists(path)) throw systemFailure("point to", path, { code: "ENOENT" });
  return pointer("");
}

function listData(path: string, file: string, args: ArgsOf<typeof listDirective>, ctx: Context): string {
  const text = readForParsing(path, file, ctx);
  const found = args.path ? findInData(text, file, args.path, "exact") : { value: parseData(text, file), key: "" };
  if (!found) throw missingValue(args.path ?? "", file);
  const value = withoutSecrets(found, ctx) ?? [];
  const isCollection = Array.isArray(value) || isDataMap(value);
  if (!isCollection && !args.path) {
    throw new Failure(`${file} holds no list or map`, { hint: "To show a text file, use `@read` or `@include`." });
  }
  const data = isCollection ? value : [value];
  if (Object.keys(data).length === 0) return noteLine(`No entries in ${codeSpan(args.path ?? file)}.`);
  const asTable = args.as === undefined ? args.columns !== undefined : args.as === "table";
  return asTable ? dataTable(data, args.columns, args.limit) : dataBullets(data, args.limit);
}

export async function list(args: ArgsOf<typeof listDirective>, ctx: Context, call: Call): Promise<string> {
  const target = args.target ?? args.path ?? ".";
  const path = locate(target, ctx, call);
  if (fileFacts(path)?.isFile()) {
    return listData(path, target, args.target === undefined ? { ...args, path: undefined } : args, ctx);
  }
  const scanned = await scanFolder(path, args, ctx, call);
  const entries = args.type === "files" ? filesOnly(scanned) : scanned;
  if (entries.length === 0) return noteLine(`No entries to show in ${codeSpan(target)}.`);
  return folderBullets(entries, args.limit);
}

export async function tree(args: ArgsOf<typeof treeDirective>, ctx: Context, call: Call): Promise<string> {
  const path = locate(args.folder, ctx, call);
  // The workspace is `./`, since a checkout's own name differs from one machine to the next.
  return fenced(treeLines(displayPath(path, ctx.workspace), await scanFolder(path, args, ctx, call), args.limit));
}

export function date(args: ArgsOf<typeof dateDirective>, ctx: Context): string {
  const offset = args.offset === undefined ? 0 : parseSpan(args.offset);
  if (offset === undefined) {
    throw new Failure(`\`offset=\` must be a number of minutes, hours, days or weeks, not "${args.offset}"`, {
      hint: "Write it as `-7d`, `+2h` or `30m`.",
    });
  }
  const shift = offset - (args["days-ago"] ?? 0) * DAY_MS;
  if (Math.abs(shift) > MAX_SHIFT_DAYS * DAY_MS) {
    throw new Failure(`the shift is more than ${MAX_SHIFT_DAYS} days`, { hint: "Use a smaller one." });
  }
  return formatDate(args.format, ctx.now() + shift, ctx.zone);
}
