import { posix } from "node:path";
import type { Context } from "../../../core/context.ts";
import { pathInside } from "../../../core/gates.ts";
import { PERSEUS_FOLDER } from "../../../core/workspace.ts";
import { LIMITS, LIMITS_SUFFIX } from "../../../services/assistants/agent-limits.ts";
import { parseAgent, parseCommand, parseRule, parseSkill } from "../../../services/assistants/parse-documents.ts";
import type { Server } from "../../../services/assistants/sources.ts";
import { catchFailure, describeError } from "../../../system/failure.ts";
import { exists } from "../../../system/files.ts";
import { readConfig } from "../../../text/config-edit.ts";
import { isJsonMap, type Json, type JsonMap, valueAt } from "../../../text/key-path.ts";
import { TOP_NAMES } from "../instruction-files.ts";
import type { LocalTest } from "../local-files.ts";
import { KINDS, SOURCE_PATHS, SourceNames } from "../new-sources.ts";
import { parseServers } from "../parse-servers.ts";
import { filesUnder, readCopy, SERVER_FILES } from "../read-sources.ts";
import { withoutSecrets } from "../server-secrets.ts";
import { agentDraft, commandDraft, formatDraft, ruleDraft, skillDraft } from "./documents.ts";
import type { Handover } from "./handover.ts";
import {
  type Attempt,
  ignoredOriginalNote,
  type Layout,
  type Original,
  readOriginal,
  type ServerList,
  type SettingsOriginal,
} from "./layout.ts";
import { leftovers } from "./leftovers.ts";
import { canonicalServer } from "./servers.ts";
import { SettingsImport } from "./settings.ts";

