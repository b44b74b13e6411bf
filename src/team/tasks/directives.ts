import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { shownLine } from "../../core/records.ts";
import { noteLine, plural, table } from "../../text/markdown.ts";
import { capTasks, filterTasks } from "./board.ts";
import type { agoraDirective } from "./feature.ts";
import { MAX_SHOWN_LENGTH, remarks } from "./format.ts";
import { listTaskHeads, tasksFolder, unmetDependencies } from "./store.ts";

export function agora(args: ArgsOf<typeof agoraDirective>, ctx: Context, call: Pick<Call, "dependOn">): string {
  call.dependOn("directory", tasksFolder(ctx));
  const board = listTaskHeads(ctx);
  const matching = filterTasks(board, args);
  if (matching.length === 0) return args.quiet ? "" : noteLine(board.length === 0 ? "No tasks." : "No tasks match.");
  const shown = capTasks(matching, args.limit);
  if (shown.length === 0) return noteLine(`${plural(matching.length, "task")}; \`perseus agora list\` shows them.`);
  const unmet = unmetDependencies(board);
  const cell = (text: string): string => shownLine(text, MAX_SHOWN_LENGTH, ctx);
  const rows = shown.map((task) => [
    cell(task.id),
    cell(task.scope),
    cell(task.title),
    cell(task.status) + remarks(task, unmet(task), ctx),
  ]);
  const omitted = matching.length - shown.length;
  return table(["ID", "Scope", "Title", "Status"], rows) + (omitted > 0 ? `\n\n… and ${omitted} more` : "");
}
