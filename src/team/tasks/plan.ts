// A plan is a list of new tasks in YAML or JSON, which may depend on each other.
import { Failure } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";
import { isYamlMap, parseYaml, textOf, textsOf, type YamlValue } from "../../text/yaml.ts";
import type { TaskDraft } from "./add.ts";
import { plainName } from "./record.ts";
import { isYes } from "./task-keys.ts";

const MAX_TASKS = 200;
const LIST_KEYS = ["depends_on", "accept"];
const KEYS = ["title", "name", "body", "scope", "agent", "approval", "changes", ...LIST_KEYS];
const EXAMPLE = "[{name: db, title: Add the table}, {title: Fill it, depends_on: [db]}]";

function refusal(problem: string, hint: string): Failure {
  return new Failure(problem, { hint, exitCode: 2 });
}

function draftOf(entry: YamlValue, index: number): TaskDraft {
  const where = `task ${index + 1} of the plan`;
  const fields = new Map<string, YamlValue>();
  for (const [written, value] of Object.entries(isYamlMap(entry) ? entry : { title: entry })) {
    const key = plainName(written);
    if (!KEYS.includes(key))
      throw refusal(`${where} has the unknown key "${oneLine(written, 40)}"`, `Use ${KEYS.join(", ")}.`);
    if (![LIST_KEYS.includes(key) ? value : [value]].flat().every((item) => item === null || typeof item === "string"))
      throw refusal(`\`${key}\` in ${where} must be text`, "Put quotes around it.");
    fields.set(key, value);
  }
  const text = (key: string): string | undefined => textOf(fields.get(key));
  const title = text("title");
  if (!title?.trim()) throw refusal(`${where} has no title`, "Give it `title:`.");
  return {
    title,
    name: text("name"),
    body: text("body"),
    scope: text("scope"),
    agent: text("agent"),
    approval: isYes(fields.get("approval")),
    changes: text("changes"),
    // A sentence has commas of its own.
    accept: textsOf([fields.get("accept") ?? null].flat()),
    dependsOn: textsOf(fields.get("depends_on")),
  };
}

export function parsePlan(text: string): TaskDraft[] {
  const parsed = parseYaml(text, { file: "the plan" });
  const entries = isYamlMap(parsed) ? parsed.tasks : parsed;
  if (!Array.isArray(entries) || entries.length === 0)
    throw refusal("the plan is no list of tasks", `Write it as \`${EXAMPLE}\`. For a file, use \`--plan - < FILE\`.`);
  if (entries.length > MAX_TASKS)
    throw refusal(`the plan has ${entries.length} tasks, over the limit of ${MAX_TASKS}`, "Add it in parts.");
  return entries.map(draftOf);
}
