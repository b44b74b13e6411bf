import { hasManagedBlock, removeManagedBlock, setManagedBlock } from "../../text/managed-block.ts";
import type { Adapter } from "./adapters.ts";
import type { Bridges } from "./bridges.ts";
import { BLOCK, type InstructionFolder } from "./instruction-files.ts";
import type { Plan } from "./plan.ts";
import { type Edit, planEdit } from "./plan-shared.ts";
import type { Translation } from "./translate.ts";

// Sync's block in a context file such as AGENTS.md.

/** A block keeps its text while `lacksRule`, since the new one would be without that rule. */
function blockEdit(text: string, lacksRule: boolean): Edit {
  return (bytes, path, mayReplace) => {
    if (hasManagedBlock(bytes, BLOCK, path) ? lacksRule : text === "") return bytes;
    const edit = setManagedBlock(bytes, text, BLOCK, path);
    if (edit.replacedHandEdit && !mayReplace("hand-edited", "the block")) return bytes;
    return text === "" ? removeManagedBlock(bytes, BLOCK, path) : edit.bytes;
  };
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
