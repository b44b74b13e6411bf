import type { Context } from "../../core/context.ts";
import type { ArgsOf, CommandHandler, Report } from "../../core/definitions.ts";
import { readText } from "../../core/text-files.ts";
import { decodeText } from "../../text/decode.ts";
import { parseJson } from "../../text/exact-json.ts";
import { withLongIdsAsText } from "../board/long-ids.ts";
import type { schemaCommand, templateCommand } from "../feature.ts";
import { jsonSchema, type SchemaName } from "./schemas.ts";
import { templateCard } from "./template.ts";
import { cardWarnings, check, checkNewCard, invalid, problemLines, requireValid } from "./validate.ts";

const MAX_DOCUMENT_BYTES = 1024 * 1024;

/** The JSON in a file or, for `-`, on standard input, and what to call it. */
export function readDocument(ctx: Context, file: string): { value: unknown; what: string } {
  const what = file === "-" ? "standard input" : file;
  const text =
    file === "-" ? decodeText(ctx.host.readStdin(MAX_DOCUMENT_BYTES)) : readText(ctx.path(file), MAX_DOCUMENT_BYTES);
  return { value: parseJson(withLongIdsAsText(text), what, "rounded"), what };
}

/** For a command that prints JSON with or without `--json`. Its text was masked when it was stored. */
export function jsonReport(data: unknown): Report {
  return { data, text: () => `${JSON.stringify(data, null, 2)}\n`, verbatim: true };
}

export function schema({ name }: ArgsOf<typeof schemaCommand>): Report {
  return jsonReport(jsonSchema(name));
}

export function template({ source, collector }: ArgsOf<typeof templateCommand>, ctx: Context): Report {
  const card = templateCard(source, collector ?? `keryx-${source}`, ctx.now());
  return jsonReport(requireValid(check("action-item", card), "a card with that source and collector"));
}

export function validatorOf(name: SchemaName): CommandHandler<{ file: string; json?: boolean }> {
  return ({ file, json }, ctx) => {
    const { value, what } = readDocument(ctx, file);
    const { value: document, problems } = name === "action-item" ? checkNewCard(value) : check(name, value);
    if (problems && !json) throw invalid(what, problems);
    const warnings = document?.schema === "keryx.action_item.v2" ? cardWarnings(document) : [];
    for (const line of problemLines(warnings)) ctx.warn(`${what}: ${line}.`);
    return {
      data: { ok: !problems, errors: problems ?? [], warnings },
      text: () => `OK ${what} is a valid ${document?.schema}`,
      exitCode: problems ? 1 : 0,
    };
  };
}
