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
  // No form can send this type, and another site's script would need our leave.
  if (!/^application\/json\s*(?:;|$)/i.test(request.headers.get("content-type") ?? ""))
    throw badInput("a POST needs the header Content-Type: application/json");
  let body: unknown;
  try {
    body = JSON.parse((await request.text()).trim() || "{}");
  } catch {
    throw badInput("the body is not valid JSON");
  }
  if (typeof body !== "object" || body === null || Array.isArray(body)) throw badInput("the body must be an object");
  return body as Input;
}

export function optionalText(input: Input, name: string): string | undefined {
  const value = input[name] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw badInput(`${name} must be text`);
}

export function requiredText(input: Input, name: string, alias: string = name): string {
  const value = optionalText(input, name) || optionalText(input, alias);
  if (!value?.trim()) throw badInput(`${name} is required`);
  return value;
}

export function choice<const T extends string>(input: Input, name: string, choices: readonly T[]): T {
  const value = choices.find((each) => each === input[name]);
  if (value === undefined) throw badInput(`${name} must be one of ${choices.join(", ")}`);
  return value;
}

export function count(input: Input, name: string, fallback: number, max: number): number {
  const value = Number(input[name] ?? fallback);
  if (Number.isInteger(value) && value >= 1 && value <= max) return value;
  throw badInput(`${name} must be a whole number from 1 to ${max}`);
}
