import { posix } from "node:path";
import type { Context } from "../../core/context.ts";
import { readText } from "../../core/text-files.ts";
import { PERSEUS_FOLDER } from "../../core/workspace.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { exists, fileFacts, readBytes } from "../../system/files.ts";
import { readConfig } from "../../text/config-edit.ts";
import { isJsonMap, type Json, type JsonMap, valueAt } from "../../text/key-path.ts";
import type { Adapter } from "../agent-sync/adapters.ts";
import { MAX_FILE_BYTES, SERVER_FILES } from "../agent-sync/read-sources.ts";
import { parseAgent, parseServers, parseSkill, type Server } from "../agent-sync/sources.ts";
import { agentDraft, commandDraft, formatDraft, ruleDraft } from "./import-documents.ts";
import { canonicalServer, withoutSecrets } from "./import-servers.ts";
import { KINDS, pathInside, SOURCE_PATHS, SourceNames } from "./new-sources.ts";
import { filesUnder, type Original, originalsOf } from "./originals.ts";

const MAX_ORIGINAL_BYTES = 1024 * 1024;
const DRAFTS = { agents: agentDraft, rules: ruleDraft, commands: commandDraft };
const SERVER_FIELDS = ["mcpServers", "mcp_servers", "mcp-servers"];
/** The skill and the server that `perseus install` looks after. */
const INSTALLED = "perseus";

export interface NewFile {
  file: string;
  content: string | Uint8Array;
  mode?: number;
}

/** A file, or one server in a file, that a source now stands for. */
export interface Taken {
  target: string;
  file: string;
  server?: string;
}

/** What an import would do. Making it writes nothing. */
export class ImportPlan {
  readonly files: NewFile[] = [];
  readonly servers: JsonMap = {};
  readonly serverFile: string;
  readonly imported: { from: string; to: string; server?: string }[] = [];
  readonly taken: Taken[] = [];
  readonly notes: string[] = [];
  readonly problems: string[] = [];
  readonly variables = new Set<string>();
  private readonly names: SourceNames;
  private readonly texts = new Map<string, { text: string; from: string }>();
  private readonly knownServers: Server[];
  private readonly visited = new Set<string>();
  private readonly isSynced: (file: string, server?: string) => boolean;
  private readonly ctx: Context;

  constructor(adapters: readonly Adapter[], isSynced: (file: string, server?: string) => boolean, ctx: Context) {
    this.ctx = ctx;
    this.isSynced = isSynced;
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
    try {
      step();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.problems.push(describeError(error));
    }
  }

  private read(file: string): string {
    return readText(pathInside(file, this.ctx), MAX_ORIGINAL_BYTES);
  }

  private scrubbed(name: string, settings: Json): Json {
    const redact = (text: string): string => this.ctx.redact(text);
    return withoutSecrets(name, settings, redact, (variable) => this.variables.add(variable));
  }

  /** The source's name and text, once they have passed the reader that sync uses. */
  private translate({ kind, file, name }: Original, adapter: Adapter, notes: string[]): { name: string; text: string } {
    const original = this.read(file);
    if (kind === "skills") return { name: parseSkill(original, file, name, []).name, text: original };
    const note = (message: string): unknown => notes.push(`${file}: ${message}.`);
    const draft = DRAFTS[kind]({ text: original, file, name, adapter, note });
    for (const key of SERVER_FIELDS) if (draft.fields[key]) draft.fields[key] = this.scrubbed(name, draft.fields[key]);
    const text = formatDraft(draft);
    return { name: kind === "agents" ? parseAgent(text, file, name).name : name, text };
  }

  private add(original: Original, adapter: Adapter): void {
    const { kind, file } = original;
    if (this.visited.has(file) || this.isSynced(file) || (kind === "skills" && original.name === INSTALLED)) return;
    this.visited.add(file);
    const notes: string[] = [];
    const { name, text } = this.translate(original, adapter, notes);
    const path = SOURCE_PATHS[kind](name);
    const holder = this.names.holderOf(path);
    const earlier = holder ? { text: this.read(holder), from: holder } : this.texts.get(path.toLowerCase());
    if (earlier && earlier.text !== text) {
      this.notes.push(`${file} is left out: ${earlier.from} has the name ${name}. Rename one, or merge them by hand.`);
      return;
    }
    const [to, folder] = [`${PERSEUS_FOLDER}/${path}`, posix.dirname(file)];
    const extras = kind === "skills" ? filesUnder(folder, this.ctx).filter((other) => other !== file) : [];
    this.taken.push({ target: adapter.name, file });
    if (earlier) return;
    const copies = extras.map((extra): NewFile => {
      const real = pathInside(extra, this.ctx);
      const content = readBytes(real, MAX_FILE_BYTES);
      return { file: posix.dirname(to) + extra.slice(folder.length), content, mode: fileFacts(real)?.mode };
    });
    // The source comes last, so that an interrupted import leaves no skill without its files.
    this.files.push(...copies, { file: to, content: text });
    this.taken.push(...extras.map((extra) => ({ target: adapter.name, file: extra })));
    this.texts.set(path.toLowerCase(), { text, from: file });
    this.imported.push({ from: file, to });
    this.notes.push(...notes);
  }

  private addServers(file: string, adapter: Adapter): void {
    const { mcp = {} } = adapter;
    if (!exists(pathInside(file, this.ctx))) return;
    const entries = valueAt(readConfig(this.read(file), file), mcp.key ?? []);
    for (const [name, entry] of Object.entries(isJsonMap(entries) ? entries : {})) {
      if (name === INSTALLED || this.isSynced(file, name)) continue;
      this.attempt(() => {
        const { enabled, disabled, ...given } = canonicalServer(name, entry, mcp, file);
        if (enabled === false || disabled === true)
          this.notes.push(`${file}: ${name} is left out, since it is turned off.`);
        else this.addServer(name, this.scrubbed(name, given), file, adapter);
      });
    }
  }

  private addServer(name: string, settings: Json, file: string, adapter: Adapter): void {
    const [server] = parseServers(JSON.stringify({ mcpServers: { [name]: settings } }), "mcp.json") as [Server];
    const earlier = this.knownServers.find((other) => other.name.toLowerCase() === name.toLowerCase());
    if (earlier && !Bun.deepEquals({ ...earlier, file }, { ...server, file })) {
      this.notes.push(`${file}: ${name} is left out: ${earlier.file} has another server of that name.`);
      return;
    }
    this.taken.push({ target: adapter.name, file, server: name });
    if (earlier) return;
    this.knownServers.push({ ...server, file });
    this.servers[name] = settings;
    this.imported.push({ from: file, to: this.serverFile, server: name });
  }
}
