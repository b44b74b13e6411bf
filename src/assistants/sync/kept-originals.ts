import type { Source, Sources } from "../../services/assistants/sources.ts";
import { readConfig } from "../../text/config-edit.ts";
import { decodeText } from "../../text/decode.ts";
import { valueAt } from "../../text/key-path.ts";
import { type Adapter, serverLists } from "./adapters.ts";
import { type Disk, mayHoldOutput } from "./disk.ts";
import type { ReportLoss } from "./losses.ts";
import type { Kept } from "./manifest.ts";
import { skillFoldersOf } from "./placement.ts";

// An original that import could not hand over stays its assistant's only version, so that it gets no weaker twin.

/** Those that are still there. Deleting one is how a person hands its place to sync. */
export function stillKept(kept: readonly Kept[], adapters: readonly Adapter[], disk: Disk): Kept[] {
  return kept.filter(({ target, source, file }) => {
    const path = disk.resolve(file);
    const found = mayHoldOutput(path) ? disk.read(path) : undefined;
    if (!found || !source.startsWith("servers/")) return found !== undefined;
    const lists = adapters.filter(({ name }) => name === target).flatMap(serverLists);
    const key = lists.find(({ files }) => files?.includes(file))?.key ?? [];
    const names = Object.keys(valueAt(readConfig(decodeText(found.bytes), path), key) ?? {});
    return names.some((name) => source === `servers/${name.toLowerCase()}`);
  });
}

function loads(adapter: Adapter, { target, file }: Kept): boolean {
  const shared = [...skillFoldersOf(adapter), ...(adapter.instructionsAlsoRead ?? [])];
  return (
    target === adapter.name || adapter.mcp?.files?.[0] === file || shared.some((each) => file.startsWith(`${each}/`))
  );
}

/** Leaves out what is for other targets, and what this one has its own version of. */
export function sourcesFor(
  adapter: Adapter,
  sources: Sources,
  kept: readonly Kept[],
  lossIn: (source: { file: string }) => ReportLoss,
): Sources {
  const own = new Map(kept.filter((each) => loads(adapter, each)).map(({ source, file }) => [source, file]));
  const pick = <T extends Pick<Source, "name" | "file" | "targets">>(kind: keyof Sources, items: T[]): T[] =>
    items.filter((item) => {
      const original = own.get(`${kind}/${item.name.toLowerCase()}`);
      if (original) lossIn(item)("kept originals", `it keeps its own version in ${original}`);
      return !original && (item.targets?.includes(adapter.name) ?? true);
    });
  return {
    agents: pick("agents", sources.agents),
    skills: pick("skills", sources.skills),
    rules: pick("rules", sources.rules),
    commands: pick("commands", sources.commands),
    servers: pick("servers", sources.servers),
  };
}
