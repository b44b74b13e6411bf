import { MANUAL } from "../../services/assistants/manual-marks.ts";
import type { Source } from "../../services/assistants/sources.ts";
import { markFencedLines } from "../../text/fences.ts";
import type { JsonMap } from "../../text/key-path.ts";
import type { Adapter } from "./adapters.ts";
import { closed, rewriteToolReferences } from "./agent-body.ts";
import { argumentsIn, renumbered } from "./command-arguments.ts";
import { commandPath, commandRenamer } from "./command-names.ts";
import { markdownDocument, tomlDocument } from "./documents.ts";
import type { Job } from "./job.ts";
import type { ReportLoss } from "./losses.ts";
import { emitAsSkill, SHELL_LINE } from "./translate-skills.ts";

/** The file's name carries the one, and a command without the other is started only by a person anyway. */
const NO_LOSS = ["name", MANUAL];
/** Only a path with an extension, since `@scope/package` and `@person` name no file. */
const FILE_REFERENCE = /(?<!\S)@((?:[\w.-]+\/)*[\w.-]*\w\.[a-z]{1,5})(?=[.,;:)]?(?:\s|$))/g;

function hasPairedBraces(line: string): boolean {
  let depth = 0;
  for (const [brace] of line.matchAll(/[{}]/g)) {
    depth += brace === "{" ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}

/** Shell lines and files that a command takes in, as the target spells them, or else as a request to the model. */
function withInclusions(body: string, { commandShell, commandFile, file }: Adapter, lose: ReportLoss): string {
  const lines = body.split("\n");
  const isFenced = commandFile ? markFencedLines(lines) : [];
  const withFiles = (line: string, at: number): string =>
    isFenced[at] ? line : line.replace(FILE_REFERENCE, (_, path: string) => commandFile?.replace("PATH", path) ?? "");
  const text = commandFile ? lines.map(withFiles).join("\n") : body;
  if (file !== undefined && commandShell === undefined) return text;
  return text.replace(SHELL_LINE, (_, line: string) => {
    if (commandShell && (!commandShell.includes("{") || hasPairedBraces(line)))
      return commandShell.replace("COMMAND", () => line);
    lose("shell lines", "it does not run a command's shell lines, so the model is asked to");
    return `(run \`${line}\` and use its output)`;
  });
}

function commandBody(command: Source, adapter: Adapter, lose: ReportLoss): string {
  const { firstArgument = 1, commandArguments = "$ARGUMENTS" } = adapter.commandsAs
    ? { firstArgument: null, commandArguments: "" }
    : adapter;
  let body = `${closed(withInclusions(rewriteToolReferences(command.body, adapter), adapter, lose))}\n`;
  if (firstArgument !== null) body = renumbered(body, 1, firstArgument);
  else if (argumentsIn(body).some((number) => number > 0)) lose("arguments", "it does not fill in `$1` and the like");
  if (commandArguments !== "") return body.replaceAll("$ARGUMENTS", () => commandArguments);
  if (body.includes("$ARGUMENTS")) lose("arguments", "it does not fill in `$ARGUMENTS`");
  return body;
}

export function translateCommands(job: Job): void {
  const { adapter, sources, emit, lossIn } = job;
  const { commandsOutputDir: folder, commandsExtension = ".md", commandsAs } = adapter;
  const exclude = adapter.commandsFrontmatterExclude;
  const include = commandsAs ? ["description", MANUAL] : adapter.commandsFrontmatterInclude;
  const renamed = commandRenamer(job.allCommands, adapter);
  for (const command of sources.commands) {
    const lose = lossIn(command);
    if (folder === undefined && !commandsAs) {
      if (!adapter.file) lose("file", "it has no commands");
      continue;
    }
    const fields: JsonMap = include?.includes("name") ? { name: command.name } : {};
    for (const [key, value] of Object.entries(command.fields)) {
      if (key === "name" && command.group) continue;
      if ((include?.includes(key) ?? true) && !exclude?.includes(key)) fields[key] = value;
      else if (!NO_LOSS.includes(key)) lose(key, `\`${key}\` is left out`, key === "tools");
    }
    Object.assign(fields, adapter.commandsAddFields);
    const body = renamed(commandBody(command, adapter, lose));
    if (folder === undefined) {
      const description = command.description || `The ${command.name} command`;
      emitAsSkill(job, command, { name: command.name, ...fields, description }, body);
      continue;
    }
    const text = commandsExtension.endsWith(".toml")
      ? tomlDocument(fields, "prompt", body, command.file)
      : markdownDocument(fields, body, command.file);
    emit(`${folder}/${commandPath(command, adapter)}${commandsExtension}`, text, command);
  }
}
