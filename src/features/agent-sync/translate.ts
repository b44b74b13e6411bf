import { posix } from "node:path";
import { Failure } from "../../system/failure.ts";
import { setFrontmatterFields } from "../../text/frontmatter.ts";
import { neutraliseImports } from "../../text/host-imports.ts";
import type { JsonMap } from "../../text/key-path.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";
import type { Adapter } from "./adapters.ts";
import { agentBody, closed, rewriteToolReferences } from "./agent-body.ts";
import { agentFields } from "./agent-fields.ts";
import { markdownDocument, tomlDocument } from "./documents.ts";
import type { Lose, Loss } from "./losses.ts";
import { leastSharedFolder, placeSkills, ruleProvider } from "./placement.ts";
import { filled, serverValue } from "./servers.ts";
import type { Rule, Source, Sources } from "./sources.ts";

export interface Output {
  /** From the top of the workspace. */
  path: string;
  bytes: Uint8Array;
  mode?: number;
  source: string;
  /** The targets that load it. */
  targets: string[];
}

export interface Translation {
  files: Output[];
  /** By target: the text of its context file's block, and its MCP entries by name. */
  blocks: Map<string, string>;
  servers: Map<string, Record<string, JsonMap>>;
  losses: Loss[];
}

/** One target's turn. */
interface Job {
  adapter: Adapter;
  adapters: readonly Adapter[];
  sources: Sources;
  emit(path: string, content: string | Uint8Array, source: Source, mode?: number): void;
  loser(source: { file: string }): Lose;
  /** The sections of its context file. */
  sections: string[];
}

const COMMAND_RESTRAINTS = ["tools", "disable-model-invocation"];
const POSITIONAL = /\$([1-9])(?![.,]?\d)/g;

function emitAsSkill(
  { adapter, adapters, sources, emit, loser }: Job,
  source: Source,
  fields: JsonMap,
  body: string,
): void {
  const folder = leastSharedFolder(adapter, adapters);
  const isCommand = sources.commands.includes(source);
  const rivals = [...sources.skills, ...(isCommand && adapter.agentsAs === "skills" ? sources.agents : [])];
  if (folder === undefined) loser(source)("file", "it has no place for this");
  else if (rivals.some(({ name }) => name === source.name))
    loser(source)("file", "it would become a skill, and one has its name");
  else emit(`${folder}/${source.name}/SKILL.md`, markdownDocument(fields, body, source.file), source);
}

function translateAgents(job: Job): void {
  const { adapter, sources, emit, loser, sections } = job;
  const { outputDir, fileExtension = ".md", agentsAs, bodyKey = "prompt", maxCharacters = Infinity } = adapter;
  if (adapter.skipAgentSync || (outputDir === undefined && !agentsAs)) return;
  const servers = sources.servers.map(({ name }) => name);
  const index: string[] = [];
  for (const agent of sources.agents) {
    const fields = agentFields(agent, adapter, servers, loser(agent));
    const body = agentBody(agent, adapter, sources.agents);
    if (body.length > maxCharacters) loser(agent)("body", `it may cut the text at ${maxCharacters} characters`);
    if (outputDir !== undefined) {
      const isBare = adapter.skipFrontmatter || adapter.frontmatter?.skipFrontmatter;
      const text = fileExtension.endsWith(".toml")
        ? tomlDocument(fields, bodyKey, body, agent.file)
        : isBare
          ? body
          : markdownDocument(fields, body, agent.file);
      emit(`${outputDir}/${agent.name}${fileExtension}`, text, agent);
    } else if (agentsAs === "skills") emitAsSkill(job, agent, fields, body);
    else index.push(indexLine(agent));
  }
  if (index.length > 0) sections.push(`## Agents\n\n${index.join("\n")}`);
}

function indexLine({ name, file, description }: Source): string {
  return `- ${name} (${codeSpan(file)}): ${oneLine(description)}`;
}

function translateSkills({ adapter, sources, emit, sections }: Job, folder: string | undefined): void {
  if (folder === undefined) {
    const isListed = adapter.agentsAs === "context" && sources.skills.length > 0;
    if (isListed) sections.push(`## Skills\n\n${sources.skills.map(indexLine).join("\n")}`);
    return;
  }
  for (const skill of sources.skills) {
    const { name, head, body, fields, file } = skill;
    // Some assistants skip a skill without a name, and some one whose name is not its folder's.
    emit(
      `${folder}/${name}/SKILL.md`,
      fields.name === name ? head + body : setFrontmatterFields(head + body, { name }, file),
      skill,
    );
    for (const { path, bytes, mode } of skill.files) emit(`${folder}/${name}/${path}`, bytes, skill, mode);
  }
}

function commandBody(command: Source, adapter: Adapter, lose: Lose): string {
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

function translateCommands(job: Job): void {
  const { adapter, sources, emit, loser } = job;
  const {
    commandsOutputDir: folder,
    commandsExtension = ".md",
    commandsAs,
    commandsFrontmatterExclude: exclude,
  } = adapter;
  const include = commandsAs ? ["description"] : adapter.commandsFrontmatterInclude;
  for (const command of sources.commands) {
    const lose = loser(command);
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
      emitAsSkill(
        job,
        command,
        { name: command.name, description: command.description || `The ${command.name} command` },
        body,
      );
      continue;
    }
    const text = commandsExtension.endsWith(".toml")
      ? tomlDocument(fields, "prompt", body, command.file)
      : markdownDocument(fields, body, command.file);
    emit(`${folder}/${command.name}${commandsExtension}`, text, command);
  }
}

