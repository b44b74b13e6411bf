import type { Rule } from "../../services/assistants/sources.ts";
import type { ContextKind } from "../../services/assistants/store.ts";
import { COMMON_FILE, namesLoaded } from "../../services/assistants/store.ts";
import { codeSpan } from "../../text/markdown.ts";
import type { Adapter } from "./adapters.ts";
import { closed } from "./agent-body.ts";
import type { InstructionFile, InstructionFolder } from "./instruction-files.ts";
import type { Kept } from "./manifest.ts";
import type { SettingsEntry } from "./settings/entries.ts";

// How a team's hand-written instructions reach the assistants that would not load them: by an import where there are
// imports, else by a copy in AGENTS.md, or by a pointer there where a copy would reach some assistant twice. Pure.

/** A shorter rule could be in a file by chance. */
const MIN_REPEATED_CHARACTERS = 80;
const MAX_NESTED_POINTERS = 50;

export interface Bridges {
  /** What each file's block starts with, by its path. */
  blocks: Map<string, string>;
  /** Settings that make an assistant load a file, by target. */
  entries: Map<string, SettingsEntry[]>;
  /** By the path of a block: the hand-written file that it passes on. */
  origins: Map<string, string>;
}

function withImports(names: readonly string[], { files }: InstructionFolder, follows: boolean): string[] {
  const all = new Set(names);
  for (const name of all) {
    const { sameAs = [], imports = [] } = files.find((file) => file.name === name) ?? {};
    for (const other of follows ? [...sameAs, ...imports] : sameAs) all.add(other);
  }
  return [...all];
}

/** The names that a target loads in a folder. `added` are files that the sync will make there. */
function loadedBy({ context }: Adapter, folder: InstructionFolder, added: readonly string[] = []): string[] {
  const present = [...folder.files.map(({ name }) => name), ...added];
  return context
    ? withImports(
        namesLoaded(context, (name) => present.includes(name)),
        folder,
        !!context.imports,
      )
    : [];
}

/** The files of an assistant that has imports, and reads AGENTS.md at most for want of these. */
function ownKind({ context }: Adapter): ContextKind | undefined {
  const [first] = context?.imports ? context.kinds : [];
  return first?.files.includes(COMMON_FILE) ? undefined : first;
}

function ownFiles(adapter: Adapter, { files }: InstructionFolder): string[] {
  return files.map(({ name }) => name).filter((name) => ownKind(adapter)?.files.includes(name));
}

function mainFile({ files }: InstructionFolder): InstructionFile | undefined {
  return files.find(({ text }) => text !== "");
}

function hasText(names: readonly string[], { files }: InstructionFolder): boolean {
  return files.some(({ name, text }) => text !== "" && names.includes(name));
}

function hasFallback({ context }: Adapter): boolean {
  return context?.kinds[1]?.files.includes(COMMON_FILE) ?? false;
}

/** Claude Code needs no file of its own while AGENTS.md holds everything, and one anywhere would end that. */
export function reliesOnFallback(adapter: Adapter, folders: readonly InstructionFolder[]): boolean {
  const isCommon = (folder: InstructionFolder): boolean =>
    ownFiles(adapter, folder).length === 0 && (mainFile(folder)?.name ?? COMMON_FILE) === COMMON_FILE;
  return !!ownKind(adapter) && hasFallback(adapter) && folders.every(isCommon);
}

/** What its own files bring in a folder, and the file to import where that is none of the team's text. */
function reachOf(adapter: Adapter, folder: InstructionFolder): { reached: string[]; needed: string | undefined } {
  const own = withImports(ownFiles(adapter, folder), folder, true);
  const needed = hasText(own, folder) ? undefined : mainFile(folder)?.name;
  return { reached: withImports(needed ? [...own, needed] : own, folder, true), needed };
}

function keepsFallback(adapter: Adapter, folder: InstructionFolder): boolean {
  return hasFallback(adapter) && ownFiles(adapter, folder).length === 0;
}

/** Copilot loads GEMINI.md beside AGENTS.md, so Gemini CLI imports the rules there and has none of its own. */
function wouldDoubleRules(adapter: Adapter, top: InstructionFolder, adapters: readonly Adapter[]): boolean {
  const both = [adapter.contextFile ?? "", COMMON_FILE];
  if (both.every((name) => hasText([name], top))) return false;
  return (
    adapters.some(({ contextFile }) => contextFile === COMMON_FILE) &&
    adapters.some((other) => both.every((name) => loadedBy(other, top, both).includes(name)))
  );
}

/** An assistant that gets AGENTS.md must not get the rules of its block in a second place. */
export function withCommonFile(adapter: Adapter, top: InstructionFolder, adapters: readonly Adapter[]): Adapter {
  const getsIt = ownKind(adapter)
    ? keepsFallback(adapter, top) ||
      reachOf(adapter, top).reached.includes(COMMON_FILE) ||
      wouldDoubleRules(adapter, top, adapters)
    : adapter.contextFile !== COMMON_FILE && loadedBy(adapter, top, [COMMON_FILE]).includes(COMMON_FILE);
  return getsIt
    ? { ...adapter, instructionsAlsoRead: [COMMON_FILE, ...(adapter.instructionsAlsoRead ?? [])] }
    : adapter;
}

