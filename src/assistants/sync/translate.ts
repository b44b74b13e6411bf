import { posix } from "node:path";
import { LIMITS, LIMITS_SUFFIX } from "../../services/assistants/agent-limits.ts";
import { serverTool } from "../../services/assistants/capabilities.ts";
import type { Source, Sources } from "../../services/assistants/sources.ts";
import { Failure } from "../../system/failure.ts";
import { setFrontmatterFields } from "../../text/frontmatter.ts";
import { neutraliseImports } from "../../text/host-imports.ts";
import type { JsonMap } from "../../text/key-path.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";
import type { Adapter } from "./adapters.ts";
import { agentBody } from "./agent-body.ts";
import { agentFields } from "./agent-fields.ts";
import { guardedLimits, hasFrontmatter } from "./agent-tools.ts";
import { markdownDocument, tomlDocument } from "./documents.ts";
import { emitAsSkill, type Job } from "./job.ts";
import { type LocalTest, NOTHING_LOCAL } from "./local-files.ts";
import { KEPT_LOCAL, type Loss } from "./losses.ts";
import { placeSkills } from "./placement.ts";
import { serverValue } from "./servers.ts";
import { translateCommands } from "./translate-commands.ts";
import { translateRules } from "./translate-rules.ts";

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
  /** The targets with an agent that only a hook can hold to its tools. */
  guarded: Set<string>;
  losses: Loss[];
}

const SKILL_REMEDY = "Ignore its copies too, or commit the skill";

/** An agent's tools may name a server that is set up elsewhere, as `perseus` is by `install`. */
function knownServers({ servers, agents }: Sources): string[] {
  const named = agents.flatMap(({ tools = [] }) => tools.flatMap((tool) => serverTool(tool)?.server ?? []));
  return [...new Set([...servers.map(({ name }) => name), ...named])];
}

function translateAgents(job: Job): void {
  const { adapter, sources, emit, lossIn, sections } = job;
  const { outputDir, fileExtension = ".md", agentsAs, bodyKey = "prompt", maxCharacters = Infinity } = adapter;
  if (adapter.skipAgentSync || (outputDir === undefined && !agentsAs)) return;
  const servers = knownServers(sources);
  const index: string[] = [];
  for (const agent of sources.agents) {
    const fields = agentFields(agent, adapter, servers, lossIn(agent));
    const body = agentBody(agent, adapter, sources.agents);
    if (body.length > maxCharacters) lossIn(agent)("body", `it may cut the text at ${maxCharacters} characters`);
    if (outputDir !== undefined) {
      let text = body;
      if (fileExtension.endsWith(".toml")) text = tomlDocument(fields, bodyKey, body, agent.file);
      else if (hasFrontmatter(adapter)) text = markdownDocument(fields, body, agent.file);
      emit(`${outputDir}/${agent.name}${fileExtension}`, text, agent);
    } else if (agentsAs === "skills") emitAsSkill(job, agent, fields, body);
    else index.push(indexLine(agent));
  }
  if (index.length > 0) sections.push(`## Agents\n\n${index.join("\n")}`);
}

function translateLimits({ adapter, sources, emit }: Job, guarded: Set<string>): void {
  for (const agent of adapter.hooks?.guard ? sources.agents : []) {
    const limits = guardedLimits(agent);
    if (!limits) continue;
    emit(`${adapter.outputDir}/${agent.name}${LIMITS_SUFFIX}`, LIMITS.text(limits), agent);
    guarded.add(adapter.name);
  }
}

function indexLine({ name, file, description }: Source): string {
  return `- ${name} (${codeSpan(file)}): ${oneLine(description)}`;
}

function translateSkills({ adapter, sources, isLocal, emit, lossIn, sections }: Job, folder: string | undefined): void {
  if (folder === undefined) {
    const isListed = adapter.agentsAs === "context" && sources.skills.length > 0;
    if (isListed) sections.push(`## Skills\n\n${sources.skills.map(indexLine).join("\n")}`);
    return;
  }
  for (const skill of sources.skills) {
    const { name, head, body, fields, file } = skill;
    // Some assistants skip a skill without a name, and some one whose name is not its folder's.
    const text = fields.name === name ? head + body : setFrontmatterFields(head + body, { name }, file);
    emit(`${folder}/${name}/SKILL.md`, text, skill);
    for (const extra of skill.files) {
      const path = `${folder}/${name}/${extra.path}`;
      if (!extra.isLocal || isLocal(path)) emit(path, extra.bytes, skill, extra.mode);
      else lossIn(skill)(KEPT_LOCAL, `git ignores the skill ${name}, so only its SKILL.md is copied. ${SKILL_REMEDY}`);
    }
  }
}

function translateServers({ adapter, sources, isLocal, lossIn }: Job): Record<string, JsonMap> {
  const entries: Record<string, JsonMap> = {};
  for (const given of sources.servers) {
    const shareable = adapter.mcp?.files?.some((file) => !isLocal(file)) ? given.shareable : undefined;
    const server = shareable?.server ?? given;
    if (shareable) {
      const remedy = `Set ${shareable.variables.join(", ")} before you start an assistant`;
      lossIn(server)(KEPT_LOCAL, `the secrets of ${server.name} stay out of files that git would commit. ${remedy}`);
    }
    const value = adapter.mcp?.files?.length ? serverValue(server, adapter.mcp, lossIn(server)) : undefined;
    if (value) entries[server.name] = value;
    if (!adapter.mcp?.files?.length && !adapter.file) lossIn(server)("servers", "it has no MCP file in a project");
  }
  return entries;
}

/** What every target should hold, and what each cannot express. Pure. */
export function translate(
  sources: Sources,
  adapters: readonly Adapter[],
  isLocal: LocalTest = NOTHING_LOCAL,
): Translation {
  const files = new Map<string, Output>();
  const result: Translation = { files: [], blocks: new Map(), servers: new Map(), guarded: new Set(), losses: [] };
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
          lossIn({ file })("file", `${path} keeps the form that ${earlier.targets[0]} gives it`);
      }
    };
    const lossIn: Job["lossIn"] =
      ({ file }) =>
      (field, message, widens = false) => {
        result.losses.push({ target, source: file, field, message, widens });
      };
    const job: Job = { adapter, adapters, sources, isLocal, emit, lossIn, sections: [] };
    translateRules(job);
    translateAgents(job);
    translateLimits(job, result.guarded);
    translateSkills(job, skillFolders.get(adapter));
    translateCommands(job);
    const block = job.sections.filter(Boolean).join("\n\n");
    result.blocks.set(target, adapter.overwritesAtWords ? neutraliseImports(block) : block);
    result.servers.set(target, translateServers(job));
  }
  return { ...result, files: [...files.values()] };
}