const DRAFTS = { agents: agentDraft, rules: ruleDraft, commands: commandDraft, skills: skillDraft };
const PARSERS = {
  agents: parseAgent,
  rules: parseRule,
  commands: parseCommand,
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
  readonly settings: SettingsImport;
  readonly serverFile: string;
  readonly imported: { from: string; to: string; server?: string }[] = [];
  readonly notes: string[] = [];
  readonly problems: string[] = [];
  /** What the set-up also holds, for which there is no source. */
  readonly left: string[];
  readonly variables = new Set<string>();
  private readonly names: SourceNames;
  private readonly texts = new Map<string, { text: string; from: string; body?: string }>();
  private readonly readKeys = new Map<string, string[]>();
  private readonly knownServers: Server[];
  private readonly visited = new Set<string>();
  private readonly handover: Handover;
  private readonly isLocal: LocalTest;
  private readonly ctx: Context;

  constructor(findLayouts: (attempt: Attempt) => Layout[], handover: Handover, isLocal: LocalTest, ctx: Context) {
    this.isLocal = isLocal;
    this.ctx = ctx;
    this.handover = handover;
    this.settings = new SettingsImport(handover, isLocal, ctx);
    this.names = new SourceNames(ctx);
    this.knownServers = [...this.names.sources.servers];
    this.serverFile = SERVER_FILES.find((file) => exists(pathInside(file, ctx))) ?? (SERVER_FILES[0] as string);
    const attempt: Attempt = (step) => this.attempt(step);
    const layouts = findLayouts(attempt);
    for (const layout of layouts) {
      for (const kind of KINDS) {
        attempt(() => {
          for (const original of layout.originals(kind)) attempt(() => this.add(original, layout));
        });
      }
      attempt(() => {
        for (const list of layout.servers()) attempt(() => this.addServers(list, layout));
      });
      for (const original of layout.settings ?? []) attempt(() => this.addSettings(original, layout));
    }
    this.imported.push(...this.settings.imported);
    this.notes.push(...this.settings.notes);
    // Sync passes these on from where they lie.
    for (const file of TOP_NAMES) this.visited.add(file);
    const taken = [...this.visited, ...handover.syncedFiles()].map((file) => file.replace(/\/SKILL\.md$/, ""));
    this.left = leftovers(
      layouts.flatMap(({ places }) => places),
      new Set(taken),
      this.readKeys,
      handover,
      ctx,
    );
  }

  private attempt(step: () => void): void {
    catchFailure(step, (error) => this.problems.push(describeError(error)));
  }

  private read(file: string): string {
    return readOriginal(file, this.ctx);
  }

  private scrubbed(name: string, settings: Json): Json {
    const redact = (text: string): string => this.ctx.redact(text);
    return withoutSecrets(name, settings, redact, (variable) => this.variables.add(variable));
  }

  private limitsBeside({ kind, file, adapter }: Original): string[] {
    const beside = file.replace(/\.[^.]*$/, LIMITS_SUFFIX);
    return kind === "agents" && adapter.hooks?.guard && exists(pathInside(beside, this.ctx)) ? [beside] : [];
  }

  private sourceText(original: Original, { respell = (text) => text }: Layout, notes: string[]): string {
    const { kind, file, name } = original;
    const text = this.read(file);
    const [limits] = this.limitsBeside(original).map((beside) => LIMITS.parse(this.read(beside), beside));
    const note = (message: string): unknown => notes.push(`${file}: ${message}.`);
    const draft = DRAFTS[kind]({ ...original, text: respell(text), limits, note });
    if (!draft) return respell(text);
    for (const key of SERVER_FIELDS) if (draft.fields[key]) draft.fields[key] = this.scrubbed(name, draft.fields[key]);
    return formatDraft(draft);
  }

  /** The other files of a skill. What git ignores in it is no part of it, unless git ignores the whole skill. */
  private extrasOf({ kind, file }: Original): string[] {
    const isKeptOut = (other: string): boolean => this.isLocal(other) && !this.isLocal(file);
    return kind === "skills"
      ? filesUnder(posix.dirname(file), this.ctx).filter((other) => other !== file && !isKeptOut(other))
      : [];
  }

  private add(original: Original, layout: Layout): void {
    const { kind, file, adapter } = original;
    if (this.visited.has(file)) return;
    for (const each of [file, ...this.limitsBeside(original)]) this.visited.add(each);
    const isOurs = this.handover.isSynced(file) || this.names.isSource(file);
    if (isOurs || (kind === "skills" && original.name === INSTALLED)) return;
    const notes: string[] = [];
    const text = this.sourceText(original, layout, notes);
    const source = PARSERS[kind](text, file, original.name);
    const { name } = source;
    if (this.handover.isKept(file, `${kind}/${name}`)) return;
    const path = SOURCE_PATHS[kind](name);
    const to = `${PERSEUS_FOLDER}/${path}`;
    const holder = this.names.holderOf(path);
    const earlier = this.texts.get(path.toLowerCase()) ?? (holder && { text: this.read(holder), from: holder });
    const isNative = layout.role === "assistant";
    const offer = (others: string[]): void => {
      if (isNative) this.handover.offerFiles([file, ...this.limitsBeside(original), ...others], kind, source, adapter);
    };
    if (earlier) {
      // What a generator wrote from an imported source differs from it only in spelling.
      const isGenerated = "body" in earlier && earlier.body === source.body.trim();
      if (earlier.text === text || isGenerated) {
        offer([]);
        return;
      }
      if (isNative) this.handover.keep(file, `${kind}/${name}`, adapter);
      const remedy = isNative
        ? `${adapter.displayName} keeps it until you merge the two and delete it`
        : "Merge the two";
      this.notes.push(`${file} is left out: ${earlier.from} has the name ${name}. ${remedy}.`);
      return;
    }
    if (this.isLocal(file) && !this.isLocal(to)) {
      this.notes.push(ignoredOriginalNote(file, to));
      return;
    }
    const extras = this.extrasOf(original);
    const copies = extras.map((extra): NewFile => {
      const { bytes, mode } = readCopy(pathInside(extra, this.ctx));
      return { file: posix.dirname(to) + extra.slice(posix.dirname(file).length), content: bytes, mode };
    });
    // The source comes last, so that an interrupted import leaves no skill without its files.
    this.files.push(...copies, { file: to, content: text });
    offer(extras);
    const body = layout.role === "generator" ? source.body.trim() : undefined;
    this.texts.set(path.toLowerCase(), { text, from: file, body });
    this.imported.push({ from: file, to });
    this.notes.push(...notes);
  }

  private addSettings(original: SettingsOriginal, { role }: Layout): void {
    if (!exists(pathInside(original.file, this.ctx))) return;
    const keys = this.settings.add(original, role);
    if (original.kind === "ignored") this.visited.add(original.file);
    else this.readKeys.getOrInsert(original.file, []).push(...keys);
  }

  private addServers({ file, adapter, key }: ServerList, { role, readKeys, respell = (text) => text }: Layout): void {
    if (!exists(pathInside(file, this.ctx))) return;
    const found = valueAt(readConfig(respell(this.read(file)), file), key);
    const entries = isJsonMap(found) ? found : {};
    const read = key[0] === undefined ? Object.keys(entries) : [key[0]];
    this.readKeys.getOrInsert(file, []).push(...read, ...(readKeys?.(file) ?? []));
    for (const [name, entry] of Object.entries(entries)) {
      const id = `servers/${name}`;
      if (name === INSTALLED || this.handover.isSynced(file, name) || this.handover.isKept(file, id)) continue;
      this.attempt(() => {
        const { enabled, disabled, ...given } = canonicalServer(name, entry, adapter.mcp ?? {}, file);
        const isOff = enabled === false || disabled === true;
        if (isOff) this.notes.push(`${file}: ${name} is left out, since it is turned off.`);
        const server = isOff ? undefined : this.addServer(name, this.scrubbed(name, given), file);
        if (role !== "assistant") return;
        if (server) this.handover.offerServer(file, entry, { ...server, name }, adapter);
        else this.handover.keep(file, id, adapter);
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
