import { dirname } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import type { ModelRequest } from "../../services/models/store.ts";
import { sweepTemporaries } from "../../system/writes.ts";
import { plural } from "../../text/markdown.ts";
import { countLines } from "./editor.ts";
import type { compactCommand, showCommand, updateCommand } from "./feature.ts";
import { narrativeModel, summarise } from "./model-mode.ts";
import { revise, type Summary } from "./revise.ts";
import { NARRATIVE } from "./settings.ts";
import { shownNarrative } from "./shared-decisions.ts";
import { NO_NARRATIVE, narrativePath } from "./store.ts";
import { saveNarrative } from "./update.ts";

/** The model is shown a revision that is not saved yet, so a failure leaves the file as it was. */
async function draftSummary(request: ModelRequest, compact: boolean, ctx: Context): Promise<Summary | undefined> {
  const choice = narrativeModel(request, ctx);
  if (!choice) return undefined;
  const path = narrativePath(ctx);
  const draft = revise(readTextIfPresent(path) ?? "", path, { compact }, ctx);
  const isCurrent = draft.isSummarised && !draft.isChanged && !request.llm;
  return draft.text === "" || isCurrent ? undefined : summarise(draft, choice, ctx);
}

async function distil(request: ModelRequest, compact: boolean, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  const summary = await draftSummary(request, compact, ctx);
  const { path, text, isChanged, added, departed } = saveNarrative({ compact, summary }, ctx);
  sweepTemporaries(dirname(path));
  const lines = text === "" ? 0 : countLines(text);
  if (lines > ctx.setting(NARRATIVE.maxLines)) {
    ctx.warn(`${path} needs ${lines} lines. Shorten the text added by hand, or raise \`memory.max_narrative_lines\`.`);
  }
  const facts = [
    plural(added.length, "new checkpoint"),
    summary && "a new summary",
    departed.length > 0 && `${plural(departed.length, "entry", "entries")} archived`,
    plural(lines, "line"),
  ];
  const done = `Narrative ${compact ? "compacted" : "updated"} (${facts.filter(Boolean).join(", ")}): ${path}`;
  return {
    data: { path, changed: isChanged, checkpoints_added: added.length, archived: departed.length, line_count: lines },
    text: () => (isChanged ? done : text === "" ? NO_NARRATIVE : "Nothing new since the last update."),
  };
}

export async function update(args: ArgsOf<typeof updateCommand>, ctx: Context): Promise<Report> {
  const report = await distil(args, false, ctx);
  await ctx.emit("narrative-updated");
  return report;
}

export function compact(args: ArgsOf<typeof compactCommand>, ctx: Context): Promise<Report> {
  return distil(args, true, ctx);
}

export function show(_args: ArgsOf<typeof showCommand>, ctx: Context): Report {
  const narrative = shownNarrative(ctx);
  if (!narrative) ctx.requireWorkspace();
  return {
    data: narrative ? { path: narrative.path, text: narrative.text } : null,
    text: () => narrative?.text.trimEnd() ?? NO_NARRATIVE,
  };
}
