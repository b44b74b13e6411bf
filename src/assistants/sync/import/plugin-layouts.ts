import { posix } from "node:path";
import type { Context } from "../../../core/context.ts";
import { NAME, parseAgent, plainName } from "../../../services/assistants/parse-documents.ts";
import { catchFailure } from "../../../system/failure.ts";
import { isJsonMap, type Json, type JsonMap } from "../../../text/key-path.ts";
import { shellWord } from "../../../text/shell-word.ts";
import { KINDS, type Kind } from "../new-sources.ts";
import {
  type Attempt,
  builtInAdapter,
  documentsIn,
  groupedCommand,
  has,
  type Layout,
  namesIn,
  type Original,
  readOriginal,
  type ServerList,
  type SettingsOriginal,
  settingsIn,
  skillsIn,
} from "./layout.ts";

// Plugins of Claude Code and Cursor: the project itself, those in `plugins/`, and those that its marketplace lists.

const MANIFESTS = [".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"];
const MARKETPLACE = ".claude-plugin/marketplace.json";
/** The scripts beside it stay where they are, and the imported hooks run them there. */
const HOOKS_FILE = "hooks/hooks.json";
/** What a plugin may bring beside the kinds that are imported. */
const PARTS = [
  "agents",
  "commands",
  "skills",
  "rules",
  HOOKS_FILE,
  "output-styles",
  "bin",
  "workflows",
  "settings.json",
  ".lsp.json",
  ".mcp.json",
];
const ROOT_VARIABLE = /\$\{CLAUDE_PLUGIN_ROOT\}|\$CLAUDE_PLUGIN_ROOT\b/g;
const ONLY_IN_PLUGINS = /CLAUDE_PLUGIN_(?:DATA|OPTION)|\$\{user_config\./;

interface Plugin {
  name: string;
  folder: string;
  manifest: JsonMap;
  manifestFile?: string;
}

function pluginAt(folder: string, listed: JsonMap, ctx: Context): Plugin {
  const manifestFile = MANIFESTS.map((file) => posix.join(folder, file)).find((file) => has(file, ctx));
  const manifest = { ...listed, ...(manifestFile ? settingsIn(manifestFile, ctx) : {}) };
  const given = plainName(String(manifest.name ?? posix.basename(folder)));
  return { name: NAME.test(given) ? given.replaceAll(".", "-") : "plugin", folder, manifest, manifestFile };
}

function findPlugins(ctx: Context, attempt: Attempt): Plugin[] {
  const listed = new Map<string, JsonMap>();
  const isPlugin = (folder: string): boolean => MANIFESTS.some((file) => has(posix.join(folder, file), ctx));
  attempt(() => {
    const { plugins, metadata } = settingsIn(MARKETPLACE, ctx);
    const base = isJsonMap(metadata) ? String(metadata.pluginRoot ?? ".") : ".";
    for (const entry of Array.isArray(plugins) ? plugins : []) {
      if (!isJsonMap(entry) || typeof entry.source !== "string") continue;
      const folder = posix.join(entry.source.startsWith("./") ? "." : base, entry.source, ".").replace(/\/$/, "");
      // Entries that share a folder each list some of its parts, so the folder's own layout counts.
      listed.set(folder, listed.has(folder) ? {} : entry);
    }
  });
  const hasCursorRules = namesIn("rules", ctx).some((name) => name.endsWith(".mdc"));
  const unlisted = [".", ...namesIn("plugins", ctx).map((name) => `plugins/${name}`)].filter(
    (folder) => isPlugin(folder) || (folder === "." && hasCursorRules),
  );
  const plugins: Plugin[] = [];
  for (const folder of new Set([...listed.keys(), ...unlisted]))
    attempt(() => plugins.push(pluginAt(folder, listed.get(folder) ?? {}, ctx)));
  return plugins;
}

/** A project that only has `rules/*.mdc` is no plugin, and its other folders may hold anything. */
function isBare({ folder, manifest }: Plugin): boolean {
  return folder === "." && Object.keys(manifest).length === 0;
}

function pathsOf(value: Json | undefined, { folder }: Plugin): string[] {
  return [value]
    .flat()
    .flatMap((path) => (typeof path === "string" ? posix.join(folder, path).replace(/\/$/, "") : []));
}

function originalsIn(plugin: Plugin, kind: Kind, ctx: Context): Original[] {
  const adapter = builtInAdapter(kind === "rules" ? "cursor" : "claude-code");
  const places = new Set([...pathsOf(kind, plugin), ...pathsOf(plugin.manifest[kind], plugin)]);
  const found = [...places].flatMap((place) =>
    kind === "skills"
      ? skillsIn(place, adapter, ctx)
      : documentsIn(kind, place, kind === "rules" ? ".mdc" : ".md", adapter, ctx),
  );
  const distinct = [...new Map(found.map((each) => [each.file, each])).values()];
  if (kind === "commands") return distinct.map((each) => groupedCommand(each, `${plugin.name}/${each.way}`));
  if (kind !== "agents") return distinct;
  return distinct.map((each) => {
    // A broken one is reported when it is imported.
    const agent = catchFailure(() => parseAgent(readOriginal(each.file, ctx), each.file, each.name));
    return { ...each, name: agent?.name ?? each.name };
  });
}

function serversIn(plugin: Plugin, ctx: Context): ServerList[] {
  const { manifest, manifestFile } = plugin;
  const inline = manifestFile && isJsonMap(manifest.mcpServers) ? [manifestFile] : [];
  const files = new Set([...pathsOf(".mcp.json", plugin), ...pathsOf(manifest.mcpServers, plugin), ...inline]);
  // A plugin's list may do without the key around it.
  return [...files].map((file) => ({
    file,
    adapter: builtInAdapter("claude-code"),
    key: "mcpServers" in settingsIn(file, ctx) ? ["mcpServers"] : [],
  }));
}

/** Only a plugin's own hook is told where the plugin lies, so the command now works that out. */
function outsidePlugin(handler: JsonMap, { folder }: Plugin): JsonMap | undefined {
  const command = String(handler.command ?? "").replace(ROOT_VARIABLE, () => "$CLAUDE_PLUGIN_ROOT");
  // With `args` no shell reads the command.
  if (handler.args || ONLY_IN_PLUGINS.test(command)) return undefined;
  const setRoot = `export CLAUDE_PLUGIN_ROOT="$CLAUDE_PROJECT_DIR"/${shellWord(folder)}; `;
  return command ? { ...handler, command: setRoot + command } : handler;
}

function hookFilesOf(plugin: Plugin): SettingsOriginal[] {
  const { manifest, manifestFile } = plugin;
  const inline = manifestFile && isJsonMap(manifest.hooks) ? [manifestFile] : [];
  const files = new Set([...pathsOf(HOOKS_FILE, plugin), ...pathsOf(manifest.hooks, plugin), ...inline]);
  return [...files].map((file) => ({
    kind: "hooks",
    file,
    adapter: builtInAdapter("claude-code"),
    adjustHandler: (handler) => outsidePlugin(handler, plugin),
  }));
}

/** Plugins keep their names apart, and sources cannot. So a name that several use gets its plugin's in front. */
export function pluginLayouts(ctx: Context, attempt: Attempt): Layout[] {
  const plugins = findPlugins(ctx, attempt).map((plugin) => {
    const originals: Original[] = [];
    for (const kind of isBare(plugin) ? (["rules"] as const) : KINDS)
      attempt(() => originals.push(...originalsIn(plugin, kind, ctx)));
    return { plugin, originals };
  });
  const idOf = ({ kind, name }: Original): string => `${kind}/${name.toLowerCase()}`;
  const users = Map.groupBy(
    plugins.flatMap(({ originals }) => originals),
    idOf,
  );
  const newNames = new Map<string, string>();
  const renamed = (original: Original, plugin: Plugin): Original => {
    if (original.kind === "commands") return original;
    const isShared = (users.get(idOf(original))?.length ?? 0) > 1;
    const name = isShared ? `${plugin.name}-${original.name}` : original.name;
    newNames.set(`${plugin.name}:${original.name}`, name);
    if (!isShared || original.kind === "rules") return { ...original, name };
    return { ...original, name, adjust: (fields) => ({ ...fields, name }) };
  };
  const commands = new Set([...users.keys()].filter((id) => id.startsWith("commands/")));
  const withNewNames = (text: string): string =>
    text.replace(
      /(?<![\w:-])(\/?)([\w-]+)::?([\w-]+)(?![\w:-])/g,
      (whole, slash: string, plugin: string, name: string) => {
        const next = newNames.get(`${plugin}:${name}`);
        return next === undefined || (slash && commands.has(`commands/${plugin}-${name}`)) ? whole : slash + next;
      },
    );
  return plugins.map(({ plugin, originals: found }) => {
    const originals = found.map((original) => renamed(original, plugin));
    return {
      role: "plugin",
      originals: (kind) => originals.filter((original) => original.kind === kind),
      servers: () => serversIn(plugin, ctx),
      settings: isBare(plugin) ? [] : hookFilesOf(plugin),
      places: pathsOf(plugin.folder === "." && !plugin.manifestFile ? "rules" : PARTS, plugin),
      respell: (text) => withNewNames(text).replace(ROOT_VARIABLE, () => plugin.folder),
    };
  });
}
