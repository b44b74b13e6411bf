import { ADAPTER, type AdapterRules } from "../../services/assistants/adapter.ts";
import { Failure } from "../../system/failure.ts";
import { readConfig } from "../../text/config-edit.ts";

export function parseAdapter(source: string, file: string): AdapterRules {
  const result = ADAPTER.safeParse(readConfig(source, file));
  if (result.success) return result.data;
  const issue = result.error.issues[0];
  const key = issue?.path.findLast((step) => typeof step === "string");
  const index = source.split("\n").findIndex((each) => each.includes(`"${key}"`));
  const wanted =
    issue?.code === "invalid_value"
      ? `one of ${issue.values.join(", ")}`
      : issue?.code === "invalid_type"
        ? `of type ${issue.expected}`
        : "text or a list";
  throw new Failure(`\`${issue?.path.join(".")}\` must be ${wanted}`, {
    place: { file, line: Math.max(index, 0) + 1 },
    hint: "`perseus agents adapter NAME` writes a valid file to start from.",
  });
}
