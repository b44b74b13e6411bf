import * as z from "zod/mini";
import { parseRecord } from "../../core/json-lines.ts";
import { checkShape, describeProblem } from "../../core/schema-problems.ts";

/** An answer other than success, as `error.code` and `error.message`. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** A request's query, or its JSON body. */
export type Input = Record<string, unknown>;

export function badInput(message: string): ApiError {
  return new ApiError(400, "VALIDATION_ERROR", message);
}

export async function readBody(request: Request): Promise<Input> {
  // An HTML form cannot send this content type, and another site's script would need a CORS grant, which we never give.
  if (!/^application\/json\s*(?:;|$)/i.test(request.headers.get("content-type") ?? ""))
    throw badInput("a POST needs the header Content-Type: application/json");
  const body = parseRecord((await request.text()).trim() || "{}");
  if (body) return body;
  throw badInput("the body must be a JSON object");
}

/** The named fields of a request. Others are ignored. */
export function fieldsOf<Shape extends z.core.$ZodShape>(input: Input, shape: Shape): z.infer<z.ZodMiniObject<Shape>> {
  const { value, problems } = checkShape(z.object(shape), input);
  if (problems) throw badInput(problems.map(describeProblem).join("; "));
  return value;
}