function ruleFile(rule: Rule, adapter: Adapter, lose: Lose): string {
  const templates = adapter.instructionsFrontmatter;
  const body = `${closed(rewriteToolReferences(rule.body, adapter))}\n`;
  if (body.length > (adapter.maxCharacters ?? Infinity))
    lose("body", `it may cut the text at ${adapter.maxCharacters} characters`);
  if (!templates) return markdownDocument(rule.fields, body, rule.file);
  if (!templates[rule.when]) lose("alwaysApply", "it has no rules on request, so this one is always on");
  const globs = rule.globs.join(",");
  const values = {
    "{name}": rule.name,
    "{description}": rule.description || undefined,
    "{globs}": rule.globs,
    "{globs,}": globs,
  };
  const text = markdownDocument(filled(templates[rule.when] ?? templates.always, values), body, rule.file);
  return adapter.unquotedGlobs && rule.when === "globs"
    ? text.replace(/^globs: '(.*)'$/m, () => `globs: ${globs}`)
    : text;
}

/** A context file is always loaded, so a rule for some files states them, and is a pointer where a reader has its own copy. */
function ruleSection(rule: Rule, { adapter, adapters, loser }: Job): string {
  const body = closed(rule.body);
  if (rule.when === "always") return body;
  loser(rule)("globs", "it has no conditional rules, so the condition is given in words");
  const condition =
    rule.when === "globs"
      ? `For files that match ${rule.globs.map(codeSpan).join(", ")}`
      : `For ${oneLine(rule.description || rule.name).replace(/\.$/, "")}`;
  const hasOtherReader = adapters.some((other) => other.instructionsAlsoRead?.includes(adapter.contextFile ?? ""));
  return hasOtherReader && !rule.isRendered
    ? `${condition}, follow ${codeSpan(rule.file)}.`
    : `${condition}:\n\n${body}`;
}

function translateRules(job: Job): void {
  const { adapter, adapters, sources, emit, loser, sections } = job;
  for (const rule of sources.rules) {
    const provider = ruleProvider(adapter, adapters, rule.when === "always");
    if (provider && provider.instructionsOutputDir === undefined) continue;
    const own = provider ?? adapter;
    const {
      instructionsOutputDir: folder,
      instructionsExtension = own.instructionsFrontmatter ? ".md" : ".instructions.md",
    } = own;
    if (folder !== undefined)
      emit(`${folder}/${rule.name}${instructionsExtension}`, ruleFile(rule, own, loser(rule)), rule);
    else if (adapter.contextFile) sections.push(ruleSection(rule, job));
  }
}

function translateServers({ adapter, sources, loser }: Job): Record<string, JsonMap> {
  const entries: Record<string, JsonMap> = {};
  for (const server of sources.servers) {
    const value = adapter.mcp?.files?.length ? serverValue(server, adapter.mcp, loser(server)) : undefined;
    if (value) entries[server.name] = value;
    if (!adapter.mcp?.files?.length && !adapter.file) loser(server)("servers", "it has no MCP file in a project");
  }
  return entries;
}

/** What every target should hold, and what each cannot express. Pure. */
export function translate(sources: Sources, adapters: readonly Adapter[]): Translation {
  const files = new Map<string, Output>();
  const result: Translation = { files: [], blocks: new Map(), servers: new Map(), losses: [] };
  const skillFolders = placeSkills(adapters);
  for (const adapter of adapters) {
    const target = adapter.name;
    const emit: Job["emit"] = (given, content, { file }, mode) => {
      const path = given.startsWith("./") || given.includes("/.", 1) ? posix.normalize(given) : given;
      const bytes = typeof content === "string" ? Buffer.from(content) : content;
      const earlier = files.get(path.toLowerCase());
      if (!earlier) files.set(path.toLowerCase(), { path, bytes, mode, source: file, targets: [target] });
      else if (earlier.source !== file) {
        throw new Failure(`it and ${earlier.source} would both become ${path}`, {
          place: { file, line: 1 },
          hint: "Rename one of them.",
        });
      } else {
        earlier.targets.push(target);
        if (Buffer.compare(earlier.bytes, bytes) !== 0)
          loser({ file })("file", `${path} keeps the form that ${earlier.targets[0]} gives it`);
      }
    };
    const loser: Job["loser"] =
      ({ file }) =>
      (field, message, widens = false) => {
        result.losses.push({ target, source: file, field, message, widens });
      };
    const job: Job = { adapter, adapters, sources, emit, loser, sections: [] };
    translateRules(job);
    translateAgents(job);
    translateSkills(job, skillFolders.get(adapter));
    translateCommands(job);
    const block = job.sections.filter(Boolean).join("\n\n");
    result.blocks.set(target, adapter.overwritesAtWords ? neutraliseImports(block) : block);
    result.servers.set(target, translateServers(job));
  }
  return { ...result, files: [...files.values()] };
}
