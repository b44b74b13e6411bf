import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { suppliedPath } from "../../core/gates.ts";
import { MAX_TEXT_BYTES, readText } from "../../core/text-files.ts";
import { loadSchema, schemaErrors } from "../../language/schemas.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { decodeText } from "../../text/decode.ts";
import { capLines, plural } from "../../text/markdown.ts";
import { parseData } from "../../text/structured.ts";
import type { validateCommand } from "./feature.ts";

const MAX_ERRORS_PRINTED = 100;

function readInput(file: string, ctx: Context): string {
  if (file !== "-") return readText(suppliedPath(ctx.path(file), ctx));
  if (ctx.host.isTerminal("stdin")) throw new Failure("there is no input", { hint: "Name a file, or pipe one in." });
  return decodeText(ctx.host.readStdin(MAX_TEXT_BYTES));
}

export function validate({ file, schema }: ArgsOf<typeof validateCommand>, ctx: Context): Report {
  const input = file === "-" ? "<stdin>" : file;
  let errors: string[];
  try {
    errors = schemaErrors(loadSchema(schema, ctx), parseData(readInput(file, ctx), input));
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    const error = describeError(failure);
    ctx.warn(error);
    return { data: { ok: false, schema, input, errors: [], error }, text: () => "", exitCode: 2 };
  }
  const ok = errors.length === 0;
  const verdict = `${input} is ${ok ? "valid" : "invalid"} for the schema ${schema}`;
  const lines = capLines(
    errors.map((error) => `- ${error}`),
    MAX_ERRORS_PRINTED,
  );
  return {
    data: { ok, schema, input, errors },
    text: () => (ok ? `${verdict}.` : [`${verdict} (${plural(errors.length, "error")}):`, ...lines].join("\n")),
    exitCode: ok ? 0 : 1,
  };
}
