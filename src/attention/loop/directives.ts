import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { exists } from "../../system/files.ts";
import { capLines, codeSpan, noteLine, oneLine, plural } from "../../text/markdown.ts";
import { WAITING } from "../board/board.ts";
import { embeddedBoardPath, usesHermes } from "../board/places.ts";
import type { CardRecord } from "../board/record.ts";
import { URGENCIES, WAIT_CLASS } from "../cards/vocabulary.ts";
import type { attentionDirective } from "./declarations.ts";
import { workspaceOf, workspaceSpellings } from "./scope.ts";

const MAX_TITLE_LENGTH = 120;

async function waitingLines(ctx: Context): Promise<string[]> {
  const { listRecords, withInbox } = await import("../cards/store.ts");
  const { flagOf } = await import("../cards/runs.ts");
  const rank = ({ card }: CardRecord): number => URGENCIES.indexOf(card?.urgency ?? "normal");
  const records: CardRecord[] = [];
  await withInbox(ctx, async (inbox) => {
    for (const path of workspaceSpellings(ctx)) {
      const naming = await listRecords(inbox, { statuses: WAITING, containing: JSON.stringify(path) });
      records.push(...naming.filter(({ card }) => workspaceOf(card) === path));
    }
  });
  return records
    .filter(({ card }) => card?.class !== WAIT_CLASS)
    .sort((a, b) => rank(b) - rank(a))
    .map((record) => {
      const { task, card } = record;
      const facts = [card?.urgency ?? "not valid", flagOf(record) && "its run failed"].filter(Boolean).join(", ");
      // A stranger may have written the title, so it is quoted where no link or markup works.
      return `- ${task.id} (${facts}): ${codeSpan(oneLine(task.title, MAX_TITLE_LENGTH))}`;
    });
}

export async function attention(
  { limit, quiet }: ArgsOf<typeof attentionDirective>,
  ctx: Context,
  call: Call,
): Promise<string> {
  const path = embeddedBoardPath(ctx);
  for (const file of [path, `${path}-wal`]) call.dependOn("file", file);
  const lines = exists(path) || usesHermes(ctx) ? await waitingLines(ctx) : [];
  if (lines.length === 0) return quiet ? "" : noteLine("Nothing waits for the user in this project.");
  const count = `Waiting for the user: ${plural(lines.length, "card")}`;
  return [count, ...(limit > 0 ? capLines(lines, limit) : [])].join("\n");
}
