// The notes, checkpoints and narratives, as passages.
import type { Context } from "../../core/context.ts";
import type { Passage } from "../../core/recall-source.ts";
import { Project } from "../../services/transcripts/project.ts";
import { parseTimestamp } from "../../text/time.ts";
import { type Checkpoint, listCheckpoints } from "../checkpoints/store.ts";
import { DECISION, decisionKey, RECENT_HEADING, taskOfRow } from "../narrative/entries.ts";
import { narrativeEntries } from "../narrative/searchable.ts";
import { allNarrativePaths, narrativePath } from "../narrative/store.ts";
import { readVault, type VaultView } from "../notes/view.ts";

function notes(everywhere: boolean, ctx: Context): Passage[] {
  const read = (view: VaultView): Passage[] =>
    view.list({}).map((entry) => ({
      id: entry.id,
      time: entry.updated,
      title: entry.title,
      keywords: `${entry.summary}\n${entry.tags.join(", ")}`,
      text: (entry.stale && `(out of date: ${entry.stale}) `) + view.body(entry),
    }));
  return readVault(ctx, read, { everywhere }) ?? [];
}

function checkpointPassage({ id, written, task, status, next, notes }: Checkpoint): Passage {
  return { id, time: written, text: [task, status, next && `Next: ${next}`, notes].filter(Boolean).join("\n") };
}

/** What a narrative took from a checkpoint that is still there would be found twice. */
function narrative(path: string, checkpoints: string, ctx: Context): Passage[] {
  return narrativeEntries(path, ctx).flatMap(({ section, text }) => {
    const [line = ""] = text.split("\n", 1);
    const taken = DECISION.test(line) ? decisionKey(line) : (taskOfRow(line) ?? line.replace(RECENT_HEADING, ""));
    if (taken !== line && checkpoints.includes(taken)) return [];
    const day = /\d{4}-\d\d-\d\d/.exec(line)?.[0] ?? "";
    return { id: section, time: parseTimestamp(day, ctx.zone) ?? 0, text };
  });
}

/** Of every worktree. These are small beside the conversations, so they are read each time. */
export function records(everywhere: boolean, ctx: Context): Record<"note" | "checkpoint" | "narrative", Passage[]> {
  const worktrees = [...new Set(new Project(ctx).stays.map(({ now }) => now))]
    .sort()
    .map((root) => (root === ctx.workspace ? ctx : ctx.inWorkspace(root)));
  const saved = everywhere ? listCheckpoints(ctx, { scope: "all" }) : worktrees.flatMap((one) => listCheckpoints(one));
  const checkpoint = saved.map(checkpointPassage);
  const said = checkpoint.map(({ text }) => text).join("\n");
  const paths = everywhere ? allNarrativePaths(ctx) : worktrees.map(narrativePath);
  return { note: notes(everywhere, ctx), checkpoint, narrative: paths.flatMap((path) => narrative(path, said, ctx)) };
}
