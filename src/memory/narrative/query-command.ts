import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { searchItems } from "../../search/items.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { Failure } from "../../system/failure.ts";
import { TABLE_HEAD } from "./entries.ts";
import type { queryCommand } from "./feature.ts";
import { answer, narrativeModel } from "./model-mode.ts";
import { HEADINGS } from "./outline.ts";
import { type FoundEntry, narrativeEntries, searchedText } from "./searchable.ts";
import { sharedDecisions } from "./shared-decisions.ts";
import { NO_NARRATIVE, narrativePath, readNarrative } from "./store.ts";

function formatFound(found: readonly FoundEntry[]): string {
  const groups = Map.groupBy(found, ({ section, archived }) => (archived ? `${section} (archive)` : section));
  return Array.from(groups, ([heading, entries]) => {
    const isTable = entries[0]?.section === HEADINGS.history && entries[0].text.startsWith("|");
    return [`## ${heading}`, "", ...(isTable ? TABLE_HEAD : []), ...entries.map(({ text }) => text)].join("\n");
  }).join("\n\n");
}

export async function query(args: ArgsOf<typeof queryCommand>, ctx: Context): Promise<Report> {
  const question = args.question.join(" ").trim();
  if (!question) throw new Failure("the question is empty", { hint: "Give words to find.", exitCode: 2 });
  const choice = narrativeModel(args, ctx);
  const path = narrativePath(ctx);
  const body = readNarrative(ctx, path)?.body ?? "";
  const shared = sharedDecisions(body, true, ctx).decisions.map((text) => ({ section: HEADINGS.decisions, text }));
  const entries = narrativeEntries(path, ctx, shared);
  const matches = searchItems(entries, searchedText, question, storedVectors(ctx, "call"));
  const results = matches.slice(0, args.limit);
  const data = { question, results, omitted: matches.length - results.length };
  if (entries.length === 0) {
    ctx.requireWorkspace();
    return { data, text: () => NO_NARRATIVE };
  }
  if (choice) {
    const older = formatFound(results.filter(({ archived, text }) => archived || !body.includes(text)));
    const reply = await answer(question, `${body}\n${older}`, choice, ctx);
    return { data: { ...data, answer: reply }, text: () => reply };
  }
  const more = data.omitted > 0 ? `\n\n… and ${data.omitted} more; \`--limit\` shows them.` : "";
  return { data, text: () => (results.length > 0 ? formatFound(results) + more : "No match in the narrative.") };
}
