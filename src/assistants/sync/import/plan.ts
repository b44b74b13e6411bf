import { posix } from "node:path";
import type { Context } from "../../../core/context.ts";
import { pathInside } from "../../../core/gates.ts";
import { readText } from "../../../core/text-files.ts";
import { PERSEUS_FOLDER } from "../../../core/workspace.ts";
import { LIMITS, LIMITS_SUFFIX } from "../../../services/assistants/agent-limits.ts";
import { parseAgent, parseRule, parseSkill, parseSource } from "../../../services/assistants/parse-documents.ts";
import type { Server } from "../../../services/assistants/sources.ts";
import { catchFailure, describeError } from "../../../system/failure.ts";
import { exists } from "../../../system/files.ts";
import { readConfig } from "../../../text/config-edit.ts";
import { isJsonMap, type Json, type JsonMap, valueAt } from "../../../text/key-path.ts";
import type { Adapter } from "../adapters.ts";
import type { Handover } from "../handover.ts";
import type { LocalTest } from "../local-files.ts";
import { KINDS, SOURCE_PATHS, SourceNames } from "../new-sources.ts";
import { type Original, originalsOf } from "../originals.ts";
import { parseServers } from "../parse-servers.ts";
import { filesUnder, MAX_SOURCE_BYTES, readCopy, SERVER_FILES } from "../read-sources.ts";
import { withoutSecrets } from "../server-secrets.ts";
import { agentDraft, commandDraft, formatDraft, ruleDraft } from "./documents.ts";
import { canonicalServer } from "./servers.ts";

const DRAFTS = { agents: agentDraft, rules: ruleDraft, commands: commandDraft };
const PARSERS = {
  agents: parseAgent,
  rules: parseRule,
  commands: parseSource,
  skills: (text: string, file: string, name: string) => parseSkill(text, file, name, []),
};
const SERVER_FIELDS = ["mcpServers", "mcp_servers", "mcp-servers"];
/** The skill and the server that `perseus install` looks after. */
const INSTALLED = "perseus";

export interface NewFile {
  file: string;
  content: string | Uint8Array;
  mode?: number;
}

/** What an import would do. Making it writes nothing. */
export class ImportPlan {
  readonly files: NewFile[] = [];
  readonly servers: JsonMap = {};
  readonly serverFile: string;
  readonly imported: { from: string; to: string; server?: string }[] = [];
  readonly notes: string[] = [];
  readonly problems: string[] = [];
  readonly variables = new Set<string>();
  private readonly names: SourceNames;
  private readonly texts = new Map<string, { text: string; from: string }>();
  private readonly knownServers: Server[];
  private readonly visited = new Set<string>();
  private readonly handover: Handover;
  private readonly isLocal: LocalTest;
  private readonly ctx: Context;

  constructor(adapters: readonly Adapter[], handover: Handover, isLocal: LocalTest, ctx: Context) {
    this.isLocal = isLocal;
    this.ctx = ctx;
    this.handover = handover;
    this.names = new SourceNames(ctx);
    this.knownServers = [...this.names.sources.servers];
    this.serverFile = SERVER_FILES.find((file) => exists(pathInside(file, ctx))) ?? (SERVER_FILES[0] as string);
    for (const adapter of adapters) {
      for (const kind of KINDS) {
        this.attempt(() => {
          for (const original of originalsOf(kind, adapter, ctx)) this.attempt(() => this.add(original, adapter));
        });
      }
      for (const file of adapter.mcp?.files ?? []) this.attempt(() => this.addServers(file, adapter));
    }
  }

  private attempt(step: () => void): void {
    catchFailure(step, (error) => this.problems.push(describeError(error)));
  }

  private read(file: string): string {
    return readText(pathInside(file, this.ctx), MAX_SOURCE_BYTES);
  }

  private scrubbed(name: string, settings: Json): Json {
    const redact = (text: string): string => this.ctx.redact(text);
    return withoutSecrets(name, settings, redact, (variable) => this.variables.add(variable));
  }

  private limitsBeside({ kind, file }: Original, adapter: Adapter): string | undefined {
    const beside = file.replace(/\.[^.]*$/, LIMITS_SUFFIX);
    return kind === "agents" && adapter.hooks?.guard && exists(pathInside(beside, this.ctx)) ? beside : undefined;
  }

