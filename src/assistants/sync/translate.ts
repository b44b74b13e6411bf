import { posix } from "node:path";
import { LIMITS, LIMITS_SUFFIX } from "../../services/assistants/agent-limits.ts";
import { serverTool } from "../../services/assistants/capabilities.ts";
import type { Source, Sources } from "../../services/assistants/sources.ts";
import { Failure } from "../../system/failure.ts";
import { neutraliseImports } from "../../text/host-imports.ts";
import type { Adapter } from "./adapters.ts";
import { agentBody } from "./agent-body.ts";
import { agentFields } from "./agent-fields.ts";
import { guardedLimits, hasFrontmatter } from "./agent-tools.ts";
import { commandRenamer } from "./command-names.ts";
import { outputFolders } from "./disk.ts";
import { markdownDocument, tomlDocument } from "./documents.ts";
import type { Job } from "./job.ts";
import { sourcesFor } from "./kept-originals.ts";
import { type LocalTest, NOTHING_LOCAL } from "./local-files.ts";
import { KEPT_LOCAL, LOCAL_SOURCE, type Loss, lossReporter } from "./losses.ts";
import type { Manifest } from "./manifest.ts";
import { placeSkills } from "./placement.ts";
import { addIndex } from "./pointers.ts";
import { translateCommands } from "./translate-commands.ts";
import { translateRules } from "./translate-rules.ts";
import { type ServerEntries, translateServers } from "./translate-servers.ts";
import { emitAsSkill, translateSkills } from "./translate-skills.ts";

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
  /** By target: the text of its context file's block, and the entries for each of its `serverLists`. */
  blocks: Map<string, string>;
  servers: Map<string, ServerEntries[]>;
  /** The targets with an agent that only a hook can hold to its tools. */
  guarded: Set<string>;
  losses: Loss[];
}

/** An agent's tools may name a server that is set up elsewhere, as `perseus` is by `install`. */
function knownServers({ servers, agents }: Sources): string[] {
  const named = agents.flatMap(({ tools = [] }) => tools.flatMap((tool) => serverTool(tool)?.server ?? []));
  return [...new Set([...servers.map(({ name }) => name), ...named])];
}

function translateAgents(job: Job): void {
  const { adapter, sources, emit, lossIn } = job;
  const { outputDir, fileExtension = ".md", agentsAs, bodyKey = "prompt", maxCharacters = Infinity } = adapter;
  if (adapter.isPersonal && outputDir === undefined && !agentsAs)
    for (const agent of sources.agents) lossIn(agent)("file", "it has no place for a person's own agents");
  if (adapter.skipAgentSync || (outputDir === undefined && !agentsAs)) return;
  const servers = knownServers(sources);
  const renamed = commandRenamer(job.allCommands, adapter);
  for (const agent of sources.agents) {
    const fields = agentFields(agent, adapter, servers, lossIn(agent));
    const body = renamed(agentBody(agent, adapter, sources.agents));
    if (body.length > maxCharacters) lossIn(agent)("body", `it may cut the text at ${maxCharacters} characters`);
    if (outputDir !== undefined) {
      let text = body;
      if (fileExtension.endsWith(".toml")) text = tomlDocument(fields, bodyKey, body, agent.file);
      else if (hasFrontmatter(adapter)) text = markdownDocument(fields, body, agent.file);
      emit(`${outputDir}/${agent.name}${fileExtension}`, text, agent);
    } else if (agentsAs === "skills") emitAsSkill(job, agent, fields, body);
  }
  if (outputDir === undefined && agentsAs === "context") addIndex("Agents", sources.agents, job);
}

function translateLimits({ adapter, sources, emit }: Job, guarded: Set<string>): void {
  for (const agent of adapter.hooks?.guard ? sources.agents : []) {
    const limits = guardedLimits(agent);
    if (!limits) continue;
    emit(`${adapter.outputDir}/${agent.name}${LIMITS_SUFFIX}`, LIMITS.text(limits), agent);
    guarded.add(adapter.name);
  }
}

/** What the disk and the manifest say about where things go. */
export interface Surroundings extends Pick<Manifest, "kept" | "places" | "skillFolders"> {
  isLocal: LocalTest;
  resolve(path: string): string;
}

const NOWHERE: Surroundings = {
  kept: [],
  places: new Map(),
  skillFolders: [],
  isLocal: NOTHING_LOCAL,
  resolve: (path) => path,
};

/** An imported file stays where it was. The manifest may come from anyone, so only a like file of the folder counts. */
function placeOf(usual: string, adapter: Adapter, { places }: Surroundings): string {
  const place = places.get(usual);
  if (typeof place !== "string" || posix.normalize(place) !== place) return usual;
  const folders = [...outputFolders(adapter), ...(adapter.instructionsAlsoRead ?? [])];
  const isBeside = folders.some((folder) => usual.startsWith(`${folder}/`) && place.startsWith(`${folder}/`));
  return isBeside && posix.extname(place) === posix.extname(usual) ? place : usual;
}

/** What every target should hold, and what each cannot express. Pure. */
export function translate(sources: Sources, adapters: readonly Adapter[], around: Surroundings = NOWHERE): Translation {
  const { isLocal, kept } = around;
  const files = new Map<string, Output>();
  // Most targets get the same text, which is then encoded and hashed once.
  const encoded = new Map<string, Uint8Array>();
  const result: Translation = { files: [], blocks: new Map(), servers: new Map(), guarded: new Set(), losses: [] };
  const skillPlaces = placeSkills(adapters, around.skillFolders, around.resolve);
  for (const adapter of adapters) {
    const target = adapter.name;
    const lossIn = lossReporter(target, result.losses);
    const mayGoTo = (path: string | undefined, source: Pick<Source, "file" | "isLocal">): boolean => {
      if (path === undefined || !source.isLocal || isLocal(path)) return path !== undefined;
      lossIn(source)(KEPT_LOCAL, LOCAL_SOURCE);
      return false;
    };
    const emit: Job["emit"] = (given, content, source, mode) => {
      const usual = given.startsWith("./") || given.includes("/.", 1) ? posix.normalize(given) : given;
      const path = placeOf(usual, adapter, around);
      if (!mayGoTo(path, source)) return;
      const { file } = source;
      const bytes =
        typeof content === "string" ? encoded.getOrInsertComputed(content, () => Buffer.from(content)) : content;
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
    const sections: string[] = [];
    const job: Job = {
      adapter,
      adapters,
      sources: sourcesFor(adapter, sources, kept, lossIn),
      allCommands: sources.commands,
      skillPlace: skillPlaces.get(adapter),
      isLocal,
      mayGoTo,
      emit,
      lossIn,
      addSection: (text) => void sections.push(text),
    };
    translateRules(job);
    translateAgents(job);
    translateLimits(job, result.guarded);
    translateSkills(job);
    translateCommands(job);
    const block = sections.filter(Boolean).join("\n\n");
    const readers = adapters.filter((other) => other.instructionsAlsoRead?.includes(adapter.contextFile ?? ""));
    const isOverwritten = [adapter, ...readers].some(({ overwritesAtWords }) => overwritesAtWords);
    result.blocks.set(target, isOverwritten ? neutraliseImports(block) : block);
    result.servers.set(target, translateServers(job));
  }
  return { ...result, files: [...files.values()] };
}
