import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { noteLine, plural } from "../../text/markdown.ts";
import type { skillsDirective } from "./feature.ts";
import { selectEntries, skillTable } from "./format.ts";
import { listSkills, staleTest } from "./store.ts";

export function skills(args: ArgsOf<typeof skillsDirective>, ctx: Context, call: Call): string {
  const entries = selectEntries(listSkills(ctx, call.dependOn), args.category).filter(({ manual }) => !manual);
  if (entries.length === 0) return noteLine(args.category ? `No skills in ${args.category}.` : "No skills found.");
  if (args.limit === 0) return noteLine(`${plural(entries.length, "skill")} in \`perseus skills list\`.`);
  const shown = skillTable(entries.slice(0, args.limit), args.flag_stale ? staleTest(ctx) : () => false, ctx);
  return entries.length > args.limit ? `${shown}\n\n… and ${entries.length - args.limit} more` : shown;
}