  private sourceText(original: Original, adapter: Adapter, notes: string[]): string {
    const { kind, file, name } = original;
    const text = this.read(file);
    if (kind === "skills") return text;
    const limitsFile = this.limitsBeside(original, adapter);
    const limits = limitsFile ? LIMITS.parse(this.read(limitsFile), limitsFile) : undefined;
    const note = (message: string): unknown => notes.push(`${file}: ${message}.`);
    const draft = DRAFTS[kind]({ text, file, name, adapter, limits, note });
    for (const key of SERVER_FIELDS) if (draft.fields[key]) draft.fields[key] = this.scrubbed(name, draft.fields[key]);
    return formatDraft(draft);
  }

  private add(original: Original, adapter: Adapter): void {
    const { kind, file } = original;
    if (this.visited.has(file) || this.handover.isSynced(file) || (kind === "skills" && original.name === INSTALLED))
      return;
    this.visited.add(file);
    const notes: string[] = [];
    const text = this.sourceText(original, adapter, notes);
    const source = PARSERS[kind](text, file, original.name);
    const { name } = source;
    const path = SOURCE_PATHS[kind](name);
    const holder = this.names.holderOf(path);
    const earlier = holder ? { text: this.read(holder), from: holder } : this.texts.get(path.toLowerCase());
    if (earlier && earlier.text !== text) {
      this.notes.push(`${file} is left out: ${earlier.from} has the name ${name}. Rename one, or merge them by hand.`);
      return;
    }
    const [to, folder] = [`${PERSEUS_FOLDER}/${path}`, posix.dirname(file)];
    const isKeptOut = (other: string): boolean => this.isLocal(other) && !this.isLocal(file);
    const extras =
      kind === "skills" ? filesUnder(folder, this.ctx).filter((other) => other !== file && !isKeptOut(other)) : [];
    const limitsFiles = [this.limitsBeside(original, adapter) ?? []].flat();
    const offer = (others: string[]): void =>
      this.handover.offerFiles([file, ...limitsFiles, ...others], { [kind]: [source] }, adapter);
    if (earlier) {
      offer([]);
      return;
    }
    const copies = extras.map((extra): NewFile => {
      const { bytes, mode } = readCopy(pathInside(extra, this.ctx));
      return { file: posix.dirname(to) + extra.slice(folder.length), content: bytes, mode };
    });
    // The source comes last, so that an interrupted import leaves no skill without its files.
    this.files.push(...copies, { file: to, content: text });
    offer(extras);
    this.texts.set(path.toLowerCase(), { text, from: file });
    this.imported.push({ from: file, to });
    this.notes.push(...notes);
  }

  private addServers(file: string, adapter: Adapter): void {
    const { mcp = {} } = adapter;
    if (!exists(pathInside(file, this.ctx))) return;
    const entries = valueAt(readConfig(this.read(file), file), mcp.key ?? []);
    for (const [name, entry] of Object.entries(isJsonMap(entries) ? entries : {})) {
      if (name === INSTALLED || this.handover.isSynced(file, name)) continue;
      this.attempt(() => {
        const { enabled, disabled, ...given } = canonicalServer(name, entry, mcp, file);
        if (enabled === false || disabled === true)
          this.notes.push(`${file}: ${name} is left out, since it is turned off.`);
        else {
          const server = this.addServer(name, this.scrubbed(name, given), file);
          if (server) this.handover.offerServer(file, name, entry, { servers: [server] }, adapter);
        }
      });
    }
  }

  /** Undefined when another server has its name. */
  private addServer(name: string, settings: Json, file: string): Server | undefined {
    const [server] = parseServers(JSON.stringify({ mcpServers: { [name]: settings } }), "mcp.json") as [Server];
    const earlier = this.knownServers.find((other) => other.name.toLowerCase() === name.toLowerCase());
    if (earlier && !Bun.deepEquals({ ...earlier, file }, { ...server, file })) {
      this.notes.push(`${file}: ${name} is left out: ${earlier.file} has another server of that name.`);
      return undefined;
    }
    if (earlier) return earlier;
    this.knownServers.push({ ...server, file });
    this.servers[name] = settings;
    this.imported.push({ from: file, to: this.serverFile, server: name });
    return server;
  }
}
