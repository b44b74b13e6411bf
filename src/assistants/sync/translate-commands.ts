import type { Source } from "../../services/assistants/sources.ts";
import type { JsonMap } from "../../text/key-path.ts";
import type { Adapter } from "./adapters.ts";
import { closed, rewriteToolReferences } from "./agent-body.ts";
import { markdownDocument, tomlDocument } from "./documents.ts";
import { emitAsSkill, type Job } from "./job.ts";
import type { ReportLoss } from "./losses.ts";

const COMMAND_RESTRAINTS = ["tools", "disable-model-invocation"];
const POSITIONAL = /\$([1-9])(?![.,]?\d)/g;

function commandBody(command: Source, adapter: Adapter, lose: ReportLoss): string {
  const { firstArgument = 1, commandArguments = "$ARGUMENTS" } = adapter.commandsAs
    ? { firstArgument: null, commandArguments: "" }
    : adapter;
  let body = `${closed(rewriteToolReferences(command.body, adapter))}\n`;
  if (firstArgument !== null)
    body = body.replace(POSITIONAL, (_, number: string) => `$${Number(number) - 1 + firstArgument}`);
  else if (body.search(POSITIONAL) >= 0) lose("arguments", "it does not fill in `$1` and the like");
  if (commandArguments !== "") return body.replaceAll("$ARGUMENTS", () => commandArguments);
  if (body.includes("$ARGUMENTS")) lose("arguments", "it does not fill in `$ARGUMENTS`");
  return body;
}

export function translateCommands(job: Job): void {
  const { adapter, sources, emit, lossIn } = job;
  const { commandsOutputDir: folder, commandsExtension = ".md", commandsAs } = adapter;
  const exclude = adapter.commandsFrontmatterExclude;
  const include = commandsAs ? ["description"] : adapter.commandsFrontmatterInclude;
  for (const command of sources.commands) {
    const lose = lossIn(command);
    if (folder === undefined && !commandsAs) {
      if (!adapter.file) lose("file", "it has no commands");
      continue;
    }
    const fields: JsonMap = include?.includes("name") ? { name: command.name } : {};
    for (const [key, value] of Object.entries(command.fields)) {
      if ((include?.includes(key) ?? true) && !exclude?.includes(key)) fields[key] = value;
      else if (key !== "name") lose(key, `\`${key}\` is left out`, COMMAND_RESTRAINTS.includes(key));
    }
    Object.assign(fields, adapter.commandsAddFields);
    const body = commandBody(command, adapter, lose);
    if (folder === undefined) {
      const description = command.description || `The ${command.name} command`;
      emitAsSkill(job, command, { name: command.name, description }, body);
      continue;
    }
    const text = commandsExtension.endsWith(".toml")
      ? tomlDocument(fields, "prompt", body, command.file)
      : markdownDocument(fields, body, command.file);
    emit(`${folder}/${command.name}${commandsExtension}`, text, command);
  }
}
