import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { displayPath, PERSEUS_FOLDER } from "../../core/workspace.ts";
import { memoryBanks } from "../../memory/notes/store.ts";
import { plural } from "../../text/markdown.ts";
import type { initCommand } from "./feature.ts";
import { createInside, SourceNames } from "./new-sources.ts";
import { BANK_PAGES, TEAM_FILES } from "./starter.ts";

const NEXT =
  "Next: `perseus install` gives the team Perseus's tools, and `perseus agents sync` hands it to your assistants.";

export function init({ "dry-run": dryRun }: ArgsOf<typeof initCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const names = new SourceNames(ctx);
  const kept: string[] = [];
  const wanted = new Map<string, string>();
  for (const [path, text] of Object.entries(TEAM_FILES)) {
    const holder = names.holderOf(path);
    if (holder) kept.push(holder);
    else wanted.set(`${PERSEUS_FOLDER}/${path}`, text);
  }
  const { present } = memoryBanks(ctx);
  for (const bank of present) kept.push(displayPath(bank, ctx.workspace));
  if (present.length === 0) {
    for (const [name, text] of Object.entries(BANK_PAGES)) wanted.set(`${PERSEUS_FOLDER}/memory-bank/${name}`, text);
  }
  const created = [...wanted].flatMap(([file, text]) => (dryRun || createInside(file, text, ctx) ? file : []));
  const lines = created.map((file) => `${dryRun ? "Would create" : "Created"} ${file}`);
  if (kept.length > 0) lines.push(`Kept ${plural(kept.length, "source")} that you already have.`);
  if (!dryRun && created.length > 0) lines.push(NEXT);
  return { data: { created, kept, dry_run: dryRun }, text: () => lines.join("\n") };
}
