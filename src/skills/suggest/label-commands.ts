import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { shownLine } from "../../core/records.ts";
import { isOwn, readSuggestions, rewriteEntries, type Suggestion } from "../../memory/suggestion-log/store.ts";
import { Failure } from "../../system/failure.ts";
import { oneLine, plural } from "../../text/markdown.ts";
import type { acceptCommand, logCommand, rejectCommand } from "./feature.ts";
import { followed } from "./tokens.ts";

const MAX_SHOWN_LENGTH = 80;

function findEntry(entries: readonly Suggestion[], typed: string, ctx: Context): Suggestion {
  const id = typed.trim().toUpperCase();
  const starting = id === "" ? [] : entries.filter(({ timestamp }) => timestamp.toUpperCase().startsWith(id));
  const found = id === "LATEST" ? entries.findLast((entry) => isOwn(entry, ctx)) : starting[0];
  if (!found && id === "LATEST") {
    throw new Failure("this workspace has no logged suggestion", { hint: "Run `perseus suggest TASK` first." });
  }
  if (!found) throw new Failure(`no suggestion has the id "${typed}"`, { hint: "See `perseus oracle log`." });
  if (starting.length > 1) ctx.warn(`"${typed}" fits ${starting.length} entries: took the oldest, ${found.timestamp}`);
  return found;
}

/** The entry's own `kind:name` for it, or the name as typed when it was not among those suggested. */
function spelledChoice({ approaches }: Suggestion, typed: string): string {
  const wanted = typed.toLowerCase();
  const isNamed = (approach: string): boolean => approach.slice(approach.indexOf(":") + 1).toLowerCase() === wanted;
  return approaches.find((approach) => approach.toLowerCase() === wanted) ?? approaches.find(isNamed) ?? typed;
}

async function label(id: string, accepted: boolean, typedChoice: string | undefined, ctx: Context): Promise<Report> {
  const { timestamp, task, choice } = rewriteEntries(ctx, (entries, amend) => {
    const entry = findEntry(entries, id, ctx);
    const choice = typedChoice && spelledChoice(entry, ctx.redactForStore(typedChoice));
    amend(entry, { accepted, choice });
    return { ...entry, choice };
  });
  await ctx.emit("suggestion-labelled");
  const verb = accepted ? "Accepted" : "Rejected";
  return {
    data: { id: timestamp, task, accepted, choice: choice ?? null },
    text: () =>
      `${verb} ${timestamp}: ${shownLine(task, MAX_SHOWN_LENGTH, ctx)}${choice ? ` → ${shownLine(choice, MAX_SHOWN_LENGTH, ctx)}` : ""}`,
  };
}

export function accept(args: ArgsOf<typeof acceptCommand>, ctx: Context): Promise<Report> {
  const choice = args.choice?.trim();
  if (choice === "") throw new Failure("--choice is empty", { hint: "Name an approach.", exitCode: 2 });
  return label(args.id, true, choice, ctx);
}

export function reject(args: ArgsOf<typeof rejectCommand>, ctx: Context): Promise<Report> {
  return label(args.id, false, undefined, ctx);
}

function labelOf({ accepted, inferred }: Suggestion): string {
  if (accepted !== undefined) return accepted ? "accepted" : "rejected";
  return inferred === undefined ? "unlabeled" : inferred ? "inferred_accept" : "inferred_reject";
}

function logLine(entry: Suggestion, ctx: Context): string {
  const answer = followed(entry);
  const arrow = answer ? ` → ${shownLine(answer, MAX_SHOWN_LENGTH, ctx)}` : "";
  return `- ${oneLine(entry.timestamp)} [${labelOf(entry)}] ${shownLine(entry.task, MAX_SHOWN_LENGTH, ctx)}${arrow}`;
}

export function log(args: ArgsOf<typeof logCommand>, ctx: Context): Report {
  const wanted = readSuggestions(ctx).filter((entry) => !args.unlabeled || entry.accepted === undefined);
  const own = wanted.filter((entry) => args.all || isOwn(entry, ctx)).reverse();
  const listed = own.slice(0, args.limit);
  const elsewhere = wanted.length - own.length;
  const entries = listed.map((entry) => {
    const { prompt: _prompt, env_snapshot: _snapshot, ...fields } = entry.fields;
    return { ...fields, label: labelOf(entry) };
  });
  const text = (): string =>
    [
      own.length === 0 && (args.unlabeled ? "No unlabeled suggestions." : "No suggestions are logged."),
      ...listed.map((entry) => logLine(entry, ctx)),
      own.length > listed.length && `- … and ${own.length - listed.length} more`,
      elsewhere > 0 && `${plural(elsewhere, "entry", "entries")} of other workspaces: see --all.`,
    ]
      .filter(Boolean)
      .join("\n");
  return { data: { total: own.length, other_workspaces: elsewhere, entries }, text };
}
