import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { neutraliseImports } from "../../text/host-imports.ts";
import { codeSpan, noteLine, oneLine, plural } from "../../text/markdown.ts";
import type { factsDirective } from "./feature.ts";
import { projectRoot, usualFolder } from "./folders.ts";
import { titledText } from "./format.ts";
import { type NoteEntry, readVault, type VaultView } from "./view.ts";

const MAX_FACT_LENGTH = 400;
const MAX_FACTS_READ = 2000;

export interface FactList {
  /** Newest first. */
  lines: string[];
  unread: number;
}

function factLine({ id, title, stale }: NoteEntry, body: string): string {
  if (stale) return `- Note ${codeSpan(id)} is out of date and left out: ${stale}`;
  const whole = titledText(title, body);
  return whole.length > MAX_FACT_LENGTH ? `- ${oneLine(whole, MAX_FACT_LENGTH)} (${codeSpan(id)})` : `- ${whole}`;
}

function leftOutLine(count: number): string {
  return `- … and ${plural(count, "more fact")}: \`perseus vault list --type fact\``;
}

function withinBudget(lines: readonly string[], unread: number, budget: number): string[] {
  if (unread === 0 && Buffer.byteLength(lines.join("\n")) <= budget) return [...lines];
  const total = lines.length + unread;
  let room = budget - Buffer.byteLength(leftOutLine(total));
  const kept = lines.filter((line) => {
    const size = Buffer.byteLength(line) + 1;
    if (size > room) return false;
    room -= size;
    return true;
  });
  return [...kept, leftOutLine(total - kept.length)];
}

export function readFacts(
  { shared, scope }: { shared?: boolean; scope?: string },
  ctx: Context,
  call?: Call,
): FactList {
  const filter = { type: "fact", scope };
  const read = (view: VaultView): FactList => {
    const entries = view.list(filter, MAX_FACTS_READ).filter(({ path }) => call?.isCommitted?.(path) ?? true);
    for (const { path } of entries) call?.dependOn("file", path);
    for (const path of entries.flatMap(({ cites }) => cites)) call?.dependOn("file", join(projectRoot(ctx), path));
    // Last, so that a budget cuts these before any fact that holds.
    entries.sort((a, b) => Number(a.stale !== "") - Number(b.stale !== ""));
    const lines = [...new Set(entries.map((entry) => factLine(entry, view.body(entry))))];
    return { lines, unread: entries.length < MAX_FACTS_READ ? 0 : view.count(filter) - entries.length };
  };
  return readVault(ctx, read, { sharedOnly: shared }) ?? { lines: [], unread: 0 };
}

/** At most `budget` bytes, and empty when there are no facts. Those in `known`, text that the reader has, are left out. */
export function formatFacts({ lines, unread }: FactList, budget: number, known: string = ""): string {
  const given = new Set(known.split("\n"));
  const fresh = lines.filter((line) => !given.has(line) && !given.has(neutraliseImports(line)));
  return withinBudget(fresh, unread, budget).join("\n");
}

export function facts(args: ArgsOf<typeof factsDirective>, ctx: Context, call: Call): string {
  for (const shared of [false, true]) call.dependOn("directory", usualFolder(shared, ctx));
  return formatFacts(readFacts(args, ctx, call), args.budget) || (args.quiet ? "" : noteLine("No facts."));
}