/** Another tool may have written rules into a hand-written file, which then is its readers' version of them. */
export function repeatedRules(rules: readonly Rule[], adapters: readonly Adapter[], top: InstructionFolder): Kept[] {
  const getsFile = (adapter: Adapter, file: string): boolean => {
    const loaded = loadedBy(adapter, top);
    return hasText(loaded, top) ? loaded.includes(file) : !!adapter.context && file === mainFile(top)?.name;
  };
  return rules.flatMap(({ name, when, body }) => {
    const isLong = when === "always" && body.trim().length >= MIN_REPEATED_CHARACTERS;
    const holders = isLong ? top.files.filter(({ text }) => text.includes(body.trim())) : [];
    return holders.flatMap(({ name: file }) =>
      adapters
        .filter((adapter) => getsFile(adapter, file))
        .map((adapter) => ({ target: adapter.name, source: `rules/${name.toLowerCase()}`, file })),
    );
  });
}

function readsNested({ context }: Adapter): boolean {
  return context?.kinds.some(({ walk }) => walk !== "root" && walk !== "here") ?? true;
}

function nestedPointers(nested: readonly InstructionFolder[]): string {
  const lines = nested.flatMap((folder) => {
    const main = mainFile(folder);
    return main ? `For files in ${codeSpan(folder.way)}, follow ${codeSpan(folder.way + main.name)}.` : [];
  });
  return lines.length > MAX_NESTED_POINTERS
    ? "Before you change a file, read and follow any AGENTS.md, CLAUDE.md or GEMINI.md in the folders above it."
    : lines.join("\n");
}

function addText({ blocks }: Bridges, path: string, text: string): void {
  if (text !== "") blocks.set(path, [blocks.get(path), text].filter(Boolean).join("\n\n"));
}

/** True when AGENTS.md gets a copy. `hasBlock` says that it will be there anyway. */
function bridgeReaders(
  folder: InstructionFolder,
  adapters: readonly Adapter[],
  hasBlock: boolean,
  bridges: Bridges,
): boolean {
  const main = mainFile(folder);
  const readers = adapters.filter((each) => each.context && !ownKind(each) && (folder.way === "" || readsNested(each)));
  const unserved = (added: string[]): Adapter[] =>
    readers.filter((adapter) => !hasText(loadedBy(adapter, folder, added), folder));
  if (!main || main.name === COMMON_FILE || unserved(hasBlock ? [COMMON_FILE] : []).length === 0) return false;
  const wouldRepeat = adapters.some((adapter) => {
    const loaded = loadedBy(adapter, folder, [COMMON_FILE]);
    return (folder.way === "" || readsNested(adapter)) && loaded.includes(COMMON_FILE) && loaded.includes(main.name);
  });
  const [path, origin] = [folder.way + COMMON_FILE, folder.way + main.name];
  const isCopy = !wouldRepeat && !main.isRendered;
  const pointer = `Unless you have it already, read ${codeSpan(origin)} before you start, and follow it.`;
  addText(bridges, path, isCopy ? closed(main.text) : pointer);
  bridges.origins.set(path, origin);
  for (const { name, context } of isCopy || folder.way !== "" ? [] : unserved([COMMON_FILE])) {
    const { files = [], key = [], effect } = context?.setting ?? {};
    const entry = { files: files.filter((file) => !file.startsWith("~")), key, value: origin };
    if (effect === "add") bridges.entries.set(name, [entry]);
  }
  return isCopy;
}

/** `hasRules` says that the AGENTS.md at the top gets a block of rules. */
export function planBridges(
  folders: readonly InstructionFolder[],
  adapters: readonly Adapter[],
  hasRules: boolean,
): Bridges {
  const bridges: Bridges = { blocks: new Map(), entries: new Map(), origins: new Map() };
  const pointers = adapters.every(readsNested) ? "" : nestedPointers(folders.slice(1));
  const importers = adapters.filter((adapter) => ownKind(adapter) && !reliesOnFallback(adapter, folders));
  for (const folder of folders) {
    const isTop = folder.way === "";
    const hasBlock = isTop && (hasRules || pointers !== "");
    const isCopied = bridgeReaders(folder, adapters, hasBlock, bridges);
    if (isTop) addText(bridges, COMMON_FILE, pointers);
    const hasCommon = hasBlock || bridges.blocks.has(folder.way + COMMON_FILE) || folder.files[0]?.name === COMMON_FILE;
    for (const adapter of importers) {
      const { needed, reached } = reachOf(adapter, folder);
      const needsRules = isTop && hasRules && adapter.instructionsAlsoRead?.includes(COMMON_FILE);
      const needsCommon = needsRules || (hasCommon && keepsFallback(adapter, folder));
      const kept = needsCommon && !reached.includes(COMMON_FILE) ? [COMMON_FILE] : [];
      const names = new Set(needed && !(isCopied && kept[0]) ? [...kept, needed] : kept);
      const path = folder.way + ownKind(adapter)?.files[0];
      addText(bridges, path, [...names].map((name) => `@${name}`).join("\n"));
      if (needed) bridges.origins.set(path, folder.way + needed);
    }
  }
  return bridges;
}
