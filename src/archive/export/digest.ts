import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { fileFacts, isInside } from "../../system/files.ts";
import { oneLine, table } from "../../text/markdown.ts";
import { inertLine, wikilink } from "../../text/obsidian.ts";
import { formatDay } from "../../text/time.ts";
import { bestNotes, encodeNotes } from "./best-notes.ts";
import { writeBlock } from "./blocks.ts";
import { warnOfConflicts } from "./exported-notes.ts";
import type { digestCommand } from "./feature.ts";
import { paced } from "./pace.ts";
import { ARCHIVE } from "./settings.ts";
import { personTurnsIn } from "./store.ts";
import { type Topic, TopicCounter } from "./topics.ts";
import { listNotes, lockVault, openVault, type Vault } from "./vault.ts";

const MAX_NOTES = 5000;

/** Review files are left out because an older vault has secrets there in clear. */
function rankedPaths(vault: Vault, ctx: Context): string[] {
  const { notes, conflicts } = listNotes(vault.root);
  const isRanked = (path: string): boolean => !isInside(vault.digests, path) && !isInside(vault.review, path);
  warnOfConflicts(conflicts.filter(isRanked), ctx);
  const skeleton = [join(vault.root, "Home.md"), join(vault.daily, "README.md")];
  const paths = notes.filter((path) => isRanked(path) && !skeleton.includes(path));
  if (paths.length <= MAX_NOTES) return paths;
  ctx.warn(`only the ${MAX_NOTES} notes that changed last are read, of ${paths.length}.`);
  const dated = paths.map((path) => ({ path, time: fileFacts(path)?.mtimeMs ?? 0 })).sort((a, b) => b.time - a.time);
  return dated.slice(0, MAX_NOTES).map(({ path }) => path);
}

function formatTopics(topics: readonly Topic[]): string {
  if (topics.length === 0) return "## Rising this week\n\nNo topic rose.";
  const rows = topics.map(({ topic, this_week, earlier }) => [topic, String(this_week), String(earlier)]);
  return `## Rising this week\n\n${table(["Topic", "Conversations this week", "In the 4 weeks before"], rows)}`;
}

export function encodeArchive(ctx: Context): void {
  const vault = openVault(undefined, ctx);
  encodeNotes(rankedPaths(vault, ctx), vault, ctx);
}

export async function digest(args: ArgsOf<typeof digestCommand>, ctx: Context): Promise<Report> {
  const vault = openVault(args.vault, ctx);
  const paths = rankedPaths(vault, ctx);
  if (paths.length === 0) {
    throw new Failure(`the vault ${vault.root} has no notes to rank`, { hint: "Run `perseus archive export` first." });
  }
  const counter = new TopicCounter(ctx.now());
  const daily = paths.filter((path) => isInside(vault.daily, path));
  for (const path of paced(daily, "Counting topics", ctx)) counter.add(personTurnsIn(path, vault, ctx));
  const topics = counter.rising();
  const query = oneLine(ctx.redact(args.query.join(" "))) || topics.map(({ topic }) => topic).join(" ");
  const notes = query ? await bestNotes(paths, query, args.limit, vault, ctx) : [];
  const rows = notes.map(({ note, score, snippet }) => [score.toFixed(3), wikilink(note), inertLine(snippet)]);
  const ranking = rows.length > 0 ? table(["Score", "Note", "Snippet"], rows) : "No note fits.";
  const content = `${query && `## Query: ${inertLine(query)}\n\n${ranking}\n\n`}${formatTopics(topics)}`;
  const day = formatDay(ctx.now(), ctx.zone);
  const path = join(vault.digests, `${day}.md`);
  lockVault(vault, ctx, () => writeBlock(path, `Trend Digest - ${day}`, content, ctx));
  return {
    data: { path, query, ranked_by: ctx.setting(ARCHIVE.embedModel) ?? "built-in", notes, topics },
    text: () => `${content}\n\nWrote ${path}`,
  };
}
