import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { neutraliseImports } from "../../text/host-imports.ts";
import { codeSpan, noteLine, oneLine, plural } from "../../text/markdown.ts";
import type { factsDirective } from "./feature.ts";
import { noteFolders, usualFolder } from "./folders.ts";
import { type NoteEntry, readFolders } from "./view.ts";

const MAX_FACT_LENGTH = 400;
const MAX_FACTS_READ = 2000;

export interface FactChoice {
  /** In bytes, the count of what is left out included. */
  budget: number;
  /** Only notes in the repository's own folders. */
  shared?: boolean;
  scope?: string;
  /** Text that the reader already has. Facts in it are not given again. */
  known?: string;
}

function factLine({ id, title }: NoteEntry, body: string): string {
  const text = oneLine(body.replace(/^(?:#{1,6}|[-*>]) +/, ""));
  const whole = text.startsWith(title.replace(/…$/, "")) ? text : [title, text].filter(Boolean).join(": ");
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

/** A list, newest first. Empty when there are no facts. */
export function formatFacts({ budget, shared, scope, known = "" }: FactChoice, ctx: Context, call?: Call): string {
  const folders = noteFolders(ctx).filter((folder) => folder.shared || !shared);
  const filter = { type: "fact", scope };
  const listed = readFolders(folders, ctx, (view) => {
    const entries = view.list(filter, MAX_FACTS_READ);
    for (const { path } of entries) call?.dependOn("file", path);
    const given = new Set(known.split("\n"));
    const all = new Set(entries.map((entry) => factLine(entry, view.body(entry))));
    const lines = [...all].filter((line) => !given.has(line) && !given.has(neutraliseImports(line)));
    const unread = entries.length < MAX_FACTS_READ ? 0 : view.ids(filter).length - entries.length;
    return withinBudget(lines, unread, budget);
  });
  return listed?.join("\n") ?? "";
}

export function facts(args: ArgsOf<typeof factsDirective>, ctx: Context, call: Call): string {
  for (const shared of [false, true]) call.dependOn("directory", usualFolder(shared, ctx));
  return formatFacts(args, ctx, call) || (args.quiet ? "" : noteLine("No facts."));
}
