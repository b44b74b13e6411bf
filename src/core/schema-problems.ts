// Zod's issues in our words. Only its types are imported, so that this costs a hot path nothing.
import type * as z from "zod/mini";

export interface Problem {
  /** The keys that lead to the field. */
  path: (string | number)[];
  /** Follows the field's name, as in "must be text". It says both what is wrong and what would do. */
  message: string;
}

export type Checked<T> = { value: T; problems?: undefined } | { value?: undefined; problems: Problem[] };

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  boolean: "true or false",
  array: "a list",
  number: "a number",
  int: "a whole number",
};

function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  const path = issue.path as Problem["path"];
  if (issue.code === "unrecognized_keys")
    return issue.keys.map((key) => ({ path: [...path, key], message: "is not a known field" }));
  let { message } = issue;
  if (issue.input === undefined) message = "is required";
  else if (issue.code === "invalid_type") message = `must be ${TYPE_NAMES[issue.expected] ?? "an object"}`;
  else if (issue.code === "invalid_value")
    message = `must be ${issue.values.length > 1 ? "one of " : ""}${issue.values.join(", ")}`;
  return [{ path, message }];
}

export function checkShape<T>(schema: z.ZodMiniType<T>, input: unknown): Checked<T> {
  const { data, error } = schema.safeParse(input, { reportInput: true });
  return error ? { problems: error.issues.flatMap(problemsOf) } : { value: data };
}

/** As in "`renders[0].source` is required". */
export function describeProblem({ path, message }: Problem): string {
  const field = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
  return `${field ? `\`${field.slice(1)}\`` : "it"} ${message}`;
}
