import { readConfig, removeConfigKey, setConfigKey } from "../../text/config-edit.ts";
import { decodeText, editRawBytes } from "../../text/decode.ts";
import { type JsonMap, valueAt } from "../../text/key-path.ts";
import { hasManagedBlock, removeManagedBlock, setManagedBlock } from "../../text/managed-block.ts";
import type { Adapter } from "./adapters.ts";
import type { Bridges } from "./bridges.ts";
import { type Disk, mayHoldOutput } from "./disk.ts";
import { BLOCK, type InstructionFolder } from "./instruction-files.ts";
import { digestOf, digestOfEntry } from "./manifest.ts";
import type { Origin, Plan } from "./plan.ts";
import type { Translation } from "./translate.ts";

// Our parts of files that people also write: a block in a context file, and entries in an MCP file.

const NOTHING = new Uint8Array();

/** Whether a person's work may be replaced. If not, it reports the conflict. */
export type MayReplace = (reason: Origin, part: string) => boolean;
export type Edit = (bytes: Uint8Array, path: string, mayReplace: MayReplace) => Uint8Array;

export function planEdit(plan: Plan, named: string, isWanted: boolean, edit: Edit): void {
  const path = plan.disk.resolve(named);
  if (!mayHoldOutput(path)) {
    if (isWanted) plan.conflicts.push({ path: named, reason: "link" });
    return;
  }
  const earlier = plan.changes.find((change) => change.path === path);
  const before = plan.disk.read(path);
  const bytes = (earlier ? earlier.after : before?.bytes) ?? NOTHING;
  let displaces = earlier?.displaces;
  const edited = edit(bytes, path, (reason, part) => {
    if (plan.force) displaces = "hand-edited";
    else plan.conflicts.push({ path, reason, part });
    return plan.force;
  });
  if (Buffer.compare(edited, bytes) === 0) return;
  const after = /^\s*(?:\{\s*\}\s*)?$/.test(decodeText(edited)) ? undefined : edited;
  if (earlier) Object.assign(earlier, { after, displaces });
  else
    plan.changes.push({
      path,
      before,
      after,
      displaces,
      isShared: true,
      mode: before ? undefined : plan.disk.newSettingsMode,
    });
}

/** A block keeps its text while `lacksRule`, since the new one would be without that rule. */
function blockEdit(text: string, lacksRule: boolean): Edit {
  return (bytes, path, mayReplace) => {
    if (hasManagedBlock(bytes, BLOCK, path) ? lacksRule : text === "") return bytes;
    const edit = setManagedBlock(bytes, text, BLOCK, path);
    if (edit.replacedHandEdit && !mayReplace("hand-edited", "the block")) return bytes;
    return text === "" ? removeManagedBlock(bytes, BLOCK, path) : edit.bytes;
  };
}

function serversEdit(plan: Plan, key: string[], entries: Record<string, JsonMap>): Edit {
  const { servers: written } = plan.manifest;
  return (bytes, path, mayReplace) => {
    const recorded = [...written.keys()]
      .filter((id) => id.startsWith(`${path}#`))
      .map((id) => id.slice(path.length + 1));
    const names = new Set([...Object.keys(entries), ...recorded]);
    if (names.size === 0) return bytes;
    const isUnfinished = plan.unfinished.get(path) === digestOf(bytes);
    return editRawBytes(bytes, path, (original) => {
      const data = readConfig(original, path);
      let text = original;
      for (const name of names) {
        const [id, wanted, found] = [`${path}#${name}`, entries[name], valueAt(data, [...key, name])];
        const isOurs = found === undefined || written.get(id) === digestOfEntry(found);
        if (wanted === undefined) {
          if (plan.unread.length > 0) continue;
          if (isOurs) text = removeConfigKey(text, [...key, name], path);
          written.delete(id);
        } else if (Bun.deepEquals(found, wanted)) written.set(id, digestOfEntry(wanted));
        else if (
          isOurs ||
          (isUnfinished && written.has(id)) ||
          mayReplace(written.has(id) ? "hand-edited" : "hand-written", `the server ${name}`)
        ) {
          text = setConfigKey(text, [...key, name], wanted, path);
          written.set(id, digestOfEntry(wanted));
        }
      }
      return text;
    });
  };
}

/** The first that exists, else the one to create. */
export function fileAmong(files: readonly string[], disk: Disk): string | undefined {
  return files.find((file) => mayHoldOutput(disk.resolve(file)) && disk.read(file)) ?? files[0];
}

export function planBlocks(
  plan: Plan,
  { blocks }: Translation,
  adapters: readonly Adapter[],
  bridges: Bridges,
  folders: readonly InstructionFolder[],
): void {
  const { disk, dropped } = plan;
  // The translation holds nothing for a dropped target, which empties its parts.
  const selected = [...plan.selected, ...dropped];
  const lacksRule = plan.unread.some((file) => /(?:^|\/)instructions\b/.test(file));
  const withContext = [...adapters, ...dropped].filter(({ contextFile }) => contextFile !== undefined);
  const named = [
    ...withContext.map(({ contextFile = "" }) => contextFile),
    ...bridges.blocks.keys(),
    ...folders.flatMap(({ withBlock }) => withBlock),
  ];
  for (const names of Map.groupBy(new Set(named), (name) => disk.resolve(name)).values()) {
    const sharers = withContext.filter(({ contextFile = "" }) => names.includes(contextFile));
    const bridge = names.map((name) => bridges.blocks.get(name)).find(Boolean);
    const isRead = selected.some(
      (each) => sharers.includes(each) || names.some((name) => each.instructionsAlsoRead?.includes(name)),
    );
    if (!isRead && !bridge && sharers.length > 0) continue;
    // Targets that share a file all start with the same rules, so the longest text serves them all.
    const rules = sharers.map(({ name }) => blocks.get(name) ?? "").reduce((a, b) => (b.length > a.length ? b : a), "");
    const text = [bridge, rules].filter(Boolean).join("\n\n");
    planEdit(plan, names[0] ?? "", text !== "", blockEdit(text, lacksRule));
  }
}

export function planServers(plan: Plan, { servers }: Translation, adapters: readonly Adapter[]): void {
  for (const { name, mcp: { files = [], key = ["mcpServers"] } = {} } of [...plan.selected, ...plan.dropped]) {
    const file = fileAmong(files, plan.disk);
    const entries = servers.get(name) ?? {};
    const isHandedOn = !servers.has(name) && adapters.some(({ mcp }) => mcp?.files?.includes(file ?? ""));
    if (file !== undefined && !isHandedOn)
      planEdit(plan, file, Object.keys(entries).length > 0, serversEdit(plan, key, entries));
  }
}
