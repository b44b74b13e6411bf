import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { searchItems } from "../../search/text-index.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { Failure } from "../../system/failure.ts";
import { readArchive } from "./archive.ts";
import { TABLE_HEAD } from "./entries.ts";
import type { queryCommand } from "./feature.ts";
import { PLACEHOLDER } from "./listing.ts";
import { answer, narrativeModel } from "./model-mode.ts";
import { HEADINGS, type Outline, parseOutline } from "./outline.ts";
import { sharedDecisions } from "./shared-decisions.ts";
import { NO_NARRATIVE, narrativePath, readNarrative } from "./store.ts";
import type { NarrativeEntry } from "./story.ts";

interface FoundEntry extends NarrativeEntry {
  archived: boolean;
}

/** Each bullet, row and paragraph; a `###` heading takes the lines right below it. */
function entriesOf({ preamble, sections }: Outline): NarrativeEntry[] {
  const entries: NarrativeEntry[] = [];
  const intro = { heading: "Introduction", lines: preamble.filter((line) => !line.startsWith("# ")) };
  for (const { heading, lines } of [intro, ...sections]) {
    let open: NarrativeEntry | undefined;
    for (const line of lines) {
      if (line.trim() === "" || TABLE_HEAD.includes(line) || PLACEHOLDER.test(line)) open = undefined;
      else if (open && (open.text.startsWith("#") || !/^(?:[-*] |\|)/.test(line))) open.text += `\n${line}`;
      else {
        open = { section: heading, text: line };
        entries.push(open);
      }
    }
  }
  return entries;
}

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
  const current = [...entriesOf(parseOutline(body)), ...shared].map((entry) => ({ ...entry, archived: false }));
  const archive = readArchive(path, ctx).map((entry) => ({ ...entry, archived: true }));
  const entries = [...current, ...archive.reverse()];
  const textOf = ({ section, text }: FoundEntry): string => `${text}\n${section}`;
  const distinct = Array.from(Map.groupBy(entries, textOf).values(), ([first]) => first as FoundEntry);
  const matches = searchItems(distinct, textOf, question, storedVectors(ctx, "call"));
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
